"""The HTML pages of a run and of an ablation. Each is one file that loads nothing and runs no script."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import jinja2
import numpy as np

from rtefw.engine.model.model import Model
from rtefw.engine.recipe.schema import Recipe
from rtefw.experiment.evaluation.metrics import standard_scores
from rtefw.experiment.evaluation.outcome import Outcome
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.report import tables
from rtefw.experiment.report.axis import Axis
from rtefw.plugin import Curves, Exhibit, Table
from rtefw.plugin.cleaning import clean

_ERRORS_SHOWN = 10
_MOST_PAIRS_LISTED = 100
_QUESTION_CHARACTERS = 160
_MOST_POINTS = 1_500

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals |= {"Axis": Axis, "tables": tables}


def run_page(
    recipe: Recipe,
    metrics: Figures,
    outcomes: Sequence[Outcome],
    models: Mapping[str, Model],
    curve: Sequence[Figures],
) -> str:
    sections = [
        {"result": result, "pairs": _example_pairs(outcome), "points": _points(outcome)}
        for result, outcome in zip(metrics["results"], outcomes, strict=True)
    ]
    return _TEMPLATES.get_template("run.html").render(
        recipe=recipe,
        metrics=metrics,
        sections=sections,
        models=models,
        exhibits={name: _exhibits(model) for name, model in models.items()},
        learning_curves=_learning_curves(curve, recipe.targets[0].metrics[0]),
    )


def ablation_page(name: str, recipe: Recipe, rows: Sequence[Figures]) -> str:
    families = tables.ablation_families(rows, recipe.ablation_metric)
    return _TEMPLATES.get_template("ablation.html").render(name=name, recipe=recipe, families=families)


def _exhibits(model: Model) -> list[Exhibit]:
    plugins = [*model.extractors.values(), model.predictor.learner]
    return [exhibit for plugin in plugins for exhibit in plugin.exhibits()]


def _example_pairs(outcome: Outcome) -> Table:
    """The most confident errors, the largest ones, or all of a short list of word pairs."""
    gold, predicted = outcome.gold, outcome.predicted
    figures: dict[str, Any] = {"Gold": gold, "Predicted": predicted}
    if outcome.confidence is not None:
        title, severity = "Most confident errors", np.where(gold != predicted, outcome.confidence, np.nan)
        figures["Confidence"] = outcome.confidence
    elif outcome.target.task == "score":
        title, severity = "Largest errors", abs(gold - predicted)
    else:
        title, severity = "Largest disagreements", abs(standard_scores(gold) - standard_scores(predicted))
        figures |= outcome.baselines
    rows = [
        row for row in np.argsort(-severity, kind="stable")[:_ERRORS_SHOWN] if not np.isnan(severity[row])
    ]
    if outcome.target.task == "words" and len(gold) <= _MOST_PAIRS_LISTED:
        title, rows = "All pairs", list(np.argsort(-gold, kind="stable"))

    pairs = [outcome.pairs[row] for row in rows]
    first, second = ("Word 1", "Word 2") if outcome.target.task == "words" else ("Text", "Reference")
    texts = {
        "Id": [pair.id for pair in pairs] if outcome.target.task != "words" else [],
        "Question": [_ending(clean(pair.question)) for pair in pairs],
        second: [_first_of(pair.references) for pair in pairs],
        first: [clean(pair.text) for pair in pairs],
    }
    order = ["Id", "Question", second, first] if any(texts["Question"]) else ["Id", first, second]
    columns = {name: texts[name] for name in order if texts[name]}
    columns |= {name: values[rows].tolist() for name, values in figures.items()}
    return Table(title, list(columns), list(zip(*columns.values(), strict=True)))


def _first_of(references: Sequence[str]) -> str:
    return clean(references[0]) + (f" (+{len(references) - 1} more)" if len(references) > 1 else "")


def _ending(question: str) -> str:
    """A long question sets the scene first and asks at its end."""
    if len(question) <= _QUESTION_CHARACTERS:
        return question
    return "… " + question[-_QUESTION_CHARACTERS:].split(" ", 1)[-1]


def _points(outcome: Outcome) -> list[tuple[float, float]]:
    if outcome.target.has_labels:
        return []
    known = np.flatnonzero(~np.isnan(outcome.predicted))
    shown = known[:: len(known) // _MOST_POINTS + 1]
    return list(zip(outcome.gold[shown].tolist(), outcome.predicted[shown].tolist(), strict=True))


def _learning_curves(rows: Sequence[Figures], metric: str) -> list[Exhibit]:
    lines: dict[Any, dict[str, list[tuple[float, float]]]] = defaultdict(lambda: defaultdict(list))
    for row in rows:
        if row["metric"] == metric and row["value"] is not None:
            lines[row.get("ways")][f"{row['corpus']}, {row['split']}"].append((row["share"], row["value"]))
    axes = "Share of the training data", tables.METRIC_NAMES[metric]
    return [Curves(f"{ways}-way" if ways else "", *axes, points) for ways, points in lines.items()]
