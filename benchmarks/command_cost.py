"""The time and memory of one `rtefw` command, in a process of its own. For Linux."""

import os
import subprocess
import sys
import tempfile
import time
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def measured_command(*arguments: object) -> Cost:
    """With an empty cache, so that no answer has been seen before. Downloaded models are kept elsewhere."""
    with tempfile.TemporaryDirectory() as cache:
        return _measured(arguments, os.environ | {"RTEFW_CACHE": cache})


def _measured(arguments: tuple[object, ...], environment: dict[str, str]) -> Cost:
    start = time.perf_counter()
    command = [sys.executable, "-m", "rtefw", *map(str, arguments)]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, env=environment
    ) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(output)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)
