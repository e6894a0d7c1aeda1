"""Taking a port, and serving an application on it."""

import asyncio
import errno
import socket
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from ipaddress import ip_address

import uvicorn
from starlette.types import ASGIApp
from uvicorn.protocols.http.h11_impl import H11Protocol

from rtefw.errors import RtefwError
from rtefw.web.access import Access

SECONDS_TO_SEND_A_REQUEST: float = 30
_SECONDS_TO_FINISH = 10
_TIMED_OUT = b"HTTP/1.1 408 Request Timeout\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"


class _ProtocolWithDeadline(H11Protocol):
    """Uvicorn would wait for ever for the rest of a request's headers or body, and keep what has come.

    The deadline is for the whole request, so sending a byte now and then does not extend it.
    """

    _timer: asyncio.TimerHandle | None = None

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._set_timer(running=True)

    def handle_events(self) -> None:
        super().handle_events()
        is_answering = self.cycle and not self.cycle.more_body and not self.cycle.response_complete
        self._set_timer(running=not is_answering)

    def connection_lost(self, exc: Exception | None) -> None:
        self._set_timer(running=False)
        super().connection_lost(exc)

    def _set_timer(self, *, running: bool) -> None:
        if running and not self._timer:
            self._timer = self.loop.call_later(SECONDS_TO_SEND_A_REQUEST, self._time_out)
        elif self._timer and not running:
            self._timer.cancel()
            self._timer = None

    def _time_out(self) -> None:
        if not self.cycle or self.cycle.response_complete or not self.cycle.response_started:
            self.transport.write(_TIMED_OUT)
        self.transport.abort()


@dataclass(frozen=True)
class Listener:
    access: Access
    socket: socket.socket

    @property
    def url(self) -> str:
        """Where a browser on this machine finds the server."""
        host, port = self.socket.getsockname()[:2]
        if ip_address(host).is_unspecified:
            host = "::1" if ":" in host else "127.0.0.1"
        return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"

    def server(self, app: ASGIApp) -> uvicorn.Server:
        # An access log would keep whatever a client puts in a URL.
        config = uvicorn.Config(
            app,
            access_log=False,
            http=_ProtocolWithDeadline,
            log_level="warning",
            server_header=False,
            timeout_graceful_shutdown=_SECONDS_TO_FINISH,
            ws="none",
        )
        return uvicorn.Server(config)

    def serve(self, app: ASGIApp) -> None:
        """Answer requests until Ctrl+C or SIGTERM."""
        with suppress(KeyboardInterrupt):
            self.server(app).run([self.socket])


@contextmanager
def listening(host: str, port: int, other_names: Iterable[str] = ()) -> Iterator[Listener]:
    """Take the port, or any free one for 0. Do it before loading models, so that mistakes show early."""
    access = Access.to(host, other_names)
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        taken = socket.create_server((host, port), family=family, backlog=socket.SOMAXCONN)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise RtefwError(
                f"Port {port} is in use, perhaps by rtefw in another window. "
                "Stop that program, or choose another port with --port (0 takes any free one)."
            ) from None
        raise RtefwError(
            f"Cannot listen on '{host}', port {port}: {error.strerror}. Check --host and --port."
        ) from None
    with taken:
        # Connections inherit this. Without it, a reply's body waits 40 ms for its headers to be acknowledged.
        taken.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield Listener(access, taken)
