"""The tables of runs, ablations and comparisons: for the terminal, the pages and Python."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from html import escape
from typing import Any

from rtefw.engine.recipe.schema import Recipe
from rtefw.engine.target import Target
from rtefw.errors import RtefwError, suggest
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
_MOST_SHOWN = 40
_LONGEST_CELL = 80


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


class Rows(list[Figures]):
    """A list of dicts that shows itself as a table. pandas, Polars and `csv.DictWriter` all take it."""

    @property
    def columns(self) -> list[str]:
        """The keys of single values. A row may hold lists and dicts of details besides."""
        keys = (key for row in self for key, value in row.items() if not isinstance(value, list | dict))
        return list(dict.fromkeys(keys))

    def __getitem__(self, index: Any) -> Any:
        found = super().__getitem__(index)
        return Rows(found) if isinstance(index, slice) else found

    def where(self, **values: object) -> "Rows":
        """The rows that have all these values, as in `where(metric="accuracy", ways=3)`."""
        for key in values.keys() - self.columns if self else ():
            raise RtefwError(f"There is no column '{key}'. {suggest(key, self.columns)}")
        return Rows(row for row in self if all(row.get(key) == value for key, value in values.items()))

    def to_pandas(self) -> Any:
        """A DataFrame of `columns`."""
        try:
            import pandas
        except ImportError as error:
            raise RtefwError("`to_pandas` needs pandas. Install it with: pip install pandas") from error
        return pandas.DataFrame(self, columns=self.columns)

    def __repr__(self) -> str:
        table = self._table()
        lines = [table.header, *table.rows]
        widths = [max(len(str(line[column])) for line in lines) for column in range(len(table.header))]
        pads = [str.rjust if is_figure else str.ljust for is_figure in figure_columns(table)]
        padded = (
            "  ".join(pad(str(cell), width) for cell, pad, width in zip(line, pads, widths, strict=True))
            for line in lines
        )
        return "\n".join([*map(str.rstrip, padded), table.title]).lstrip("\n")

    def _repr_html_(self) -> str:
        return html_of([self._table()])

    def _table(self) -> Table:
        columns, shown = self.columns, self[:_MOST_SHOWN]
        title = f"{len(self):,} row{'s' * (len(self) != 1)}"
        title += f", of which the first {len(shown)} are shown" * (len(shown) < len(self))
        return Table(title, columns, [[_cell(row.get(key)) for key in columns] for row in shown])


def html_of(tables: Sequence[Table]) -> str:
    """For a notebook, which brings its own style."""

    def line(tag: str, cells: Sequence[object], right: Sequence[bool]) -> str:
        marked = (
            f'<{tag} style="text-align: {"right" if is_figure else "left"}">{escape(text_of(cell))}</{tag}>'
            for cell, is_figure in zip(cells, right, strict=True)
        )
        return f"<tr>{''.join(marked)}</tr>"

    def whole(table: Table) -> str:
        right = figure_columns(table)
        body = "".join(line("td", row, right) for row in table.rows)
        # The classes keep Jupyter from reading an answer's dollar signs as TeX.
        return (
            f'<table class="tex2jax_ignore mathjax_ignore"><caption>{escape(table.title)}</caption>'
            f"<thead>{line('th', table.header, right)}</thead><tbody>{body}</tbody></table>"
        )

    return "\n".join(map(whole, tables))


def _cell(value: object) -> str:
    text = " ".join(text_of(value).split()) if value is not None else ""
    return text if len(text) <= _LONGEST_CELL else f"{text[: _LONGEST_CELL - 3]}..."
