"""Who may talk to a server."""

import os
import re
import secrets
import socket
from collections.abc import Iterable
from dataclasses import dataclass, field
from ipaddress import ip_address
from typing import Self
from urllib.parse import urlsplit

from rtefw.errors import RtefwError

_TOKEN_VARIABLE = "RTEFW_TOKEN"
_TOKEN = re.compile(r"[!-~]{16,}")
_HOW_TO_MAKE_ONE = 'Make one with: python -c "import secrets; print(secrets.token_urlsafe())"'


@dataclass(frozen=True)
class Access:
    """By default, programs on this machine that call it by a loopback name."""

    names: frozenset[str] = frozenset()
    """Host names that the server answers to, besides `localhost`."""
    token: str | None = field(default=None, repr=False)

    @classmethod
    def to(cls, host: str, other_names: Iterable[str] = ()) -> Self:
        """The rules for a server on `host`. The token is in the environment, which `ps` does not show."""
        token = os.environ.get(_TOKEN_VARIABLE) or None
        if token and not _TOKEN.fullmatch(token):
            raise RtefwError(
                f"{_TOKEN_VARIABLE} must be 16 or more ASCII characters without spaces. {_HOW_TO_MAKE_ONE}"
            )
        names = {name.lower() for name in (host, *other_names) if not _is_loopback(name.lower())}
        if names and not token:
            raise RtefwError(
                f"Other machines could reach the server at '{min(names)}', so it needs a token. "
                f"Put a secret in the environment variable {_TOKEN_VARIABLE}. {_HOW_TO_MAKE_ONE}"
            )
        return cls(frozenset(names and names | {socket.gethostname().lower()}), token)

    def answers_to(self, host_header: str) -> bool:
        """False for a strange name, which a web site may have pointed at this machine to read its replies."""
        try:
            name = urlsplit(f"//{host_header}").hostname or ""
        except ValueError:
            return False
        return _is_loopback(name) or name in self.names or (bool(self.names) and _is_number(name))

    def admits(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        return self.token is None or (
            scheme.lower() == "bearer" and secrets.compare_digest(given.encode(), self.token.encode())
        )


def _is_loopback(name: str) -> bool:
    return name == "localhost" or (_is_number(name) and ip_address(name).is_loopback)


def _is_number(name: str) -> bool:
    try:
        ip_address(name)
    except ValueError:
        return False
    return True
