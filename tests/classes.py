"""Classes for the tests of `rtefw grade`: the one in every layout, and small ones written on the spot."""

import csv
from pathlib import Path

import openpyxl

from rtefw.grading.classroom.class_file import read_class

EXPORTS = Path(__file__).parent / "classroom" / "exports"
KEY = EXPORTS / "key.csv"
READERS = {
    "answers.csv": "long-table",
    "answers_excel_semicolon_cp1252.csv": "long-table",
    "canvas_new_quizzes_student_analysis.csv": "canvas-new-quizzes",
    "canvas_student_analysis.csv": "canvas-classic",
    "google_forms_quiz_download.csv": "google-forms",
    "google_forms_sheet.csv": "google-sheet",
    "microsoft_forms_quiz.xlsx": "microsoft-forms",
    "moodle_responses.csv": "moodle",
    "moodle_responses.xlsx": "moodle",
    "moodle_responses_old_default.csv": "moodle",
}
SMALL_KEY = """question_id,question,reference_answer,points
q1,Why is it dark?,The circuit is open.,2
q2,Why is it hot?,Current heats the wire.,1
"""


def table(name):
    with (EXPORTS / name).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.reader(file))


def saved(content, name="quiz.csv"):
    """A file of this text, or of these rows."""
    with Path(name).open("w", newline="", encoding="utf-8") as file:
        file.write(content) if isinstance(content, str) else csv.writer(file).writerows(content)
    return Path(name)


def workbook(rows, formats=(), name="quiz.xlsx"):
    """A workbook of these rows. `formats` has the number format of some cells, such as `A2`."""
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    for cell, number_format in dict(formats).items():
        book.active[cell].number_format = number_format
    book.save(name)
    return Path(name)


def small_class(answers, key=SMALL_KEY, **options):
    return read_class(saved(answers), key and saved(key, "key.csv"), **options)


def triples(class_file):
    return [(it.student, it.question.id, it.text) for it in class_file.answers]


def notes(class_file):
    return "\n".join(class_file.notes)
