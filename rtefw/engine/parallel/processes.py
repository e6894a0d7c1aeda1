"""Workers on this machine: fresh interpreters, each at the end of a pair of pipes.

`multiprocessing` would run the user's script again in each. The workers of joblib's loky cannot be addressed
one by one, outlive a killed parent, and print tracebacks at Ctrl-C.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from queue import SimpleQueue
from threading import Lock, Thread
from typing import IO, cast

from rtefw.engine.parallel.crew import Lost
from rtefw.engine.parallel.worker import Session

_THREAD_VARIABLES = ("OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON")


class Processes:
    """Each starts when it is first asked."""

    attempts = 1

    def __init__(self, count: int) -> None:
        self._names = {f"process {number + 1}": 1 for number in range(count)}
        self._started: dict[str, subprocess.Popen[bytes]] = {}
        self._turns = {name: Lock() for name in self._names}
        self._starting = Lock()
        self._is_closed = False

    def workers(self) -> Mapping[str, int]:
        return self._names

    def ask(self, worker: str, request: bytes) -> bytes:
        try:
            with self._turns[worker]:
                process = self._process(worker)
                _send(request, cast(IO[bytes], process.stdin))
                return pickle.load(cast(IO[bytes], process.stdout))
        except (OSError, EOFError, ValueError, pickle.UnpicklingError) as error:
            raise Lost(f"The worker {worker} stopped.") from error

    def close(self) -> None:
        with self._starting:
            self._is_closed = True
        for process in self._started.values():
            process.kill()
            # Leaving the block closes its pipes and waits for its end.
            with suppress(OSError), process:
                pass

    def _process(self, worker: str) -> subprocess.Popen[bytes]:
        with self._starting:
            if self._is_closed:
                raise EOFError
            if worker not in self._started:
                variables = {f"{name}_NUM_THREADS": "1" for name in _THREAD_VARIABLES}
                self._started[worker] = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | variables | {"PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    # Ctrl-C then reaches only the parent.
                    start_new_session=True,
                )
            return self._started[worker]


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _serve() -> None:
    requests: SimpleQueue[bytes] = SimpleQueue()
    session, replies = Session(1, shares_disk=True), os.fdopen(os.dup(1), "wb")
    # What a plugin prints must not get among the replies.
    os.dup2(2, 1)

    def work() -> None:
        try:
            while True:
                _send(session.answer(requests.get()), replies)
        finally:
            os._exit(1)

    Thread(target=work).start()
    try:
        while True:
            requests.put(pickle.load(sys.stdin.buffer))
    finally:
        # The pipe closes however the parent ends, and the work in hand is then of no use.
        os._exit(0)


if __name__ == "__main__":
    _serve()
