"""A real Dask cluster on 127.0.0.1, whose workers each have a folder and a cache of their own."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
_SECONDS_TO_START = 120


class Loopback:
    def __init__(self, folder: Path, scheduler_preload: str = "") -> None:
        """A preload is Python code that a process runs first."""
        self._folder = folder
        self._processes: list[subprocess.Popen[bytes]] = []
        self.workers: dict[Path, subprocess.Popen[bytes]] = {}
        """By their folders."""
        home = folder / "scheduler"
        options = ["--port", "0", "--scheduler-file", "address.json"]
        self.scheduler = self._start(home, "scheduler", options, scheduler_preload)
        _wait_for(home / "address.json", '"address"', self.scheduler)
        self.address: str = json.loads((home / "address.json").read_text())["address"]

    def add_workers(self, count: int, *, threads: int = 1, preload: str = "") -> list[Path]:
        homes = [self._folder / f"worker-{len(self._processes) + number}" for number in range(count)]
        options = [self.address, "--no-nanny", "--nthreads", str(threads), "--local-directory", "."]
        self.workers |= {home: self._start(home, "worker", options, preload) for home in homes}
        for home in homes:
            _wait_for(home / "log", "Registered to", self.workers[home])
        return homes

    def remove_worker(self, home: Path) -> None:
        process = self.workers.pop(home)
        process.kill()
        process.wait()

    def close(self) -> None:
        for process in self._processes:
            process.kill()
            process.wait()

    def _start(self, home: Path, role: str, options: list[str], preload: str) -> subprocess.Popen[bytes]:
        home.mkdir(parents=True)
        (home / "first.py").write_text(preload)
        command = [sys.executable, "-m", "dask", role, *options, *_LOOPBACK, "--preload", "first.py"]
        variables = {name: value for name, value in os.environ.items() if name != "RTEFW_DATA"}
        variables["RTEFW_CACHE"] = str(home / "cache")
        with (home / "log").open("wb") as log:
            self._processes.append(subprocess.Popen(command, cwd=home, env=variables, stdout=log, stderr=log))
        return self._processes[-1]


def _wait_for(file: Path, text: str, process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _SECONDS_TO_START
    while not file.exists() or text not in file.read_text():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError((file.parent / "log").read_text())
        time.sleep(0.05)
