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

# Raising this needs an entry in `_UPGRADES`: the tests hold a file of every released format.
FORMAT = 2
_APPLICATION_ID = int.from_bytes(b"RTEM")
_SECONDS_TO_WAIT_FOR_A_LOCK = 5
_DAMAGED = "the file is damaged"
_FORMAT_1 = (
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
    "PRAGMA user_version = 1",
)
_UPGRADES = {
    2: (
        "ALTER TABLE marks ADD COLUMN with_tags INTEGER NOT NULL DEFAULT 0",
        """CREATE TABLE item_marks (
            question INTEGER NOT NULL REFERENCES questions,
            answer TEXT NOT NULL,
            item TEXT NOT NULL,
            share REAL NOT NULL CHECK (share BETWEEN 0 AND 1),
            marked_at TEXT NOT NULL DEFAULT CURRENT_TIMESTAMP,
            PRIMARY KEY (question, answer, item)
        )""",
    ),
}
"""For each format, the statements that make it from the one before."""


@dataclass(frozen=True)
class StoredQuestion:
    """A question as it stood when it was last marked."""

    number: int | None = None
    id: str = ""
    wording: str = ""
    references: Sequence[str] = ()
    marks: dict[str, tuple[float, float]] = field(default_factory=dict)
    """For each marked text, its points and what they were out of."""
    item_marks: dict[str, dict[str, float]] = field(default_factory=dict)
    """By a text and then an item's name, the share of the item that is met."""
    without_tags: set[str] = field(default_factory=set)
    """The texts in `marks` that were stored without any HTML tags that the answer had."""

    @property
    def texts(self) -> set[str]:
        return self.marks.keys() | self.item_marks.keys()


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
            for statement in _FORMAT_1:
                database.execute(statement)
            upgrade(database)
        elif application != _APPLICATION_ID:
            raise RtefwError(f"{path} is another program's database. Name another file for the marks.")
        elif version > FORMAT:
            raise RtefwError(
                f"{path} holds marks in format {version}, and this rtefw reads up to format {FORMAT}. "
                "Upgrade it with: pip install --upgrade rtefw"
            )
        elif database.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise sqlite3.DatabaseError(_DAMAGED)


def upgrade(database: sqlite3.Connection) -> None:
    """Bring the file to this format, as part of a transaction that writes. Reading never changes a file."""
    for version in range(_version(database) + 1, FORMAT + 1):
        for statement in (*_UPGRADES[version], f"PRAGMA user_version = {version}"):
            database.execute(statement)


def read_questions(database: sqlite3.Connection) -> list[StoredQuestion]:
    questions = database.execute("SELECT number, id, wording, reference_list FROM questions ORDER BY number")
    is_format_1 = _version(database) == 1
    marks = database.execute(
        f"SELECT question, answer, points, out_of, {0 if is_format_1 else 'with_tags'} FROM marks"
    )
    items = () if is_format_1 else database.execute("SELECT question, answer, item, share FROM item_marks")
    try:
        stored = {
            number: StoredQuestion(number, id_, wording, list(json.loads(references)))
            for number, id_, wording, references in questions
        }
        for number, text, points, out_of, with_tags in marks:
            stored[number].marks[text] = float(points), float(out_of)
            if not with_tags:
                stored[number].without_tags.add(text)
        for number, text, name, share in items:
            stored[number].item_marks.setdefault(text, {})[name] = float(share)
    except (ValueError, TypeError, KeyError) as error:
        raise sqlite3.DatabaseError(_DAMAGED) from error
    return list(stored.values())


def write_question(database: sqlite3.Connection, number: int | None, question: Question) -> int | None:
    """Store the question under its number, or under a new one for None, and return the number."""
    references = json.dumps(list(map(clean, question.references)), ensure_ascii=False)
    row = number, question.id, clean(question.text), references
    return database.execute("REPLACE INTO questions VALUES (?, ?, ?, ?)", row).lastrowid


def write_mark(
    database: sqlite3.Connection, number: int | None, text: str, points: float | None, question: Question
) -> None:
    """Store an answer's mark, or remove it if `points` is None."""
    if points is None:
        database.execute("DELETE FROM marks WHERE question = ? AND answer = ?", (number, text))
    else:
        database.execute(
            "REPLACE INTO marks (question, answer, points, out_of, with_tags) VALUES (?, ?, ?, ?, ?)",
            (number, text, points, question.points, question.is_markup),
        )


def write_item_mark(
    database: sqlite3.Connection, number: int | None, text: str, item: str, share: float | None
) -> None:
    """Store an answer's mark for one item, or remove it if `share` is None."""
    row = number, text, item
    if share is None:
        database.execute("DELETE FROM item_marks WHERE question = ? AND answer = ? AND item = ?", row)
    else:
        database.execute(
            "REPLACE INTO item_marks (question, answer, item, share) VALUES (?, ?, ?, ?)", (*row, share)
        )


def _version(database: sqlite3.Connection) -> int:
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version < 1:
        raise sqlite3.DatabaseError(_DAMAGED)
    return int(version)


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
