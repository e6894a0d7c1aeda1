"""Cutting pairs into folds."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from rtefw.plugin import Integers, Pair

FoldRule = Literal["by-question", "by-answer"]


def number_groups(groups: Sequence[str]) -> Integers:
    """A number from 0 for each row's group. A row with no group is alone in one."""
    numbers: dict[str | int, int] = {}
    return np.array(
        [numbers.setdefault(group or row, len(numbers)) for row, group in enumerate(groups)], np.intp
    )


def has_questions(pairs: Sequence[Pair]) -> bool:
    """Whether folding by question is possible, and differs from folding by answer."""
    return 1 < len(set(number_groups([pair.group for pair in pairs]))) < len(pairs)


def assign_folds(pairs: Sequence[Pair], rule: FoldRule, count: int, seed: int) -> Integers:
    """The fold of each pair.

    `by-answer` deals out each gold value evenly. `by-question` keeps a group whole and evens out the sizes;
    with fewer groups than folds each is a fold, and with nothing to group by it is `by-answer`.
    """
    if rule == "by-answer" or not has_questions(pairs):
        return stratified_ranks(pairs, seed) % count
    groups = number_groups([pair.group for pair in pairs])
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
