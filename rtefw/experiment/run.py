"""Running a recipe: train, score, and write the run folder."""

import json
import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rtefw import progress
from rtefw.engine.folds import stratified_share
from rtefw.engine.model.model import Model
from rtefw.engine.model.storage import save
from rtefw.engine.recipe.load import RecipeLike, Settings, load_recipe, name_of
from rtefw.engine.target import Target
from rtefw.experiment.design import Design
from rtefw.experiment.evaluation import summary
from rtefw.experiment.evaluation.outcome import IN_SAMPLE, Outcome
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.export import export_features
from rtefw.experiment.folder import ResultsFolder
from rtefw.experiment.lesson import Lesson, guess_blindly
from rtefw.experiment.predictions import PREDICTIONS, prediction_rows, write_predictions
from rtefw.experiment.report.pages import run_page
from rtefw.experiment.report.rows import Rows, html_of
from rtefw.experiment.report.run_tables import results_table
from rtefw.experiment.study import Study, Trial
from rtefw.experiment.tally import Tally
from rtefw.experiment.workbench import Workbench, workbench
from rtefw.files.spreadsheet import write_csv
from rtefw.plugin import Learner

METRICS = "metrics.json"


@dataclass(frozen=True)
class Run:
    folder: Path
    metrics: Figures
    """The contents of `metrics.json`."""
    models: dict[str, Model]
    """By the name of their folder in `models/`."""
    _outcomes: Sequence[Outcome]

    @property
    def results(self) -> Rows:
        """The figures of each test set and label set."""
        return Rows(self.metrics["results"])

    @property
    def predictions(self) -> Rows:
        """The rows of `predictions.csv`, with the text of each answer."""
        return Rows(
            row if outcome.target.task == "words" else row | {"answer": pair.text}
            for outcome in self._outcomes
            for pair, row in zip(outcome.pairs, prediction_rows(outcome), strict=True)
        )

    def _repr_html_(self) -> str:
        return html_of([results_table(self.metrics)])

    def __repr__(self) -> str:
        return f"<rtefw.Run: {len(self.results)} results in {self.folder}>"


def run(
    recipe: RecipeLike,
    *,
    out: str | os.PathLike[str] | None = None,
    settings: Settings = (),
    with_: Sequence[str] = (),
    without: Sequence[str] = (),
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Run a recipe, given by name, by path or as a mapping. The arguments are those of `rtefw run`."""
    name, loaded = name_of(recipe), load_recipe(recipe, settings, with_, without)
    folder = ResultsFolder(out, name, "run", ["recipe.yaml", PREDICTIONS, "report.html", METRICS])
    with workbench(loaded, jobs, scheduler) as bench:
        runner = _Runner(bench)
        for study in bench.studies:
            runner.work_through(study)
        outcomes = runner.tally.outcomes()
        results = [summary.summarize(outcome, loaded.seed) for outcome in outcomes]
        curve = runner.learning_curve()
    metric_names = loaded.targets[0].metrics
    notes = [summary.undefined_note(results, metric_names), *(it.overlap_note() for it in bench.studies)]
    parser = loaded.preparation.parser
    metrics = {
        "recipe": name,
        "task": loaded.task,
        "parser": parser.spec() if parser else None,
        "features": list(loaded.features),
        "learner": loaded.learner.name,
        "seed": loaded.seed,
        "results": results,
        "means": summary.means(results, metric_names),
        "note": " ".join(filter(None, notes)),
    }
    with folder.writing() as stage:
        (stage / "recipe.yaml").write_text(bench.resolved_recipe(), encoding="utf-8")
        (stage / METRICS).write_text(
            json.dumps(metrics, indent=2, ensure_ascii=False) + "\n", encoding="utf-8"
        )
        write_predictions(stage / PREDICTIONS, outcomes)
        page = run_page(loaded, metrics, outcomes, runner.models, curve)
        (stage / "report.html").write_text(page, encoding="utf-8", errors="replace")
        for model_name, model in runner.models.items():
            save(model, stage / "models" / model_name)
        if loaded.learning_curve:
            write_csv(stage / "learning-curve.csv", list(curve[0]) if curve else [], curve)
        for study, design in runner.final_designs if loaded.export_features else []:
            export_features(stage / "features", study, design)
    return Run(folder.path, metrics, runner.models, outcomes)


class _Runner:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._recipe = bench, bench.recipe
        self.tally = Tally(bench.recipe)
        self.models: dict[str, Model] = {}
        self.final_designs: list[tuple[Study, Design]] = []
        self._curve: dict[float, Tally] = defaultdict(lambda: Tally(bench.recipe))

    def work_through(self, study: Study) -> None:
        recipe = self._recipe
        designer = self._bench.designer(study)
        with progress.task(f"Training on {study.name}", len(study.trials) * len(recipe.targets)) as advance:
            for trial in study.trials:
                design = designer.design(trial)
                tuned = {}
                for target in recipe.targets:
                    tuned[target] = self._train_and_test(study, trial, design, target)
                    advance(1)
                for share in sorted(set(recipe.learning_curve)):
                    part = self._part_of(study, trial, share)
                    self._add_to_curve(study, part, designer.design(part), tuned, share)
        self.final_designs.append((study, design))

    def learning_curve(self) -> list[Figures]:
        rows = []
        for share, tally in self._curve.items():
            for outcome in tally.outcomes():
                figures = summary.summarize(outcome, self._recipe.seed)
                rows += [
                    outcome.heading()
                    | {"share": share, "metric": metric, "value": figures[metric], "low": low, "high": high}
                    for metric, (low, high) in figures["intervals"].items()
                ]
        return rows

    def _train_and_test(self, study: Study, trial: Trial, design: Design, target: Target) -> Learner:
        recipe = self._recipe
        lesson = Lesson(design, recipe.features, target)
        tuned = lesson.tune(recipe.learner, self._bench.cache)
        predictor = lesson.fit(tuned)
        baselines = {label: design.test[label][:, 0] for label in recipe.scored_alone}
        if design.train_pairs and recipe.task not in ("similarity", "words"):
            name = summary.MAJORITY if target.has_labels else summary.TRAINING_MEAN
            baselines[name] = guess_blindly(design, target)
        self.tally.add(study, trial, target, predictor.judge(design.test_matrix(recipe.features)), baselines)
        if trial is study.final:
            extractors = {label: design.extractors[label] for label in recipe.features}
            fit = self._bench.extraction.fit
            checks = {label: fit(check, design.train_pairs) for label, check in recipe.checks.items()}
            model = Model(target, recipe.preparation, extractors, predictor, checks)
            self.models[target.tag(study.name)] = model
        return tuned

    def _part_of(self, study: Study, trial: Trial, share: float) -> Trial:
        kept = stratified_share(study.at(trial.train), share, self._recipe.seed)
        held_out = {test_set: rows for test_set, rows in trial.tests.items() if test_set.split != IN_SAMPLE}
        return replace(trial, train=trial.train[kept], tests=held_out)

    def _add_to_curve(
        self, study: Study, part: Trial, design: Design, tuned: dict[Target, Learner], share: float
    ) -> None:
        features = self._recipe.features
        for target, learner in tuned.items() if part.tests else []:
            judgements = Lesson(design, features, target).fit(learner).judge(design.test_matrix(features))
            self._curve[share].add(study, part, target, judgements)
