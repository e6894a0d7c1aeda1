"""The names under which benchmarks/peers/svm_search.py prepares an experiment."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from types import SimpleNamespace

from rtefw.engine.recipe.schema import Recipe
from rtefw.experiment.dataset import Dataset
from rtefw.experiment.experiment import parallelism, prepare_experiment
from rtefw.experiment.matrix import build_matrix, extract_fixed_features


@contextmanager
def workbench(recipe: Recipe, jobs: int | None) -> Iterator[SimpleNamespace]:
    experiment = prepare_experiment(recipe)

    def designer(dataset: Dataset) -> SimpleNamespace:
        fixed = extract_fixed_features(recipe, experiment.extraction, dataset)
        return SimpleNamespace(design=partial(build_matrix, fixed))

    with parallelism(recipe, jobs):
        yield SimpleNamespace(studies=experiment.datasets, designer=designer)
