"""Finding a term among the words of an answer, in any of the ways in which it may be written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import is_subsequence
from rtefw_plugins.language.spelling import misspells
from rtefw_plugins.language.word_cache import word_cache
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.words.questions import choices
from rtefw_plugins.scorers.words.references import Term
from rtefw_plugins.scorers.words.synonyms import synonyms
from rtefw_plugins.scorers.words.tokens import ARTICLES, Word, is_chinese, stems, words_of

TITLES = word_set(
    """king queen emperor empress president prime minister pope sir lord lady general dr mr mrs ms miss
    saint captain commander professor mount mt river lake city planet"""
)
"""Words that a name may have or lack."""
_INSIDE_TERM = ARTICLES | word_set("of and 的 了")
# In chemistry and biology each of these endings makes another word: sulfite, ethyne, lactase.
_TECHNICAL_ENDING = re.compile(r"(?:[ai]te|ide|[aeyio]ne|[ao]se|[ao]l)s?$")
# So does each of these prefixes: abiotic, exocytosis, intracellular.
_PREFIX = re.compile(
    "^(?:inter|intra|anti|an?|un|i[mn]|non|de|dis?|hyper|hypo|endo|exo|ecto|m[ai]cro|homo|hetero|mono|tri)"
)
# And so does each length of a carbon chain.
_CARBON_CHAIN = re.compile("(?:m?eth|prop|but|pent|hex|hept|oct)(?=[aey]n|yl|ox)")
_SHORTEST_SURE_TYPO, _SHORTEST_CLIPPING, _SHORTEST_PART = 6, 4, 5
_LEAST_SIMILARITY = 0.7


# It joins `halves` to `halved`, where the lexicon reads only the plural of `half`.
_regular_stem = word_cache(lexicon.snowball_stem)


class Form(NamedTuple):
    """One way to name what is asked for."""

    term: Term
    words: tuple[Word, ...]
    doubt: str = ""
    is_synonym: bool = False


class Mention(NamedTuple):
    start: int
    end: int
    """It is `words[start:end]` of the answer."""
    form: Form
    doubt: str


@dataclass(frozen=True)
class TermFinder:
    forms: tuple[Form, ...]

    @classmethod
    def of(cls, terms: Sequence[Term], question: str) -> "TermFinder":
        given = stems(question)
        # Each of two opposites in a question is a choice, and tells the answers apart.
        given -= {stem for stem in choices(question) if lexicon.lookup(stem).antonyms & choices(question)}
        forms = [form for term in terms for form in _forms(term, given)]
        return cls(tuple(sorted(forms, key=lambda form: (-len(form.words), bool(form.doubt)))))

    def mentions(self, words: Sequence[Word]) -> list[Mention]:
        """From left to right, with no overlap. Of those that start together, the longest counts."""
        found: list[Mention] = []
        for start in range(len(words)):
            if not found or start >= found[-1].end:
                here = [mention for form in self.forms if (mention := _mention_at(words, start, form))]
                found += sorted(here, key=lambda mention: (-mention.end, bool(mention.doubt)))[:1]
        return found


def _forms(term: Term, given: frozenset[str]) -> Iterator[Form]:
    yield Form(term, term.words)
    if is_chinese(term.text):
        return
    # "Which ocean...?" may be answered with `Pacific`.
    core = tuple(word for word in term.words if word.stem not in given and word.plain not in TITLES)
    if core and core != term.words and not core[0].stem.isdigit():
        yield Form(term, core)
    name = " ".join(word.plain for word in words_of(term.text) if word.plain not in ("a", "an", "the"))
    other_names = synonyms(name)
    initials = "".join(word.stem if word.stem.isdigit() else word.plain[0] for word in term.words)
    if len(term.words) > 1 and initials not in given:
        doubt = "" if len(initials) > 2 else "It may be an abbreviation of the term."
        yield Form(term, tuple(words_of(initials.upper())), doubt)
    if term.is_name and " and " not in term.text and term.words[-1].stem.isalpha():
        is_surname = "who" in given or term.words[-1].plain in other_names
        for start in range(1, len(term.words)):
            if not given.issuperset(word.stem for word in term.words[start:]):
                yield Form(
                    term, term.words[start:], "" if is_surname else "It gives only a part of the name."
                )
    for other, has_one_sense in other_names.items():
        doubt = "" if has_one_sense else f"'{other}' can mean '{term.text}', but has other senses too."
        # The symbol of an element stands for its molecule too: O and O2.
        for spelling in (other, other + "2") if other.istitle() else (other,):
            words = tuple(word for word in words_of(spelling) if word.plain not in _INSIDE_TERM)
            if any(word.is_content and word.stem not in given for word in words):
                yield Form(term, words, doubt, is_synonym=True)


def _mention_at(words: Sequence[Word], start: int, form: Form) -> Mention | None:
    """The form's words from `start` on, in any order, as in `Second World War` for `World War II`."""
    wanted, doubts, end = list(form.words), [form.doubt], start
    if joined := _spaced_otherwise(words, start, form):
        return Mention(start, joined, form, form.doubt)
    while wanted:
        if end == len(words) or (end > start and words[end].gap.strip() in (",", ";", "，", "、", "；")):
            return None
        word = words[end]
        end += 1
        likenesses = ((own, _likeness(word, own, form)) for own in wanted)
        own, doubt = next((pair for pair in likenesses if pair[1] is not None), (None, None))
        if own is None or doubt is None:
            if end - 1 == start or not (
                word.plain in _INSIDE_TERM or (form.term.is_name and len(word.text) == 1)
            ):
                return None
            continue
        if own is not wanted[0]:
            if is_chinese(word.text) or form.is_synonym or not word.is_content:
                return None
            is_free = any(part.stem.isdigit() or part.plain in TITLES for part in form.words)
            if not is_free and " and " not in form.term.text:
                doubts.append("It has the words of the term in another order.")
        if ("/" in own.gap) != ("/" in word.gap) and end - 1 > start:
            doubts.append("It joins the words of the term in another way.")
        wanted.remove(own)
        doubts.append(doubt)
    # `a` before a noun and `I` before a verb are no label and no numeral.
    if (
        words[end - 1].text in ("a", "I", "i")
        and len(form.words) == 1
        and words[end:]
        and words[end].gap == " "
    ):
        return None
    return Mention(start, end, form, next(filter(None, doubts), ""))


def _spaced_otherwise(words: Sequence[Word], start: int, form: Form) -> int:
    """Where the term ends if only its spaces differ, as in `photo synthesis` or `U.S.A.`. Otherwise 0."""
    whole, letters = "".join(word.plain for word in form.words), ""
    for end, word in enumerate(words[start : start + len(form.words) + 3], start + 1):
        letters += word.plain
        if not whole.startswith(letters) or (end > start + 1 and word.gap not in (" ", "-", ".", ". ")):
            break
        if letters == whole and end - start != len(form.words) and not whole.isdigit():
            return end
    return 0


def _likeness(word: Word, own: Word, form: Form) -> str | None:
    """None for another word, an empty string for surely the same, and otherwise a doubt."""
    # The stemmer misses a few plurals, such as `gases`.
    is_plural = len(word.plain + own.plain) > 7 and (
        word.plain == own.plain + "es" or own.plain == word.plain + "es"
    )
    if word.stem == own.stem or is_plural or _regular_stem(word.plain) == _regular_stem(own.plain):
        is_symbol = len(own.text) == 2 == len(word.text) and len(form.words) == 1 and own.text.istitle()
        is_symbol &= own.text.isalpha()
        return "Its capitals differ from the term's." if is_symbol and word.text != own.text else ""
    if form.is_synonym or word.stem.isdigit() or own.stem.isdigit():
        return None
    if len(form.words) > 1 and word.plain[0] == own.plain[0] and own is not form.words[-1]:
        is_initial = len(word.plain) == 1 or len(own.plain) == 1
        if form.term.is_name and (
            is_initial or (len(word.plain) == 2 and is_subsequence(word.plain, own.plain))
        ):
            return ""
    if not word.is_content:
        return None
    # The rest of a name vouches for one word of it, even if that is spelt like another word.
    return _misspelling(word.plain, own.plain, is_vouched_for=form.term.is_name and len(form.words) > 1)


def _misspelling(written: str, word: str, *, is_vouched_for: bool) -> str | None:
    """As `_likeness`, by spelling alone. A near spelling that is another word or name is no typo."""
    from rapidfuzz.distance import OSA

    if not (written + word).isalpha() or min(len(written), len(word)) < _SHORTEST_CLIPPING:
        return None
    doubt = f"'{written}' may be a slip for '{word}', or another word."
    if word.startswith(written) and len(word) - len(written) > 3 and lexicon.is_obscure(written):
        return doubt
    if OSA.normalized_similarity(written, word) < _LEAST_SIMILARITY - 0.1:
        return None
    if written != word and _TECHNICAL_ENDING.sub("", written) == _TECHNICAL_ENDING.sub("", word) != word:
        return None
    if _CARBON_CHAIN.sub("-", written) == _CARBON_CHAIN.sub("-", word):
        return None
    if not {written, _PREFIX.sub("", written)}.isdisjoint({word, _PREFIX.sub("", word)}):
        return None
    if misspells(written, word):
        # A changed letter that changes the sound can make a word that the lexicon lacks.
        is_sure = len(word) >= _SHORTEST_SURE_TYPO and (is_slip(written, word) or sound_alike(written, word))
        is_sure = is_sure and written[0] == word[0] and not _differ_in_a_known_part(written, word)
        return "" if is_sure else doubt
    is_near = OSA.normalized_similarity(written, word) >= _LEAST_SIMILARITY
    may_be_meant = not lexicon.is_known(written) or (is_vouched_for and len(word) >= _SHORTEST_SURE_TYPO)
    # `filteration` passes for a known word only because the stemmer cuts it to `filter`.
    may_be_meant |= is_slip(written, word) and len(written) - len(lexicon.stem(written)) > 1
    return doubt if is_near and may_be_meant else None


def _differ_in_a_known_part(written: str, word: str) -> bool:
    """Whether each has a known word where they differ, so that both may be compounds."""
    from rapidfuzz.distance import Postfix, Prefix

    heads, tails = (range(shared.similarity(written, word) + 1) for shared in (Prefix, Postfix))
    pairs = (
        [text[head : len(text) - tail] for text in (written, word)] for head, tail in product(heads, tails)
    )
    return any(all(len(part) >= _SHORTEST_PART and lexicon.is_known(part) for part in pair) for pair in pairs)


def is_slip(written: str, word: str) -> bool:
    """Whether one letter is dropped, added or swapped with the next."""
    from rapidfuzz.distance import OSA

    return OSA.distance(written, word) == 1 and (len(written) != len(word) or sorted(written) == sorted(word))


def sound_alike(first: str, second: str) -> bool:
    import jellyfish

    return first[:2] == second[:2] and jellyfish.metaphone(first) == jellyfish.metaphone(second)
