"""Moodle's quiz reports.

In every language the columns are: last name, first name, the site's identity fields, state, started,
completed, duration, grade, and then up to three for each question: its text, the response, the right answer.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rtefw.plugin import Export, ExportReader, ExportRow, Header, Item, Response, RtefwError, Submission
from rtefw_plugins.exports.columns import Columns, identity, identity_columns, timestamp_columns, with_email

_NUMBERED = r"([^\d/]+?)\s*(\d{1,4}(?:\.\d+|[a-z])?)\s*([^\d/]{0,3})"
_MARK_OF_QUESTION = r"[^\d/]{1,12}\d\S* ?/ ?[\d.,]+"
_GRADE = r"[^\d/]+/ ?[\d.,]+"
_STATE, _STARTED = ("Status", "State"), ("Started", "Started on")
_ROLES = {
    "text": re.compile("question|frage|pregunta|questão|pergunta|domanda|[试試]?[题題]目?|[问問][题題]"),
    "response": re.compile("response|antwort|respuesta|réponse|resposta|risposta|答案|回答|作答|答[题題]"),
    "right": re.compile(r".*(right|richtig|corre[ct]|certa|juste|bonne|esatta|正[确確]).*"),
}
# Moodle replaces a picture by its description in brackets. `a[index]` and `[NaOH]` are none.
_DESCRIPTION = re.compile(r"(?<![\w\])])\[[^\[\],]{0,100}([a-zà-ÿ]{4}|[\u4e00-\u9fff])[^\[\],]{0,100}\]")
_NOTHING = "-"
_UNFINISHED = ("in progress", "overdue", "never submitted")
_EXPORT_AGAIN = "In Moodle, open the quiz, choose Results, then Responses, {}, and download the table."


class _QuestionColumns(NamedTuple):
    response: int
    text: int | None = None
    right: int | None = None


class Moodle(ExportReader):
    """The Responses report of a Moodle quiz, in any language.

    `Question N` tells random questions apart and lists the options of a multiple-choice question.
    `Right answer N` serves as a reference. Without the former, questions match the key by position. Of
    several tries in one attempt, the last at each question counts. Attempts that were not finished are left
    out. The Grades report, which has no answers, is refused.
    """

    name = "moodle"

    def recognizes(self, header: Header) -> bool:
        if _started_column(header) is not None:
            return bool(header.matching(_NUMBERED) or header.matching(_MARK_OF_QUESTION))
        is_report = header.has(*_STATE, *_STARTED) or header.matching(r"Grade ?/ ?[\d.,]+|Question \d+")
        return bool(
            (is_report and header.matching(r"Response \d+")) or header.matching(r"Q\. \S+ ?/ ?[\d.,]+")
        )

    def submissions(self, export: Export) -> Iterator[Submission]:
        header = export.header
        started = _started_column(header)
        questions, students = _question_columns(header, started), _student_columns(header, started)
        if started is None:
            state, started, completed = header.find(*_STATE), header.find(*_STARTED), header.find("Completed")
        else:
            state, completed = started - 1, started + 1
        for tries in _attempts(export, state, started):
            last = tries[-1]
            responses = [
                _response(tries, position, columns)
                for position, columns in enumerate(questions, 1)
                if columns.text is None or _cell(last, columns.text)
            ]
            if _NOTHING in (last[state], last[started]):
                excuse = "no attempt"
            else:
                is_unfinished = last[completed] == _NOTHING or last[state].lower() in _UNFINISHED
                excuse = "not finished" if is_unfinished else ""
            time = _cell(last, completed) or _cell(last, started)
            yield Submission(last, identity(tries[0], students), responses, excuse=excuse, time=time)


def _started_column(header: Header) -> int | None:
    """A column of times with the grade three columns on, or with more times next and responses later.

    English headings need no such search, and their columns may have been moved.
    """
    if header.has(*_STATE) and header.has(*_STARTED) and header.matching(r"Response \d+"):
        return None
    times, grades = timestamp_columns(header), header.matching(_GRADE)
    numbered = header.matching(_NUMBERED) | header.matching(_MARK_OF_QUESTION)
    has_responses = any(
        _ROLES["response"].fullmatch(match[1].casefold()) for match in header.matching(_NUMBERED).values()
    )
    for column in times[:1]:
        is_placed = column >= 3 and numbered.keys().isdisjoint(range(column - 1, column + 3))
        if is_placed and (column + 3 in grades or (column + 1 in times and has_responses)):
            return column
    return None


def _student_columns(header: Header, started: int | None) -> Columns:
    if started is None:
        return identity_columns(header.names)
    leading = range(started - 1)
    columns = with_email(identity_columns(header.names[: started - 1]), header, leading)
    leading_fields = {field for field, column in columns.items() if column < 2}
    # `Nom` and `Nombre` alone would not tell a last name from a first.
    if leading_fields <= {"name", "last_name", "first_name"} and columns.get("first_name") != 0:
        columns.pop("name", None)
        columns |= {"last_name": 0, "first_name": 1}
    return columns


def _question_columns(header: Header, started: int | None) -> list[_QuestionColumns]:
    """The columns of each question, in the order of the quiz."""
    by_word: defaultdict[str, dict[str, int]] = defaultdict(dict)
    for column, match in header.matching(_NUMBERED).items():
        if column > (started or -1):
            by_word[(match[1] + match[3]).casefold()][match[2]] = column
    roles = {role: by_word[word] for role in _ROLES for word in by_word if _ROLES[role].fullmatch(word)}
    if "response" not in roles:
        roles = _roles_by_position(header, list(by_word.values()), known=set(roles))
    numbers = sorted(roles["response"], key=lambda number: list(map(int, re.findall(r"\d+", number))))
    return [
        _QuestionColumns(
            roles["response"][number], *(roles.get(role, {}).get(number) for role in ("text", "right"))
        )
        for number in numbers
    ]


def _roles_by_position(
    header: Header, found: list[dict[str, int]], known: set[str]
) -> dict[str, dict[str, int]]:
    """Which kind of numbered column is which, in a language whose word for a response is not known."""
    if len(found) <= len(known):
        report = "Grades report, which has marks but no answers" if not found else "report without responses"
        raise RtefwError(
            f"{header.place}: this is Moodle's {report}. Export the Responses report instead. "
            + _EXPORT_AGAIN.format("tick 'question text' and 'response'")
        )
    layouts = {1: ["response"], 3: ["text", "response", "right"]}
    if len(found) == 2:
        # Responses differ from student to student, where a question's text and its right answer do not.
        first, second = (
            any(len(set(header.cells(column))) > 1 for column in kind.values()) for kind in found
        )
        if "text" in known or (second and not first and not known):
            layouts[2] = ["text", "response"]
        elif "right" in known or (first and not second):
            layouts[2] = ["response", "right"]
    if len(found) not in layouts:
        raise RtefwError(
            f"{header.place}: the headings do not show which numbered columns hold the responses. "
            + _EXPORT_AGAIN.format("tick 'question text', 'response' and 'right answer'")
        )
    return dict(zip(layouts[len(found)], found, strict=True))


def _attempts(export: Export, state: int | None, started: int | None) -> Iterator[list[ExportRow]]:
    """The rows of each attempt. "All tries" gives one for each try, and a state only on the last."""
    tries: list[ExportRow] = []
    for row in export:
        if tries and (row.values[:2], row[started]) != (tries[0].values[:2], tries[0][started]):
            break
        tries.append(row)
        if state is None or row[state] or not row[started]:
            yield tries
            tries = []
    if tries:
        raise RtefwError(
            f"{tries[0].place}: this is an early try, and the student's later tries do not follow it. "
            + _EXPORT_AGAIN.format("set 'Which tries' to 'Last try'")
        )


def _response(tries: list[ExportRow], position: int, columns: _QuestionColumns) -> Response:
    last = tries[-1]
    text = next(filter(None, (_cell(row, columns.response) for row in reversed(tries))), "")
    item = Item("", _cell(last, columns.text), position, _cell(last, columns.right))
    response = Response(item, text).as_choice()
    if response.item.choice is None and _DESCRIPTION.search(text) and not _DESCRIPTION.fullmatch(text):
        return Response(item, f"{text} [perhaps a picture]")
    return response


def _cell(row: ExportRow, column: int | None) -> str:
    return "" if row[column] == _NOTHING else row[column]
