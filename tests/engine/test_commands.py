import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import command

from rtefw.engine.recipe.yaml_text import shipped_recipes
from rtefw.plugin import registry

HEAVY = {
    "torch",
    "numba",
    "sklearn",
    "scipy",
    "pandas",
    "spacy",
    "stanza",
    "transformers",
    "joblib",
    "requests",
}


@pytest.mark.parametrize(
    "arguments", [["--help"], ["plugins"], ["plugins", "svm"], ["recipes"], ["resources"]]
)
def test_listings_import_no_heavy_library(arguments):
    done = command(*arguments, PYTHONPROFILEIMPORTTIME="1")
    imported = set(re.findall(r"^import time:.*\| +(\w+)", done.stderr, re.MULTILINE))
    assert done.returncode == 0
    assert "typer" in imported
    assert not imported & HEAVY


def test_every_plugin_and_recipe_is_listed():
    assert registry.installed().problems() == []
    assert set(registry.installed().entries(*registry.ROLES)) <= set(command("plugins").stdout.split())
    assert set(shipped_recipes()) <= set(command("recipes").stdout.split())


def test_a_group_is_listed():
    listed = re.findall(r"^([a-z][\w-]+) ", command("plugins", "length").stdout, re.MULTILINE)
    assert listed == ["length-ratio", "length-difference"]


def test_a_recipe_is_printed_however_it_was_saved():
    Path("mine.yaml").write_text("description: 电路\n", encoding="utf-16")
    assert command("recipes", "mine.yaml").stdout == "description: 电路\n"


def test_a_plugin_shows_its_formula_and_options():
    shown = command("plugins", "ngram-overlap").stdout
    assert "|N(T) ∩ N(H)| / |N(H)|" in shown
    assert re.search(r"sizes +list of integer +\[2, 3\] +The lengths", shown)


def test_output_survives_a_terminal_that_cannot_show_it():
    assert command("plugins", "dice", PYTHONIOENCODING="cp1252").returncode == 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["run", "quikstart"], "Did you mean 'quickstart'?"),
        (["run", "quickstart", "--out", "file/below"], "not a folder that can be written to"),
        (["run", "quickstart", "--jobs", "0"], "number of cores"),
        (
            [
                "run",
                "quickstart",
                "--set",
                "data.science.source=file",
                "--set",
                "data.science.reader=semeval-xml",
            ],
            "file, line 1",
        ),
        (["ablate", "quickstart", "--on", "tests"], "Did you mean 'test'?"),
        (["compare", ".", "."], "there is no metrics.json"),
        (["plugins", "dise"], "Did you mean 'dice'?"),
    ],
)
def test_bad_input_gets_one_line_and_a_failing_exit(arguments, message):
    Path("file").write_text("<question><broken>")
    done = command(*arguments)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    assert line.startswith("Error: ")
    assert message in line


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_terminal_gets_progress_bars():
    reader, terminal = os.openpty()
    arguments = [
        sys.executable,
        "-m",
        "rtefw",
        "run",
        "quickstart",
        "--set",
        "ways=2",
        "--set",
        "learner=logistic",
    ]
    shown = b""
    with subprocess.Popen(arguments, stdout=terminal, stderr=terminal, env=os.environ | {"TERM": "xterm"}):
        while b"Report:" not in shown:
            shown += os.read(reader, 4096)
    os.close(terminal)
    os.close(reader)
    assert re.search(r"Training on science .*━", shown.decode())
