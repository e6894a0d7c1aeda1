import csv
import json
from pathlib import Path

import pytest

import rtefw
from rtefw import RtefwError
from rtefw.authoring.scaffold import write_package
from rtefw.plugin.registry import ROLES

RUN_ALL = """
import sys, rtefw
for name in sys.argv[1:]:
    rtefw.run(f"{name}/recipe.yaml", out=f"{name}-run", settings={"ways": 2})
"""


def test_the_package_of_each_role_installs_passes_its_test_and_runs_its_recipe(shell):
    names = [f"my-{role}" for role in ROLES]
    for name, role in zip(names, ROLES, strict=True):
        write_package(name, role, Path(name))
    shell("pip install " + " ".join(f"./{name}" for name in names))
    # So that only the installed copies can be imported.
    for module in Path().glob("*/rtefw_*.py"):
        module.unlink()
    assert "failed" not in shell("pytest " + " ".join(names))
    shell("rtefw grade my-scorer/answers.csv --key my-scorer/key.csv --model light --out grades.csv")
    with Path("grades.csv").open(encoding="utf-8-sig") as file:
        assert [float(row["points"]) for row in csv.DictReader(file)] == [1, 0]
    names.remove("my-scorer")
    Path("run_all.py").write_text(RUN_ALL)
    shell("python run_all.py " + " ".join(names))
    for name in names:
        assert f"rtefw-{name}: 0.1.0" in Path(f"{name}-run/recipe.yaml").read_text(encoding="utf-8")
        assert json.loads(Path(f"{name}-run/metrics.json").read_bytes())["results"]

    # This process has none of them.
    with pytest.raises(RtefwError, match=r"package rtefw-my-learner 0.1.0. .* pip install ./my-learner$"):
        rtefw.load("my-learner-run")


@pytest.mark.parametrize(
    ("name", "role", "message"),
    [
        ("My Plugin", "reader", "lower-case words"),
        ("../up", "reader", "lower-case words"),
        ("mine", "extracter", "Did you mean 'extractor'"),
        ("negation", "extractor", "is taken"),
        ("strings", "extractor", "is taken"),
        ("plugins", "extractor", "is taken"),
        ("null", "extractor", "is taken"),
    ],
)
def test_a_bad_name_or_role_writes_nothing(name, role, message):
    with pytest.raises(RtefwError, match=message):
        write_package(name, role, Path("new"))
    assert not Path("new").exists()


def test_an_existing_folder_is_left_alone():
    Path("mine").mkdir()
    Path("mine/README.md").write_text("Mine.")
    with pytest.raises(RtefwError, match="exists already"):
        write_package("mine", "extractor", Path("mine"))
    assert Path("mine/README.md").read_text() == "Mine."
