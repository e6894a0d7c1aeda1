"""A FastAPI application with the guards that both servers share."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rtefw.errors import RtefwError
from rtefw.web.access import Access
from rtefw.web.guard import Guard

_MOST_FAULTS_LISTED = 20


@dataclass(frozen=True)
class _WholeRequests:
    """Middleware that passes a request on only once all of its body has come.

    FastAPI leaves a body that breaks off in a reference cycle, which may not be collected for a long time.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        body, has_more = bytearray(), True
        while has_more:
            message = await receive()
            if message["type"] == "http.disconnect":
                return None
            body += message.pop("body", b"")
            has_more = message.get("more_body", False)
        unread: list[Message] = [{"type": "http.request", "body": bytes(body)}]

        async def receive_whole() -> Message:
            return unread.pop() if unread else await receive()

        return await self.app(scope, receive_whole, send)


def guarded_app(access: Access, most_bytes: int, public: Sequence[str] = (), **settings: Any) -> FastAPI:
    """An application without routes. `public` has patterns of the paths that need no token."""
    app = FastAPI(
        # FastAPI's own documentation pages load scripts from the internet, and its telemetry records errors.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "logs": False, "metrics": False, "tracing": False},
        **settings,
    )
    # A request meets these in the reverse order.
    app.add_middleware(_WholeRequests)
    app.add_middleware(RequestBodyLimitMiddleware, max_body_size=most_bytes)
    app.add_middleware(Guard, access=access, public=public)

    @app.exception_handler(RtefwError)
    async def explain(_request: Request, error: RtefwError) -> Response:
        return json_reply({"detail": str(error)}, 400)

    @app.exception_handler(RequestValidationError)
    async def list_faults(_request: Request, error: RequestValidationError) -> Response:
        # FastAPI would echo the input, and fail on one such as NaN.
        faults = error.errors()[:_MOST_FAULTS_LISTED]
        listed = [{key: fault[key] for key in ("loc", "msg", "type")} for fault in faults]
        return json_reply({"detail": listed}, 422)

    return app


def json_reply(content: object, status: int = 200) -> Response:
    """JSON in ASCII, which can carry even the half characters that a cut-off emoji leaves."""
    return Response(json.dumps(content), status, media_type="application/json")
