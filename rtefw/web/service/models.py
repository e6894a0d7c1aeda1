"""The models that the operator listed, each loaded once."""

import logging
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import islice
from math import isnan
from pathlib import Path
from time import monotonic
from typing import TypeVar

from rtefw.engine.words.scorer import WordScorer
from rtefw.errors import RtefwError
from rtefw.grading.grader import Grader
from rtefw.web.service.messages import WordPair

T = TypeVar("T")

_log = logging.getLogger(__name__)
_SECONDS_BETWEEN_ATTEMPTS = 60


class UnavailableError(Exception):
    """A model that is loaded on first use could not be."""


def load_listed(listed: Iterable[str], load: Callable[[str], T]) -> dict[str, T]:
    """Each model under its own name, its folder's name, or the one given as in `NAME=FOLDER`."""
    loaded: dict[str, T] = {}
    for entry in listed:
        name, _, place = entry.partition("=")
        if not name or not place or Path(entry).exists():
            name, place = Path(entry).resolve().name, entry
        if name in loaded:
            raise RtefwError(f"Two models are named '{name}'. List one as NAME={place}")
        loaded[name] = load(place)
    return loaded


def warmed(grader: Grader) -> Grader:
    """A first answer loads the weights, so that a fault shows before the server starts."""
    grader.grade_text("It turns into water.", "The ice melts.", "What happens to ice in a warm room?")
    return grader


def scorer_now(model: str) -> Callable[[], WordScorer]:
    scorer = WordScorer(model)
    scorer.similarity("狗", "犬")
    return lambda: scorer


def scorer_on_first_use(model: str) -> Callable[[], WordScorer]:
    """For the default word model, which a server that only grades should not have to download."""
    next_attempt = monotonic()

    @cache
    def scorer() -> WordScorer:
        nonlocal next_attempt
        if monotonic() >= next_attempt:
            try:
                return scorer_now(model)()
            except RtefwError as error:
                _log.error("The word model '%s' cannot be loaded: %s", model, error)
                next_attempt = monotonic() + _SECONDS_BETWEEN_ATTEMPTS
        raise UnavailableError

    return scorer


def score_together(
    scorer: Callable[[], WordScorer], requests: Sequence[Sequence[WordPair]]
) -> list[list[float | None]]:
    pairs = [pair for request in requests for pair in request]
    scores = scorer().score([pair.word1 for pair in pairs], [pair.word2 for pair in pairs]).tolist()
    known = (None if isnan(score) else score for score in scores)
    return [list(islice(known, len(request))) for request in requests]
