"""The tables of an ablation and of a comparison."""

from collections import defaultdict
from collections.abc import Sequence

from rtefw.engine.recipe.schema import Recipe
from rtefw.experiment.evaluation.outcome import IN_SAMPLE
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.report.cells import METRIC_NAMES, number, span, title_of
from rtefw.plugin import Table

SIGNIFICANCE = 0.05


def ablation_method(recipe: Recipe) -> str:
    is_in_sample = any(IN_SAMPLE in corpus.validate for corpus in recipe.data.values())
    scored = {
        "training": "Scored by cross-validation on the training data."
        + f" Rows marked {IN_SAMPLE} are not: they are scored on what they were trained on." * is_in_sample,
        "test": "Scored on the test splits, so do not choose features by it.",
    }
    searched = {
        "once": "Hyperparameters are searched once, with all the features, and kept for every row.",
        "again": "Hyperparameters are searched again for every row.",
    }
    parser = recipe.preparation.parser
    method = f"{scored[recipe.ablation.on]} {searched[recipe.ablation.search]}"
    return f"{method} Parser: {parser.name}." if parser else method


def ablation_families(rows: Sequence[Figures], metric: str) -> list[list[Figures]]:
    """The rows of one metric for each baseline and test set: the baseline, then the rest by their change."""
    families: list[list[Figures]] = []
    for row in rows:
        if row["metric"] == metric:
            if row["mode"] == "baseline":
                families.append([])
            families[-1].append(row)
    return [[baseline, *sorted(rest, key=lambda row: row["delta"] or 0)] for baseline, *rest in families]


def ablation_table(family: Sequence[Figures]) -> Table:
    header = ["Variant", *_change_header(METRIC_NAMES[family[0]["metric"]])]
    return Table(title_of(family[0]), header, [[_variant_of(row), *_change_cells(row)] for row in family])


def comparison_tables(rows: Sequence[Figures]) -> list[Table]:
    by_metric = defaultdict(list)
    for row in rows:
        by_metric[row["metric"]].append([title_of(row), number(row["baseline"]), *_change_cells(row)])
    header = ["Test set", "First", *_change_header("Second")]
    return [Table(METRIC_NAMES[metric], header, cells) for metric, cells in by_metric.items()]


def _variant_of(row: Figures) -> str:
    """What a row of an ablation is, in words."""
    if row["mode"] == "baseline":
        return "baseline"
    if row["added"]:
        return f"{row['added']} alone" if row["mode"] == "alone" else f"with {row['added']}"
    return f"without {row['without']}" + " (group)" * (row["mode"] == "groups")


def _change_cells(row: Figures) -> list[str]:
    if row.get("mode") == "baseline":
        return [number(row["value"]), "", "", ""]
    return [
        number(row["value"]),
        number(row["delta"], "+"),
        span(row["low"], row["high"], "+"),
        _p_value(row["p_value"]),
    ]


def _change_header(value: str) -> list[str]:
    return [value, "Change", "95% interval", "p (Holm)"]


def _p_value(value: float | None) -> str:
    return "" if value is None else "<0.001" if value < 0.001 else number(value)
