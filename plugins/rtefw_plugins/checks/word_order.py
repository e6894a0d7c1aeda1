"""Answers that have the key's words, but do not join them as the key does.

Both checks count novel bigrams: two words that are adjacent in the answer, and nowhere in the key.
"""

from collections.abc import Iterable, Iterator, Set
from itertools import groupby, pairwise

from rtefw_plugins.checks.case import MOST, Case, Key, Reference
from rtefw_plugins.checks.check import Doubt
from rtefw_plugins.language.passage import FUNCTION_WORDS, is_subsequence
from rtefw_plugins.language.word_sets import word_set

_JOINING = (FUNCTION_WORDS | {"no", "not"}) - {"get", "gets", "got"}
_NEVER_AFTER_THE = word_set("the a an and or but of to in on at by with from is are was were has that it not")
_ASKS_FOR_LIST = word_set("list name identify order steps stages examples keywords")
_FEWEST_KEYWORDS = 4
_MANY_NOVEL = 3
_LONGEST_TELEGRAM = 6


class KeywordList(Doubt):
    """Doubts a list of words where the references make a statement.

    A list is a run of the key's terms, some of which the key keeps apart; commas, signs and `and` join
    nothing. So is a long answer with no function word, and a reference's bare terms after another claim. A
    phrase of the reference is no list, nor is a terse answer in the student's own words. The items of a list
    in a reference may come in any order. Four or more of the key's terms and nothing else, out of order or
    with commas, earn nothing, unless the key may want a list.
    """

    name = "keyword-list"

    def doubt(self, case: Case) -> str:
        return "It lists words where a statement is wanted." if _has_list(case) or _is_tacked_on(case) else ""

    def is_sure(self, case: Case) -> bool:
        key, words = case.key, [token for token in case.answer.tokens if token != "and"]
        may_want_list = key.listed or not _ASKS_FOR_LIST.isdisjoint(key.question.tokens)
        only_terms = len(words) == len(case.answer.weights) and set(words) <= key.tokens.keys()
        in_order = any(is_subsequence(words, reference.whole.tokens) for reference in key.references)
        is_telegram = in_order and case.text.count(",") < len(words) - 1
        return only_terms and len(words) >= _FEWEST_KEYWORDS and not (may_want_list or is_telegram)


class Shuffled(Doubt):
    """Doubts the words of a reference in another order, and word order that English does not allow.

    A stretch of the key's words is a jumble if most of its bigrams are not the key's. Exchanging whole
    clauses, or the items of a list, is no shuffle. Exchanging who does what to whom is. An answer that is
    nothing but a jumble earns nothing.
    """

    name = "shuffled"

    def doubt(self, case: Case) -> str:
        key, tokens = case.key, case.answer.tokens
        errors = _stranded_articles(case)
        if errors > 1 or (errors and case.recall(case.nearest) >= MOST):
            return "Its words are in no sensible order."
        # A paraphrase has novel bigrams too, so they count only beside another sign.
        is_suspect = case.has_exact_words or errors or set(tokens) <= key.tokens.keys()
        is_jumbled = is_suspect and any(_is_jumble(run, key) for run in _runs(tokens, key.tokens.keys()))
        is_shuffled = is_jumbled or any(_is_permutation(case, reference) for reference in key.references)
        return "It has the words of the reference in another order." if is_shuffled else ""

    def is_sure(self, case: Case) -> bool:
        tokens = case.answer.tokens
        if not (set(tokens) <= case.key.tokens.keys() and _is_jumble(tokens, case.key)):
            return False
        is_sentence = sum(token in _JOINING for token in tokens) > 2
        return bool(_stranded_articles(case)) or (is_sentence and _is_permutation(case, case.nearest))


def _has_list(case: Case) -> bool:
    key = case.key
    tokens = filter(str.isalnum, case.answer.tokens)
    words = [token for token in tokens if token != "and" and (token.isalpha() or token in key.tokens)]
    is_bare = _JOINING.isdisjoint(words)
    if is_bare and len(words) > _LONGEST_TELEGRAM and not key.listed and "," not in case.text:
        return not key.stems.isdisjoint(case.answer.weights)
    terms = {word for word in words if word in key.tokens and len(word) > 1} - _JOINING
    runs = [_novelty(dict.fromkeys(run), key) for run in _runs(words, terms) if len(run) > 1]
    if is_bare or case.has_exact_words:
        return sum(map(sum, runs)) >= _MANY_NOVEL or any(len(run) > 1 and any(run) for run in runs)
    # A paraphrase has novel bigrams too, but not many in a row.
    return any(sum(run) >= _MANY_NOVEL for run in runs)


def _is_tacked_on(case: Case) -> bool:
    """Whether the bare terms of a reference follow a claim that has none of them."""
    wanted = case.nearest.whole.weights.keys()
    if len(case.claims) < 2 or len(wanted) < 2 or not wanted.isdisjoint(case.claims[0].weights):
        return False
    return case.claims[-1].weights.keys() == wanted and len(case.claims[-1].tokens) == len(wanted)


def _runs(tokens: Iterable[str], wanted: Set[str]) -> Iterator[list[str]]:
    return (list(run) for is_wanted, run in groupby(tokens, wanted.__contains__) if is_wanted)


def _novelty(words: Iterable[str], key: Key) -> list[bool]:
    """For each bigram, whether it is novel. The items of a list are free to move."""
    return [pair not in key.bigrams and not key.listed.issuperset(pair) for pair in pairwise(words)]


def _is_jumble(tokens: Iterable[str], key: Key) -> bool:
    novelty = _novelty(tokens, key)
    return novelty.count(True) - novelty.count(False) >= _MANY_NOVEL and len(novelty) > _MANY_NOVEL


def _stranded_articles(case: Case) -> int:
    """How often `the` ends the answer, or comes before a word that it cannot go with."""
    following = (second for first, second in pairwise((*case.answer.tokens, "and")) if first == "the")
    return sum(word in _NEVER_AFTER_THE and ("the", word) not in case.key.bigrams for word in following)


def _is_permutation(case: Case, reference: Reference) -> bool:
    """Whether it has just the reference's tokens, and more has moved than whole clauses or list items."""
    tokens, original = case.answer.tokens, reference.whole.tokens
    if len(tokens) != len(original) or sorted(tokens) != sorted(original):
        return False
    if all(
        given == wanted or given in case.key.listed for given, wanted in zip(tokens, original, strict=True)
    ):
        return False
    return sum(_novelty(tokens, case.key)) > _MANY_NOVEL or case.alignments[reference.text].swaps_roles()
