"""Random weightings of questions: bootstrap resamples for intervals, and swaps for paired tests.

On 2,000 answers to 50 questions, scipy.stats.bootstrap with scikit-learn's F1 takes 4 s, and this 0.01 s.
"""

import zlib
from collections.abc import Callable
from functools import partial

import numpy as np

from rtefw.engine.folds import number_groups
from rtefw.experiment.evaluation.metrics import Scorer
from rtefw.experiment.evaluation.outcome import Outcome
from rtefw.plugin import Floats, Integers

RESAMPLES = 2_000
SWAPS = 10_000
FEWEST_QUESTIONS = 5
_WEIGHTS_AT_ONCE = 2**19


def resampling_units(outcome: Outcome) -> Integers:
    """Answers to one question are not independent, so whole questions are resampled, if there are enough."""
    groups = number_groups([pair.group for pair in outcome.pairs])
    return groups if groups.max() + 1 >= FEWEST_QUESTIONS else np.arange(len(groups))


def generator_for(outcome: Outcome, seed: int) -> np.random.Generator:
    """The same draws for every system on one test set, and independent draws on another."""
    return np.random.default_rng([seed, zlib.crc32(repr(tuple(outcome.test_set)).encode())])


def whole_sample(scorer: Scorer, units: Integers) -> dict[str, float]:
    return {name: float(values[0]) for name, values in scorer(np.ones((1, units.max() + 1))).items()}


def bootstrap(scorer: Scorer, units: Integers, generator: np.random.Generator) -> dict[str, Floats]:
    """Each metric on resamples of the units, drawn with replacement."""
    count = int(units.max()) + 1
    chances = np.full(count, 1 / count)
    return _score_draws(scorer, partial(generator.multinomial, count, chances), RESAMPLES, len(units))


def permutations(scorer: Scorer, units: Integers, generator: np.random.Generator) -> dict[str, Floats]:
    """Each metric under random weights of 0 or 1, which say whether two systems swap a unit."""
    count = int(units.max()) + 1
    return _score_draws(scorer, lambda size: generator.random((size, count)) < 0.5, SWAPS, len(units))


def interval(samples: Floats, units: int) -> tuple[float, float]:
    """Hesterberg's expanded percentile interval, at 95%: plain percentiles are too narrow for few units."""
    from scipy.special import ndtr, stdtrit

    defined = samples[~np.isnan(samples)]
    if units < 2 or not len(defined):
        return np.nan, np.nan
    tail = ndtr(np.sqrt(units / (units - 1)) * stdtrit(units - 1, 0.025))
    low, high = np.quantile(defined, [tail, 1 - tail])
    return float(low), float(high)


def _score_draws(
    scorer: Scorer, draw: Callable[[int], np.ndarray], count: int, rows: int
) -> dict[str, Floats]:
    step = max(_WEIGHTS_AT_ONCE // rows, 1)
    blocks = [scorer(draw(min(step, count - start)).astype(float)) for start in range(0, count, step)]
    return {name: np.concatenate([block[name] for block in blocks]) for name in blocks[0]}
