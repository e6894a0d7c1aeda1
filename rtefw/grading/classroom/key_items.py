"""The rubric items in a key: what their cells mean, and what each item is worth."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from rtefw.errors import RtefwError
from rtefw.files.table.cells import SheetCell, is_number
from rtefw.plugin import RubricItem

# What quiz systems call the kinds. Their names for any written answer leave the kind to be recognised.
_KINDS = {
    "numeric": "number",
    "numerical": "number",
    "multiple choice": "choice",
    "time": "date",
    "regex": "pattern",
    "auto": "",
    "short answer": "",
    "essay": "",
}
_PLUS_OR_MINUS = re.compile(r"^(±|\+/?-)\s*")


@dataclass(eq=False)
class KeyItem:
    """What the key's rows say of one item, or of a question as a whole."""

    name: str = ""
    place: str = ""
    references: list[str] = field(default_factory=list)
    points: float | None = None
    kind: str | None = None
    tolerance: str | None = None
    feedback: list[str] = field(default_factory=list)

    def item(self, points: float, defaults: "KeyItem") -> RubricItem:
        return RubricItem(
            tuple(dict.fromkeys(self.references)),
            self.name,
            points,
            self.kind or defaults.kind or "",
            self.tolerance or defaults.tolerance or "",
            " ".join(dict.fromkeys(self.feedback or defaults.feedback)),
        )


def kind_in(cell: str) -> str:
    name = cell.casefold()
    return _KINDS.get(name.replace("-", " "), name)


def tolerance_in(cell: str) -> str:
    """A workbook may show 2.5% as `3%`, so its stored number counts."""
    if isinstance(cell, SheetCell) and is_number(cell.value):
        return f"{cell.value * 100:.10g}%" if "%" in cell else f"{cell.value:.10g}"
    return _PLUS_OR_MINUS.sub("", cell)


def default_worth(items: Sequence[KeyItem], in_export: float | None) -> float:
    """The points of a question for which the key gives none: the export's, if the items can reach them."""
    total = sum(1 if item.points is None else max(item.points, 0) for item in items)
    if not total or (in_export and any(item.points is None for item in items)):
        return in_export or 1
    return min(round(total, 6), in_export or total)


def item_points(items: Sequence[KeyItem], worth: float) -> list[float]:
    """Each item's points. Those that have none share what the others leave of the question's worth."""
    left = worth - sum(max(item.points or 0, 0) for item in items)
    sharing = [item for item in items if item.points is None]
    if sharing and left < 1e-6 < worth:
        raise RtefwError(
            f"{sharing[0].place}: the other items take all {worth:g} of the question's points. "
            "Give this one its item_points."
        )
    return [left / len(sharing) if item.points is None else item.points for item in items]
