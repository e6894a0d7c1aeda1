"""The questions of a class: an export's items, joined with what the key says of them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.output import check_output
from rtefw.grading.classroom.key import COLUMNS, AnswerKey, KeyQuestion, key_of, write_key
from rtefw.grading.classroom.matching import Match, is_question, match, name
from rtefw.grading.classroom.notes import counted, listed, quoted
from rtefw.grading.classroom.question_text import normalised
from rtefw.grading.records import Question
from rtefw.grading.rubric import rubric_of
from rtefw.plugin import Item, parse_number
from rtefw.plugin.exports import chosen_options, split_options
from rtefw.plugin.scorers import TEXT

Answered = Counter[frozenset[Item]]
"""How many students answered each set of questions."""

_MOST_LINES = 40
_ABOUT_SPLITS = (
    "To change a split, give each item a row in the key, with the columns item and item_points. To stop one, "
    "write text in a column named kind."
)


@dataclass(frozen=True)
class Quiz:
    questions: dict[Item, Question]
    notes: list[str]
    missing: Sequence[str] = ()
    """The questions that the key does not mention."""
    details: Sequence[str] = ()
    """The other columns that the key does not mention, such as `Class`."""

    @property
    def ids(self) -> list[str]:
        return list(dict.fromkeys(question.id for question in self.questions.values()))


def quiz_with_key(items: Sequence[Item], path: Path, key: AnswerKey, *, in_order: bool) -> Quiz:
    """`in_order` says whether the items are columns, in the order of the quiz."""
    matches = match(items, key.questions, path, in_order=in_order)
    matched, notes = {found.entry for found in matches.values()}, list(key.notes)
    spare = [entry for entry in key.questions if entry not in matched]
    if left_out := [entry.id for entry in key.questions if entry in matched and not entry.references]:
        notes.append(f"Not graded, since the key gives no reference: {listed(left_out)}.")
    if unused := [entry.id for entry in spare if entry.references]:
        notes.append(f"In the key, but not among the answers: {listed(unused)}.")
    _check_one_right_answer(matches, path)
    unmatched = [item for item in items if item not in matches]
    missing = list({normalised(name(item)): name(item) for item in unmatched if is_question(item)}.values())
    notes += _shortened([_not_in_key(text, spare) for text in missing])
    details = [item.text for item in unmatched if not is_question(item)]
    return replace(_quiz(matches, notes), missing=missing, details=details)


def quiz_without_key(items: Sequence[Item], path: Path, folder: Path, answered: Answered) -> Quiz:
    """The export's own references or, where any is missing, an error and a key to fill in."""
    entries = key_of(list(filter(is_question, items)) or items, path, _repeated_in_branches(answered))
    if all(entry.references for entry in entries.values()):
        matches = {item: Match(entry, "") for item, entry in entries.items()}
        quiz = _quiz(matches, ["There is no key, so the references are the export's own."])
        return replace(quiz, details=[item.text for item in items if item not in entries])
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
        "to be graded. The other columns are optional, and can stay empty. "
        f'Then run this again with: --key "{draft}"'
    )


def _repeated_in_branches(answered: Answered) -> set[str]:
    """The headings under which no student answered twice, as when a form's branches repeat a question."""
    counts = [Counter(item.text for item in items) for items in answered]
    twice = {text for count in counts for text, columns in count.items() if columns > 1}
    return {text for count in counts for text in count} - twice


def _check_one_right_answer(matches: dict[Item, Match], path: Path) -> None:
    """Random questions may share a wording, as in "What is shown?", and differ in a picture or a number."""
    right = defaultdict(set)
    for item, (entry, _) in matches.items():
        if item.position and item.reference and entry.references:
            right[entry].add(item.reference)
    for entry, answers in right.items():
        if len(answers) > 1:
            raise RtefwError(
                f"{entry.place}: '{entry.id}' is several questions in {path}, with the right answers "
                f"{listed(sorted(answers))}. Give each a row in the key, with its own id and that answer."
            )


def _quiz(matches: dict[Item, Match], notes: list[str]) -> Quiz:
    items_of = defaultdict(list)
    for item, (entry, _) in matches.items():
        if entry.references:
            items_of[entry].append(item)
    questions: dict[Item, Question] = {}
    lines = []
    for entry, items in items_of.items():
        item, worth = items[0], _worth(items[0])
        if all(other.choice is not None for other in items) and not entry.items:
            question = _multiple_choice(entry, items, worth)
        else:
            question = entry.question(item.text, worth)
        questions |= dict.fromkeys(items, question)
        lines.append(_describe(question, item, matches[item], worth) + _describe_rubric(question))
    if any(rubric_of(question).is_split for question in questions.values()):
        notes = [_ABOUT_SPLITS, *notes]
    if any(found.by == "position" for found in matches.values()):
        notes = ["Position is right only if every student had these questions in this order.", *notes]
    return Quiz(questions, [*_shortened(lines), *notes])


def _multiple_choice(entry: KeyQuestion, items: Sequence[Item], worth: float | None) -> Question:
    """Only the right option earns points, however alike the others are worded."""
    options = {option for item in items for option in split_options(item.text)[1]}
    by_wording = {normalised(option): option for option in sorted(options)}
    right = []
    for reference in entry.references:
        chosen = [
            part if part in options else by_wording.get(normalised(part), "")
            for part in chosen_options(reference)
        ]
        if not all(chosen):
            raise RtefwError(
                f"{entry.place}: '{entry.id}' is multiple choice, and {quoted(reference)} is none of its "
                f"options: {listed(sorted(options))}. Give the right one, or leave the reference empty."
            )
        right.append("; ".join(sorted(chosen)))
    wrong = {item.choice for item in items if item.choice} - set(right)
    whole = replace(entry.whole, kind=entry.whole.kind or "choice")
    entry = replace(entry, references=right, wrong_answers=sorted(wrong), whole=whole)
    # The scorer refuses a question whose wording seems to list other options, as in "A. Tin rusts. B. ..."
    with suppress(RtefwError):
        return entry.question(items[0].text, worth)
    return replace(entry, whole=replace(whole, kind=TEXT)).question(items[0].text, worth)


def _worth(item: Item) -> float | None:
    # Excel may have turned a heading or a score into anything.
    with suppress(RtefwError):
        return parse_number(item.worth, "") or None
    return None


def _describe(question: Question, item: Item, found: Match, worth: float | None) -> str:
    points = f"{question.points:g} point{'' if question.points == 1 else 's'}"
    if found.entry.points is None:
        source = "as its items add up" if found.entry.items else "as none are given"
        points += ", as in the export" if worth == question.points else f", {source}"
    elif worth and worth != question.points:
        points += f", but {worth:g} in the export"
    how = f", matched by {found.by}" if found.by else ""
    line = f"  {question.id} ({points}){how}: {quoted(name(item))}"
    if found.entry.text and normalised(found.entry.text) != normalised(item.text):
        line += f", which the key words as {quoted(found.entry.text)}"
    return line


def _describe_rubric(question: Question) -> str:
    """The end of a match's line, and a line for each of several items."""
    rubric = rubric_of(question)
    kinds = [
        kind + (f" within {item.tolerance}" if item.tolerance else "")
        for item, kind in zip(rubric.items, rubric.kinds, strict=True)
    ]
    lines = [f"; kind: {kinds[0]}"]
    if len(kinds) > 1:
        lines = [f"; {'split into ' * rubric.is_split}{len(kinds)} items:"]
        for item, kind in zip(rubric.items, kinds, strict=True):
            alternatives = f", {len(item.references)} alternatives" * (len(item.references) > 1)
            lines.append(f"{item.points:+.3g} {quoted(item.name)}{alternatives}; kind: {kind}")
    most = round(sum(max(item.points, 0) for item in rubric.items), 6)
    if most > question.points:
        lines.append(f"They add up to {most:g}, and an answer gets at most {question.points:g}.")
    elif most < round(question.points, 6):
        lines.append(f"NO FULL MARKS: the items add up to only {most:g} of {question.points:g} points.")
    return "\n      ".join(lines)


def _not_in_key(text: str, spare: Sequence[KeyQuestion]) -> str:
    ids = {entry.text: entry.id for entry in spare[:_MOST_LINES] if entry.text}
    nearest = get_close_matches(text, ids, n=1)
    hint = f" If it is the key's '{ids[nearest[0]]}', give that the same wording." if nearest else ""
    return f"NOT GRADED, since it is not in the key: {quoted(text)}.{hint}"


def _shortened(lines: list[str]) -> Iterator[str]:
    yield from lines[:_MOST_LINES]
    if len(lines) > _MOST_LINES:
        yield f"  ... and {counted(len(lines) - _MOST_LINES, 'more question')}"
