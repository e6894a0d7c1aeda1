"""One of rtefw's servers in a process of its own, and a client that keeps its connection."""

import json
import re
import subprocess
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection

from command_cost import RTEFW, FailedError

_ADDRESS = re.compile(r"http://(127\.0\.0\.1:\d+)/")


class Client:
    def __init__(self, connection: HTTPConnection) -> None:
        self._connection = connection

    def call(self, path: str, message: object = None) -> dict:
        """The reply to a POST of the message, or to a GET."""
        body = None if message is None else json.dumps(message, ensure_ascii=False).encode()
        self._connection.request("POST" if body else "GET", path, body, {"Content-Type": "application/json"})
        reply = self._connection.getresponse()
        if reply.status != 200:
            raise FailedError(f"{path}: {reply.status} {reply.read().decode()}")
        return json.load(reply)


@contextmanager
def serving(*arguments: object) -> Iterator[Client]:
    command = [*RTEFW, *map(str, arguments), "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        try:
            said = ""
            while not (address := _ADDRESS.search(said)):
                if not (line := process.stdout.readline()):
                    raise FailedError(f"{' '.join(command)}\n{said}")
                said += line
            with closing(HTTPConnection(address[1])) as connection:
                yield Client(connection)
        finally:
            process.terminate()
