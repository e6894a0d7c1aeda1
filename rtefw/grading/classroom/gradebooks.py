"""The files that Moodle and Canvas import grades from.

Both store a number as it comes, so each total is scaled to what the gradebook's column is out of. Their
rules are in Moodle's `grade/import/csv/classes/load_data.php` and Canvas's `lib/gradebook_importer.rb`.
"""

import html
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rtefw.errors import RtefwError
from rtefw.files.output import BLANK_CHECKSUM, with_checksum_column
from rtefw.grading.classroom.notes import listed
from rtefw.grading.classroom.totals import Result, Total

Row = Sequence[object]

MOODLE_IDS = {"email": "Email address", "username": "Username", "id_number": "ID number"}
CANVAS_IDS = ("canvas_id", "id_number", "username", "email")
NAMES = ("name", "first_name", "last_name")
_MOODLE_DEFAULT_MAXIMUM = 100
# What tells namesakes apart in a file of grades that is read back, as in `Student 01 (2)`.
_NAMESAKE_SUFFIX = re.compile(r" \([^()]*\)$")


class Gradebook(NamedTuple):
    rows: list[Row]
    notes: list[str]
    """How to import it, and which students to check."""


def moodle_gradebook(totals: Sequence[Total], assignment: str, out_of: float | None) -> Gradebook:
    out_of = out_of or _MOODLE_DEFAULT_MAXIMUM
    ids = _moodle_ids(totals)
    feedback_column = f"Feedback: {assignment}"
    rows: list[Row] = [["First name", "Last name", *map(MOODLE_IDS.get, ids), assignment, feedback_column]]
    for total in totals:
        field = total.identity.get
        names = field("first_name") or field("name", ""), field("last_name", "")
        # One grade above the maximum would stop the whole import.
        grade = min(max(total.share, 0), 1) * out_of
        feedback = [_feedback(id_, result) for id_, result in total.results.items()]
        rows.append([*names, *map(field, ids), f"{grade:.2f}", "; ".join(feedback)])
    notes = [
        f"The grades are out of {out_of:g}. In Moodle, first add a grade item whose maximum grade is "
        f"{out_of:g}.",
        f"In the import, map from '{MOODLE_IDS[ids[0]]}' to the same field, '{assignment}' to that item, and "
        f"'{feedback_column}' to its feedback. Feedback alone can wipe the grades.",
        *_uneven_note(totals),
    ]
    if capped := [total.student for total in totals if not 0 <= total.share <= 1]:
        notes.append(f"Moodle takes grades from 0 to {out_of:g}, so these are capped: {listed(capped)}.")
    return Gradebook(list(with_checksum_column(rows)), notes)


def canvas_gradebook(totals: Sequence[Total], assignment: str, out_of: float | None) -> Gradebook:
    out_of = out_of or max(total.out_of for total in totals)
    without_id = [total for total in totals if not any(map(total.identity.get, CANVAS_IDS))]
    _check_names(without_id, totals)
    rows: list[Row] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment],
        # Canvas would take a further column for an assignment, but never reads this row's section.
        ["    Points Possible", "", "", "", BLANK_CHECKSUM, f"{out_of:.2f}"],
    ]
    for total in totals:
        field = total.identity.get
        ids = field("canvas_id"), field("id_number"), field("username") or field("email")
        rows.append([total.student, *ids, field("section"), f"{total.share * out_of:.2f}"])
    notes = [
        f"The grades are out of {out_of:g}. Canvas makes a new assignment unless one is titled "
        f"'{assignment}'. An existing one must be out of {out_of:g} too.",
        *_uneven_note(totals),
    ]
    if without_id:
        notes.append(
            f"Canvas will look for these by name: {listed([total.student for total in without_id])}. If the "
            "course has another student of such a name, add email addresses or ids to the answers first."
        )
    return Gradebook(rows, notes)


def _feedback(id_: str, result: Result) -> str:
    """Moodle shows feedback as HTML, so `x < 5` and `<h1>` are escaped."""
    advice = f" ({result.feedback})" if result.feedback else ""
    return html.escape(f"{id_}: {result.points:g} of {result.out_of:g}{advice}", quote=False)


def _moodle_ids(totals: Sequence[Total]) -> list[str]:
    """The fields that every student has. Moodle finds students by one column, and stops at a blank in it."""
    lacking = {
        field: [total.student for total in totals if not total.identity.get(field)] for field in MOODLE_IDS
    }
    if fewest := min(lacking.values(), key=len):
        raise _not_found("Moodle", fewest)
    return [field for field, students in lacking.items() if not students]


def _check_names(without_id: Sequence[Total], everyone: Sequence[Total]) -> None:
    """Without an id, Canvas gives a row to the first student who has its name."""
    if anonymous := [total.student for total in without_id if not any(map(total.identity.get, NAMES))]:
        raise _not_found("Canvas", anonymous)
    bearers = Counter(map(_plain_name, everyone))
    if namesakes := [total.student for total in without_id if bearers[_plain_name(total)] > 1]:
        raise RtefwError(
            f"Canvas could not tell apart the students who share a name: {listed(namesakes)}. Fill in their "
            "email addresses or ids in the answers."
        )


def _plain_name(total: Total) -> str:
    return _NAMESAKE_SUFFIX.sub("", total.student).casefold()


def _not_found(system: str, students: Sequence[str]) -> RtefwError:
    return RtefwError(
        f"{system} could not find {listed(students)}. Fill in their email addresses or ids in the answers."
    )


def _uneven_note(totals: Sequence[Total]) -> Iterator[str]:
    most = max(total.out_of for total in totals)
    if fewer := [total.student for total in totals if total.out_of < most]:
        yield (
            f"These were given fewer than {most:g} points' worth, and get their share of what they were "
            f"given: {listed(fewer)}. If they skipped a question, add it to the answers as a blank."
        )
