import runpy
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path

import pytest

DOCS = Path(__file__).parents[2] / "docs"


@pytest.fixture
def page(skip_without):
    if not find_spec("griffe"):
        skip_without("griffe")
    return runpy.run_path(str(DOCS / "write_api.py"))["page"]()


def test_the_copy_in_the_docs_is_current(page):
    is_current = page == (DOCS / "api.md").read_text(encoding="utf-8")
    assert is_current, "Run: python docs/write_api.py"


def test_it_has_every_exported_name_with_its_methods_and_attributes(page):
    sections = dict(section.split("\n", 1) for section in page.split("\n### ")[1:])
    for module in ("rtefw", "rtefw.plugin", "rtefw.testing"):
        assert {f"{module}.{name}" for name in import_module(module).__all__} <= sections.keys()
    assert "- `locate() -> Path`: " in sections["rtefw.plugin.Source"]
    assert "- `tokens: tuple[str, ...] = ()`: " in sections["rtefw.plugin.Document"]
    assert "- `spans`: " in sections["rtefw.plugin.Batch"]
    assert "(abstract)" in sections["rtefw.plugin.PairMetric"]
