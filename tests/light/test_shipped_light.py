import csv
import subprocess
import sys
import time
from importlib.resources import files

import pytest

import rtefw
from rtefw.engine.recipe.load import load_recipe
from rtefw.files.state import load_state
from rtefw.plugin import Pair

SHIPPED = files("rtefw.recipes")
QUESTION = "Why does a wet shirt dry faster in the wind?"
REFERENCE = "Moving air carries the vapour away, so the water evaporates faster."
ASIDE = "We did this in class on Monday. My group hung up two socks. Our teacher took photographs of them. "


@pytest.fixture(scope="module")
def model():
    return rtefw.load("light")


def test_it_is_what_its_recipe_describes(model):
    recipe = load_recipe("grader-light")
    assert model.extractors == recipe.features
    assert model.checks == recipe.checks


@pytest.mark.usefixtures("without_gc")
def test_a_long_answer_to_a_long_reference_takes_linear_time(model):
    def seconds(sentences):
        answer, reference = (
            " ".join(f"The wire {name}{it} is {it * step} m long." for it in range(sentences))
            for name, step in (("a", 3), ("b", 7))
        )
        start = time.process_time()
        model.explain([Pair(text=answer, references=(reference,))])
        return time.process_time() - start

    seconds(5)
    assert seconds(500) < 30 * seconds(50)


def test_it_holds_only_the_learners_numbers():
    state = load_state(SHIPPED / "models" / "light" / "state.npz")
    assert state["features"] == state["checks"] == {}


@pytest.mark.parametrize("with_question", [True, False])
def test_a_copy_of_any_unseen_reference_is_surely_correct(model, with_question):
    with (SHIPPED / "data" / "science-answers.csv").open(encoding="utf-8") as file:
        asked = {row["reference"]: row["question"] * with_question for row in csv.DictReader(file)}
    judged = model.judge(asked, asked, asked.values())
    assert judged.probabilities[:, model.labels.index("correct")].min() > 0.85


@pytest.mark.parametrize(
    ("answer", "reference", "label"),
    [
        ("nucleus", "the nucleus", "correct"),
        ("It is kept in the nucleous.", "the nucleus", "correct"),
        ("not the nucleus", "the nucleus", "contradictory"),
        ("2000 m", "2 km", "correct"),
        ("2 m", "2 km", "contradictory"),
        ("I don't know", REFERENCE, "non_domain"),
        (REFERENCE.replace("faster", "slower"), REFERENCE, "contradictory"),
        (REFERENCE.replace("evaporates", "does not evaporate"), REFERENCE, "contradictory"),
    ],
)
def test_plain_cases(model, answer, reference, label):
    assert model.predict([answer], reference) == [label]


def test_length_neither_costs_nor_earns_credit(model):
    right = "The water evaporates faster as the air carries the vapour away. "
    judged = model.judge([right, ASIDE * 5 + right + ASIDE * 20, ASIDE * 25], REFERENCE, QUESTION)
    short, long, empty = judged.probabilities[:, model.labels.index("correct")]
    assert long == pytest.approx(short)
    assert empty < 0.25 < 0.75 < short


def test_predicting_imports_no_heavy_library():
    program = (
        "import sys, rtefw; rtefw.load('light').predict(['the circut'], 'a circuit');"
        "print(*{'sklearn', 'scipy', 'numba', 'torch'} & sys.modules.keys())"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == []
