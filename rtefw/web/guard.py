"""The checks that every request passes, and the headers that every reply carries."""

import logging
import traceback
from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rtefw.web.access import Access

_log = logging.getLogger(__name__)

_SAFE_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    """Middleware that refuses a request on its headers alone, before any of its body is read."""

    app: ASGIApp
    access: Access
    public: Sequence[str]
    """Patterns of the paths that need no token."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        has_started = False

        async def send_safely(message: Message) -> None:
            nonlocal has_started
            if message["type"] == "http.response.start":
                has_started = True
                headers = MutableHeaders(scope=message)
                for name, value in _SAFE_HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        try:
            await (self._refusal(scope) or self.app)(scope, receive, send_safely)
        except Exception as error:
            # An exception's message may quote an answer, so only its type and place are logged.
            place = "".join(traceback.format_tb(error.__traceback__))
            _log.error("A request failed with %s at:\n%s", type(error).__name__, place)
            if not has_started:
                await _reply(500, "The server met a fault. Its log says where.")(scope, receive, send_safely)
        return None

    def _refusal(self, scope: Scope) -> JSONResponse | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if not self.access.answers_to(host):
            return _reply(400, "The server does not answer to this host name. Add it with --allow-host.")
        if "origin" in headers and headers["origin"].lower() not in (f"http://{host}", f"https://{host}"):
            return _reply(403, "Pages of other sites may not call this server.")
        is_public = any(fnmatchcase(scope["path"], pattern) for pattern in self.public)
        if not is_public and not self.access.admits(headers.get("authorization", "")):
            advice = "Send the server's token in the header 'Authorization: Bearer TOKEN'."
            return _reply(401, advice, {"WWW-Authenticate": "Bearer"})
        return None


def _reply(status: int, detail: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": detail}, status, headers)
