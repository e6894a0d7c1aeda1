"""Work in chunks: what is saved, reused and removed."""

import os
import sys
import time
from dataclasses import replace
from pathlib import Path

import pytest
from sharing import graded, write_class

import rtefw
from rtefw.engine.model.chunks import compute_chunks, remove_checkpoints
from rtefw.grading.classroom.batches import grade_in_batches
from rtefw.plugin import Remarks, registry

CONSTANT = """from rtefw.plugin import PairMetric
class Constant(PairMetric):
    name = "constant"
    def compare(self, t, h):
        return {}
"""


def compute(model, chunks):
    """The chunks that had to be worked on, and the results."""
    worked = []
    options = {"model": model, "contents": str, "out": Path("out"), "size": len, "advance": id}
    return worked, compute_chunks(lambda chunk: worked.append(chunk) or {"of": chunk}, chunks, **options)


def test_results_are_reused_until_the_checkpoints_are_removed():
    model = rtefw.load("light")
    assert compute(model, "a")[0] == ["a"]
    assert not Path("cache/unfinished").exists()
    assert compute(model, "ab")[0] == ["a", "b"]
    worked, results = compute(model, "acb")
    assert (worked, next(results), next(results)) == (["c"], {"of": "a"}, {"of": "c"})
    remove_checkpoints(Path("out"))
    with pytest.raises(rtefw.RtefwError, match="Run the same again"):
        next(results)


def test_work_that_is_resumed_after_an_edit_starts_afresh(own_registry, monkeypatch):
    def attempt(value):
        Path("mine.py").write_text(CONSTANT.format(value))
        os.utime("mine.py", (0, 0))
        rtefw.register_file("mine.py")
        plugin = registry.installed().find("constant", "extractor").component
        return len(compute(replace(model, extractors={"constant": plugin()}), "ab")[0])

    monkeypatch.setattr(sys, "path", [*sys.path])
    model = rtefw.load("light")
    assert [attempt(1), attempt(1), attempt(2)] == [2, 0, 2]


@pytest.mark.parametrize(("copies", "expected_passes"), [(1, 1), (3, 2)])
def test_batches_give_whole_grades_in_few_passes(copies, expected_passes):
    question = rtefw.Question("q1", "Why is the bulb out?", ("The circuit has a gap.",))
    texts = ["There is a gap.", "电路有一个缺口所以灯泡不亮", "", "It is too old."] * copies
    answers, passes = [rtefw.Answer("", question, text) for text in texts], []
    answers[0] = replace(answers[0], mark=rtefw.Mark(1))
    grader = rtefw.Grader("light")
    grades = grade_in_batches(lambda: passes.append(1) or answers, len(answers), grader, Path("out"), 1, None)
    assert len(passes) == expected_passes
    expected = grader.grade(answers)
    assert expected[1].remarks.unreadable
    for grade, whole in zip(grades, expected, strict=True):
        assert grade.remarks == Remarks(unreadable=whole.remarks.unreadable)
        assert (grade.score, grade.confidence) == pytest.approx((whole.score, whole.confidence))
        assert replace(grade, remarks=whole.remarks, score=whole.score, confidence=whole.confidence) == whole


def test_unfinished_work_is_forgotten_after_two_weeks():
    old, recent = "a" * 64, "b" * 64
    for name, days in {old: 15, recent: 13, "my essay": 15}.items():
        Path("cache/unfinished", name).mkdir(parents=True)
        os.utime(Path("cache/unfinished", name), (0, time.time() - days * 24 * 3600))
    write_class()
    graded()
    assert {folder.name for folder in Path("cache/unfinished").iterdir()} == {recent, "my essay"}
