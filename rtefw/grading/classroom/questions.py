"""The questions of a class: an export's items, settled against the key."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.output import check_output
from rtefw.grading.classroom.gist import gist
from rtefw.grading.classroom.key import COLUMNS, Entry, key_of, read_key, write_key
from rtefw.grading.classroom.matching import Match, is_question, match, name
from rtefw.grading.classroom.notes import counted, listed, quoted
from rtefw.grading.records import Question
from rtefw.plugin import Item, parse_number

_MOST_LINES = 40


@dataclass(frozen=True)
class Quiz:
    questions: dict[Item, Question]
    notes: list[str]
    missing: Sequence[str] = ()
    """The questions that the key does not mention."""
    other_columns: Sequence[str] = ()
    """What else the key does not mention, and may be no question."""

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(question.id for question in self.questions.values()))


def with_key(items: Sequence[Item], path: Path, key_path: Path, *, in_order: bool) -> Quiz:
    key, notes = read_key(key_path)
    matches = match(items, key, path, in_order=in_order)
    matched = {it.entry for it in matches.values()}
    if left_out := [entry.id for entry in key if entry in matched and not entry.references]:
        notes.append(f"Not graded, since the key gives no reference: {listed(left_out)}.")
    if unused := [entry.id for entry in key if entry not in matched and entry.references]:
        notes.append(f"In the key, but not among the answers: {listed(unused)}.")
    if mixed := _with_several_right_answers(matches):
        notes.append(
            f"CHECK {listed(mixed)}: the export has different right answers under one wording, and all were "
            "graded as one question. If they are several, give each an id in the key, with its right answer."
        )
    unmatched = [item for item in items if item not in matches]
    spare = [entry for entry in key if entry not in matched and entry.text]
    missing = dict.fromkeys(name(item) for item in unmatched if is_question(item))
    notes += _shortened([_not_in_key(text, spare) for text in missing])
    others = [item.text for item in unmatched if not is_question(item)]
    return replace(_quiz(matches, notes), missing=list(missing), other_columns=others)


def without_key(items: Sequence[Item], path: Path, folder: Path) -> Quiz:
    """The export's own references or, where any is missing, an error and a key to fill in."""
    entries = key_of(items, path)
    if all(entry.references for entry in entries.values()):
        matches = {item: Match(entry, "") for item, entry in entries.items()}
        return _quiz(matches, ["There is no key, so the references are the export's own."])
    draft = folder / f"{path.stem}-key.csv"
    if draft.exists() or draft.is_symlink():
        raise RtefwError(f'{path} needs a key. If that is {draft}, add: --key "{draft}"')
    for item, entry in entries.items():
        entry.points = _worth(item)
    check_output(draft, [path])
    write_key(draft, dict.fromkeys(entries.values()))
    raise RtefwError(
        f"{path} needs a key, so one to fill in is now at {draft}.\nWrite a correct answer to each question "
        f"under {COLUMNS[2]}, and what it is worth under points. Leave it empty for a question that is not "
        f'to be graded. Then run this again with: --key "{draft}"'
    )


def _with_several_right_answers(matches: dict[Item, Match]) -> list[str]:
    right = defaultdict(set)
    for item, (entry, _) in matches.items():
        if item.position and item.reference and entry.references:
            right[entry.id].add(item.reference)
    return [id_ for id_, answers in right.items() if len(answers) > 1]


def _quiz(matches: dict[Item, Match], notes: list[str]) -> Quiz:
    items_of = defaultdict(list)
    for item, (entry, _) in matches.items():
        if entry.references:
            items_of[entry].append(item)
    questions: dict[Item, Question] = {}
    lines = []
    for entry, items in items_of.items():
        item, worth = items[0], _worth(items[0])
        question = entry.question(item.text, worth or 1)
        questions |= dict.fromkeys(items, question)
        lines.append(_describe(question, item, matches[item], worth))
    if any(it.by == "position" for it in matches.values()):
        notes = ["Position is right only if every student had these questions in this order.", *notes]
    return Quiz(questions, [*_shortened(lines), *notes])


def _worth(item: Item) -> float | None:
    # Excel may have turned a heading or a score into anything.
    with suppress(RtefwError):
        return parse_number(item.worth, "") or None
    return None


def _describe(question: Question, item: Item, found: Match, worth: float | None) -> str:
    points = f"{question.points:g} point{'' if question.points == 1 else 's'}"
    if found.entry.points is None:
        points += ", as in the export" if worth else ", as none are given"
    elif worth and worth != question.points:
        points += f", but {worth:g} in the export"
    how = f", matched by {found.by}" if found.by else ""
    line = f"  {question.id} ({points}){how}: {quoted(name(item))}"
    if found.entry.text and gist(found.entry.text) != gist(item.text):
        line += f", which the key words as {quoted(found.entry.text)}"
    return line


def _not_in_key(text: str, spare: Sequence[Entry]) -> str:
    ids = {entry.text: entry.id for entry in spare[:_MOST_LINES]}
    nearest = get_close_matches(text, ids, n=1)
    hint = f" If it is the key's '{ids[nearest[0]]}', give that the same wording." if nearest else ""
    return f"NOT GRADED, since it is not in the key: {quoted(text)}.{hint}"


def _shortened(lines: list[str]) -> Iterator[str]:
    yield from lines[:_MOST_LINES]
    if len(lines) > _MOST_LINES:
        yield f"  ... and {counted(len(lines) - _MOST_LINES, 'more question')}"
