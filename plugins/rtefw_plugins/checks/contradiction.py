"""Answers that go against a reference, often by a single word."""

import math
import re
from collections import Counter
from functools import partial
from itertools import pairwise

from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import Doubt, quoted
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.numbers import quantities
from rtefw_plugins.language.passage import FUNCTION_WORDS, is_subsequence
from rtefw_plugins.language.word_sets import word_set

Words = tuple[str, ...]

# How English negates without `not`: by denying truth, by an approximate negator, or by excluding.
_DENIAL = "not (?:true|correct|right|the case)|false|untrue|wrong|incorrect"
_EXCLUSION = "(?:rather|other) than|instead of|anything but|except"
_NEGATION = re.compile(rf"\b(?:{_DENIAL}|barely|hardly|rarely|scarcely|seldom|{_EXCLUSION})\b")
_HARMLESS = word_set("yes answer correct reason think believe guess know mean much still even always")
_DIRECTIONS = word_set("to from into")
_SHORTEST_CLAIM = 3
_FEW_WORDS = 5
_ROUNDING = 0.1


class Contradiction(Doubt):
    """Doubts an answer that contradicts a point of any reference, or that disowns what it says.

    Points are contradicted as in `reference-points`. An answer disowns by negating a term of the reference
    beside its opposite, or by a word that the key lacks and that negates, such as "false", "hardly" or
    "rather than". A whole reference after "it is not true that" earns nothing.
    """

    name = "contradiction"

    def doubt(self, case: Case) -> str:
        if case.contradictions:
            clause, _, opposed = case.contradictions[0]
            if opposed:
                return f"The word {quoted(opposed[0])} seems to go against the reference."
            return f"It seems to reverse {quoted(clause)}."
        nearest = case.alignments[case.nearest.text]
        for term in nearest.answer.terms:
            if term.negated and term.stem in nearest.opposed and term.stem in nearest.negated:
                return f"It seems to rule out {quoted(term.word)}."
        for negation in _NEGATION.findall(" ".join(case.answer.tokens)):
            if not set(negation.split()) <= case.key.tokens.keys():
                return f"It may take back what it says: {quoted(negation)}."
        return ""

    def is_sure(self, case: Case) -> bool:
        answer, reference = " ".join(case.answer.tokens), " ".join(case.nearest.whole.tokens)
        return bool(re.fullmatch(rf"it(?: i|')s (?:{_DENIAL}) that ", answer.removesuffix(reference)))


class AlteredCopy(Doubt):
    """Doubts a near copy of a reference, or of one of its points, with a word that the original lacks.

    This catches the antonyms that no list has, wrong names and terms, and a claim that is set beside a whole
    reference. A synonym, another form of the word, the same number or "I think" is no change. A negation that
    is put in or left out is one. A whole reference with one negation, antonym or number changed earns
    nothing.
    """

    name = "altered-copy"

    def doubt(self, case: Case) -> str:
        from rapidfuzz.distance import LCSseq

        for words in dict.fromkeys(claim.wording for claim in [case.answer, *case.claims]):
            original = max(case.key.wordings, key=partial(LCSseq.normalized_similarity, words))
            if change := _change(words, original):
                return f"It follows the reference, but {change}."
        added = _addition(case)
        return f"It has a reference word for word, and adds {quoted(added)}." if added else ""

    def is_sure(self, case: Case) -> bool:
        words, originals = case.answer.wording, [each.whole.wording for each in case.key.references]
        return words not in originals and any(_is_reversal(words, original) for original in originals)


def _change(words: Words, original: Words) -> str:
    """The difference that matters, if at most a quarter of the original's words are edited."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.fuzz import partial_ratio_alignment

    if len(words) > len(original) > _FEW_WORDS:
        # A long original with one word changed is recognised in the middle of other words too.
        window = partial_ratio_alignment(original, words, score_cutoff=100 - 101 / len(original))
        if window and window.score < 100 and window.dest_end - window.dest_start == len(original):
            words = words[window.dest_start : window.dest_end]
    allowed = max(1, len(original) // 4)
    distance = Levenshtein.distance(original, words, score_cutoff=allowed)
    if len(original) < _SHORTEST_CLAIM or distance > allowed or sorted(words) == sorted(original):
        return ""
    replaced = [
        (original[edit.src_start : edit.src_end], words[edit.dest_start : edit.dest_end])
        for edit in Levenshtein.opcodes(original, words)
        if edit.tag == "replace"
    ]
    if negations := words.count("not") - original.count("not"):
        # "Not open" for "closed" reverses the sense twice.
        if any(_are_opposite(old, new) for old, new in replaced):
            return ""
        return "adds a negation" if negations > 0 else "leaves out a negation"
    for old, new in replaced:
        if not _mean_same(old, new):
            return f"has {quoted(' '.join(new))} for {quoted(' '.join(old))}"
    return ""


def _addition(case: Case) -> str:
    """A term that it puts into or beside a whole reference, and that the key lacks or opposes."""
    answer, reference = case.answer, case.nearest.whole
    if len(reference.terms) < _SHORTEST_CLAIM:
        # An honest answer may well contain a short reference, but seldom as in "it is doubtful that ...".
        is_copy = answer.tokens[-len(reference.tokens) - 1 :] == ("that", *reference.tokens)
    elif len(answer.tokens) - len(reference.tokens) <= _FEW_WORDS:
        is_copy = is_subsequence(reference.tokens, answer.tokens)
    else:
        is_copy = not reference.bigrams.difference(pairwise(answer.tokens))
    if not is_copy:
        return ""
    opposites = frozenset().union(*reference.antonyms.values()) - reference.weights.keys()
    added = (term.word for term in answer.terms if term.stem not in case.key.stems or term.stem in opposites)
    return next((word for word in added if word.isalpha() and word not in _HARMLESS), "")


def _is_reversal(words: Words, original: Words) -> bool:
    """Whether they differ in one word only: a negation, an antonym or a number."""
    from rapidfuzz.distance import Levenshtein

    if len(original) < _SHORTEST_CLAIM or Levenshtein.distance(original, words, score_cutoff=1) != 1:
        return False
    old, new = tuple(Counter(original) - Counter(words)), tuple(Counter(words) - Counter(original))
    if (meant := quantities(old)) and (said := quantities(new)):
        is_rounded = math.isclose(meant[0].value, said[0].value, rel_tol=_ROUNDING)
        return not (is_rounded or meant[0].equals(said[0]))
    return old + new == ("not",) or _are_opposite(old, new)


def _mean_same(old: Words, new: Words) -> bool:
    if (meant := quantities(old)) and (said := quantities(new)):
        return meant[0].equals(said[0])
    if FUNCTION_WORDS.issuperset(new):
        return not _DIRECTIONS.issuperset(old + new)
    if FUNCTION_WORDS.issuperset(old):
        # A noun may stand for a pronoun, but "outside" for "in" changes the sense.
        return old not in [("in",), ("on",), ("with",)]
    stems = set(map(lexicon.stem, old))
    similar = stems.union(*(lexeme.synonyms | lexeme.relatives for lexeme in map(lexicon.lookup, stems)))
    return not similar.isdisjoint(map(lexicon.stem, new)) and not _are_opposite(old, new)


def _are_opposite(old: Words, new: Words) -> bool:
    stems = set(map(lexicon.stem, new))
    return any(stems & lexicon.lookup(lexicon.stem(word)).antonyms for word in old)
