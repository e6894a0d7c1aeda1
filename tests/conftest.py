import gc
import logging
import os
import sys
from importlib.metadata import EntryPoint, entry_points
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import pytest

from rtefw import progress
from rtefw.plugin import Source, hookimpl, registry

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
REAL_DATA = Path(os.environ.get("RTEFW_DATA", SHARED_DATA)).resolve()


def pytest_configure(config):
    if config.getoption("numprocesses"):
        # The workers fill the cores, so further threads would only wait for one another.
        os.environ.setdefault("OMP_NUM_THREADS", "1")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A folder's tests stay on one worker, so that the models that they share are made once."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(autouse=True)
def _isolated(tmp_path, monkeypatch):
    """Each test has its own working folder and cache, and sees real data only if it asks."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("RTEFW_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("RTEFW_DATA", raising=False)
    # A command that ran in this process has set it.
    progress.log.setLevel(logging.NOTSET)


@pytest.fixture(scope="session")
def skip_without():
    """Skip for want of something, except in CI, where nothing may be missing."""

    def skip(what):
        (pytest.fail if os.environ.get("RTEFW_TEST_EVERYTHING") else pytest.skip)(f"needs {what}")

    return skip


@pytest.fixture
def real(monkeypatch, skip_without):
    """The path of a resource, or of a folder in `$RTEFW_DATA`. Nothing is ever downloaded."""
    monkeypatch.setenv("RTEFW_DATA", str(REAL_DATA))

    def locate(name):
        source = Source(name) if Source(name).resource else Source(str(REAL_DATA / name))
        if not source.is_available():
            skip_without(f"'{name}' in $RTEFW_DATA")
        return source.locate()

    return locate


@pytest.fixture
def hub_model(skip_without):
    """The name of a model of the hub. CI downloads the model; elsewhere it must be cached already."""

    def available(model):
        if not all(map(find_spec, ("torch", "transformers"))):
            skip_without("the extra 'neural'")
        from huggingface_hub import try_to_load_from_cache

        name, _, revision = model.partition("@")
        weights = try_to_load_from_cache(name, "model.safetensors", revision=revision or None)
        if not isinstance(weights, str) and not os.environ.get("RTEFW_TEST_EVERYTHING"):
            skip_without(f"{name} in the hub's cache")
        return model

    return available


@pytest.fixture
def install(monkeypatch):
    """Make plugin classes and resources available for one test, through an entry point like anyone's."""

    def add(*components):
        module = ModuleType("stranger")
        module.rtefw_register = hookimpl(lambda register: register(*components))
        monkeypatch.setitem(sys.modules, "stranger", module)
        known = registry.Registry([*entry_points(group="rtefw"), EntryPoint("stranger", "stranger", "rtefw")])
        monkeypatch.setattr(registry, "installed", lambda: known)

    return add


@pytest.fixture
def without_gc():
    """For tests of time: a full collection of the suite's objects can take half a second."""
    gc.disable()
    yield
    gc.enable()
