"""The service's routes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from importlib.metadata import version
from typing import Any, TypeVar

from fastapi import APIRouter, Depends, FastAPI, HTTPException, Request
from fastapi.responses import JSONResponse
from fastapi.security import HTTPBearer

from rtefw.engine.words.scorer import WordScorer
from rtefw.grading.grader import Grader
from rtefw.grading.records import Answer, Grade
from rtefw.web.access import Access
from rtefw.web.application import guarded_app
from rtefw.web.service import documentation, messages
from rtefw.web.service.batching import Batcher, OverloadedError
from rtefw.web.service.models import UnavailableError, score_together

T = TypeVar("T")

MOST_BYTES = 2 * 2**20
MOST_COST = 5000

_REFUSALS: dict[int | str, dict[str, Any]] = {
    400: {"model": messages.Problem, "description": "The key cannot be used, such as a blank reference."},
    404: {"model": messages.Problem, "description": "The server has no model of that name."},
    413: {"description": "The request is too large. Send it in parts."},
    503: {"model": messages.Problem, "description": "The model is busy (see `Retry-After`) or missing."},
}


def service(
    access: Access,
    graders: Mapping[str, Grader],
    scorers: Mapping[str, Callable[[], WordScorer]],
    longest_wait: float,
) -> FastAPI:
    """The first model of each kind is the default. `longest_wait` is in seconds."""
    app = guarded_app(
        access,
        MOST_BYTES,
        public=["/health", *documentation.PATHS],
        title="rtefw",
        summary="Grades short answers, and scores how alike two words are.",
        version=version("rtefw"),
    )
    # The guard checks the token. This only tells the documentation to ask for it.
    token = [Depends(HTTPBearer(auto_error=False))] if access.token else []
    app.include_router(_grading(graders, longest_wait), dependencies=token, responses=_REFUSALS)
    app.include_router(_words(scorers, longest_wait), dependencies=token, responses=_REFUSALS)
    documentation.add_to(app)

    @app.get("/models", tags=["server"], dependencies=token)
    async def models() -> messages.ModelsReply:
        """The names that a request may give as its `model`."""
        return messages.ModelsReply(graders=list(graders), word_models=list(scorers))

    @app.get("/health", tags=["server"])
    async def health() -> messages.HealthReply:
        """Answers even while the models are busy, and needs no token."""
        return messages.HealthReply()

    @app.exception_handler(OverloadedError)
    async def refuse(_request: Request, error: OverloadedError) -> JSONResponse:
        detail = f"The model is busy. Try again in {error.seconds} s."
        return JSONResponse({"detail": detail}, 503, {"Retry-After": str(error.seconds)})

    @app.exception_handler(UnavailableError)
    async def report_unavailable(_request: Request, _error: UnavailableError) -> JSONResponse:
        detail = "The word model cannot be loaded, and the server's log says why. Start it with --word-model."
        return JSONResponse({"detail": detail}, 503)

    return app


def _grading(graders: Mapping[str, Grader], longest_wait: float) -> APIRouter:
    router = APIRouter(prefix="/grade", tags=["answers"])
    queues = {
        name: Batcher(partial(_grade_within_limit, grader), longest_wait) for name, grader in graders.items()
    }

    async def graded(model: str | None, items: list[messages.AnswerToGrade]) -> list[messages.GradeReply]:
        cost = _checked_cost(item.cost() for item in items)
        grades = await _chosen(queues, model)(messages.as_class(items), max(cost, 1))
        return list(map(messages.GradeReply.of, grades))

    @router.post("")
    async def grade(request: messages.GradeRequest) -> messages.GradeReply:
        """Grade one answer."""
        return (await graded(request.model, [request]))[0]

    @router.post("/batch")
    async def grade_batch(request: messages.GradesRequest) -> messages.GradesReply:
        """Grade several answers, in order. Marks teach the other answers of this request, and no other."""
        return messages.GradesReply(grades=await graded(request.model, request.answers))

    return router


def _grade_within_limit(grader: Grader, requests: Sequence[list[Answer]]) -> list[list[Grade]]:
    """Finding a question's items runs its scorers, so their cost is checked here, on the model's thread."""
    for answers in requests:
        _checked_cost(map(messages.full_cost, answers))
    return grader.grade_classes(requests)


def _checked_cost(costs: Iterable[int]) -> int:
    if (cost := sum(costs)) > MOST_COST:
        raise HTTPException(
            413, f"This is {cost:,} comparisons' work, and the limit is {MOST_COST:,}. Send it in parts."
        )
    return cost


def _words(scorers: Mapping[str, Callable[[], WordScorer]], longest_wait: float) -> APIRouter:
    router = APIRouter(prefix="/similarity", tags=["words"])
    queues = {name: Batcher(partial(score_together, load), longest_wait) for name, load in scorers.items()}

    @router.post("")
    async def similarity(request: messages.SimilarityRequest) -> messages.SimilarityReply:
        """Score one pair of words."""
        [score] = await _chosen(queues, request.model)([request], 1)
        return messages.SimilarityReply(score=score)

    @router.post("/batch")
    async def similarity_batch(request: messages.SimilaritiesRequest) -> messages.SimilaritiesReply:
        """Score several pairs of words, in order."""
        scores = await _chosen(queues, request.model)(request.pairs, max(len(request.pairs), 1))
        return messages.SimilaritiesReply(scores=scores)

    return router


def _chosen(queues: Mapping[str, T], name: str | None) -> T:
    if name is None:
        return next(iter(queues.values()))
    if name not in queues:
        raise HTTPException(404, f"This server has no such model. Choose from: {', '.join(queues)}.")
    return queues[name]
