"""The columns that say who a student is."""

import re
from collections.abc import Mapping

from rtefw.plugin import ExportRow, Header, IdentityField

Columns = Mapping[IdentityField, int]

EMAIL = re.compile(r"[^\s@]+@[^\s@]+")

_HEADINGS: dict[IdentityField, str] = {
    "name": r"student|pupil|learner|(student'?s? ?|full ?)?name|姓名",
    "first_name": r"(first|given) ?name|forename",
    "last_name": r"(last|family) ?name|surname",
    "email": r"(student |school )?e ?mail( ?address)?",
    "username": r"user ?name|(sis )?login( ?id)?",
    "id_number": r"id ?number|student ?(id|number|no)|sis ?(user )?id|学号",
    "canvas_id": r"canvas ?id",
    "section": r"section ?(names)?",
}
# What is typed where there is no id. Taken for one, it would make several students one.
_NO_ID = re.compile(
    r"\W*|0+|n/?a|no|none|null|unknown|anonymous|idk|(i )?(don[’']?t know|forgot)", re.IGNORECASE
)
_IDS = ("email", "username", "id_number", "canvas_id")
# A form asks for them in its own words.
_ASKED = r"(please )?(what is |what[’']s |enter |type |write )?(your )?(?:{})[ ?:.*]*"


def identity_columns(header: Header) -> dict[IdentityField, int]:
    """The first column of each field that has one of its usual headings."""
    return {field: columns[0] for field, columns in _candidates(header).items() if columns}


def all_identity_columns(header: Header) -> set[int]:
    return {column for columns in _candidates(header).values() for column in columns}


def identity(row: ExportRow, columns: Columns) -> dict[IdentityField, str]:
    cells = ((field, row[column]) for field, column in columns.items())
    student = {field: it for field, it in cells if it and not (field in _IDS and _NO_ID.fullmatch(it))}
    if "email" not in columns and EMAIL.fullmatch(student.get("name", "")):
        student["email"] = student["name"]
    return student


def _candidates(header: Header) -> dict[IdentityField, list[int]]:
    spaced = [" ".join(name.replace("_", " ").replace("-", " ").split()) for name in header.names]
    plain = Header(spaced, header.place)
    return {field: list(plain.matching(_ASKED.format(pattern))) for field, pattern in _HEADINGS.items()}
