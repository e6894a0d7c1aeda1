"""Epsilon-greedy search for the weights of a linear policy."""

import numpy as np

from rtefw.plugin import Floats

_LEAST_ERROR = 0.01
"""Added to the mean squared error, so that the reward stays below 100."""


def learn_action(
    states: Floats, gold: Floats, action: Floats, epsilon: float, steps: int, random: np.random.Generator
) -> tuple[Floats, Floats]:
    """The best action found from this one on, and the reward at each step. Only rewards reveal the gold."""

    def reward(action: Floats) -> float:
        return float(1 / (_LEAST_ERROR + np.mean((states @ action - gold) ** 2)))

    best, rewards = reward(action), np.empty(steps)
    axes = _axes(states)
    for step, explores in enumerate((random.random(steps) < epsilon).tolist()):
        rewards[step] = best
        if explores:
            # Moves of every size: large ones to get near the optimum, small ones to settle there.
            new = action + 10 ** random.uniform(-3, 0) * (axes @ random.standard_normal(len(action)))
            rewards[step] = reward(new)
            if rewards[step] > best:
                action, best = new, rewards[step]
    return action, rewards


def _axes(states: Floats) -> Floats:
    """Directions that each move the values by about 1, however correlated the states are.

    A direction that moves no value is left out, so a weight that the pairs say nothing about stays as it is.
    """
    spreads, directions = np.linalg.eigh(states.T @ states / len(states))
    felt = directions[:, spreads > 1e-10]
    return felt / np.sqrt(spreads[spreads > 1e-10]) @ felt.T
