"""Which of an export's questions is which of the key's."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rtefw.errors import RtefwError
from rtefw.grading.classroom import labels
from rtefw.grading.classroom.key import KeyQuestion
from rtefw.grading.classroom.notes import counted, listed, quoted
from rtefw.grading.classroom.question_text import normalised, share_no_topic
from rtefw.plugin import Item
from rtefw.plugin.cleaning import clean
from rtefw.plugin.exports import split_options

_NUMBERED = re.compile(r"(?:q|question|answer|response)?[ _.#-]*0*(\d{1,9})", re.IGNORECASE)


class Match(NamedTuple):
    entry: KeyQuestion
    by: str


def match(
    items: Sequence[Item], key: Sequence[KeyQuestion], path: Path, *, in_order: bool
) -> dict[Item, Match]:
    """The key's entry for each item that has one. `in_order`: whether the items are the quiz's columns."""
    matches = dict(_by_text(items, key, path))
    matches |= _by_id([item for item in items if item not in matches], key, matches)
    _check_wordings(matches, path)
    if not in_order:
        _check_one_id_each(matches, path)
    elif not matches:
        matches = _by_position(items, key, path)
    if not any(found.entry.references for found in matches.values()):
        raise RtefwError(
            f"{path}: no question matches one that the key has a reference for. The answers are to "
            f"{listed([name(item) for item in items])}, and the key has "
            f"{listed([entry.text or entry.id for entry in key if entry.references])}. "
            "Check that the key is this quiz's, or leave out --key to get one to fill in."
        )
    return {item: matches[item] for item in items if item in matches}


def name(item: Item) -> str:
    return item.text or item.id or f"question {item.position}"


def is_question(item: Item) -> bool:
    """Every column is one, unless it is worth nothing or is headed as a detail, such as `Class` or `Date`."""
    if item.worth:
        return bool(item.worth.strip("0.,"))
    return bool(item.id or item.position) or not (item.is_detail or labels.is_detail(item.text))


def _by_text(items: Sequence[Item], key: Sequence[KeyQuestion], path: Path) -> Iterator[tuple[Item, Match]]:
    """The wording is what the student saw, so it goes before an id."""
    entries, asked = defaultdict(list), defaultdict(list)
    for entry in key:
        entries[normalised(entry.text)].append(entry)
    for item in items:
        wording = normalised(item.text)
        # A key may give a multiple-choice question without its options.
        asked[wording if wording in entries else normalised(split_options(item.text)[0])].append(item)
    for wording in filter(entries.__contains__, filter(None, asked)):
        by_id = {entry.id.casefold(): entry for entry in entries[wording]}
        if named := [item for item in asked[wording] if item.id.casefold() in by_id]:
            yield from ((item, Match(by_id[item.id.casefold()], "id")) for item in named)
        elif len(entries[wording]) == 1:
            yield from ((item, Match(entries[wording][0], "text")) for item in asked[wording])
        elif told := _by_reference(asked[wording], entries[wording]):
            yield from told.items()
        elif len(entries[wording]) == len(asked[wording]) and not _share_a_position(asked[wording]):
            pairs = zip(asked[wording], entries[wording], strict=True)
            yield from ((item, Match(entry, "text and order")) for item, entry in pairs)
        else:
            raise RtefwError(
                f"{path}: {quoted(asked[wording][0].text)} could be any of {listed(by_id)} in the key. "
                "Give these questions different wordings, in both files."
            )


def _by_reference(items: Sequence[Item], entries: Sequence[KeyQuestion]) -> dict[Item, Match]:
    """A match for every item, if the export's right answer to each is in just one entry."""
    matches = {}
    for item in items:
        fitting = [entry for entry in entries if clean(item.reference) in map(clean, entry.references)]
        if len(fitting) != 1:
            return {}
        matches[item] = Match(fitting[0], "text and right answer")
    return matches


def _share_a_position(items: Sequence[Item]) -> bool:
    positions = [item.position for item in items if item.position]
    return len(set(positions)) < len(positions)


def _by_id(
    items: Sequence[Item], key: Sequence[KeyQuestion], earlier: dict[Item, Match]
) -> dict[Item, Match]:
    # A row may lack the wording that others give, so an id that has matched goes on matching.
    matched_ids = {item.id.casefold(): found.entry for item, found in earlier.items() if item.id}
    taken = {found.entry for found in earlier.values()}
    free = [entry for entry in key if entry not in taken]
    exact = matched_ids | {entry.id.casefold(): entry for entry in free}
    numbered, every_id = _by_number(free), {entry.id.casefold(): entry for entry in key}
    matches = {}
    for item in items:
        entry = exact.get((item.id or item.text).casefold())
        if not entry and item.id and item.position:
            # A heading such as `Q2`. Another class, pasted below, may have given the wording instead.
            entry = numbered.get(item.position) or (None if item.text else every_id.get(item.id.casefold()))
        elif not entry and not item.text:
            entry = numbered.get(_number(item.id))
        if entry:
            matches[item] = Match(entry, "id")
    return matches


def _check_wordings(matches: dict[Item, Match], path: Path) -> None:
    """Every quiz has a `q1`, so an id alone does not make two questions one."""
    wordings = defaultdict(list)
    for item, (entry, _) in matches.items():
        if entry.references and item.text:
            wordings[entry].append(item.text)
    for entry, asked in wordings.items():
        if all(share_no_topic(text, entry.text) for text in asked):
            raise RtefwError(
                f"{entry.place}: '{entry.id}' is {quoted(entry.text)} here, but {quoted(asked[0])} in "
                f"{path}. Check that the key is this quiz's. If they are one question, give it one wording."
            )


def _check_one_id_each(matches: dict[Item, Match], path: Path) -> None:
    """Rows with different ids are different questions, or one student could answer a question twice."""
    ids: dict[KeyQuestion, str] = {}
    for item, (entry, _) in matches.items():
        if item.id and (other := ids.setdefault(entry, item.id)).casefold() != item.id.casefold():
            raise RtefwError(
                f"{path}: {listed([other, item.id])} both match the key's '{entry.id}'. Give them one id if "
                "they are one question, or else list both ids in the key."
            )


def _by_position(items: Sequence[Item], key: Sequence[KeyQuestion], path: Path) -> dict[Item, Match]:
    """A last resort, where one of the files gives no wording."""
    questions = list(filter(is_question, items))
    if not questions or (any(item.text for item in questions) and any(entry.text for entry in key)):
        return {}
    if _share_a_position(questions):
        raise RtefwError(
            f"{path}: students were given different questions at the same position. Export the answers "
            "with the text of the questions, and put that text in the key."
        )
    if len(questions) != len(key):
        raise RtefwError(
            f"{path}: the questions can only be matched by position, but the file has "
            f"{counted(len(questions), 'question')} and the key has {len(key)}. List them all in the key, "
            "in order, and leave the reference empty for any that is not to be graded."
        )
    # A key may have been sorted since its questions were numbered.
    numbered = _by_number(key)
    ordered = [numbered[number] for number in sorted(numbered)] if len(numbered) == len(key) else key
    questions.sort(key=lambda item: item.position)
    return {item: Match(entry, "position") for item, entry in zip(questions, ordered, strict=True)}


def _by_number(key: Sequence[KeyQuestion]) -> dict[int, KeyQuestion]:
    """The entries whose ids, such as `q2`, hold a number that no other has."""
    entries = defaultdict(list)
    for entry in key:
        entries[_number(entry.id)].append(entry)
    return {number: found[0] for number, found in entries.items() if number >= 0 and len(found) == 1}


def _number(id_: str) -> int:
    return int(found[1]) if (found := _NUMBERED.fullmatch(id_)) else -1
