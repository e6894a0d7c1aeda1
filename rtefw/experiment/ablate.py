"""Ablation: the recipe with features left out or added in, each variant tested against its baseline."""

import os
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from joblib import Parallel, delayed
from numpy.typing import NDArray

from rtefw import progress
from rtefw.engine.features.cache import Cache
from rtefw.engine.model.predictor import Judgements
from rtefw.engine.recipe.load import RecipeLike, Settings, load_recipe, name_of
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.target import Target
from rtefw.errors import RtefwError
from rtefw.experiment.design import Design
from rtefw.experiment.evaluation.contrast import contrast, correct_for_number
from rtefw.experiment.evaluation.outcome import MEAN
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.folder import ResultsFolder
from rtefw.experiment.lesson import Lesson, guess_blindly
from rtefw.experiment.report.change_tables import ablation_families, ablation_table
from rtefw.experiment.report.pages import ablation_page
from rtefw.experiment.report.rows import Rows, html_of
from rtefw.experiment.tally import Tally
from rtefw.experiment.variants import Series, Variant, plan_series
from rtefw.experiment.workbench import Workbench, workbench
from rtefw.files.spreadsheet import write_csv
from rtefw.plugin import Floats, Learner, Table, digest_value, in_parallel


@dataclass(frozen=True, repr=False)
class Ablation:
    folder: Path
    recipe: Recipe
    rows: Rows
    """The rows of `ablation.csv`."""

    def tables(self) -> list[Table]:
        """The main metric: its mean over the test sets, where there are several."""
        families = ablation_families(self.rows, self.recipe.ablation_metric)
        return list(map(ablation_table, [it for it in families if it[0]["corpus"] == MEAN] or families))

    def __repr__(self) -> str:
        return f"<rtefw.Ablation: {len(self.rows)} rows in {self.folder}>"

    def _repr_html_(self) -> str:
        return html_of(self.tables())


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
    all_series = plan_series(loaded)
    folder = ResultsFolder(
        out, f"{name}-ablation", "ablation", ["ablation.yaml", "ablation.html", "ablation.csv"]
    )
    with workbench(loaded, jobs, scheduler) as bench:
        for study in bench.studies:
            if loaded.use_test_splits and not study.has_test_splits:
                raise RtefwError(
                    f"The corpus '{study.name}' has no test split. Add one, or use --on training."
                )
        tallies = _score_variants(bench, all_series)
        rows = [row for series in all_series for row in _rows_of(series, tallies, loaded.seed)]
    with folder.writing() as stage:
        (stage / "ablation.yaml").write_text(bench.resolved_recipe(), encoding="utf-8")
        write_csv(stage / "ablation.csv", list(rows[0]), rows)
        (stage / "ablation.html").write_text(ablation_page(name, loaded, rows), encoding="utf-8")
    return Ablation(folder.path, loaded, Rows(rows))


def _score_variants(bench: Workbench, all_series: list[Series]) -> dict[Variant, Tally]:
    recipe = bench.recipe
    variants = [variant for series in all_series for variant in (series.baseline, *series.variants)]
    tallies = {variant: Tally(recipe) for variant in variants}
    for study in bench.studies:
        designer = bench.designer(study)
        trials = [trial for trial in study.trials if trial.tests]
        total = len(trials) * len(recipe.targets) * len(variants)
        with progress.task(f"Training {total:,} models on {study.name}", total) as advance:
            for trial in trials:
                design = designer.design(trial)
                for target in recipe.targets:
                    learner = recipe.learner
                    if recipe.ablation.search == "once":
                        learner = Lesson(design, recipe.features, target).tune(learner, bench.cache)
                    for variant, judgements in _judged(design, variants, target, learner, bench.cache):
                        tallies[variant].add(study, trial, target, judgements)
                        advance(1)
    return tallies


def _judged(
    design: Design, variants: list[Variant], target: Target, learner: Learner, cache: Cache
) -> Iterator[tuple[Variant, Judgements]]:
    """Each variant with its predictions, which are cached as they come, so that an ablation resumes."""
    known: dict[Variant, NDArray[Any]] = {}
    started: deque[tuple[Variant, object]] = deque()

    def lessons() -> Iterator[tuple[Lesson, Floats]]:
        for variant in variants:
            if variant.alone:
                known[variant] = design.test[variant.alone][:, 0]
            elif not variant.features:
                known[variant] = guess_blindly(design, target)
            else:
                lesson, test = Lesson(design, variant.features, target), design.test_matrix(variant.features)
                key = digest_value(("predicted", cache.identity(learner), lesson.digest, test))
                if entry := cache.get(key):
                    known[variant] = entry["predicted"]
                else:
                    started.append((variant, key))
                    yield lesson, test

    for predicted in in_parallel(partial(_predict, learner, cache), lessons(), threads=True):
        variant, key = started.popleft()
        cache.put(key, {"predicted": predicted})
        yield variant, Judgements(predicted)
    yield from ((variant, Judgements(predicted)) for variant, predicted in known.items())


def _predict(learner: Learner, cache: Cache, exercise: tuple[Lesson, Floats]) -> NDArray[Any]:
    lesson, test = exercise
    with progress.hidden():
        return lesson.fit(lesson.tune(learner, cache)).judge(test).predicted


def _rows_of(series: Series, tallies: dict[Variant, Tally], seed: int) -> list[Figures]:
    baseline = tallies[series.baseline].outcomes()
    families: dict[tuple[object, ...], list[Figures]] = defaultdict(list)
    variants = [series.baseline, *series.variants]
    work = (delayed(contrast)(baseline, tallies[variant].outcomes(), seed) for variant in variants)
    with progress.task("Testing the differences", len(variants)) as advance:
        for variant, rows in zip(variants, Parallel(return_as="generator")(work), strict=True):
            for row in rows:
                if variant is series.baseline:
                    row |= dict.fromkeys(("low", "high", "p_value", "p_uncorrected"))
                named = {"without": variant.without, "added": variant.added, "mode": variant.mode}
                families[row.get("ways"), row["corpus"], row["split"], row["metric"]].append(named | row)
            advance(1)
    for family in families.values():
        correct_for_number(family)
    return [row for family in families.values() for row in family]
