"""The feature matrix as CSV or LIBSVM text, for other tools."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from rtefw.engine.features.extraction import column_names
from rtefw.experiment.evaluation.outcome import TestSet
from rtefw.experiment.matrix import FeatureMatrix
from rtefw.files.spreadsheet import write_csv
from rtefw.plugin import TRAIN, Floats, Pair


def export_features(folder: Path, matrix: FeatureMatrix) -> None:
    """Write, unscaled, what a dataset's final model was trained and tested on."""
    recipe, dataset = matrix.recipe, matrix.dataset
    names = column_names(recipe.features)
    folder.mkdir(exist_ok=True)
    for test_set, pairs, features in _matrices(matrix):
        stem = re.sub(r"[^\w.-]", "_", "-".join(test_set))
        if "csv" in recipe.export_features:
            rows = (
                {"id": pair.id, "group": pair.group, "gold": pair.gold} | dict(_known(names, values))
                for pair, values in zip(pairs, features.tolist(), strict=True)
            )
            write_csv(folder / f"{stem}.csv", ["id", "group", "gold", *names], rows)
        for target in recipe.targets if "libsvm" in recipe.export_features else []:
            gold = target.gold_of(pairs).tolist()
            if target.has_labels:
                labels = target.order(set(target.gold_of(dataset.pairs).tolist()))
                (folder / f"{target.tag(stem)}.labels").write_text("\n".join(labels) + "\n", encoding="utf-8")
                gold = [labels.index(label) for label in gold]
            indices = [str(index + 1) for index in range(len(names))]
            lines = (
                " ".join([str(label), *(f"{index}:{value!r}" for index, value in _known(indices, values))])
                + "\n"
                for label, values in zip(gold, features.tolist(), strict=True)
            )
            (folder / f"{target.tag(stem)}.libsvm").write_text("".join(lines), encoding="ascii")
    (folder / "columns.txt").write_text("\n".join(names) + "\n", encoding="utf-8")


def _matrices(matrix: FeatureMatrix) -> Iterator[tuple[TestSet, list[Pair], Floats]]:
    features, dataset, tests = matrix.recipe.features, matrix.dataset, matrix.split.tests
    if matrix.train_pairs:
        yield TestSet(dataset.name, TRAIN), matrix.train_pairs * matrix.copies, matrix.train_values(features)
    values, start = matrix.test_values(features), 0
    for test_set, rows in tests.items():
        yield test_set, dataset.at(rows), values[start : start + len(rows)]
        start += len(rows)


def _known(names: Sequence[str], values: Sequence[float]) -> Iterator[tuple[str, float]]:
    return ((name, value) for name, value in zip(names, values, strict=True) if not math.isnan(value))
