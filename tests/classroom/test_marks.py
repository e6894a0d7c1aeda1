import os
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from rtefw.errors import RtefwError
from rtefw.grading.classroom.marks import (
    Change,
    ChangedElsewhereError,
    MarkStore,
    find_marks,
    marks_path,
    stored_text,
    texts_of,
)
from rtefw.grading.classroom.marks_database import FORMAT
from rtefw.grading.records import Answer, Mark, Question
from rtefw.plugin import RubricItem

BULB = Question("q1", "Why is the bulb out?", ("The circuit has a gap.",), 2)
SALT = Question("q2", "How do you get the salt?", ("Evaporate the water.",), 2)
GAP = "The switch leaves a gap in the path."
RISE, FALL = RubricItem(("Water evaporates.",), "rise"), RubricItem(("Drops fall.",), "fall")
RAIN = Question("q3", "How does rain form?", (), 2, items=(RISE, FALL))
RAINED = Answer("Student 01", RAIN, "The sun lifts the water out of the sea.")


def class_of(bulb=BULB, salt=SALT):
    texts = [(bulb, GAP), (bulb, "No idea"), (salt, "Boil it at 100 °C."), (salt, "No idea")]
    return [Answer(f"Student {row % 2 + 1:02}", question, text) for row, (question, text) in enumerate(texts)]


def points_of(store, answers):
    return [it.mark and it.mark.points for it in map(store.lookup(iter(answers)).on, answers)]


def notes_on_other_files(path, answers):
    return [note for note in find_marks(path, iter(answers), look_nearby=True).notes if "NOT USED" in note]


@pytest.fixture
def store():
    store = MarkStore(Path("quiz #1?.marks.sqlite"))
    store.save(BULB, [Change(GAP, 2, None), Change("No idea", 0.5, None)], texts_of(class_of()))
    return store


@pytest.mark.parametrize("name", ["quiz.csv", "quiz.xlsx", "quiz (1).csv", "quiz(12).csv"])
def test_downloads_of_one_export_share_their_marks(name):
    assert marks_path(Path("class", name)) == Path("class/quiz.marks.sqlite")


def test_marks_follow_the_text_through_new_rows_and_a_new_order(store):
    late = [Answer("Student 03", BULB, f"<p>{GAP} </p>"), Answer("Student 04", BULB, "It is broken.")]
    assert points_of(MarkStore(store.path), late + class_of()[::-1]) == [2, None, None, None, 0.5, 2]


@pytest.mark.parametrize(
    "edit",
    [
        {"id": "first"},
        {"text": "Why does the bulb go out?"},
        {"references": ("No current flows.",)},
        {"id": "first", "text": ""},
        {"text": "Explain.", "references": ("No current flows.",)},
    ],
)
def test_marks_outlive_an_edited_key(store, edit):
    assert points_of(store, class_of(replace(BULB, **edit))) == [2, 0.5, None, None]


def test_marks_stay_with_their_question_when_ids_are_swapped(store):
    assert points_of(store, class_of(replace(BULB, id="q2"), replace(SALT, id="q1"))) == [2, 0.5, None, None]


def test_another_quiz_of_the_same_name_gets_none_and_harms_none(store):
    other = [Answer("Student 01", Question("q1", "What is pitch?", ("Frequency.",)), "No idea")]
    assert points_of(store, other) == [None]
    assert store.lookup(other).notes[0].endswith("that are not here: 2.")
    store.save(other[0].question, [Change("No idea", 0, None)], texts_of(other))
    assert points_of(store, other) == [0]
    assert points_of(store, class_of()) == [2, 0.5, None, None]


@pytest.mark.parametrize("edit", [{"references": ("It is dead.",)}, {"text": "Why is the motor still?"}])
def test_another_quiz_gets_none_for_sharing_an_id_and_a_wording_or_a_reference(store, edit):
    other = [Answer("Student 01", replace(BULB, **edit), text) for text in ("No idea", "It is flat.")]
    assert points_of(store, other) == [None, None]


def test_the_teacher_hears_that_marks_were_given_under_other_references(store):
    notes = store.lookup(class_of(replace(BULB, references=("No current flows.",)))).notes
    assert "'q1' has other references than when you marked it" in notes[1]


def test_marks_under_another_name_are_pointed_out_until_the_class_has_its_own(store):
    Path("junk.marks.sqlite").write_text("no database " * 20)
    own = Path("quiz-2.marks.sqlite")
    [note] = notes_on_other_files(own, class_of(replace(BULB, references=("It has a gap.",))))
    assert note.endswith(f'--marks-db "{store.path}"')
    assert not notes_on_other_files(own, class_of()[2:])
    MarkStore(own).save(BULB, [Change(GAP, 1, None)], texts_of(class_of()))
    assert not notes_on_other_files(own, class_of())


@pytest.mark.skipif(os.name != "posix", reason="needs file modes")
def test_only_its_owner_can_read_the_file(store):
    assert store.path.stat().st_mode & 0o077 == 0


def test_marks_keep_their_share_when_the_points_change(store):
    answers = class_of(replace(BULB, points=5))
    assert points_of(store, answers) == [5, 1.25, None, None]
    assert "now out of 5, so the marks that you gave out of 2 are scaled" in store.lookup(answers).notes[1]
    store.save(answers[0].question, [Change(GAP, 4, 5)], texts_of(answers))
    assert points_of(store, class_of()) == [1.6, 0.5, None, None]


def test_the_page_replaces_the_exports_marks_and_says_so(store):
    answers = [replace(it, mark=Mark(1)) for it in class_of()]
    assert points_of(store, answers) == [2, 0.5, 1, 1]
    assert store.lookup(answers).notes[-1].endswith("replace: 2.")


def test_a_stale_change_saves_nothing_and_a_repeated_one_is_harmless(store):
    texts = texts_of(class_of())
    with pytest.raises(ChangedElsewhereError):
        store.save(BULB, [Change(GAP, None, 2), Change("No idea", 0, None)], texts)
    assert points_of(store, class_of()) == [2, 0.5, None, None]
    for _ in range(2):
        store.save(BULB, [Change(GAP, None, 2)], texts)
    assert points_of(store, class_of()) == [None, 0.5, None, None]


def test_writers_at_the_same_time_lose_nothing():
    answers = [Answer("", BULB, f"answer {number}") for number in range(8)]

    def mark(answer):
        MarkStore(Path("marks")).save(BULB, [Change(answer.text, 1, None)], texts_of(answers))

    MarkStore(Path("marks"))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(mark, answers))
    assert points_of(MarkStore(Path("marks")), answers) == [1] * 8


@pytest.mark.parametrize("version", range(1, FORMAT + 1))
def test_every_released_format_opens(version):
    shutil.copy(Path(__file__).with_name(f"format-{version}.marks.sqlite"), "marks")
    store = MarkStore(Path("marks"))
    assert points_of(store, class_of()) == [2, 0, 1.5, None]
    store.save(SALT, [Change("No idea", 0, None)], texts_of(class_of()))
    assert points_of(store, class_of()) == [2, 0, 1.5, 0]
    assert store.lookup([RAINED]).on(RAINED).item_marks == ({"rise": 1, "fall": 0} if version > 1 else {})


def test_format_1_is_upgraded_whole_and_only_by_a_save_that_succeeds():
    def contents():
        with closing(sqlite3.connect("marks")) as database:
            marks = database.execute("SELECT question, answer, points, out_of, marked_at FROM marks")
            return database.execute("PRAGMA user_version").fetchone()[0], sorted(marks)

    original = Path(__file__).with_name("format-1.marks.sqlite")
    store, texts = MarkStore(Path(shutil.copy(original, "marks"))), texts_of([*class_of(), RAINED])
    _, marks = contents()
    store.lookup(class_of())
    with pytest.raises(ChangedElsewhereError):
        store.save(RAIN, [Change(RAINED.text, 1, 0, "rise")], texts)
    assert store.path.read_bytes() == original.read_bytes()
    store.save(RAIN, [Change(RAINED.text, 1, None, "rise")], texts)
    assert contents() == (2, marks)
    assert store.lookup([RAINED]).on(RAINED).item_marks == {"rise": 1}


def test_a_format_1_mark_applies_where_tags_now_count_until_each_answer_gets_its_own():
    shutil.copy(Path(__file__).with_name("format-1.marks.sqlite"), "marks")
    heading = replace(BULB, references=("<h1>The circuit has a gap.</h1>",))
    answers = [Answer("", heading, text) for text in (f"<h1>{GAP}</h1>", f"<b>{GAP}</b>", GAP)]
    store = MarkStore(Path("marks"))
    assert points_of(store, answers) == [2, 2, 2]
    changes = [Change(answers[1].text, None, 2), Change(GAP, 0, 2)]
    store.save(heading, changes, texts_of(answers))
    assert points_of(store, answers) == [2, None, 0]


def test_marks_on_a_renamed_item_are_kept_and_named(store):
    store.save(RAIN, [Change(RAINED.text, 1, None, name) for name in ("rise", "fall")], texts_of([RAINED]))
    edited = replace(RAINED, question=replace(RAIN, items=(RISE, replace(FALL, name="drops"))))
    saved = store.lookup([edited])
    assert saved.on(edited).item_marks == {"rise": 1}
    assert any(note.startswith("NOT USED: your marks for 'fall'") for note in saved.notes)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("PRAGMA user_version = 99", "in format 99, and this"),
        ("PRAGMA application_id = 0", "another program"),
    ],
)
def test_a_newer_or_strange_database_is_refused_untouched(store, statement, message):
    with closing(sqlite3.connect(store.path)) as database:
        database.execute(statement)
    before = store.path.read_bytes()
    with pytest.raises(RtefwError, match=message):
        MarkStore(store.path)
    assert store.path.read_bytes() == before


def test_a_mark_on_a_lost_answer_stays_with_its_student(store):
    answers = [*class_of(), *(Answer(f"Student {number}", BULB, "#NAME?") for number in (3, 4))]
    store.save(BULB, [Change(stored_text(answers[4]), 1, None)], texts_of(answers))
    assert points_of(store, answers)[4:] == [1, None]
    assert b"Student" not in store.path.read_bytes()
    store.save(BULB, [Change("#NAME?", 2, None)], texts_of(answers))
    assert points_of(store, answers)[4:] == [1, 2]


def test_the_file_opens_on_a_network_drive(store, monkeypatch):
    """SQLite refuses a URI with a host, which is what Windows gives for such a path."""
    monkeypatch.setattr(Path, "as_uri", lambda path: f"file://server{path.as_posix()}")
    assert points_of(MarkStore(store.path), class_of()) == [2, 0.5, None, None]


def test_other_files_and_lost_files_are_explained(store):
    Path("answers.csv").write_text("student,answer\n" * 20)
    with pytest.raises(RtefwError, match=r"answers\.csv: file is not a database"):
        MarkStore(Path("answers.csv"))
    store.path.unlink()
    with pytest.raises(RtefwError, match="unable to open"):
        store.save(BULB, [Change(GAP, 1, 2)], texts_of(class_of()))
