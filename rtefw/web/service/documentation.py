"""Swagger UI, from files on this machine."""

from pathlib import Path

from fastapi import FastAPI
from fastapi.responses import FileResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles

PATHS = ("/", "/docs", "/openapi.json", "/static/*")

_OWN_FILES = Path(__file__).with_name("static")
# Swagger UI draws its icons from data URLs and styles its elements inline.
_POLICY = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; frame-ancestors 'none'"


def add_to(app: FastAPI) -> None:
    app.mount("/static", StaticFiles(directory=_OWN_FILES, packages=[("fastapi_offline", "static")]))

    @app.get("/docs", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(_OWN_FILES / "docs.html", headers={"Content-Security-Policy": _POLICY})

    @app.get("/", include_in_schema=False)
    async def start() -> RedirectResponse:
        return RedirectResponse("docs")
