"""What the commands show: tables on standard output, progress on standard error."""

import logging
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from rtefw import progress

_LOG_WIDTH = 200


def print_table(
    title: str, header: Sequence[str], rows: Sequence[Sequence[str]], right: Sequence[bool] = ()
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for column, name in enumerate(header):
        table.add_column(name, justify="right" if right and right[column] else "left", overflow="fold")
    for row in rows:
        table.add_row(*row)
    console = Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _LOG_WIDTH
    )
    console.print(title, style="bold")
    console.print(table)
    console.print()


@contextmanager
def showing_progress() -> Iterator[None]:
    """Progress bars on a terminal, and plain lines anywhere else."""
    if not sys.stderr.isatty():
        handler = logging.StreamHandler()
        handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
        progress.log.addHandler(handler)
        progress.log.setLevel(logging.INFO)
        try:
            yield
        finally:
            progress.log.removeHandler(handler)
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = (
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
    )
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bars:

        @contextmanager
        def bar(description: str, total: float | None) -> Iterator[progress.Advance]:
            task = bars.add_task(description, total=total)
            try:
                yield partial(bars.advance, task)
            finally:
                bars.remove_task(task)

        with progress.shown_by(bar):
            yield
