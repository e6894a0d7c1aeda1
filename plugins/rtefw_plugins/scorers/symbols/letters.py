"""Answers that are a few letters: genotypes, bases, electron configurations, notes and labels."""

import re

from rtefw.plugin import Credit
from rtefw_plugins.scorers.symbols.notation import Notation, doubted, plain_signs, right, wrong

_START, _END = r"(?<![A-Za-zÀ-ɏ\d'])", r"(?![A-Za-zÀ-ɏ\d'])"
_IS_ABOUT_GENES = re.compile(
    r"g[eé]not[yií]p|\ballel|zygous|chromosom|dominant|recessive|offspring|punnett|基因型|染色体",
    re.IGNORECASE,
)
_IS_ABOUT_MUSIC = re.compile(
    r"\b(?:notes?\b(?! that)|(?:chord|clef|semitone|tonic|octave|sharp|flat|major|minor)s?\b|music|key sig)",
    re.IGNORECASE,
)
_NOTE = re.compile(
    rf"{_START}([A-G]|[a-g](?=[#♯♭]|(?i:[ -](?:sharp|flat|major|minor)))|^[a-g](?=b?$))"
    rf"(b| ?[#♯♭♮]{{1,2}}|[ -]?(?i:sharp|flat|natural))?(m| (?i:major|minor|maj|min))?{_END}"
)
_SUBSHELL = r"[1-7][spdf]\d{1,2}(?![spdf])"
_IS_ABOUT_BASES = re.compile(r"[DR]NA|A[DR]N|codon|\bbases?\b|strand|碱基|密码子")
_ALLELE = r"X\^?[A-WZa-wz]|I\^?[ABO]|[A-Za-z]"
_GENOTYPE = re.compile(
    rf"{_START}(?:X(?:\^?[A-WZa-wz])?(?: ?(?:X(?:\^?[A-WZa-wz])?|Y)){{1,2}}"
    r"|YX|(?:(?:I\^?[ABO]|i) ?){2}|[ABO]{2}"
    rf"|(?i:([a-z])\1(?: ?([a-z])\2){{0,4}})){_END}"
)
_BASES = re.compile(rf"{_START}(?:[35]'[ -]*)?[ACGTU](?:[ ,-]{{0,3}}[ACGTU]){{2,}}(?:[ -]*[35]'|{_END})")


class Genotype(Notation):
    def normalized(self, text: str) -> str:
        return re.sub(r"\^[({](\w)[)}]", r"^\1", plain_signs(text))

    def find(self, text: str, reference: str = "") -> list[str]:
        return [match[0].strip() for match in _GENOTYPE.finditer(text)]

    def claims(self, symbols: str, question: str) -> bool:
        is_hybrid = re.search(r"([A-Z])(?=[a-z])(?i:\1)", symbols)
        is_note = symbols == "Bb" and _IS_ABOUT_MUSIC.search(question)
        return bool(_IS_ABOUT_GENES.search(question) or (is_hybrid and not is_note))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        wanted, found = (sorted(re.findall(_ALLELE, text.replace("^", ""))) for text in (reference, answer))
        if wanted == found:
            return right()
        letters = [set("".join(alleles).lower()) for alleles in (wanted, found)]
        if letters[1] - letters[0] and _case_of(wanted) == _case_of(found) and not letters[0] <= set("xy"):
            return doubted(0, "It uses other letters than the reference.")
        return wrong("Its alleles differ from the reference's, and capitals count in a genotype.")


def _case_of(alleles: list[str]) -> list[bool]:
    return sorted(allele[-1].isupper() for allele in alleles)


class Bases(Notation):
    def find(self, text: str, reference: str = "") -> list[str]:
        if reference and _BASES.fullmatch(text.upper()):
            return [text]
        return [match[0] for match in _BASES.finditer(text)]

    def claims(self, symbols: str, question: str) -> bool:
        return "," not in symbols and bool(_IS_ABOUT_BASES.search(question) or re.search(r"\w{6}|'", symbols))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        wanted, found = (re.sub("[^ACGTU]", "", text.upper()) for text in (reference, answer))
        ends = [text[0] for text in (reference, answer) if text[0] in "35"]
        if wanted == (found[::-1] if len(set(ends)) == 2 else found):
            return right() if answer.isupper() else doubted(1, "It has the right bases, in lower case.")
        if len(ends) == 1 and wanted == found[::-1]:
            return doubted(0, "It is the reference, read from the other end.")
        return wrong("Its bases differ from the reference's.")


class Configuration(Notation):
    """The electrons of an atom, as in `[Ne] 3s2 3p5`."""

    def normalized(self, text: str) -> str:
        return re.sub(r"(?<=\d[spdf])\^[({]?(\d+)[)}]?", r"\1", plain_signs(text))

    def find(self, text: str, reference: str = "") -> list[str]:
        return re.findall(rf"{_START}(?:\[[A-Z][a-z]\] ?)?{_SUBSHELL}(?:,? ?{_SUBSHELL})*{_END}", text)

    def claims(self, symbols: str, question: str) -> bool:
        return symbols.startswith(("1s", "["))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        wanted, found = (sorted(re.findall(rf"\[..\]|{_SUBSHELL}", text)) for text in (reference, answer))
        if wanted == found:
            return right()
        if reference.startswith("[") != answer.startswith("["):
            return doubted(0, "Only one of it and the reference is shortened with a noble gas.")
        return wrong("Its subshells differ from the reference's.")


class Note(Notation):
    """A musical note or key, as in `E♭`, `Eb` or "F sharp minor"."""

    def find(self, text: str, reference: str = "") -> list[str]:
        return [match[0] for match in _NOTE.finditer(text)]

    def claims(self, symbols: str, question: str) -> bool:
        return symbols[0].isupper() and bool(re.search("[#♯♭]", symbols) or _IS_ABOUT_MUSIC.search(question))

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        (letter, shift, mode), (own_letter, own_shift, own_mode) = _read_note(reference), _read_note(answer)
        if (letter + shift - own_letter - own_shift) % 12 or (mode and own_mode and mode != own_mode):
            return wrong(f"It gives {answer}, where the reference has {reference}.")
        if letter != own_letter:
            return doubted(0, "It is another name for the same pitch.")
        if mode != own_mode:
            return doubted(float(not mode), "Only one of it and the reference says major or minor.")
        return right()


def _read_note(text: str) -> tuple[int, int, str]:
    """The semitones of its letter above C, those that its sharps or flats add, and its mode if any."""
    letter, accidental, mode = (part.lower() for part in _NOTE.findall(text)[0])
    shift = len(re.findall("[#♯]|sharp", accidental)) - len(re.findall("[b♭]|flat", accidental))
    return "c d ef g a b".index(letter), shift, mode and ("major" if "maj" in mode else "minor")


class Label(Notation):
    """A letter that names something, as in "vitamin A", or a blood group such as `AB+`."""

    def normalized(self, text: str) -> str:
        text = re.sub(r"\b(AB|[ABO])[ -](?i:pos(?:itive)?)\b", r"\1+", plain_signs(text))
        return re.sub(r"\b(AB|[ABO])[ -](?i:neg(?:ative)?)\b", r"\1-", text)

    def find(self, text: str, reference: str = "") -> list[str]:
        labels = []
        for match in re.finditer(
            rf"{_START}(?<!\w[-.])(?:AB|[A-Za-zΑ-Ωα-ω])(?:[ -]?\d{{1,2}}|[+-])?{_END}(?!\.\w)", text
        ):
            before, after = text[: match.start()], text[match.end() :]
            starts_phrase = re.match(r" (?!(?:and|or|is|has|was|because|only)\b)[^\W\d]", after)
            is_word = match[0] in ("a", "I") or (match[0] == "A" and before[-2:] in ("", ". "))
            if not (is_word and starts_phrase):
                labels.append(match[0])
        return labels

    def claims(self, symbols: str, question: str) -> bool:
        # A Roman numeral may also be written in digits or words.
        return symbols not in ("I", "V", "X")

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        reference, answer = (re.sub(r"[ -](?=\d)", "", label) for label in (reference, answer))
        if answer == reference:
            return right()
        if answer.lower() == reference.lower():
            is_symbol = re.search(r"symbol|unit|allele|prefix|符号", question, re.IGNORECASE)
            return doubted(0 if is_symbol else 1, "It differs from the reference only in case.")
        return wrong(f"It gives {answer}, where the reference has {reference}.")
