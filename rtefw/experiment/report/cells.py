"""Figures and names as text, for the terminal and the pages alike."""

import math
import re

from rtefw.experiment.evaluation.outcome import MEAN
from rtefw.experiment.evaluation.summary import Figures
from rtefw.plugin import Table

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
    return (
        not isinstance(cell, str)
        or re.fullmatch(r"[-+<]?[\d,.]*( to [-+]?[\d.]+)?|undefined", cell) is not None
    )
