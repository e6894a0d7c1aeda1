import os
import shlex
import site
import subprocess
import sys
import sysconfig
import venv
from functools import cache
from importlib.metadata import entry_points
from importlib.util import find_spec
from pathlib import Path

import pytest

from rtefw.plugin import registry

# A new venv would have none of the borrowed plugins for pytest, which are slow to start.
SHELL_SETTINGS = {"PYTHONIOENCODING": "utf-8", "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    """What a test registers is gone after it, and so is the folder of a plugin's file."""
    known = cache(lambda: registry.Registry(entry_points(group="rtefw")))
    monkeypatch.setattr(registry, "installed", known)
    monkeypatch.setattr(sys, "path", [*sys.path])


@pytest.fixture
def shell(tmp_path_factory, skip_without):
    """Runs a command line in a venv of its own, which borrows this one's packages and so needs no network."""
    if not find_spec("pip"):
        skip_without("pip")
    folder = tmp_path_factory.mktemp("venv")
    venv.create(folder, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": str(folder), "platbase": str(folder)})
    lines = [f"import site; site.addsitedir({it!r})\n" for it in site.getsitepackages()]
    Path(paths["purelib"], "borrowed.pth").write_text("".join(lines))
    python = Path(paths["scripts"], Path(sys.executable).name)

    def run(line):
        program, *arguments = shlex.split(line)
        offline = (
            ["--no-index", "--no-build-isolation"] if program == "pip" and "install" in arguments else []
        )
        start = [] if program == "python" else ["-m", program]
        done = subprocess.run(
            [python, *start, *arguments, *offline],
            capture_output=True,
            encoding="utf-8",
            env=os.environ | SHELL_SETTINGS,
            check=False,
        )
        assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
        return done.stdout

    return run
