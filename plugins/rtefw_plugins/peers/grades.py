"""What the extractors that learn from graded answers share."""

from typing import Any

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, LearnsFrom, RtefwError, digest_value, option

_LABELS = (
    "correct",
    "partially_correct_incomplete",
    "contradictory",
    "irrelevant",
    "non_domain",
    "incorrect",
)
OFFSET = 0.5
"""What any two answers to a question have in common, so that its difficulty is learned too."""


class OnGrades(Extractor):
    requires = ("scipy",)

    labels: tuple[str, ...] = option(_LABELS, "The labels of the data. Each has a column; scores need none.")

    @property
    def learns_from(self) -> LearnsFrom:
        return LearnsFrom.LABELS

    def _targets(self, batch: Batch) -> Floats:
        """For each row, how its gold differs from that of the average pair."""
        targets = np.zeros((len(batch), len(self.labels) + 1))
        firsts = [span.start for span in batch.spans]
        for row in firsts:
            gold = batch.pairs[row].gold
            if not isinstance(gold, str):
                targets[row, -1] = gold
            elif gold in self.labels:
                targets[row, self.labels.index(gold)] = 1
            else:
                found = ", ".join(sorted({str(pair.gold) for pair in batch.pairs}))
                raise RtefwError(
                    f"{batch.pairs[row].place}: '{self.name}' has no column for the label '{gold}'. "
                    f"Give it the option `labels: [{found}]`."
                )
        if firsts:
            targets[:, -1] /= targets[firsts, -1].std() or 1
            targets -= targets[firsts].mean(axis=0)
        return targets


def alike_rows(keys: dict[int, Any], most: int) -> list[list[int]]:
    """The rows that share each key. Where keys are too many, a sample that no row order changes."""
    rows: dict[Any, list[int]] = {}
    for row, key in keys.items():
        rows.setdefault(key, []).append(row)
    return [rows[key] for key in sorted(rows, key=digest_value if len(rows) > most else None)[:most]]
