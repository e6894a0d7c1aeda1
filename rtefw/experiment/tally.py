"""Gathering the predictions of many trials into an outcome for each test set."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.model.predictor import Judgements
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.target import Target
from rtefw.experiment.evaluation.outcome import Outcome, TestSet
from rtefw.experiment.lesson import gold_of
from rtefw.experiment.study import Study, Trial

_ROWS, _PREDICTED, _CONFIDENCE = range(3)


class Tally:
    def __init__(self, recipe: Recipe) -> None:
        self._recipe = recipe
        self._studies: dict[TestSet, Study] = {}
        self._pieces: dict[tuple[Target, TestSet], list[dict[int | str, NDArray[Any]]]] = defaultdict(list)

    def add(
        self,
        study: Study,
        trial: Trial,
        target: Target,
        judgements: Judgements,
        baselines: Mapping[str, NDArray[Any]] | None = None,
    ) -> None:
        columns: dict[Any, Any] = {_ROWS: trial.test, _PREDICTED: judgements.predicted, **(baselines or {})}
        if judgements.confidence is not None:
            columns[_CONFIDENCE] = judgements.confidence
        start = 0
        for test_set, rows in trial.tests.items():
            self._studies[test_set] = study
            piece = {name: values[start : start + len(rows)] for name, values in columns.items()}
            self._pieces[target, test_set].append(piece)
            start += len(rows)

    def outcomes(self) -> list[Outcome]:
        """By label set, then in the order in which the test sets were first scored."""
        return [self._outcome(*key) for key in sorted(self._pieces, key=lambda key: key[0].ways or 0)]

    def _outcome(self, target: Target, test_set: TestSet) -> Outcome:
        pieces = self._pieces[target, test_set]
        order = np.concatenate([piece[_ROWS] for piece in pieces]).argsort()
        columns = {name: np.concatenate([piece[name] for piece in pieces])[order] for name in pieces[0]}
        pairs = self._studies[test_set].at(columns[_ROWS])
        left_out = self._recipe.left_out_of_macro_f1(test_set.corpus).get(test_set.split, ())
        return Outcome(
            test_set,
            target,
            pairs,
            gold_of(pairs, target),
            columns[_PREDICTED],
            columns.get(_CONFIDENCE),
            {name: values for name, values in columns.items() if isinstance(name, str)},
            tuple(label for label in left_out if target.coarsen(label) == label),
        )
