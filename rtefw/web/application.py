"""A FastAPI application with the guards that both servers share."""

import json
from collections.abc import Sequence
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.middleware.body_limit import RequestBodyLimitMiddleware

from rtefw.errors import RtefwError
from rtefw.web.access import Access
from rtefw.web.guard import Guard

_MOST_FAULTS_LISTED = 20


def guarded_app(access: Access, most_bytes: int, public: Sequence[str] = (), **settings: Any) -> FastAPI:
    """An application without routes. `public` has patterns of the paths that need no token."""
    app = FastAPI(
        # FastAPI's own documentation pages load scripts from the internet, and its telemetry records errors.
        docs_url=None,
        redoc_url=None,
        telemetry={"auto_configure": False, "logs": False, "metrics": False, "tracing": False},
        **settings,
    )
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
