"""Answers that follow a reference word for word, but for one."""

import math
from collections import Counter
from functools import partial

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted
from rtefw_plugins.checks.outline import IDLE, PREAMBLE, Outline, outline
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.negation import NEGATION_WORDS
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import FUNCTION_WORDS
from rtefw_plugins.language.word_sets import word_set

_HARMLESS = (IDLE | PREAMBLE) | word_set(
    "yes answer correct reason know guess means shows happens much even always usually actually simply now"
)
_DIRECTIONS = [{"to", "from"}, {"and", "or"}, {"into", "from"}]
_COPIED = 0.6
_SHORTEST_CLAIM = 3
_FEW_WORDS = 5
_ROUNDING = 0.1


class AlteredCopy(Doubt):
    """Doubts a near copy of a reference, or of one of its points, in which a word has been exchanged.

    This catches the antonyms that no list has, and wrong names and terms. A synonym, another form of the
    word or the same number is no exchange. A negation that is put in or left out is one. A whole reference
    with a word added, such as "barely", or with another claim beside it, is doubted too. A whole reference
    with one negation, antonym or number changed earns nothing.
    """

    name = "altered-copy"

    def doubt(self, case: Case) -> str:
        for words in dict.fromkeys(map(outline, [case.answer, *case.statements])):
            if change := _change(words, case.key.outlines):
                return f"It follows the reference, but {change}."
        added = _addition(case)
        return f"It has a reference word for word, and adds {quoted(added)}." if added else ""

    def is_sure(self, case: Case) -> bool:
        words = outline(case.answer)
        originals = [outline(it.whole) for it in case.key.references]
        return words not in originals and any(_is_reversal(words, it) for it in originals)


def _addition(case: Case) -> str:
    """A word that it puts into or beside a whole reference. No list has all the words that turn one."""
    from rapidfuzz.distance import LCSseq

    answer, reference = case.answer, case.nearest.whole
    spare = len(answer.tokens) - len(reference.tokens)
    if spare <= 0 or len(reference.terms) < _SHORTEST_CLAIM or not case.has_exact_words:
        return ""
    is_copied = f" {' '.join(reference.tokens)} " in f" {case.line} "
    if spare <= _FEW_WORDS:
        is_copied = LCSseq.similarity(answer.tokens, reference.tokens) == len(reference.tokens)
    elif len(reference.terms) == _SHORTEST_CLAIM:
        # An honest answer may well contain a short reference, and go on.
        return ""
    if not is_copied:
        return ""
    extra = Counter(it.word for it in answer.terms) - Counter(it.word for it in reference.terms)
    for word in filter(str.isalpha, extra):
        root = lexicon.root(word)
        is_rival = not lexicon.entry(root).antonyms.isdisjoint(reference.weights)
        if is_rival or (root not in case.key.roots and word not in _HARMLESS):
            return word
    return ""


def _is_reversal(words: Outline, original: Outline) -> bool:
    """Whether they differ in one place only: by a negation, an antonym or a number."""
    from rapidfuzz.distance import Levenshtein

    if len(original) < _SHORTEST_CLAIM or Levenshtein.distance(original, words, score_cutoff=1) != 1:
        return False
    old, new = (tuple(Counter(one) - Counter(other)) for one, other in ((original, words), (words, original)))
    if (meant := quantities(old)) and (said := quantities(new)):
        return not (
            meant[0].equals(said[0]) or math.isclose(meant[0].value, said[0].value, rel_tol=_ROUNDING)
        )
    return old + new == ("not",) or _are_opposite(old, new)


def _change(words: Outline, originals: list[Outline]) -> str:
    """What matters among the differences from the original that is closest, if the words nearly copy it."""
    from rapidfuzz.distance import LCSseq, Levenshtein

    original = max(originals, key=partial(LCSseq.normalized_similarity, words))
    words = _without_frame(words, original)
    if LCSseq.similarity(words, original) < max(int(_COPIED * len(original)), len(words) / 2):
        return ""
    edits = [it for it in Levenshtein.opcodes(original, words) if it.tag != "equal"]
    pairs = [(original[it.src_start : it.src_end], words[it.dest_start : it.dest_end]) for it in edits]
    inner = [pair for pair, it in zip(pairs, edits, strict=True) if it.tag != "insert" or it.src_start]
    if sum(max(map(len, pair)) for pair in inner) > max(1 + (len(original) > 4), len(original) / 4):
        return ""
    denials = sum(it in NEGATION_WORDS for it in words) - sum(it in NEGATION_WORDS for it in original)
    exchanged = [(old, new) for old, new in pairs if old and new and not _means_same(old, new)]
    if "and" in original and len(exchanged) == 2 and exchanged[0] == exchanged[1][::-1]:
        # The items of a list may change places. Where more has moved, `shuffled` is the judge.
        exchanged = []
    # "Not open" for "closed" turns the sense twice.
    if denials and any(_are_opposite(old, new) and "none" not in old + new for old, new in exchanged):
        return ""
    if denials:
        return "adds a negation" if denials > 0 else "leaves out a negation"
    return next((f"has {quoted(' '.join(new))} for {quoted(' '.join(old))}" for old, new in exchanged), "")


def _without_frame(words: Outline, original: Outline) -> Outline:
    """The stretch of a longer text that follows the original in all but one word, or else the whole text."""
    from rapidfuzz.distance import Hamming

    if len(original) <= _FEW_WORDS:
        return words
    starts = (at for at, word in enumerate(words) if word == original[0])
    stretches = (words[at : at + len(original)] for at in starts)
    return next(
        (it for it in stretches if it[-1] == original[-1] and Hamming.distance(it, original) == 1), words
    )


def _means_same(old: Outline, new: Outline) -> bool:
    if {*old, *new} in _DIRECTIONS:
        return False
    if (meant := quantities(old)) and (said := quantities(new)):
        return all(any(map(it.equals, said)) for it in meant)
    if _are_opposite(old, new):
        return False
    [meant_unit], [said_unit] = (quantities(["1", side[0]])[:1] for side in (old, new))
    if meant_unit.unit and said_unit.unit:
        return meant_unit.equals(said_unit)
    wanted, given = ({lexicon.root(it) for it in side if it not in FUNCTION_WORDS} for side in (old, new))
    if not given or not wanted:
        # Small words come and go, except that "outside" for "in" changes the sense.
        return not given or len(old) + len(new) > 2 or old[0] not in ("in", "on", "with")
    return any(_are_akin(meant, said) for meant in wanted for said in given)


def _are_akin(first: str, second: str) -> bool:
    """Words with an opposite in common are on the same side, as `closed` and `complete` are."""
    known = lexicon.entry(first)
    is_same_side = not known.antonyms.isdisjoint(lexicon.entry(second).antonyms)
    return is_same_side or second in {first} | known.synonyms | known.relatives


def _are_opposite(old: Outline, new: Outline) -> bool:
    return any(
        lexicon.root(said) in lexicon.entry(lexicon.root(meant)).antonyms for meant in old for said in new
    )
