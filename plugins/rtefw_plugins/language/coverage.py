"""Whether a text is in a language that a model does not cover, told from its script and its small words."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.markers import LATIN_LANGUAGES, NAME_PARTICLES, SCRIPTS
from rtefw_plugins.language.word_cache import word_cache

LANGUAGE_CODES = frozenset(LATIN_LANGUAGES).union(*(script.codes for script in SCRIPTS.values()))

_WORD = re.compile(r"(?<!\w)[^\W\d_]{1,40}(?!\w)['’]?")
_OTHER_SCRIPT = re.compile(r"[^\x00-\u036f\u1e00-\u2bff]+")
# Web and email addresses, and the ends of English contractions.
_NO_WORD = re.compile(r"(?<!\S)(?=\S*(?:@|://|www\.))\S+|['’](?:ve|re|ll|s|t|d|m)\b")
_VOWEL = re.compile(r"[aeiou\u00e0-\u017f]")
_FOREIGN_SHARE = 0.25
_UNNAMED = "another language"


def foreign_language(text: str, covered: Collection[str] = ("en",), familiar: Collection[str] = ()) -> str:
    """The name of the text's language if it is not among the `covered` ISO 639-1 codes, else "".

    It takes evidence to be foreign: names, numbers, formulas and misspellings are not. The `familiar`
    words, in lower case, are no evidence either.
    """
    text = _NO_WORD.sub(" ", unicodedata.normalize("NFKC", text))
    if text.isascii():
        return _by_markers(_WORD.findall(text), covered, familiar)
    words = [word.replace("’", "'") for word in _WORD.findall(_OTHER_SCRIPT.sub(" ", text))]
    return _by_script(text, len(words), covered, familiar) or _by_markers(words, covered, familiar)


def _by_script(text: str, latin_words: int, covered: Collection[str], familiar: Collection[str]) -> str:
    letters: Counter[str] = Counter()
    for run in _OTHER_SCRIPT.findall(text):
        scripts = [_script(letter) for letter in run if letter.isalpha()]
        # Up to three Greek letters in a row are taken for a formula.
        if run.lower() not in familiar and (len(scripts) > 3 or set(scripts) != {"GREEK"}):
            letters.update(scripts)
    if letters["HIRAGANA"] or letters["KATAKANA"]:
        letters["HIRAGANA"] += letters.pop("CJK", 0) + letters.pop("KATAKANA", 0)
    for name, count in letters.most_common():
        script = SCRIPTS.get(name, SCRIPTS[""])
        words = count / script.letters_per_word
        if script.codes.isdisjoint(covered) and words >= _FOREIGN_SHARE * (words + latin_words):
            return script.name
    return ""


@word_cache
def _script(letter: str) -> str:
    return unicodedata.name(letter, " ").split(" ")[0]


def _by_markers(words: list[str], covered: Collection[str], familiar: Collection[str]) -> str:
    # Most texts have markers of English and of nothing else, which is quick to see.
    if "en" in covered and set(map(_languages_of, map(str.lower, words))) - {()} == {("en",)}:
        return ""
    evidence = _evidence(words, familiar)
    own, most = max((evidence[code] for code in covered), default=0), max(evidence.values())
    if own == most > 0:
        return ""
    long = [word for word in map(str.lower, words) if len(word) > 3]
    unknown = (
        [] if _is_name(words) else [word for word in long if word not in familiar and not _is_english(word)]
    )
    if most > own:
        leading = [language for code, language in LATIN_LANGUAGES.items() if evidence[code] == most]
        # One sign is enough where few words are English, or where an article opens a fragment.
        opens = len(words) <= 3 and any(
            words[0].lower() in language.articles - NAME_PARTICLES for language in leading
        )
        if most >= max(1 if opens or len(unknown) > len(long) / 2 else 2, len(words) / 10):
            return " or ".join(language.name for language in leading) if len(leading) <= 2 else _UNNAMED
    # In a language that has no list, most words are unknown but, unlike random keys, rich in vowels.
    letters = "".join(unknown)
    is_unlisted = len(unknown) >= max(4, len(long) * 0.7) and len(_VOWEL.findall(letters)) > len(letters) / 3
    return _UNNAMED if is_unlisted and not own and LATIN_LANGUAGES.keys() & set(covered) == {"en"} else ""


def _evidence(words: list[str], familiar: Collection[str]) -> defaultdict[str, float]:
    """How many of the words point to each language. A lone letter may be a symbol, and counts half."""
    evidence = defaultdict(float, en=0.0)
    is_formula = all(len(word) == 1 or word in ("sin", "cos", "ln") for word in words)
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if not (codes := _languages_of(lower := word.lower())):
            continue
        in_name = lower in NAME_PARTICLES and following[:1].isupper()
        is_symbol = is_formula or (len(word) < 3 and word.isupper())
        if codes == ("en",) or not (in_name or is_symbol or lower in familiar):
            for code in codes:
                evidence[code] += 0.5 if len(word) == 1 else 1
    return evidence


def _is_name(words: list[str]) -> bool:
    return len(words) > 1 and all(word.istitle() or word in NAME_PARTICLES for word in words)


@word_cache
def _languages_of(word: str) -> tuple[str, ...]:
    if word.rstrip("'") in LATIN_LANGUAGES["en"].words:
        return ("en",)
    # The letters of `café` and the ending of `tornado` prove nothing.
    is_english = _is_english(word)
    return tuple(
        code
        for code, language in LATIN_LANGUAGES.items()
        if word in language.words or (not is_english and language.may_spell(word))
    )


@word_cache
def _is_english(word: str) -> bool:
    plain = "".join(
        letter for letter in unicodedata.normalize("NFD", word) if not unicodedata.combining(letter)
    )
    return len(word) > 3 and lexicon.is_known(plain)
