"""What a run and an ablation share: they start from a recipe's data, and end with its pooled predictions."""

import platform
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

import joblib
import numpy as np
from numpy.typing import NDArray

from rtefw.engine.features.code import digest_plugin
from rtefw.engine.features.extraction import COMPUTED, Extraction
from rtefw.engine.parallel.pool import workers
from rtefw.engine.parallel.threads import load_blas
from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.requirements import library_versions, locate_all
from rtefw.engine.target import Target
from rtefw.experiment.dataset import Dataset, Split, load_datasets
from rtefw.experiment.evaluation.outcome import Outcome, TestSet
from rtefw.experiment.trainer import Trainer
from rtefw.plugin import Floats, digest_path
from rtefw.plugin.base import plain


@dataclass(frozen=True)
class Experiment:
    recipe: Recipe
    datasets: list[Dataset]
    extraction: Extraction
    trainer: Trainer
    resolved_recipe: str
    """YAML that repeats this work, with every default, library version and checksum of the data."""


@dataclass(frozen=True)
class SplitPredictions:
    """What one model predicts for one split. Each array has a row for each of `split.test`."""

    dataset: Dataset
    split: Split
    target: Target
    predicted: NDArray[Any]
    confidence: Floats | None = None
    baselines: dict[str, NDArray[Any]] = field(default_factory=dict)


def prepare_experiment(recipe: Recipe) -> Experiment:
    """Make sure that the libraries and resources are here, and read the data."""
    versions = library_versions(recipe.plugins())
    locate_all(recipe.sources())
    provenance = {
        "versions": {"python": platform.python_version(), **versions},
        "plugins": {plugin.name: plugin.version for plugin in recipe.plugins()},
        "data_sha256": {source.location: digest_path(source.locate()) for source in recipe.sources()},
    }
    return Experiment(
        recipe,
        load_datasets(recipe),
        Extraction(recipe.preparation, COMPUTED),
        Trainer(recipe.learner, digest_plugin(recipe.learner), recipe.task),
        yaml_text.dump(plain(recipe) | {"provenance": provenance}),
    )


@contextmanager
def parallelism(recipe: Recipe, jobs: int | None, scheduler: str | None = None) -> Iterator[None]:
    """Within it, `in_parallel` uses the cores or the cluster that the user gave."""
    load_blas()
    # Whatever a plugin or scikit-learn gives to joblib stays on this machine's cores.
    with workers(recipe.plugins(), jobs, scheduler), joblib.parallel_config("threading", n_jobs=jobs or -1):
        yield


def pool_predictions(recipe: Recipe, predictions: Iterable[SplitPredictions]) -> list[Outcome]:
    """Join the folds' predictions into an outcome for each target and test set, the coarsest target first."""
    parts: dict[tuple[Target, TestSet], list[SplitPredictions]] = defaultdict(list)
    for part in sorted(predictions, key=lambda part: part.target.ways or 0):
        for test_set in part.split.tests:
            parts[part.target, test_set].append(part)
    return [_outcome(recipe, test_set, own) for (_, test_set), own in parts.items()]


def _outcome(recipe: Recipe, test_set: TestSet, parts: list[SplitPredictions]) -> Outcome:
    # A split's predictions may cover other test sets too.
    is_own = np.concatenate(
        [np.full(len(rows), name == test_set) for part in parts for name, rows in part.split.tests.items()]
    )
    rows = np.concatenate([part.split.test for part in parts])
    order = np.flatnonzero(is_own)[rows[is_own].argsort()]

    def joined(arrays: list[Any]) -> NDArray[Any]:
        return np.concatenate(arrays)[order]

    first = parts[0]
    target, pairs = first.target, first.dataset.at(rows[order])
    left_out = recipe.left_out_of_macro_f1(test_set.corpus).get(test_set.split, ())
    return Outcome(
        test_set,
        target,
        pairs,
        gold=target.gold_of(pairs),
        predicted=joined([part.predicted for part in parts]),
        confidence=None if first.confidence is None else joined([part.confidence for part in parts]),
        baselines={name: joined([part.baselines[name] for part in parts]) for name in first.baselines},
        macro_f1_without=tuple(label for label in left_out if target.coarsen(label) == label),
    )
