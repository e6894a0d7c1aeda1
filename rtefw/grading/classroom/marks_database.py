"""The SQLite file that holds a teacher's marks: its format, and transactions on it."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.grading.records import Question
from rtefw.plugin.cleaning import clean

# Raising this needs a migration in `prepare`: the tests hold a file of every released format.
FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"RTEM")
_SECONDS_TO_WAIT_FOR_A_LOCK = 5
_DAMAGED = "the file is damaged"
_SCHEMA = (
    """CREATE TABLE questions (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL,
        wording TEXT NOT NULL,
        reference_list TEXT NOT NULL
    )""",
    """CREATE TABLE marks (
        question INTEGER NOT NULL REFERENCES questions,
        answer TEXT NOT NULL,
        points REAL NOT NULL,
        out_of REAL NOT NULL CHECK (out_of > 0),
        marked_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
        PRIMARY KEY (question, answer)
    )""",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)


@dataclass(frozen=True)
class StoredQuestion:
    """A question as it stood when it was last marked."""

    number: int | None = None
    id: str = ""
    wording: str = ""
    references: Sequence[str] = ()
    marks: dict[str, tuple[float, float]] = field(default_factory=dict)
    """For each marked text, its points and what they were out of."""


def prepare(path: Path) -> None:
    """Create the database, or make sure that this version can read it."""
    # It holds students' text, so only its owner may read it. If it cannot be made, `transaction` says so.
    with suppress(OSError):
        path.touch(0o600, exist_ok=False)
    with transaction(path, writing=path.exists() and not path.stat().st_size) as database:
        application, version, tables = database.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if not application and not tables:
            for statement in _SCHEMA:
                database.execute(statement)
        elif application != _APPLICATION_ID:
            raise RtefwError(f"{path} is another program's database. Name another file for the marks.")
        elif version > FORMAT:
            raise RtefwError(
                f"{path} holds marks in format {version}, and this rtefw reads up to format {FORMAT}. "
                "Upgrade it with: pip install --upgrade rtefw"
            )
        elif database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError(_DAMAGED)


def read_questions(database: sqlite3.Connection) -> list[StoredQuestion]:
    questions = database.execute("SELECT number, id, wording, reference_list FROM questions ORDER BY number")
    marks = database.execute("SELECT question, answer, points, out_of FROM marks")
    try:
        stored = {
            number: StoredQuestion(number, id_, wording, list(json.loads(references)))
            for number, id_, wording, references in questions
        }
        for number, text, points, out_of in marks:
            stored[number].marks[text] = float(points), float(out_of)
    except (ValueError, TypeError, KeyError) as error:
        raise sqlite3.DatabaseError(_DAMAGED) from error
    return list(stored.values())


def write_question(database: sqlite3.Connection, number: int | None, question: Question) -> int | None:
    """Store the question under its number, or under a new one for None, and return the number."""
    references = json.dumps(list(map(clean, question.references)), ensure_ascii=False)
    row = number, question.id, clean(question.text), references
    return database.execute("REPLACE INTO questions VALUES (?, ?, ?, ?)", row).lastrowid


def write_mark(
    database: sqlite3.Connection, number: int | None, text: str, points: float | None, out_of: float
) -> None:
    """Store an answer's mark, or remove it if `points` is None."""
    if points is None:
        database.execute("DELETE FROM marks WHERE question = ? AND answer = ?", (number, text))
    else:
        row = number, text, points, out_of
        database.execute("REPLACE INTO marks (question, answer, points, out_of) VALUES (?, ?, ?, ?)", row)


@contextmanager
def transaction(path: Path, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
    """All of the block's changes are on the disk when it ends, or none.

    Each has its own connection, so threads and processes can share the file, and a lost file is noticed.
    """
    try:
        # Connecting would create a lost file anew. A URI could forbid that, but SQLite refuses the URI of a
        # file on a Windows network drive, `file://server/...`.
        if not path.exists():
            raise sqlite3.OperationalError("unable to open the file, which is not there")
        database = sqlite3.connect(path.absolute(), timeout=_SECONDS_TO_WAIT_FOR_A_LOCK)
        with closing(database), database:
            database.execute("PRAGMA synchronous = EXTRA")
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database
    except sqlite3.OperationalError as error:
        raise RtefwError(
            f"{path}: {error}. Check that the file's folder exists, can be written to and has free space, "
            "and that no other program has the file open."
        ) from None
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
        raise RtefwError(f"{path}: {error}. Restore a copy, or name another file for the marks.") from None
