"""The files that Moodle and Canvas import grades from."""

from collections.abc import Collection, Iterator, Sequence

from rtefw.errors import RtefwError
from rtefw.grading.classroom.notes import listed
from rtefw.grading.classroom.totals import Total

Row = Sequence[object]

# Neither system finds a student by name.
MOODLE_IDS = {"email": "Email address", "username": "Username", "id_number": "ID number"}
CANVAS_IDS = ("canvas_id", "id_number", "username", "email")


def moodle_rows(totals: Sequence[Total], assignment: str) -> Iterator[Row]:
    # The teacher maps one column to the users, and a blank in it stops the import.
    ids = [field for field in MOODLE_IDS if all(field in total.identity for total in totals)]
    if not ids:
        commonest = max(MOODLE_IDS, key=lambda field: sum(field in total.identity for total in totals))
        _check_identified(totals, [commonest], "Moodle")
    yield ["First name", "Last name", *map(MOODLE_IDS.get, ids), assignment, f"Feedback: {assignment}"]
    for total in totals:
        field = total.identity.get
        names = field("first_name") or field("name", ""), field("last_name", "")
        feedback = "; ".join(f"{id_}: {it.points:g} of {it.out_of:g}" for id_, it in total.parts.items())
        yield [*names, *map(field, ids), f"{total.points:.2f}", feedback]


def canvas_rows(totals: Sequence[Total], assignment: str) -> Iterator[Row]:
    _check_identified(totals, CANVAS_IDS, "Canvas")
    yield ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", assignment]
    yield ["    Points Possible", "", "", "", "", f"{max(total.out_of for total in totals):.2f}"]
    for total in totals:
        field = total.identity.get
        ids = field("canvas_id"), field("id_number"), field("username") or field("email")
        yield [total.student, *ids, field("section"), f"{total.points:.2f}"]


def _check_identified(totals: Sequence[Total], ids: Collection[str], system: str) -> None:
    if unknown := [total.student for total in totals if not any(map(total.identity.get, ids))]:
        raise RtefwError(
            f"{system} could not find {listed(unknown)}. Fill in their email addresses or ids in the answers."
        )
