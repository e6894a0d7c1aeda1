"""The time and memory of a program, in a process of its own and with a cache of its own. For Linux."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from rtefw.plugin import cache_folder

RTEFW = (sys.executable, "-m", "rtefw")


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


class FailedError(Exception):
    """A program that was being measured failed."""


@contextmanager
def own_cache(copy_of: Path | None = None) -> Iterator[Path]:
    """Meanwhile the cache holds only what was downloaded, or is a copy of another that this made."""
    with tempfile.TemporaryDirectory() as folder:
        cache = Path(folder)
        if copy_of:
            shutil.copytree(copy_of, cache, symlinks=True, dirs_exist_ok=True)
        elif (downloads := cache_folder() / "resources").exists():
            (cache / downloads.name).symlink_to(downloads)
        with patch.dict(os.environ, RTEFW_CACHE=folder):
            yield cache


def measured_command(*arguments: object) -> Cost:
    """An `rtefw` command with an empty cache, so that no answer has been seen before."""
    with own_cache():
        return measured(*RTEFW, *arguments)


def measured(*command: object, folder: Path | None = None) -> Cost:
    words = list(map(str, command))
    launcher = sys.executable, Path(__file__).with_name("launcher.py").absolute()
    done = subprocess.run([*launcher, *words], capture_output=True, text=True, cwd=folder)
    if done.returncode:
        raise FailedError(f"{' '.join(words)}\n{done.stdout}{done.stderr}")
    return Cost(*map(float, done.stdout.splitlines()[-1].split()))
