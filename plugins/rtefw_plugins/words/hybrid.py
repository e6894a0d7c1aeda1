"""Yang's (2022) hybrid of a thesaurus and vectors, weighted by reinforcement learning."""

from collections.abc import Sequence
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import (
    Batch,
    Curves,
    Exhibit,
    Floats,
    Integers,
    LearnsFrom,
    RtefwError,
    Similarity,
    State,
    Table,
    option,
)
from rtefw_plugins.language.script import simplified
from rtefw_plugins.words.cilin.measures import CilinDepth
from rtefw_plugins.words.vectors.embedding import EmbeddingCosine

CASES = ("a word is missing", "same code", "different codes")
_MISSING, _SAME, _DIFFERENT = range(len(CASES))
# The mean of the backends that know the pair. Where a word is missing, one of the two terms is 0.
_FIRST_ACTIONS = ((1.0, 1.0), (0.5, 0.5), (0.5, 0.5))
_POINTS_ON_CURVE = 50
# Added to the mean squared error, so that the reward stays below 100.
_LEAST_ERROR = 0.01


class RlHybrid(Similarity):
    """Two backends, weighted by epsilon-greedy reinforcement learning (Yang 2022).

    The score is V = a1 * s1 + a2 * s2, clipped to [0, 1]. The action (a1, a2) is learned separately for
    three cases: a backend lacks a word, and gives 0; the words share a code, which is to say that s1 = 1;
    or their codes differ. Each step takes the best action so far or, with probability epsilon, a new one.

    The paper's reward, 1 / (V - gold)^2, is infinite at one exact hit. Here it is 1 / (0.01 + the mean of
    (V - gold)^2 over the case's pairs), whose optimum is least squares. Gold above 1 is divided by its
    maximum. A case with no training pair takes the mean of the backends that know the pair. A word and
    itself score 1, and a pair that neither backend knows is unknown.
    """

    name = "rl-hybrid"

    first: Similarity = option(CilinDepth(), "The backend for s1, which also tells the cases apart.")
    second: Similarity = option(EmbeddingCosine(), "The backend for s2.")
    epsilon: float = option(0.1, "The probability of trying a new action.", gt=0, le=1)
    steps: int = option(5000, "Actions taken for each case.", ge=1)
    seed: int = option(0, "Seed of the random choices.", ge=0)

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.LABELS

    def fit(self, batch: Batch) -> State:
        gold = _gold(batch)
        backends = {"backends": [backend.fit(batch) for backend in (self.first, self.second)]}
        states, cases = self.with_state(backends)._observe(batch.texts, batch.hypotheses)
        usable = ~np.isnan(states).all(axis=1) & ~_identical(batch.texts, batch.hypotheses, states)
        policy = []
        for case, start in enumerate(_FIRST_ACTIONS):
            rows = usable & (cases == case)
            action, curve = np.array(start), []
            if rows.any():
                random = np.random.default_rng([self.seed, case])
                observed = np.nan_to_num(states[rows])
                action, rewards = _search(observed, gold[rows], action, self.epsilon, self.steps, random)
                curve = _reward_curve(rewards)
            policy.append({"action": action.tolist(), "pairs": int(rows.sum()), "rewards": curve})
        return backends | {"policy": policy}

    def score(self, first: Sequence[str], second: Sequence[str]) -> Floats:
        states, cases = self._observe(first, second)
        actions = np.array([case["action"] for case in self.state["policy"]])
        values = np.clip((actions[cases] * np.nan_to_num(states)).sum(axis=1), 0, 1)
        values[np.isnan(states).all(axis=1)] = np.nan
        values[_identical(first, second, states)] = 1
        return values

    def explain(self, first: str, second: str) -> list[str]:
        [states], [case] = self._observe([first], [second])
        lines = [f"Case: {CASES[case]}"]
        action = self.state["policy"][case]["action"]
        for backend, weight, value in zip(self._backends, action, states, strict=True):
            part = "unknown" if np.isnan(value) else f"{weight:.3f} x {value:.3f} = {weight * value:.3f}"
            lines += [f"{backend.name}: {part}", *(f"  {line}" for line in backend.explain(first, second))]
        return lines

    def vocabulary(self) -> Sequence[str]:
        return list(dict.fromkeys(chain(self.first.vocabulary(), self.second.vocabulary())))

    def exhibits(self) -> list[Exhibit]:
        policy = dict(zip(CASES, self.state["policy"], strict=True))
        header = ["case", "training pairs", f"a1 ({self.first.name})", f"a2 ({self.second.name})"]
        rows = [[name, case["pairs"], *case["action"]] for name, case in policy.items()]
        curves = {name: list(map(tuple, case["rewards"])) for name, case in policy.items() if case["pairs"]}
        return [Table("Policy", header, rows), Curves("Reward", "step", "mean reward", curves)]

    @property
    def _backends(self) -> list[Similarity]:
        fitted = zip((self.first, self.second), self.state["backends"], strict=True)
        return [backend.with_state(state) if backend.learns_from else backend for backend, state in fitted]

    def _observe(self, first: Sequence[str], second: Sequence[str]) -> tuple[Floats, Integers]:
        """The two backends' (n_pairs, 2) scores, and the case of each pair."""
        states = np.column_stack([backend.score(first, second) for backend in self._backends])
        is_missing = np.isnan(states).any(axis=1)
        return states, np.select([is_missing, states[:, 0] == 1], [_MISSING, _SAME], _DIFFERENT)


def _identical(first: Sequence[str], second: Sequence[str], states: Floats) -> NDArray[np.bool_]:
    """Which pairs are one known word twice, in whichever script."""
    same = np.zeros(len(states), bool)
    rows = np.flatnonzero((states == 1).any(axis=1))
    same[rows] = [simplified(first[row]) == simplified(second[row]) for row in rows.tolist()]
    return same


def _gold(batch: Batch) -> Floats:
    for pair in batch.pairs:
        if not isinstance(pair.gold, int | float):
            place = pair.place or f"'{pair.text}'"
            raise RtefwError(f"{place}: 'rl-hybrid' learns from scores. Give each training pair a number.")
    gold = np.array([pair.gold for pair in batch.pairs], float)
    return gold / gold.max(initial=1)


def _reward_curve(rewards: Floats) -> list[list[float]]:
    bins = np.array_split(np.arange(len(rewards)), min(_POINTS_ON_CURVE, len(rewards)))
    return [[float(steps[-1] + 1), float(rewards[steps].mean())] for steps in bins]


def _search(
    states: Floats, gold: Floats, action: Floats, epsilon: float, steps: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """Epsilon-greedy search from `action` (2,), for `states` (n_pairs, 2) and `gold` (n_pairs,).

    Gives the best action found, and the reward at each step. The search sees the gold only through rewards.
    """

    def reward(action: Floats) -> float:
        return float(1 / (_LEAST_ERROR + np.mean((states @ action - gold) ** 2)))

    best, rewards = reward(action), np.empty(steps)
    whitening = _whitening(states)
    for step, explores in enumerate((random.random(steps) < epsilon).tolist()):
        rewards[step] = best
        if explores:
            # Moves of every size: large ones to get near the optimum, small ones to settle there.
            new = action + 10 ** random.uniform(-3, 0) * (whitening @ random.standard_normal(len(action)))
            rewards[step] = reward(new)
            if rewards[step] > best:
                action, best = new, rewards[step]
    return action, rewards


def _whitening(states: Floats) -> Floats:
    """The inverse square root of the states' second moments: a unit step through it moves V by about 1.

    Directions of no variance are left out, so a weight that the pairs say nothing about stays as it is.
    """
    variances, directions = np.linalg.eigh(states.T @ states / len(states))
    kept = directions[:, variances > 1e-10]
    return kept / np.sqrt(variances[variances > 1e-10]) @ kept.T
