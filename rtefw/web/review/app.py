"""The review page's files, and the calls that it makes."""

import mimetypes
from base64 import b64encode
from pathlib import Path

from fastapi import FastAPI, HTTPException
from fastapi.responses import FileResponse, Response
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel

from rtefw.grading.classroom.marks import ChangedElsewhereError
from rtefw.web.access import Access
from rtefw.web.application import guarded_app, json_reply
from rtefw.web.review.session import ReviewSession

_STATIC = Path(__file__).with_name("static")
_MOST_BYTES = 2**20


class MarkChange(BaseModel):
    answer: str
    points: float | None
    was: float | None
    item: str = ""


class Export(BaseModel):
    format: str
    assignment: str = ""
    out_of: float | None = None
    accept_proposals: bool = False


def review_app(session: ReviewSession, access: Access) -> FastAPI:
    # Windows may call scripts plain text, which a browser will not run.
    mimetypes.add_type("text/javascript", ".js")
    app = guarded_app(access, _MOST_BYTES, public=["/", "/static/*"], openapi_url=None)
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/")
    def page() -> FileResponse:
        return FileResponse(_STATIC / "index.html")

    @app.get("/api/class")
    def overview() -> Response:
        return json_reply(session.overview())

    @app.get("/api/questions/{id_}")
    def question(id_: str) -> Response:
        return json_reply(session.question(id_))

    @app.post("/api/questions/{id_}/marks")
    def mark(id_: str, changes: list[MarkChange]) -> Response:
        try:
            session.mark(id_, [(change.answer, change.points, change.was, change.item) for change in changes])
        except ChangedElsewhereError as error:
            raise HTTPException(409, str(error)) from None
        return json_reply(session.question(id_))

    @app.post("/api/gradebook")
    def gradebook(export: Export) -> Response:
        name, contents, notes = session.export(
            export.format, export.assignment.strip() or None, export.out_of, export.accept_proposals
        )
        return json_reply({"name": name, "base64": b64encode(contents).decode(), "notes": notes})

    return app
