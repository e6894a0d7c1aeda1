"""Results for Python: a list of dicts that shows itself as a table."""

from collections.abc import Sequence
from html import escape
from typing import Any

from rtefw.errors import RtefwError, suggest
from rtefw.experiment.evaluation.summary import Figures
from rtefw.experiment.report.tables import figure_columns, text_of
from rtefw.plugin import Table

_MOST_SHOWN = 40
_LONGEST_CELL = 80


class Rows(list[Figures]):
    """It is a plain list of dicts too, which pandas, Polars and `csv.DictWriter` all take."""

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
