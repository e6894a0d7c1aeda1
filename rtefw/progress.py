"""Progress of long work: lines in the `rtefw` log, unless a display such as a progress bar is shown."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar

log = logging.getLogger("rtefw")

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]

_SECONDS_BETWEEN_LINES = 15


@contextmanager
def _log_lines(description: str, total: float | None) -> Iterator[Advance]:
    done = 0.0
    last_line = time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, last_line
        done += amount
        if time.monotonic() - last_line >= _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            log.info("%s: %s", description, f"{done / total:.0%}" if total else f"{done:,.0f} done")

    log.info("%s", description)
    yield advance


_display: ContextVar[Display] = ContextVar("display", default=_log_lines)


def task(description: str, total: float | None = None) -> AbstractContextManager[Advance]:
    """Announce a piece of work: `with task("Parsing", len(texts)) as advance: ...; advance(1)`."""
    return _display.get()(description, total)


@contextmanager
def shown_by(display: Display) -> Iterator[None]:
    """Send the tasks begun in this block to `display`."""
    token = _display.set(display)
    try:
        yield
    finally:
        _display.reset(token)


def hidden() -> AbstractContextManager[None]:
    """Show nothing of the tasks begun in this block."""
    return shown_by(lambda _description, _total: nullcontext(lambda _amount: None))
