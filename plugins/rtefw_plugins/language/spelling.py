"""Telling a misspelt word from another word."""

from collections.abc import Iterable

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.word_cache import word_cache

_SHORTEST, _LONG, _LONGEST = 4, 8, 40
_MOST_EDITS = 3


@word_cache
def first_sound(word: str) -> str:
    """By Metaphone, with all vowels alike. A misspelling seldom changes it."""
    import jellyfish

    return jellyfish.metaphone(word)[:1].strip("AEIOU")


def meant_by(written: str, words: Iterable[str]) -> str:
    """The first of these words that `written` misspells, or ""."""
    from rapidfuzz.distance import DamerauLevenshtein
    from rapidfuzz.process import extract_iter

    near = extract_iter(written, iter(words), scorer=DamerauLevenshtein.distance, score_cutoff=_MOST_EDITS)
    return next((word for word, _, _ in near if misspells(written, word)), "")


def misspells(written: str, word: str) -> bool:
    """Whether `written` is no English word, and is close to `word` in its letters or its sound.

    One edit is allowed, or two from eight letters up, and one more if the two sound alike
    by Metaphone. So `circut` misspells `circuit`, while `meiosis` is a word and does not misspell `mitosis`.
    An obscure word counts if it only swaps two letters, like `blub`. Numbers and formulas never do.
    """
    import jellyfish

    if not (_SHORTEST <= len(word) <= _LONGEST and abs(len(word) - len(written)) <= 3 <= len(written)):
        return False
    if not (written + word).isalpha() or written == word:
        return False
    allowed = 1 + (len(word) >= _LONG)
    edits = jellyfish.damerau_levenshtein_distance(written, word)
    if lexicon.is_known(written):
        return lexicon.is_obscure(written) and edits == 1 and sorted(written) == sorted(word)
    if edits == allowed + 1:
        # Letters outside the Latin alphabet have an empty code.
        return jellyfish.metaphone(written) == jellyfish.metaphone(word) != ""
    return edits <= allowed
