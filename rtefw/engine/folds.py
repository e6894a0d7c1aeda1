"""Cutting pairs into folds.

scikit-learn's StratifiedKFold takes no scores, and its GroupKFold either evens out sizes or follows a seed.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rtefw.plugin import Integers, Pair

FoldRule = Literal["by-domain", "by-question", "by-answer"]


def number_groups(groups: Sequence[str]) -> Integers:
    """A number from 0 for each row's group. A row with no group is alone in one."""
    numbers: dict[str | int, int] = {}
    return np.array(
        [numbers.setdefault(group or row, len(numbers)) for row, group in enumerate(groups)], np.intp
    )


def has_questions(pairs: Sequence[Pair]) -> bool:
    """Whether folding by question is possible, and differs from folding by answer."""
    return 1 < len(set(number_groups([pair.group for pair in pairs]))) < len(pairs)


def has_domains(pairs: Sequence[Pair]) -> bool:
    """Whether a domain can be left out."""
    return len({pair.domain for pair in pairs}) > 1


def assign_folds(pairs: Sequence[Pair], rule: FoldRule, count: int, seed: int) -> Integers:
    """The fold of each pair.

    `by-answer` spreads each gold value evenly. `by-question` keeps each group whole and `by-domain` each
    domain, and both even out the sizes; where there are fewer than folds, each is a fold. With one domain
    `by-domain` is `by-question`, and with nothing to group by that is `by-answer`.
    """
    if rule == "by-domain" and has_domains(pairs):
        return _even_folds(number_groups([pair.domain for pair in pairs]), count, seed)
    if rule != "by-answer" and has_questions(pairs):
        return _even_folds(number_groups([pair.group for pair in pairs]), count, seed)
    return stratified_ranks(pairs, seed) % count


def _even_folds(groups: Integers, count: int, seed: int) -> Integers:
    sizes = np.bincount(groups)
    fold_of_group = np.zeros(len(sizes), np.intp)
    filled = np.zeros(count, np.intp)
    for group in np.lexsort((np.random.default_rng(seed).random(len(sizes)), -sizes)):
        fold_of_group[group] = fold = filled.argmin()
        filled[fold] += sizes[group]
    return fold_of_group[groups]


def stratified_ranks(pairs: Sequence[Pair], seed: int) -> Integers:
    """The position of each pair when all are sorted by gold, at random among equals."""
    gold = np.array([pair.gold for pair in pairs])
    return np.lexsort((np.random.default_rng(seed).random(len(pairs)), gold)).argsort()


def stratified_share(pairs: Sequence[Pair], share: float, seed: int) -> Integers:
    """The rows of about `share` of the pairs, with gold in proportion. A smaller share is within a larger."""
    # Multiples of the golden ratio fill [0, 1) evenly along any run of ranks.
    return np.flatnonzero(stratified_ranks(pairs, seed) * (5**0.5 - 1) / 2 % 1 < share)
