"""Running a recipe: train, score, and write the run folder.

A pair is read by `load_datasets`, which puts it in splits. `extract_fixed_features` and `build_matrix` give
it a row of features. The `Trainer` fits a learner on the training rows, and `_predict` applies it to the
test rows. `pool_predictions` joins the folds, and `summarize` computes the metrics.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from rtefw import progress
from rtefw.engine.folds import stratified_share
from rtefw.engine.model.model import Model
from rtefw.engine.model.predictor import Predictor
from rtefw.engine.model.storage import save
from rtefw.engine.recipe.load import RecipeLike, Settings, load_recipe, name_of
from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.target import Target
from rtefw.experiment.dataset import Dataset, Split
from rtefw.experiment.evaluation import summary
from rtefw.experiment.evaluation.outcome import IN_SAMPLE, Outcome
from rtefw.experiment.evaluation.summary import Figures, figure
from rtefw.experiment.experiment import (
    Experiment,
    SplitPredictions,
    parallelism,
    pool_predictions,
    prepare_experiment,
)
from rtefw.experiment.export import export_features
from rtefw.experiment.folder import ResultsFolder
from rtefw.experiment.matrix import FeatureMatrix, FixedFeatures, build_matrix, extract_fixed_features
from rtefw.experiment.report.pages import run_page
from rtefw.experiment.report.tables import Rows, html_of, results_table
from rtefw.experiment.trainer import Trainer, predict_without_features, training_data
from rtefw.files.spreadsheet import write_csv

METRICS = "metrics.json"
PREDICTIONS = "predictions.csv"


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
            for pair, row in zip(outcome.pairs, _prediction_rows(outcome), strict=True)
        )

    def _repr_html_(self) -> str:
        return html_of([results_table(self.metrics)])

    def __repr__(self) -> str:
        return f"<rtefw.Run: {len(self.results)} results in {self.folder}>"


@dataclass(frozen=True)
class _Trained:
    """All that training yields."""

    predictions: list[SplitPredictions] = field(default_factory=list)
    by_share: dict[float, list[SplitPredictions]] = field(default_factory=lambda: defaultdict(list))
    """The predictions of the learning curve's models, by their share of the training data."""
    models: dict[str, Model] = field(default_factory=dict)
    final_matrices: list[FeatureMatrix] = field(default_factory=list)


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
    folder.check_writable()
    experiment = prepare_experiment(loaded)
    with parallelism(loaded, jobs, scheduler):
        trained = _train_and_predict(experiment)
        outcomes = pool_predictions(loaded, trained.predictions)
        metrics = _evaluate(name, experiment, outcomes)
        curve = list(_learning_curve(loaded, trained.by_share))
    with folder.writing() as stage:
        (stage / "recipe.yaml").write_text(experiment.resolved_recipe, "utf-8")
        (stage / METRICS).write_text(json.dumps(metrics, indent=2, ensure_ascii=False) + "\n", "utf-8")
        rows = (row for outcome in outcomes for row in _prediction_rows(outcome))
        write_csv(stage / PREDICTIONS, list(next(_prediction_rows(outcomes[0]))), rows)
        page = run_page(loaded, metrics, outcomes, trained.models, curve)
        (stage / "report.html").write_text(page, "utf-8", errors="replace")
        for model_name, model in trained.models.items():
            save(model, stage / "models" / model_name)
        if loaded.learning_curve:
            write_csv(stage / "learning-curve.csv", list(curve[0]) if curve else [], curve)
        for matrix in trained.final_matrices if loaded.export_features else []:
            export_features(stage / "features", matrix)
    return Run(folder.path, metrics, trained.models, outcomes)


def _train_and_predict(experiment: Experiment) -> _Trained:
    """Train a model for each dataset, split and target, and let it predict the split's test pairs."""
    recipe, trained = experiment.recipe, _Trained()
    for dataset in experiment.datasets:
        fixed = extract_fixed_features(recipe, experiment.extraction, dataset)
        total = len(dataset.splits) * len(recipe.targets)
        with progress.task(f"Training on {dataset.name}", total) as advance:
            for split in dataset.splits:
                matrix, tuned = build_matrix(fixed, split), {}
                for target in recipe.targets:
                    training = training_data(matrix, recipe.features, target)
                    tuned[target] = experiment.trainer.tune(training)
                    predictor = tuned[target].fit(training)
                    baselines = _baselines(matrix, target)
                    trained.predictions.append(_predict(matrix, target, predictor, baselines))
                    if split is dataset.final:
                        model = _model(experiment, matrix, target, predictor)
                        trained.models[target.tag(dataset.name)] = model
                    advance(1)
                for share, predictions in _predict_from_shares(fixed, split, tuned):
                    trained.by_share[share].append(predictions)
        trained.final_matrices.append(matrix)
    return trained


def _predict(
    matrix: FeatureMatrix, target: Target, predictor: Predictor, baselines: dict[str, NDArray[Any]]
) -> SplitPredictions:
    judged = predictor.predict(matrix.test_values(matrix.recipe.features))
    return SplitPredictions(
        matrix.dataset, matrix.split, target, judged.predicted, judged.confidence, baselines
    )


def _baselines(matrix: FeatureMatrix, target: Target) -> dict[str, NDArray[Any]]:
    baselines = {label: matrix.test[label][:, 0] for label in matrix.recipe.scored_alone}
    if matrix.train_pairs and target.task not in ("similarity", "words"):
        name = summary.MAJORITY if target.has_labels else summary.TRAINING_MEAN
        baselines[name] = predict_without_features(matrix, target)
    return baselines


def _model(experiment: Experiment, matrix: FeatureMatrix, target: Target, predictor: Predictor) -> Model:
    recipe, fit = experiment.recipe, experiment.extraction.fit
    extractors = {label: matrix.extractors[label] for label in recipe.features}
    checks = {label: fit(check, matrix.train_pairs) for label, check in recipe.checks.items()}
    return Model(target, recipe.preparation, extractors, predictor, checks)


def _predict_from_shares(
    fixed: FixedFeatures, split: Split, tuned: dict[Target, Trainer]
) -> Iterator[tuple[float, SplitPredictions]]:
    """For the learning curve: models trained on shares of the split, with the options tuned on all of it."""
    recipe = fixed.recipe
    tests = {test_set: rows for test_set, rows in split.tests.items() if test_set.split != IN_SAMPLE}
    for share in sorted(set(recipe.learning_curve)) if tests else []:
        kept = stratified_share(fixed.dataset.at(split.train), share, recipe.seed)
        matrix = build_matrix(fixed, Split(split.train[kept], tests))
        for target, trainer in tuned.items():
            predictor = trainer.fit(training_data(matrix, recipe.features, target))
            yield share, _predict(matrix, target, predictor, baselines={})


def _evaluate(name: str, experiment: Experiment, outcomes: Sequence[Outcome]) -> Figures:
    """The contents of `metrics.json`."""
    recipe, parser = experiment.recipe, experiment.recipe.preparation.parser
    results = [summary.summarize(outcome, recipe.seed) for outcome in outcomes]
    metrics = recipe.targets[0].metrics
    notes = [summary.undefined_note(results, metrics), *map(Dataset.overlap_note, experiment.datasets)]
    return {
        "recipe": name,
        "task": recipe.task,
        "parser": parser.spec() if parser else None,
        "features": list(recipe.features),
        "learner": recipe.learner.name,
        "seed": recipe.seed,
        "results": results,
        "means": summary.means(results, metrics),
        "note": " ".join(filter(None, notes)),
    }


def _learning_curve(recipe: Recipe, by_share: dict[float, list[SplitPredictions]]) -> Iterator[Figures]:
    """The rows of `learning-curve.csv`."""
    for share, predictions in by_share.items():
        for outcome in pool_predictions(recipe, predictions):
            figures, heading = summary.summarize(outcome, recipe.seed), outcome.heading() | {"share": share}
            for metric, (low, high) in figures["intervals"].items():
                yield heading | {"metric": metric, "value": figures[metric], "low": low, "high": high}


def _prediction_rows(outcome: Outcome) -> Iterator[Figures]:
    """The rows of `predictions.csv`."""
    heading = outcome.heading()
    for index, pair in enumerate(outcome.pairs):
        row = heading | {"id": pair.id}
        if outcome.target.task == "words":
            row |= {"word1": pair.text, "word2": pair.references[0]}
        else:
            row["group"] = pair.group
        predicted = outcome.predicted[index].item()
        row["gold"] = outcome.gold[index].item()
        row["predicted"] = predicted if outcome.target.has_labels else figure(predicted)
        if outcome.confidence is not None:
            row["confidence"] = figure(outcome.confidence[index])
        yield row
