import sys
from importlib.metadata import EntryPoint
from pathlib import Path

import pytest
from support import command

from rtefw import RtefwError
from rtefw.plugin.registry import Registry

PLUGIN = """
from rtefw.plugin import PairMetric, hookimpl

class Shout(PairMetric):
    '''Counts nothing.'''
    name = "shout"
    def compare(self, t, h):
        return 0
"""
HOOK = "@hookimpl\ndef rtefw_register(register):\n    register(Shout)\n"


@pytest.fixture
def registry_of(monkeypatch):
    monkeypatch.syspath_prepend(Path.cwd())

    def build(*targets, **modules):
        for name, source in modules.items():
            Path(f"{name}.py").write_text(source)
            monkeypatch.delitem(sys.modules, name, raising=False)
        targets = targets or modules
        return Registry(EntryPoint(f"point{index}", target, "rtefw") for index, target in enumerate(targets))

    return build


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("raise ValueError('no luck')", "ValueError: no luck"),
        ("import sys; sys.exit(3)", "SystemExit"),
        (PLUGIN + HOOK.replace("rtefw_register", "rtefw_regster"), "rtefw_regster"),
        (PLUGIN + HOOK.replace("@hookimpl\n", ""), "@hookimpl"),
        (PLUGIN + HOOK.replace("(Shout)", "(Shout())"), "neither a plugin class"),
    ],
)
def test_a_broken_plugin_is_named_and_spoils_no_other(registry_of, source, cause):
    known = registry_of(bad=source, good=PLUGIN + HOOK)
    [problem] = known.problems()
    assert "(bad)" in problem
    assert cause in problem
    assert known.find("shout", "extractor").component.__module__ == "good"
    with pytest.raises(RtefwError, match=r"(?s)no extractor is named 'lost'.*\(bad\) failed to load"):
        known.find("lost", "extractor")


def test_two_components_with_one_name_are_refused(registry_of):
    known = registry_of(one=PLUGIN + HOOK, two=PLUGIN + HOOK)
    assert known.problems() == [
        "'shout' is registered by both point0 and point1. Rename or uninstall one of them."
    ]
    with pytest.raises(RtefwError, match="registered by both"):
        known.find("shout", "extractor")


def test_a_plugin_reached_by_two_routes_loads_once(registry_of):
    known = registry_of("one", "one", "alias", one=PLUGIN + HOOK, alias="from one import rtefw_register")
    assert known.problems() == []
    assert list(known.entries("extractor")) == ["shout"]


def test_a_class_entry_point_is_instantiated(registry_of):
    source = (
        PLUGIN
        + "class Hooks:\n    @hookimpl\n    def rtefw_register(self, register):\n        register(Shout)"
    )
    assert list(registry_of("boxed:Hooks", boxed=source).entries("extractor")) == ["shout"]


def test_a_plugin_in_the_wrong_role_is_told_apart_from_an_unknown_one(registry_of):
    with pytest.raises(RtefwError, match="'shout' has the role extractor, not learner"):
        registry_of(one=PLUGIN + HOOK).find("shout", "learner")


def test_commands_work_beside_an_installed_plugin_that_raises():
    Path("exploding.py").write_text("raise RuntimeError('boom')")
    info = Path("exploding-1.0.dist-info")
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: exploding\nVersion: 1.0\n")
    (info / "entry_points.txt").write_text("[rtefw]\nexploding = exploding\n")
    listing = command("plugins")
    assert listing.returncode == 0
    assert "word-overlap" in listing.stdout
    assert "'exploding' (exploding) failed to load: RuntimeError: boom" in listing.stdout
    refused = command("run", "quickstart", "--with", "exploding")
    assert refused.returncode == 1
    assert "boom" in refused.stderr
    assert "Traceback" not in refused.stderr
