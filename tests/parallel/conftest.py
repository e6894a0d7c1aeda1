import pytest

from rtefw.engine.features import extraction
from rtefw.engine.words import scoring
from rtefw.grading.classroom import batches
from rtefw.plugin import registry


@pytest.fixture(autouse=True)
def _small_chunks(monkeypatch):
    monkeypatch.setattr(batches, "ANSWERS_AT_ONCE", 5)
    monkeypatch.setattr(scoring, "PAIRS_AT_ONCE", 30)
    monkeypatch.setattr(extraction, "_PAIRS_PER_BATCH", 8)


@pytest.fixture
def own_registry(monkeypatch):
    """What a test registers is forgotten after it."""
    known = registry.installed.__wrapped__()
    monkeypatch.setattr(registry, "installed", lambda: known)
