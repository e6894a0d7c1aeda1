"""Ablation: the recipe with features left out or added in, each variant tested against its baseline."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from numpy.typing import NDArray

from rtefw import progress
from rtefw.engine.features.extraction import COMPUTED
from rtefw.engine.recipe.layers import labels_matching
from rtefw.engine.recipe.load import RecipeLike, Settings, load_recipe, name_of
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.target import Target
from rtefw.errors import RtefwError
from rtefw.experiment.evaluation.contrast import contrast, holm_correct
from rtefw.experiment.evaluation.outcome import MEAN, Outcome
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.experiment import (
    Experiment,
    SplitPredictions,
    parallelism,
    pool_predictions,
    prepare_experiment,
)
from rtefw.experiment.folder import ResultsFolder
from rtefw.experiment.matrix import FeatureMatrix, build_matrix, extract_fixed_features
from rtefw.experiment.report.pages import ablation_page
from rtefw.experiment.report.tables import Rows, ablation_families, ablation_table, html_of
from rtefw.experiment.trainer import Trainer, predict_without_features, training_data
from rtefw.files.digest import digest_value
from rtefw.files.spreadsheet import write_csv
from rtefw.plugin import TRAIN, Floats, Table, Training, in_parallel, registry


@dataclass(frozen=True, repr=False)
class Ablation:
    folder: Path
    recipe: Recipe
    rows: Rows
    """The rows of `ablation.csv`."""

    def tables(self) -> list[Table]:
        """The main metric: its mean over the test sets, where there are several."""
        families = ablation_families(self.rows, self.recipe.ablation_metric)
        means = [family for family in families if family[0]["corpus"] == MEAN]
        return list(map(ablation_table, means or families))

    def __repr__(self) -> str:
        return f"<rtefw.Ablation: {len(self.rows)} rows in {self.folder}>"

    def _repr_html_(self) -> str:
        return html_of(self.tables())


@dataclass(frozen=True)
class _Variant:
    """A row of the ablation. `mode`, `without` and `added` are its columns in `ablation.csv`."""

    mode: str
    features: tuple[str, ...]
    without: str
    added: str = ""


_Series = list[_Variant]
"""A baseline, and then the variants that are tested against it. Their p-values are corrected together."""
_Job = tuple[_Variant, str, Training, Floats]
"""A variant, the cache key of its predictions, its training data and its test features."""


def ablate(
    recipe: RecipeLike,
    *,
    out: str | os.PathLike[str] | None = None,
    settings: Settings = (),
    with_: Sequence[str] = (),
    without: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Ablation:
    """Ablate a recipe as its `ablation` key says. The arguments are those of `rtefw ablate`."""
    name, loaded = name_of(recipe), load_recipe(recipe, settings, with_, without)
    loaded = replace(loaded, use_test_splits=loaded.ablation.on == "test")
    all_series = _plan_series(loaded)
    files = ["ablation.yaml", "ablation.html", "ablation.csv"]
    folder = ResultsFolder(out, f"{name}-ablation", "ablation", files)
    folder.check_writable()
    experiment = prepare_experiment(loaded)
    for dataset in experiment.datasets:
        if loaded.use_test_splits and all(subset.split == TRAIN for subset in dataset.subsets):
            raise RtefwError(f"The corpus '{dataset.name}' has no test split. Add one, or use --on training.")
    with parallelism(loaded, jobs, scheduler):
        outcomes = _train_and_predict(experiment, [variant for series in all_series for variant in series])
        rows = [row for series in all_series for row in _test_differences(series, outcomes, loaded.seed)]
    with folder.writing() as stage:
        (stage / "ablation.yaml").write_text(experiment.resolved_recipe, "utf-8")
        write_csv(stage / "ablation.csv", list(rows[0]), rows)
        (stage / "ablation.html").write_text(ablation_page(name, loaded, rows), "utf-8")
    return Ablation(folder.path, loaded, Rows(rows))


def _plan_series(recipe: Recipe) -> list[_Series]:
    settings = recipe.ablation
    everything = tuple(recipe.features)
    plugins = {label: extractor.name for label, extractor in recipe.features.items()}
    try:
        only = {name: labels_matching(name, plugins) for name in settings.only}
        base = {label for name in settings.base for label in labels_matching(name, plugins)}
    except RtefwError as error:
        raise RtefwError(f"ablation: {error}") from error
    singles = only or {label: [label] for label in everything}
    groups = {
        group: labels
        for group, members in registry.installed().groups().items()
        if len(labels := [label for label in everything if plugins[label] in members]) > 1 and not only
    }
    # With no feature the majority label is predicted. The mean score has no correlation to compare.
    may_be_empty = recipe.targets[0].has_labels

    dropped = {
        "leave-one-out": singles,
        "groups": groups | only if "leave-one-out" not in settings.modes else groups,
    }
    left_out = [
        _Variant(mode, kept, name)
        for mode in dict.fromkeys(settings.modes)
        for name, labels in dropped.get(mode, {}).items()
        if (kept := tuple(label for label in everything if label not in labels)) or may_be_empty
    ]
    left_out += [_Variant("alone", (), "+".join(everything), label) for label in recipe.scored_alone]
    all_series = [[_Variant("baseline", everything, "(baseline)"), *left_out]]

    if "add-one-in" in settings.modes:

        def keeping(mode: str, labels: set[str], added: str) -> _Variant:
            rest = "+".join(label for label in everything if label not in labels)
            return _Variant(mode, tuple(label for label in everything if label in labels), rest, added)

        added = [
            keeping("add-one-in", base | {*labels}, name)
            for name, labels in singles.items()
            if {*labels} - base
        ]
        if base or may_be_empty:
            all_series.append([keeping("baseline", base, "(baseline)"), *added])
        else:
            all_series[0] += added
    all_series = [series for series in all_series if len(series) > 1]
    if not all_series:
        raise RtefwError("The ablation has no rows. Add features to the recipe, or choose another --mode.")
    return all_series


def _train_and_predict(experiment: Experiment, variants: list[_Variant]) -> dict[_Variant, list[Outcome]]:
    recipe, predictions = experiment.recipe, defaultdict(list)
    for dataset in experiment.datasets:
        fixed = extract_fixed_features(recipe, experiment.extraction, dataset)
        splits = [split for split in dataset.splits if split.tests]
        total = len(splits) * len(recipe.targets) * len(variants)
        with progress.task(f"Training {total:,} models on {dataset.name}", total) as advance:
            for split in splits:
                matrix = build_matrix(fixed, split)
                for target in recipe.targets:
                    trainer = experiment.trainer
                    if recipe.ablation.search == "once":
                        trainer = trainer.tune(training_data(matrix, recipe.features, target))
                    for variant, predicted in _predict_variants(trainer, matrix, target, variants):
                        predictions[variant].append(SplitPredictions(dataset, split, target, predicted))
                        advance(1)
    return {variant: pool_predictions(recipe, predictions[variant]) for variant in variants}


def _predict_variants(
    trainer: Trainer, matrix: FeatureMatrix, target: Target, variants: list[_Variant]
) -> Iterator[tuple[_Variant, NDArray[Any]]]:
    """Each variant with its predictions, which are cached as they come, so that an ablation resumes."""
    known: dict[_Variant, NDArray[Any]] = {}

    def jobs() -> Iterator[_Job]:
        """Made as they are needed, since each holds a copy of the matrix."""
        for variant in variants:
            if variant.mode == "alone":
                known[variant] = matrix.test[variant.added][:, 0]
            elif not variant.features:
                known[variant] = predict_without_features(matrix, target)
            else:
                training = training_data(matrix, variant.features, target)
                test = matrix.test_values(variant.features)
                key = digest_value(("predicted", trainer.cache_key(training), test))
                if entry := COMPUTED.get(key):
                    known[variant] = entry["predicted"]
                else:
                    yield variant, key, training, test

    for variant, key, predicted in in_parallel(partial(_run_job, trainer), jobs(), threads=True):
        COMPUTED.put(key, {"predicted": predicted})
        yield variant, predicted
    yield from known.items()


def _run_job(trainer: Trainer, job: _Job) -> tuple[_Variant, str, NDArray[Any]]:
    variant, key, training, test = job
    with progress.hidden():
        return variant, key, trainer.tune(training).fit(training).predict(test).predicted


def _test_differences(series: _Series, outcomes: dict[_Variant, list[Outcome]], seed: int) -> list[Figures]:
    """The series' rows of `ablation.csv`."""
    baseline = series[0]
    families: dict[tuple[object, ...], list[Figures]] = defaultdict(list)
    work = (delayed(contrast)(outcomes[baseline], outcomes[variant], seed) for variant in series)
    with progress.task("Testing the differences", len(series)) as advance:
        for variant, rows in zip(series, Parallel(return_as="generator")(work), strict=True):
            for row in rows:
                if variant is baseline:
                    row |= dict.fromkeys(("low", "high", "p_value", "p_uncorrected"))
                named = {"without": variant.without, "added": variant.added, "mode": variant.mode}
                families[row.get("ways"), row["corpus"], row["split"], row["metric"]].append(named | row)
            advance(1)
    for family in families.values():
        holm_correct(family)
    return [row for family in families.values() for row in family]
