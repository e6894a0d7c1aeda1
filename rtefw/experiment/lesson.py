"""Training a learner on some of a design's features, for one target."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.cache import Cache
from rtefw.engine.features.extraction import column_names
from rtefw.engine.folds import assign_folds, number_groups
from rtefw.engine.model.predictor import Predictor
from rtefw.engine.target import Target
from rtefw.errors import RtefwError
from rtefw.experiment.design import Design
from rtefw.files.digest import digest_value
from rtefw.plugin import Learner, Pair, Training


class Lesson:
    def __init__(self, design: Design, features: Iterable[str], target: Target) -> None:
        recipe, pairs = design.recipe, design.train_pairs
        gold = gold_of(pairs, target)
        self._labels = tuple(target.order(set(gold.tolist()))) if target.has_labels else ()
        self._is_scored = target.task == "score"
        if self._labels:
            gold = np.array([self._labels.index(label) for label in gold.tolist()])
        folds = assign_folds(pairs, recipe.search_folds, recipe.folds, recipe.seed)
        if len(self._labels) == 1:
            raise RtefwError(
                f"A fold or a share of the training data has only the class '{self._labels[0]}'. "
                "Add pairs, set `validate: by-answer`, or raise the smallest share of `learning_curve`."
            )
        # The copies of a pair share a fold.
        gold, folds = np.tile(gold, design.copies), np.tile(folds, design.copies)
        chosen = {label: design.extractors[label] for label in features}
        matrix, columns = design.train_matrix(chosen), tuple(column_names(chosen))
        labels, seen_rows = self._labels, len(pairs) * (design.copies - 1)
        self.training = Training(matrix, gold, len(labels), folds, recipe.seed, columns, labels, seen_rows)
        self.digest = digest_value(vars(self.training))

    def tune(self, learner: Learner, cache: Cache) -> Learner:
        """The learner with its open options chosen."""

        def search() -> dict[str, Any]:
            if self._labels and any(
                len(set(self.training.target[rows])) < 2 for rows, _ in self.training.splits()
            ):
                raise RtefwError(
                    "A fold of the search has only one class to train on. "
                    "Add pairs, or set `search_folds: by-answer`."
                )
            return learner.tune(self.training).options_unlike(learner)

        key = ("tuned", cache.identity(learner), self.digest)
        return learner.with_options(cache.get_or_compute(key, search))

    def fit(self, tuned: Learner) -> Predictor:
        gold = self.training.target
        scale = (float(gold.min()), float(gold.max())) if self._is_scored and len(gold) else None
        return Predictor(tuned.with_state(tuned.fit(self.training)), self._labels, scale)


def gold_of(pairs: Sequence[Pair], target: Target) -> NDArray[Any]:
    return np.array([target.coarsen(pair.gold) for pair in pairs])


def guess_blindly(design: Design, target: Target) -> NDArray[Any]:
    """For each test pair, the commonest training label, or the mean score: of its question, if trained on."""
    gold = gold_of(design.train_pairs, target)
    if target.has_labels:
        return np.full(len(design.test_pairs), Counter(sorted(gold.tolist())).most_common(1)[0][0])
    groups = number_groups([pair.group for pair in [*design.train_pairs, *design.test_pairs]])
    trained, tested = np.split(groups, [len(gold)])
    sums, sizes = (np.bincount(trained, weights, groups.max() + 1)[tested] for weights in (gold, None))
    return np.where(sizes, sums / np.maximum(sizes, 1), gold.mean())
