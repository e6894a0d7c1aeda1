"""Which rows are one student's. Two rows are, only if nothing that they say of the student differs."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rtefw.grading.classroom.notes import listed
from rtefw.grading.classroom.submission_index import IDS, LEFT_OUT, Identity, SubmissionIndex
from rtefw.plugin import Integers


@dataclass(frozen=True)
class Students:
    of_row: Integers
    """The number of each row's student, or `LEFT_OUT`. Shape (rows,)."""
    names: list[str]
    """For each of those numbers, a name that no other student has."""
    count: int
    shared_ids: list[str]
    """The emails and ids that several students give, as siblings give a parent's address."""
    namesakes: list[str]
    """The names that several students have, where one of them has no id."""

    def notes(self) -> Iterator[str]:
        if self.namesakes:
            yield (
                f"Several rows have the name {listed(self.namesakes)}, and not all have an email or id. They "
                "are graded as different students. If they are one student's, give each row the same id or, "
                "where none has one, add --attempts last."
            )
        if self.shared_ids:
            yield (
                f"Rows with different names or sections share the email or id {listed(self.shared_ids)}. "
                "They are graded as different students. If they are one student's, make the rows agree."
            )


def identify_students(index: SubmissionIndex, *, whole_attempts: bool, expects_namesakes: bool) -> Students:
    """A student's number is that of their first identity."""
    identities, labels = list(index.identities), list(index.labels)
    student_of = _merge_identities(identities)
    shared_ids = _shared_ids(identities, student_of)
    of_row = np.append(student_of, LEFT_OUT)[index.identity]
    if not whole_attempts:
        _carry_ids_down(of_row, index, identities)
    if expects_namesakes:
        for original in _separate_namesakes(of_row, index, identities, is_numbered=not whole_attempts):
            identities.append(identities[original])
            labels.append(labels[original])
    enrolled = np.unique(of_row[of_row != LEFT_OUT])
    repeated = _repeated(identities[number].name or identities[number].id for number in enrolled)
    bearers = [
        number for number in enrolled if (identities[number].name or identities[number].id) in repeated
    ]
    namesakes = dict.fromkeys(labels[number] for number in bearers if not identities[number].id)
    _make_distinct(labels, identities, bearers)
    return Students(of_row, labels, len(enrolled), shared_ids, list(namesakes))


def _merge_identities(identities: Sequence[Identity]) -> Integers:
    """Those with one id, or with one name and no id, are one student's if only empty cells set them apart."""
    student_of = np.arange(len(identities))
    repeated = _repeated(identity.id or identity.name for identity in identities)
    groups = defaultdict(list)
    for number, identity in enumerate(identities):
        if (identity.id or identity.name) in repeated:
            groups[identity.id, "" if identity.id else identity.name].append(number)
    for earlier, *numbers in groups.values():
        fields = zip(*(identities[number] for number in (earlier, *numbers)), strict=True)
        if all(len(set(values) - {""}) <= 1 for values in fields):
            for number in numbers:
                student_of[number] = earlier
    return student_of


def _shared_ids(identities: Sequence[Identity], student_of: Integers) -> list[str]:
    shared: dict[str, None] = {}
    for field in IDS:
        bearers: dict[str, int] = {}
        for identity, student in zip(identities, student_of, strict=True):
            if (id_ := getattr(identity, field)) and bearers.setdefault(id_, student) != student:
                shared[id_] = None
    return list(shared)


def _carry_ids_down(of_row: Integers, index: SubmissionIndex, identities: Sequence[Identity]) -> None:
    """With an answer on each row, people often type a student's id on the first row alone.

    A row with only a name goes to the last student above of that name, unless they answered its question.
    """
    bare_names = {identity.name for identity in identities if not identity.id}
    if not any(identity.id and identity.name in bare_names for identity in identities):
        return
    latest: dict[str, int] = {}
    separate: set[str] = set()
    answered: set[object] = set()
    for row in np.flatnonzero(of_row != LEFT_OUT).tolist():
        identity, attempt = identities[index.identity[row]], (index.task[row], index.order[row])
        if identity.id:
            latest[identity.name] = of_row[row]
        elif identity.name in latest and identity.name not in separate:
            if (latest[identity.name], attempt) in answered:
                separate.add(identity.name)
            else:
                of_row[row] = latest[identity.name]
        answered.add((of_row[row], attempt))


def _separate_namesakes(
    of_row: Integers, index: SubmissionIndex, identities: Sequence[Identity], *, is_numbered: bool
) -> list[int]:
    """A name alone does not prove that two rows are one student's, unless they number their attempts.

    Later rows go to new students. The result has, for each of these, the student whose name they share.
    """
    new_students: dict[tuple[int, int], int] = {}
    for rows in index.repeated_rows(of_row):
        student = int(of_row[rows[0]])
        # A name with a digit in it, like `s0412`, is an id.
        if identities[student].id or any(map(str.isdigit, identities[student].name)):
            continue
        seen: Counter[float | None] = Counter()
        for row in rows:
            number = index.order[row] if is_numbered else None
            if seen[number]:
                unused = len(identities) + len(new_students)
                of_row[row] = new_students.setdefault((student, seen[number]), unused)
            seen[number] += 1
    return [student for student, _ in new_students]


def _repeated(texts: Iterable[str]) -> set[str]:
    """Found by sorting, which takes far less memory than counting a million names."""
    return {text for text, following in pairwise(sorted(texts)) if text == following}


def _make_distinct(labels: list[str], identities: Sequence[Identity], namesakes: Sequence[int]) -> None:
    """Change the labels of students who share a name: add their ids, or else (2), (3) and so on."""
    typed = set(map(str.casefold, labels)) if namesakes else set()
    repeated = _repeated(labels[number].casefold() for number in namesakes)
    used: Counter[str] = Counter()
    for number in namesakes:
        label, id_ = labels[number], identities[number].id
        name = (
            f"{label} ({id_})"
            if label.casefold() in repeated and id_ not in ("", label.casefold())
            else label
        )
        used[folded := name.casefold()] += 1
        while used[folded] > 1 and f"{folded} ({used[folded]})" in typed:
            used[folded] += 1
        labels[number] = name if used[folded] == 1 else f"{name} ({used[folded]})"
