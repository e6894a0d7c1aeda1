"""Which rows are one student's."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from rtefw.grading.classroom.notes import listed
from rtefw.plugin import IdentityField, Submission

_UNIQUE: tuple[IdentityField, ...] = ("canvas_id", "email", "username", "id_number")
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\s.,;()'’-]+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_PLACE_IN_REGISTER = re.compile(r"\d{1,3}")
_SHORTEST_MISTYPED = 4
# A filler such as `TBD` may be the id of any number of students.
_MOST_COMPARED = 10


class Students:
    """Gives each row the key of its student. A doubt keeps two rows apart, which loses no answer."""

    def __init__(self, orders: Sequence[float], *, expects_namesakes: bool) -> None:
        """`orders` grows by each row's `Submission.order` as the rows are enrolled."""
        self._orders, self._expects_namesakes = orders, expects_namesakes
        self._unusual_keys: dict[int, str] = {}
        self._first_bearers: dict[str, str] = {}
        self._first_sections: dict[str, str] = {}
        self._other_bearers: defaultdict[str, dict[str, None]] = defaultdict(dict)
        self.shared_ids: dict[str, None] = {}
        """Those that several students give."""
        self._latest_with_id: dict[str, str] = {}
        self._without_id: dict[str, str] = {}
        self._rows_in_slot: Counter[object] = Counter()
        self._namesakes: dict[str, None] = {}

    def enrol(
        self, submission: Submission, row: int, task: object, done: Mapping[str, int]
    ) -> tuple[str, str]:
        """The key and the name of a new row. `done` has each student's first row with the same task."""
        usual, name = _usual_key(submission, row), name_of(submission)
        key = usual
        if id_of(submission):
            key = self._bearer(self._in_section(usual, submission), name)
            if key != usual:
                self.shared_ids[usual] = None
            if name:
                self._latest_with_id[name.casefold()] = key
        elif name and task and (earlier := self._continued(usual, submission.order, done)):
            key = earlier
        elif name:
            self._without_id.setdefault(usual, name)
            # A row with one answer numbers its attempt. Elsewhere, the order may be a mere time.
            suffix = self._namesake(name, (usual, task, task and submission.order))
            key, name = usual + suffix, name + suffix
        if key != usual:
            self._unusual_keys[row] = key
        return key, name or id_of(submission) or key

    def key(self, submission: Submission, row: int) -> str:
        """That of a row that has been enrolled."""
        return self._unusual_keys.get(row) or _usual_key(submission, row)

    def notes(self) -> Iterator[str]:
        if self._namesakes:
            yield (
                f"Several rows have the name {listed(self._namesakes)}, and no email or id. They are "
                "graded as different students, the second with (2) after the name. If they are one student's "
                "attempts, add --attempts last."
            )
        if self.shared_ids:
            yield (
                f"Different names or sections share the email or id {listed(self.shared_ids)}. They are "
                "graded as different students. If they are one student's attempts, make the rows agree."
            )
        if mixed := [name for usual, name in self._without_id.items() if usual in self._latest_with_id]:
            yield (
                f"Some rows of {listed(mixed)} have an email or id, and some have none. They are graded as "
                "different students. If they are one, fill it in on every row."
            )

    def _in_section(self, id_: str, submission: Submission) -> str:
        """Small numbers start again in each section."""
        section = submission.identity.get("section", "").casefold()
        if not section or not _PLACE_IN_REGISTER.fullmatch(id_):
            return id_
        return id_ if self._first_sections.setdefault(id_, section) == section else f"{id_}, {section}"

    def _bearer(self, id_: str, name: str) -> str:
        """The key of one of those who give this id, such as siblings with a parent's email."""
        if not name or _are_alike(name := name.casefold(), self._first_bearers.setdefault(id_, name)):
            return id_
        others = self._other_bearers[id_]
        if name not in others:
            name = next((it for it in islice(others, _MOST_COMPARED) if _are_alike(name, it)), name)
            others[name] = None
        return f"{id_}, {name}"

    def _continued(self, name: str, attempt: float | None, done: Mapping[str, int]) -> str:
        """The student, if any, of an earlier row with this name and an id: people often type that once."""
        earlier = "" if name in self._without_id else self._latest_with_id.get(name, "")
        has_answered = earlier in done and attempt in (None, self._orders[done[earlier]])
        return "" if has_answered else earlier

    def _namesake(self, name: str, slot: object) -> str:
        """What tells a student from an earlier one of that name. A name with a digit in it is an id."""
        if not self._expects_namesakes or _DIGIT.search(name):
            return ""
        self._rows_in_slot[slot] += 1
        if self._rows_in_slot[slot] == 1:
            return ""
        self._namesakes[name] = None
        return f" ({self._rows_in_slot[slot]})"


def id_of(submission: Submission) -> str:
    return next(filter(None, map(submission.identity.get, _UNIQUE)), "")


def name_of(submission: Submission) -> str:
    field = submission.identity.get
    # A `name` beside a last name alone is a first name.
    first = field("first_name") or field("name", "")
    return " ".join(f"{first} {field('last_name', '')}".split())


def _usual_key(submission: Submission, row: int) -> str:
    return (id_of(submission) or name_of(submission)).casefold() or f"Anonymous {row + 1}"


def _are_alike(name: str, other: str) -> bool:
    """Whether one may be the other retyped: in another order, shortened, or with a slip."""
    if name == other:
        return True
    fewer, more = sorted(map(_words, (name, other)), key=len)
    for word in sorted(fewer, key=len, reverse=True):
        if (twin := next((it for it in more if _is_retyped(word, it)), None)) is None:
            return False
        more.remove(twin)
    return True


def _words(name: str) -> list[str]:
    return _WORD.findall(unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", name))))


def _is_retyped(word: str, other: str) -> bool:
    from rapidfuzz.distance import OSA

    short, long = sorted((word, other), key=len)
    if _DIGIT.search(short + long):
        return short == long
    is_shortened = long.startswith(short) or (len(short) > 1 and long.endswith(short))
    # One letter for another is no slip: Maria and Mario may be twins.
    is_slip = OSA.distance(short, long) == 1 and (len(short) < len(long) or sorted(short) == sorted(long))
    return is_shortened or (is_slip and len(long) >= _SHORTEST_MISTYPED)
