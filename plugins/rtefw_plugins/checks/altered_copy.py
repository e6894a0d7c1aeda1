"""Answers that follow a reference word for word, but for one."""

from itertools import dropwhile, pairwise

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted
from rtefw_plugins.checks.conflicts import verdict_of
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.negation import NEGATION_WORDS
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import FUNCTION_WORDS, Passage
from rtefw_plugins.language.word_sets import word_set

_IDLE = word_set("a an the still")
_PREAMBLE = word_set("i think believe that because so well")
_DIRECTIONS = [{"to", "from"}, {"and", "or"}, {"into", "from"}]
_COPIED = 0.6


class AlteredCopy(Doubt):
    """Doubts a near copy of a reference, or of one of its points, in which a word has been exchanged.

    This catches the antonyms that no list has, and wrong names and terms. A synonym, another form of the
    word or the same number is no exchange. A negation that is put in or left out is one.
    """

    name = "altered-copy"

    def doubt(self, case: Case) -> str:
        originals = [*(it.whole for it in case.key.references), *case.key.points.values()]
        known = list(dict.fromkeys(map(_outline, originals)))
        for words in dict.fromkeys(map(_outline, [case.answer, *case.statements])):
            if change := _change(words, known):
                return f"It follows the reference, but {change}."
        return ""


def _outline(passage: Passage) -> tuple[str, ...]:
    """The tokens without preamble or articles, and with one word for every negation."""
    stated = passage.tokens if verdict_of(passage) is None else passage.tokens[1:]
    tokens = (it for before, it in pairwise(("", *stated)) if (before, it) != ("no", "longer"))
    claim = dropwhile(_PREAMBLE.__contains__, tokens)
    return tuple("not" if it in ("no", "never") else it for it in claim if it not in _IDLE)


def _change(words: tuple[str, ...], originals: list[tuple[str, ...]]) -> str:
    """What matters among the differences from the original that is closest, if the words nearly copy it."""
    from rapidfuzz.distance import LCSseq, Levenshtein

    original = max(originals, key=lambda it: LCSseq.normalized_similarity(words, it))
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


def _means_same(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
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


def _are_opposite(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    return any(
        lexicon.root(said) in lexicon.entry(lexicon.root(meant)).antonyms for meant in old for said in new
    )
