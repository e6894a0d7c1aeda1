"""The feature matrix as CSV or LIBSVM text, for other tools."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from rtefw.engine.features.extraction import column_names
from rtefw.experiment.design import Design
from rtefw.experiment.evaluation.outcome import TestSet
from rtefw.experiment.lesson import gold_of
from rtefw.experiment.study import Study
from rtefw.files.spreadsheet import write_csv
from rtefw.plugin import TRAIN, Floats, Pair


def export_features(folder: Path, study: Study, design: Design) -> None:
    """Write, unscaled, what the study's final model was trained and tested on."""
    recipe = design.recipe
    names = column_names(recipe.features)
    folder.mkdir(exist_ok=True)
    for test_set, pairs, matrix in _matrices(study, design):
        stem = re.sub(r"[^\w.-]", "_", "-".join(test_set))
        if "csv" in recipe.export_features:
            rows = (
                {"id": pair.id, "group": pair.group, "gold": pair.gold} | dict(_known(names, values))
                for pair, values in zip(pairs, matrix.tolist(), strict=True)
            )
            write_csv(folder / f"{stem}.csv", ["id", "group", "gold", *names], rows)
        for target in recipe.targets if "libsvm" in recipe.export_features else []:
            gold = gold_of(pairs, target).tolist()
            if target.has_labels:
                labels = target.order(set(gold_of(study.pairs, target).tolist()))
                (folder / f"{target.tag(stem)}.labels").write_text("\n".join(labels) + "\n", encoding="utf-8")
                gold = [labels.index(label) for label in gold]
            indices = [str(index + 1) for index in range(len(names))]
            lines = (
                " ".join([str(value), *(f"{index}:{it!r}" for index, it in _known(indices, values))]) + "\n"
                for value, values in zip(gold, matrix.tolist(), strict=True)
            )
            (folder / f"{target.tag(stem)}.libsvm").write_text("".join(lines), encoding="ascii")
    (folder / "columns.txt").write_text("\n".join(names) + "\n", encoding="utf-8")


def _matrices(study: Study, design: Design) -> Iterator[tuple[TestSet, list[Pair], Floats]]:
    features = design.recipe.features
    if design.train_pairs:
        yield TestSet(study.name, TRAIN), design.train_pairs * design.copies, design.train_matrix(features)
    tests = study.final.tests
    blocks = np.split(
        design.test_matrix(features), np.cumsum([len(rows) for rows in tests.values()], dtype=int)
    )
    for (test_set, rows), block in zip(tests.items(), blocks, strict=False):
        yield test_set, study.at(rows), block


def _known(names: Sequence[str], values: Sequence[float]) -> Iterator[tuple[str, float]]:
    return ((name, value) for name, value in zip(names, values, strict=True) if not math.isnan(value))
