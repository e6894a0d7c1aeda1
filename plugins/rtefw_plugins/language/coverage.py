"""Whether a text is in a language that a model does not cover, told from its script and its small words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache

from rtefw_plugins.language.markers import LATIN_LANGUAGES, NAME_PARTICLES, SCRIPTS

LANGUAGE_CODES = frozenset(LATIN_LANGUAGES).union(*(script.codes for script in SCRIPTS.values()))

_WORD = re.compile(r"(?<!\w)[^\W\d_]+(?!\w)['’]?")
_OTHER_SCRIPT = re.compile(r"[^\x00-\u036f\u1e00-\u2bff]+")
_FOREIGN_SHARE = 0.25


def foreign_language(text: str, covered: Collection[str] = ("en",), familiar: Collection[str] = ()) -> str:
    """The name of the text's language if it is not among the `covered` ISO 639-1 codes, else "".

    It takes evidence to be foreign: names, numbers, formulas and misspellings are not. The `familiar`
    words, in lower case, are no evidence either.
    """
    text = unicodedata.normalize("NFKC", text)
    words = [word.replace("’", "'") for word in _WORD.findall(_OTHER_SCRIPT.sub(" ", text))]
    return _by_script(text, len(words), covered, familiar) or _by_markers(words, covered, familiar)


def _by_script(text: str, latin_words: int, covered: Collection[str], familiar: Collection[str]) -> str:
    letters: Counter[str] = Counter()
    for run in _OTHER_SCRIPT.findall(text):
        scripts = [_script(letter) for letter in run if letter.isalpha()]
        # Greek letters in ones and twos are a formula's.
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


@lru_cache(maxsize=4096)
def _script(letter: str) -> str:
    return unicodedata.name(letter, " ").split(" ")[0]


def _by_markers(words: list[str], covered: Collection[str], familiar: Collection[str]) -> str:
    evidence: Counter[str] = Counter()
    for word, following in zip(words, [*words[1:], ""], strict=False):
        plain = word.lower()
        in_name = plain in NAME_PARTICLES and following[:1].isupper()
        if not in_name and not (word.isupper() and len(word) < 3 and plain != "i"):
            codes = _languages_of(plain)
            evidence.update(codes if plain not in familiar else [it for it in codes if it == "en"])
    own = max((evidence[code] for code in covered), default=0)
    for code, count in evidence.most_common(1):
        # In a few words, one article is all the evidence there can be.
        opens = len(words) in (2, 3) and words[0].lower() in LATIN_LANGUAGES[code].articles
        if count > own and count >= max(1 if opens else 2, len(words) / 8):
            return LATIN_LANGUAGES[code].name
    return ""


@lru_cache(maxsize=16384)
def _languages_of(word: str) -> tuple[str, ...]:
    if word.rstrip("'") in LATIN_LANGUAGES["en"].words:
        return ("en",)
    return tuple(code for code, language in LATIN_LANGUAGES.items() if language.marks(word))
