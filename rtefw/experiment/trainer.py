"""From a feature matrix to a fitted learner."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.extraction import COMPUTED, column_names
from rtefw.engine.folds import assign_folds, number_groups
from rtefw.engine.model.predictor import Predictor
from rtefw.engine.target import Target, Task
from rtefw.errors import RtefwError
from rtefw.experiment.matrix import FeatureMatrix
from rtefw.plugin import Learner, State, Training


def training_data(matrix: FeatureMatrix, features: Iterable[str], target: Target) -> Training:
    """What a learner gets: these features of the training pairs, with their gold and the search's folds."""
    recipe, pairs = matrix.recipe, matrix.train_pairs
    gold = target.gold_of(pairs)
    labels = tuple(target.order(set(gold.tolist()))) if target.has_labels else ()
    if len(labels) == 1:
        raise RtefwError(
            f"A fold or a share of the training data has only the class '{labels[0]}'. "
            "Add pairs, set `validate: by-answer`, or raise the smallest share of `learning_curve`."
        )
    if labels:
        gold = np.array([labels.index(label) for label in gold.tolist()])
    extractors = {label: matrix.extractors[label] for label in features}
    members, start = {}, 0
    for label, extractor in extractors.items():
        if label in matrix.fitted_once:
            members[label] = dict(enumerate(extractor.column_labels, start))
        start += len(extractor.columns)
    return Training(
        features=matrix.train_values(extractors),
        target=np.tile(gold, matrix.copies),
        classes=len(labels),
        # The copies of a pair share a fold.
        folds=np.tile(assign_folds(pairs, recipe.search_folds, recipe.folds, recipe.seed), matrix.copies),
        seed=recipe.seed,
        columns=tuple(column_names(extractors)),
        labels=labels,
        seen_rows=len(pairs) * (matrix.copies - 1),
        members=members,
    )


@dataclass(frozen=True)
class Trainer:
    """Tunes and fits a learner."""

    learner: Learner
    digest: str
    """`digest_plugin` of the recipe's learner."""
    task: Task

    def cache_key(self, training: Training) -> object:
        """All that the learner's results on this data depend on."""
        return self.digest, self.learner.spec(), self.task, vars(training)

    def tune(self, training: Training) -> Self:
        """The trainer of the learner with its open options chosen. The choice is cached."""

        def search() -> State:
            if training.classes and any(len(set(training.target[rows])) < 2 for rows, _ in training.splits()):
                raise RtefwError(
                    "A fold of the search has only one class to train on. "
                    "Add pairs, or set `search_folds: by-answer`."
                )
            return self.learner.tune(training).options_unlike(self.learner)

        chosen = COMPUTED.get_or_compute(("tuned", self.cache_key(training)), search)
        return replace(self, learner=self.learner.with_options(chosen))

    def fit(self, training: Training) -> Predictor:
        gold = training.target
        scale = (float(gold.min()), float(gold.max())) if self.task == "score" and len(gold) else None
        return Predictor(self.learner.with_state(self.learner.fit(training)), training.labels, scale)


def predict_without_features(matrix: FeatureMatrix, target: Target) -> NDArray[Any]:
    """For each test pair, the commonest training label or the mean score: its question's, if trained on."""
    gold = target.gold_of(matrix.train_pairs)
    if target.has_labels:
        return np.full(len(matrix.test_pairs), Counter(sorted(gold.tolist())).most_common(1)[0][0])
    groups = number_groups([pair.group for pair in [*matrix.train_pairs, *matrix.test_pairs]])
    trained, tested = np.split(groups, [len(gold)])
    sums, sizes = (np.bincount(trained, weights, groups.max() + 1)[tested] for weights in (gold, None))
    return np.where(sizes, sums / np.maximum(sizes, 1), gold.mean())
