import csv
from importlib.resources import files

import pytest

from rtefw.plugin import RtefwError
from rtefw_plugins.checks.language import Language
from rtefw_plugins.language.coverage import foreign_language

REFERENCE = "The circuit is open, so no current flows."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("电路是断开的", "Chinese"),
        ("回路が開いているから", "Japanese"),
        ("потому что цепь разомкнута", "Cyrillic script"),
        ("το κύκλωμα είναι ανοιχτό", "Greek"),
        ("Porque el circuito está abierto", "Spanish"),
        ("el agua se evapora", "Spanish"),
        ("el núcleo", "Spanish"),
        ("parce que le circuit est ouvert", "French"),
        ("Die Lampe leuchtet nicht", "German"),
        ("La corda vibra più velocemente", "Italian"),
        ("omdat de stroomkring niet gesloten is", "Dutch"),
        ("Umeme hauwezi kupita waya ukikatika", "another language"),
    ],
)
def test_other_languages_are_named(text, language):
    assert foreign_language(text) == language


@pytest.mark.parametrize(
    "text",
    [
        *["", "🙂", "1789", "Na", "2Cl-(aq) + H₂O", "Δx = λ/2", "5 μm", "𝑥 = 2𝑦", "sin x + cos y", "x y z w"],
        *["Leonardo da Vinci", "rio de janeiro", "El Niño", "São Paulo", "Erwin Schrödinger", "a café"],
        *["becuase the circut is brokn", "swtich y was in a dfferent path", "photosinthesis", "they die"],
    ],
)
def test_names_formulas_and_misspellings_are_not_foreign(text):
    assert foreign_language(text) == ""


@pytest.mark.parametrize("name", ["quiz-answers.csv", "science-answers.csv"])
def test_no_shipped_english_answer_is_foreign(name):
    rows = csv.DictReader((files("rtefw.recipes") / "data" / name).read_text(encoding="utf-8").splitlines())
    texts = {row[column] for row in rows for column in ("question", "reference", "answer")}
    assert set(filter(foreign_language, texts)) <= {"je ne sais pas"}


def test_any_foreign_part_makes_an_answer_unreadable(remarks_of):
    assert "answer seems to be in Spanish" in remarks_of(Language(), "no hay luz", REFERENCE).unreadable
    assert "reference seems to be in Chinese" in remarks_of(Language(), "a gap", "电路是断开的").unreadable
    assert "question" in remarks_of(Language(), "a gap", REFERENCE, "Warum ist die Lampe aus?").unreadable
    assert not remarks_of(Language(), "a gap", [REFERENCE, "电路是断开的"], "Why is it off?").unreadable


def test_words_from_the_key_are_not_foreign(remarks_of):
    assert not remarks_of(Language(), "el nino", "It is the El Nino current.").unreadable


def test_a_recipe_widens_what_is_covered(remarks_of):
    wider = Language(covered=("en", "es", "zh"))
    assert not remarks_of(wider, "Porque el circuito está abierto", "电路是断开的").unreadable
    assert remarks_of(wider, "Die Lampe leuchtet nicht", REFERENCE).unreadable
    assert not remarks_of(Language(covered=("all",)), "Die Lampe leuchtet nicht", REFERENCE).unreadable


def test_english_is_foreign_to_a_model_without_it():
    assert foreign_language(REFERENCE, covered=("zh",)) == "English"


def test_an_unknown_code_is_refused():
    with pytest.raises(RtefwError, match=r"'spanish'.* es, "):
        Language(covered=("spanish",))
