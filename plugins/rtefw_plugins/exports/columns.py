"""The columns that say who a student is, and which attempt a row is.

A system's own columns are found by their position and their cells. The headings here are for what a
teacher or a form's author types, in English, German, Spanish, French, Portuguese, Italian and Chinese.
"""

import re
from collections.abc import Iterable, Mapping
from datetime import datetime

from rtefw.plugin import ExportRow, Header, IdentityField, RtefwError, parse_number

Columns = dict[IdentityField, int]

is_email = re.compile(r"[^\s@]+@[^\s@]+").fullmatch

_HEADINGS: dict[IdentityField, str] = {
    "name": r"student|pupil|learner|(student'?s? ?|full ?|vollständiger )?name|schüler(in)?"
    r"|(first (name )?(and|&) (last ?|sur)name|name (and|&) surname)|vor und nachname"
    r"|alumn[oa]|estudiante|nombre( completo| y apellidos?| del (alumno|estudiante))?"
    r"|élève|étudiante?|nom( complet| et prénom| de l['’]élève)?"
    r"|alun[oa]|estudante|alunno|studente|nome( completo| do aluno| e cognome)?|cognome e nome"
    r"|(学生|學生)?姓名|学生|學生|名字|名称",
    "first_name": r"(first|given) ?name|forename|vorname|prénom|primeiro nome|名",
    "last_name": r"(last|family) ?name|surname|nachname|familienname|apellido(s|\(s\))?|nom de famille"
    r"|sobrenome|apelido|cognome|姓氏?",
    "email": r"(student |school |adresse |indirizzo |endereço de )?e ?mail( ?address| adresse)?"
    r"|(dirección de )?correo( electrónico)?|(adresse de )?(courriel|messagerie)"
    r"|(电子|電子)?(邮件|郵件|邮箱|郵箱)(地址)?",
    "username": r"user ?name|(sis )?login( ?id)?|anmeldename|(be)?nutzername|nombre de usuario"
    r"|nom d['’]utilisateur|nome de (usuário|utilizador)|nome utente|用户名|使用者名稱",
    "id_number": r"id ?number|student ?(id|number|no)|sis ?(user )?id|id nummer|matrikelnummer"
    r"|número de (id|identificação)|matr[ií]c[ou]la|numéro d['’](identification|étudiant)"
    r"|codice identificativo|学号|學號",
    "canvas_id": r"canvas ?id",
    "section": r"section ?(names)?|class|klasse|clase|classe|sección|turma|sezione|班级|班級",
}
# A form asks for them in its own words, as in `What is your name?`.
_ASKED = (
    r"(please )?(what is |what[’']s |enter |type |write |wie (ist|lautet) |¿?cuál es |escribe |quel est "
    r"|qual [éè] )?(your |deine? |ihre? |[ts]u |ton |votre |(o )?[st]eu |(il )?tuo |请?(输入|填写)?[你您]的)?"
    r"(?:{})[ ?:.*？：]*(\([^()]*\)[ ?:.*]*)?"
)
_PATTERNS = {field: re.compile(_ASKED.format(names), re.IGNORECASE) for field, names in _HEADINGS.items()}
# What is typed where there is no id. Taken for one, it would make several students one.
_NO_ID = re.compile(
    r"\W*|0+|n/?a|no|none|null|unknown|anonymous|idk|(i )?(don[’']?t know|forgot)", re.IGNORECASE
)
_INVISIBLE = re.compile("[\\x00\\u00ad\\u200b\\u200e\\u200f\\u2060\\ufeff]")
_IDS = ("email", "username", "id_number", "canvas_id")
_ATTEMPT = ("attempt", "Versuch", "intento", "tentative", "tentativa", "tentativo", "尝试")
_DATE = re.compile(r"(?<!\d)(20\d\d|\d\d?[/.-]\d\d?[/.-]\d\d)(?!\d)")
_CLOCK = re.compile(r"\d:\d\d|\s\d\d?(\.| ?h ?)\d\d(?!\d)")
_LONGEST_TIMESTAMP = 60


def field_of(heading: str) -> IdentityField | None:
    """What a column with this heading says of the student, if anything."""
    spaced = " ".join(heading.replace("_", " ").replace("-", " ").split())
    return next((field for field, pattern in _PATTERNS.items() if pattern.fullmatch(spaced)), None)


def identity_columns(headings: Iterable[str]) -> Columns:
    """The first column of each field that has one of its usual headings."""
    columns: Columns = {}
    for column, field in enumerate(map(field_of, headings)):
        if field:
            columns.setdefault(field, column)
    # Beside a first name, `Name` and `Nom` mean the last name.
    if "last_name" not in columns and columns.keys() >= {"first_name", "name"}:
        columns["last_name"] = columns.pop("name")
    return columns


def with_email(columns: Columns, header: Header, among: Iterable[int]) -> Columns:
    """The same columns, and the first of some others that holds addresses, unless one is headed as email."""
    found = next((column for column in among if header.holds(column, is_email)), None)
    if "email" in columns or found is None:
        return columns
    return {field: column for field, column in columns.items() if column != found} | {"email": found}


def identity(row: ExportRow, columns: Mapping[IdentityField, int]) -> dict[IdentityField, str]:
    student = {
        field: cell
        for field, column in columns.items()
        if (cell := _visible(row[column])) and not (field in _IDS and _NO_ID.fullmatch(cell))
    }
    if "email" not in columns and is_email(student.get("name", "")):
        student["email"] = student["name"]
    return student


def _visible(cell: str) -> str:
    """An id that was pasted may hold a character that nobody sees, and no gradebook would find it."""
    return cell if cell.isprintable() else " ".join(_INVISIBLE.sub("", cell).split())


def is_timestamp(cell: str) -> bool:
    """Whether the cell has a date and a time of day, in any language."""
    stored = getattr(cell, "value", None)
    if isinstance(stored, datetime) and stored.time() != datetime.min.time():
        return True
    return len(cell) <= _LONGEST_TIMESTAMP and bool(_DATE.search(cell) and _CLOCK.search(cell))


def timestamp_columns(header: Header) -> list[int]:
    return [column for column in range(len(header.names)) if header.holds(column, is_timestamp)]


def attempt_column(header: Header) -> int | None:
    return header.find(*_ATTEMPT)


def number_in(row: ExportRow, column: int | None) -> float | None:
    return parse_number(row[column], row.place) if row[column] else None


def refuse_header(row: ExportRow, students: Columns) -> None:
    """Stop at a header that shares too little with the one above to have been read as a header."""
    if students and all(field_of(row[column]) for column in students.values()):
        raise RtefwError(
            f"{row.place}: this row looks like the header of another table. Give its columns the same "
            "headings as above, or move that table to a file of its own."
        )
