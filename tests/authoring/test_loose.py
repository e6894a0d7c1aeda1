"""Plugins from a file or from Python, their cache, and the models that need them."""

import json
import os
import shutil
import sys
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from support import command, read_rows, small_recipe
from typer.main import get_command

import rtefw
from rtefw import RtefwError
from rtefw.cli import app
from rtefw.engine.features.code import _installed, digest_code, digest_plugin
from rtefw.engine.recipe import yaml_text
from rtefw.engine.requirements import library_versions
from rtefw.plugin import registry

CONSTANT = """from rtefw.plugin import PairMetric, hookimpl
{imports}
class Constant(PairMetric):
    name = "constant"
    def compare(self, t, h):
        open("called", "w").close()
        return {value}
"""
HOOK = "@hookimpl\ndef rtefw_register(register):\n    register(Constant)\n"


def write(path, text):
    """As if saved before this process began."""
    Path(path).parent.mkdir(exist_ok=True, parents=True)
    Path(path).write_text(text)
    os.utime(path, (0, 0))


def constant(value=1, imports=""):
    return CONSTANT.format(value=value, imports=imports)


def recipe():
    return small_recipe(features=["constant", "word-overlap"], export_features="csv")


def value_in(folder):
    return float(read_rows(Path(folder, "features/mine-train.csv"))[0]["constant"])


def test_a_files_features_are_cached_until_it_or_the_helper_beside_it_is_edited():
    Path("my.yaml").write_text(yaml_text.dump(recipe()))

    def run(factor, helper):
        # Each edit keeps the size and the time of the file.
        write("ideas/mine.py", constant(f"{factor} * VALUE", "from helper import VALUE"))
        write("ideas/helper.py", f"VALUE = {helper}")
        shutil.rmtree("ideas/__pycache__", ignore_errors=True)
        Path("called").unlink(missing_ok=True)
        options = ["--plugin", "ideas/mine.py", "--out", "out"]
        done = command("run", "my.yaml", *options)
        assert done.returncode == 0, done.stderr
        return value_in("out"), Path("called").exists()

    assert [run(1, 1), run(1, 1), run(1, 3)] == [(1, True), (1, False), (3, True)]


@pytest.mark.parametrize(
    ("statement", "edited", "matters"),
    [
        ("pass", "mine.py", True),
        ("import json, near as it", "near.py", True),
        ("from near import (\n        VALUE,\n    )", "far/deep.py", True),
        ("import far.deep", "far/words.txt", True),
        ("importlib.import_module('near')", "near.py", True),
        ("import rtefw_mine", "rtefw_mine.py", True),
        ("from json import near", "near.py", False),
        ("import library", "libraries/library.py", False),
    ],
)
def test_what_a_file_imports_counts_even_before_it_is_imported(monkeypatch, statement, edited, matters):
    write("mine.py", constant(imports=f"def later():\n    {statement}"))
    write("near.py", "from far.deep import VALUE")
    for name in ("far/deep.py", "far/words.txt", "rtefw_mine.py", "libraries/library.py"):
        write(name, "")
    Path("libraries/library-1.dist-info").mkdir()
    monkeypatch.syspath_prepend(Path("libraries").resolve())
    rtefw.register_file("mine.py")
    plugin = registry.installed().find("constant", "extractor").component
    before = digest_code(plugin)
    assert digest_code(plugin) == before
    write(edited, Path(edited).read_text() + "\n# Edited.")
    assert (digest_code(plugin) != before) == matters


def test_a_notebooks_class_never_gets_stale_features():
    notebook = {"__name__": "__main__"}
    for cell, expected in [
        (constant("SCALE", "SCALE = 1"), 1),
        (constant("2 * SCALE"), 2),
        ("SCALE = 5", 10),
    ]:
        exec(cell, notebook)
        rtefw.register(notebook["Constant"])
        assert value_in(rtefw.run(recipe()).folder) == expected


def test_a_file_that_is_edited_and_registered_again_gets_no_stale_features():
    for value in (1, 2):
        Path("mine.py").write_text(constant(value))
        rtefw.register_file("mine.py")
        assert value_in(rtefw.run(recipe()).folder) == value


@pytest.fixture
def package(monkeypatch):
    """Installs a package with the entry points `one` and `two`, and gives the plugin of the first."""

    def install(imports="", direct_url=None):
        for name, text in {"": "", "one/": constant(1, imports) + HOOK, "two/": "", "shared/": ""}.items():
            write(f"site/twins/{name}__init__.py", text)
        write("site/twins-1.2.dist-info/METADATA", "Metadata-Version: 2.1\nName: twins\nVersion: 1.2\n")
        write("site/twins-1.2.dist-info/entry_points.txt", "[rtefw]\none = twins.one\ntwo = twins.two\n")
        if direct_url:
            write("site/twins-1.2.dist-info/direct_url.json", json.dumps(direct_url))
        monkeypatch.syspath_prepend(Path("site").resolve())
        known = registry.Registry(entry_points(group="rtefw"))
        monkeypatch.setattr(registry, "installed", lambda: known)
        return import_module("twins.one").Constant

    yield install
    for name in [name for name in sys.modules if name.partition(".")[0] == "twins"]:
        del sys.modules[name]
    _installed.cache_clear()


@pytest.mark.parametrize(
    ("imports", "edited", "matters"),
    [
        ("", "two", False),
        ("", "shared", True),
        ("def later():\n    from .. import (\n        two,\n    )", "two", True),
        ("import twins.two", "two", True),
        ("def later(name):\n    importlib.import_module(name)", "two", True),
        ("# import twins.two", "two", False),
    ],
)
def test_another_entry_point_of_a_package_counts_only_if_it_may_be_imported(
    package, imports, edited, matters
):
    plugin = package(imports)
    before = digest_code(plugin)
    assert digest_code(plugin) == before
    write(f"site/twins/{edited}/__init__.py", "EDITED = True")
    assert (digest_code(plugin) != before) == matters


def test_a_package_counts_the_other_modules_that_were_installed_with_it(package):
    write("site/twins_helper.py", "")
    write("site/twins-1.2.dist-info/RECORD", "twins_helper.py,,")
    plugin = package("def later():\n    import twins_helper")
    before = digest_code(plugin)
    assert digest_code(plugin) == before
    write("site/twins_helper.py", "EDITED = True")
    assert digest_code(plugin) != before


def test_a_package_edited_after_its_import_is_not_cached(package):
    plugin = package()
    assert digest_plugin(plugin()) == digest_plugin(plugin())
    Path("site/twins/one/__init__.py").write_text(constant(2) + HOOK)
    assert digest_plugin(plugin()) != digest_plugin(plugin())


@pytest.mark.parametrize(
    ("direct_url", "advice"),
    [
        (None, "pip install twins==1.2"),
        (
            {
                "url": "https://example.org/t.git",
                "vcs_info": {"vcs": "git", "commit_id": "abc"},
                "subdirectory": "s",
            },
            "pip install 'twins @ git+https://example.org/t.git@abc#subdirectory=s'",
        ),
        ({"url": "file:///home/someone/my%20twins", "dir_info": {}}, "pip install './my twins'"),
    ],
)
def test_a_model_says_which_package_to_install(package, monkeypatch, direct_url, advice):
    without = registry.installed()
    package(direct_url=direct_url)
    folder = rtefw.run(recipe()).folder / "models" / "mine-3way"
    monkeypatch.setattr(registry, "installed", lambda: without)
    with pytest.raises(RtefwError, match=r"'constant' is in the package twins 1\.2") as failure:
        rtefw.load(folder)
    assert str(failure.value).endswith(advice)
    assert "someone" not in (folder / "model.json").read_text()


@pytest.mark.parametrize(
    ("from_file", "advice"), [(True, r"--plugin mine\.py"), (False, r"rtefw\.register on")]
)
def test_a_model_names_loose_code_and_never_runs_it(monkeypatch, from_file, advice):
    write("mine.py", constant())
    rtefw.register_file("mine.py")
    if not from_file:
        rtefw.register(registry.installed().find("constant", "extractor").component)
    folder = rtefw.run(recipe()).folder
    fresh = registry.Registry(entry_points(group="rtefw"))
    monkeypatch.setattr(registry, "installed", lambda: fresh)
    with pytest.raises(RtefwError, match=advice):
        rtefw.load(folder)
    rtefw.register_file("mine.py")
    assert rtefw.load(folder).predict(["a gap"], "a gap") == ["correct"]


@pytest.mark.parametrize(
    "change",
    [{"features": "mine.py"}, {"features": "mine:Constant"}, {"plugin": "mine.py"}, {"extends": "mine.py"}],
)
def test_a_recipe_cannot_run_a_file(change):
    write("mine.py", "open('ran', 'w')")
    with pytest.raises(RtefwError):
        rtefw.run(small_recipe() | change)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x = 1\ny = 1 / 0", r"mine.py, line 2: .*ZeroDivisionError"),
        ("x = 1\ndef f(:", r"SyntaxError.*mine.py, line 2"),
        ("import sys; sys.exit()", "SystemExit"),
        ("from rtefw_plugins.strings.counts import Dice", "defines no plugin"),
        (constant().replace("compare", "compar"), r"mine.py: .*'constant' needs the method `compare`"),
        (constant().replace('"constant"', '"dice"'), "'dice' is taken by rtefw"),
        (constant() + "    groups = ('mine')", "'constant' needs a tuple for `groups`"),
        (constant() + "    requires = 'spacy'", "'constant' needs a tuple for `requires`"),
        (
            "from rtefw.plugin import Learner\nclass Mine(Learner):\n    name = fit = predict = 'mine'",
            "'mine' needs a tuple for `predicts`",
        ),
    ],
)
def test_a_faulty_file_gets_one_message(text, message):
    write("mine.py", text)
    with pytest.raises(RtefwError, match=message):
        rtefw.register_file("mine.py")


def test_requirements_are_read_as_pip_reads_them():
    def needs(library):
        write("mine.py", constant() + f"    requires = ({library!r},)")
        rtefw.register_file("mine.py")
        return library_versions([registry.installed().find("constant", "extractor").component()])

    assert "absent" not in needs("absent; python_version < '3'")
    with pytest.raises(RtefwError, match=r'pip install "absent>=2"'):
        needs("absent>=2; python_version > '3'")
    with pytest.raises(RtefwError, match="Write each as pip does"):
        needs("numpy 2")


def test_a_file_may_have_a_hook_any_name_and_any_encoding():
    source = (
        "# coding: cp1252\r\n# é\r\n" + constant() + "class Other(Constant):\n    name = 'other'\n" + HOOK
    )
    Path("numpy.py").write_bytes(source.encode("cp1252"))
    rtefw.register_file("numpy.py")
    assert [it for it in ("constant", "other") if it in registry.installed().entries("extractor")] == [
        "constant"
    ]


def test_two_files_may_not_claim_one_name():
    write("a.py", constant())
    write("b.py", constant())
    rtefw.register_file("a.py")
    with pytest.raises(RtefwError, match=r"b\.py: the name 'constant' is taken by .*a\.py"):
        rtefw.register_file("b.py")


@pytest.mark.parametrize("file", ["site/twins/one/__init__.py", "checkout/mine.py"])
def test_an_installed_plugin_that_is_also_given_as_a_file_loads_once(package, file):
    plugin = package("open('loads', 'a').write('x')")
    write("checkout/mine.py", Path("site/twins/one/__init__.py").read_text())
    rtefw.register_file(file)
    entry = registry.installed().find("constant", "extractor")
    assert (entry.component, entry.distribution, Path("loads").read_text()) == (plugin, "twins", "x")


def test_an_installed_file_without_a_hook_may_be_given_to_a_command():
    done = command("plugins", "dice", "--plugin", import_module("rtefw_plugins.strings.counts").__file__)
    assert "dice (extractor from rtefw" in done.stdout, done.stderr


@pytest.mark.parametrize(
    ("file", "remedy"), [("mine.py", "install twins again"), ("site/twins/one/__init__.py", "Restart Python")]
)
def test_an_edit_to_an_installed_plugin_is_never_ignored(package, file, remedy):
    package()
    Path(file).write_text(constant(2) + HOOK)
    with pytest.raises(RtefwError, match=remedy):
        rtefw.register_file(file)


@pytest.mark.parametrize("files", [("hook.py", "shared_plugin.py"), ("shared_plugin.py", "hook.py")])
def test_a_file_may_register_the_class_of_another_that_is_also_given(monkeypatch, files):
    monkeypatch.delitem(sys.modules, "shared_plugin", raising=False)
    write("shared_plugin.py", constant())
    write("hook.py", "from shared_plugin import Constant, hookimpl\n" + HOOK)
    for file in files:
        rtefw.register_file(file)
    assert registry.installed().find("constant", "extractor").component().compare(None, None) == 1


@pytest.mark.parametrize(("path", "message"), [("lost.py", "no such file"), (".", "is a folder")])
def test_the_option_reports_a_wrong_path(path, message):
    done = command("plugins", "--plugin", path)
    assert (done.returncode, message in done.stderr, "Traceback" in done.stderr) == (1, True, False)


def test_every_command_that_uses_plugins_takes_the_option():
    commands = get_command(app).commands
    without = [name for name, it in commands.items() if not any("--plugin" in p.opts for p in it.params)]
    assert sorted(without) == ["compare", "new-plugin", "recipes", "sample-class"]
