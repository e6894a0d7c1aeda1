"""Inputs for the tests of `--jobs` and `--scheduler`."""

import random
import time
from pathlib import Path

from support import answer_rows, write_rows

import rtefw
from rtefw.engine.recipe.load import load_recipe


def write_class(students=12):
    """Writes `class.csv` and `key.csv`, with a few marks."""
    rows = answer_rows(questions=3, answers=students)
    key = {it["question_id"]: it["reference"] for it in rows}
    write_rows("key.csv", [{"question_id": id_, "reference_answer": text} for id_, text in key.items()])
    answers = [
        {
            "student": f"Student {number % students:02}",
            "question_id": row["question_id"],
            "answer": row["answer"],
            "mine": "" if number % 7 else number % 2,
        }
        for number, row in enumerate(rows)
    ]
    write_rows("class.csv", answers)


def graded(model="light", **where):
    """The bytes of the grades of the class."""
    quiz = rtefw.read_class("class.csv", "key.csv", marks="mine")
    rtefw.grade_to_file("grades.csv", quiz, rtefw.Grader(model), **where)
    return Path("grades.csv").read_bytes()


def write_thesaurus(path, seed=0):
    """Writes `pairs.txt` too."""
    words = list("甲乙丙丁戊己庚辛壬癸子丑")
    Path("pairs.txt").write_text("".join(f"{a} {b}\n" for a in words for b in words), encoding="utf-8")
    random.Random(seed).shuffle(words)
    codes = ["Aa01A01", "Aa01A02", "Aa01B01", "Ab01A01", "Bi07B01", "Bi08A01"]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    lines = (f"{code}= {words.pop()} {words.pop()}\n" for code in codes)
    Path(path).write_text("".join(lines), encoding="utf-8")


def outputs(folder):
    return {it.relative_to(folder): it.read_bytes() for it in sorted(folder.rglob("*")) if it.is_file()}


def plugins_of(name):
    return list(load_recipe(name).plugins())


def eventually(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
