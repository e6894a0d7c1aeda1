"""The tables of runs, ablations and comparisons, for the terminal and the pages alike."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence

from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.target import Target
from rtefw.experiment.evaluation.outcome import IN_SAMPLE, MEAN
from rtefw.experiment.evaluation.summary import MAJORITY, TRAINING_MEAN, Figures
from rtefw.plugin import Table

SIGNIFICANCE = 0.05
METRIC_NAMES = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "weighted_f1": "Weighted F1",
    "ece": "ECE",
    "pearson": "Pearson",
    "spearman": "Spearman",
    "rmse": "RMSE",
    "kappa": "Weighted kappa",
    "coverage": "Coverage",
}
_FIGURE = re.compile(r"[-+<]?[\d,.]*( to [-+]?[\d.]+)?|undefined")


def number(value: float | None, sign: str = "") -> str:
    return "undefined" if value is None else f"{value:{sign}.3f}"


def text_of(cell: object) -> str:
    if isinstance(cell, float):
        return "unknown" if math.isnan(cell) else number(cell)
    return str(cell)


def span(low: float | None, high: float | None, sign: str = "") -> str:
    return "" if low is None else f"{number(low, sign)} to {number(high, sign)}"


def title_of(row: Figures) -> str:
    corpus = "mean" if row["corpus"] == MEAN else row["corpus"]
    test_set = "mean of the test sets" if row["split"] == MEAN else f"{corpus}, {row['split']}"
    return f"{row['ways']}-way, {test_set}" if row.get("ways") else test_set


def figure_columns(table: Table) -> list[bool]:
    """For each column, whether it holds numbers, which are aligned to the right."""
    return [all(_is_figure(row[column]) for row in table.rows) for column in range(len(table.header))]


def _is_figure(cell: object) -> bool:
    return not isinstance(cell, str) or bool(_FIGURE.fullmatch(cell))


def results_table(metrics: Figures) -> Table:
    results = metrics["results"]
    main, *others = Target(metrics["task"]).metrics
    if any(result.get("coverage", 1) < 1 for result in results) or metrics["task"] == "words":
        others.append("coverage")
    if "ece" in results[0]:
        others.append("ece")
    keys = ["ways", "corpus", "split"] if "ways" in results[0] else ["corpus", "split"]
    baselines = {name: "rmse" if name == TRAINING_MEAN else main for name in results[0]["baselines"]}
    means = [
        mean | {"corpus": "mean", "split": mean["split"].replace(MEAN, "test sets"), "count": 0}
        for mean in metrics["means"]
    ]
    rows = [
        [
            *(str(result[key]) for key in keys),
            f"{result['count']:,}" if result["count"] else "",
            number(result[main]),
            span(*result["intervals"][main]) if "intervals" in result else "",
            *(number(result[name]) if name in result else "" for name in others),
            *(number(result["baselines"][name][metric]) for name, metric in baselines.items()),
        ]
        for result in sorted(results + means, key=lambda result: result.get("ways", 0))
    ]
    header = [*map(str.title, keys), "Pairs", METRIC_NAMES[main], "95% interval"]
    header += [METRIC_NAMES[name] for name in others]
    baseline_names = {MAJORITY: "Majority", TRAINING_MEAN: "RMSE of the mean"}
    header += [baseline_names.get(name, name) for name in baselines]
    parser = f" (parser: {metrics['parser']['name']})" if metrics["parser"] else ""
    return Table(f"Results of {metrics['recipe']}{parser}", header, rows)


def metrics_table(result: Figures) -> Table:
    """Every metric of one result, beside its baselines'."""
    names = [name.capitalize() if name in (MAJORITY, TRAINING_MEAN) else name for name in result["baselines"]]
    systems = [result, *result["baselines"].values()]
    rows = []
    for metric in (metric for metric in METRIC_NAMES if metric in result):
        own, *others = (number(system[metric]) if metric in system else "" for system in systems)
        interval = span(*result["intervals"].get(metric, (None, None)))
        rows.append([METRIC_NAMES[metric], own, interval, *others])
    return Table("Metrics", ["Metric", "Value", "95% interval", *names], rows)


def classes_table(result: Figures) -> Table:
    rows = [
        [label, *(number(figures[name]) for name in ("precision", "recall", "f1")), f"{figures['count']:,}"]
        for label, figures in result["classes"].items()
    ]
    return Table("Classes", ["Class", "Precision", "Recall", "F1", "Pairs"], rows)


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
    interval = span(row["low"], row["high"], "+")
    return [number(row["value"]), number(row["delta"], "+"), interval, _p_value(row["p_value"])]


def _change_header(value: str) -> list[str]:
    return [value, "Change", "95% interval", "p (Holm)"]


def _p_value(value: float | None) -> str:
    return "" if value is None else "<0.001" if value < 0.001 else number(value)
