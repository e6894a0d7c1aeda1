"""Why an answer got its grade, in words that a teacher can check."""

from collections.abc import Sequence

from rtefw.grading.records import ItemGrade
from rtefw.plugin import Point, Remarks
from rtefw.plugin.pair import MOST_CHARACTERS

BLANK = "No answer."
REFERENCE = "It is a reference answer, word for word."
KNOWN_WRONG = "The key lists it as a wrong answer."
MARKED = "Marked by the teacher."
SAME_AS_MARKED = "The teacher gave the same answer this mark."
MARKED_UNEVENLY = "The teacher gave the same answer different marks, and none more often than this."
RAISED = "The teacher's marks on other answers raised the grade."
LOWERED = "The teacher's marks on other answers lowered the grade."
LIKE_MARKED = "The teacher gave this mark to an answer that is worded alike."
SAID = "The answer seems to say this."
NOT_SAID = "The answer does not seem to say this."
REVERSED = "It has an item's words, but seems to deny it or to say it of something else."
REORDERED = "It has the words of the reference in another order."
FORFEITED = "Its words alone would have earned points."
TOO_LONG = f"It has more than {MOST_CHARACTERS:,} characters, which is too long to judge."
CUT_SHORT = "It was cut to fit a cell of a workbook. The export has all of it."

_HEADINGS = {
    "met": "Met",
    "words-found": "Has the words, but perhaps not the sense, of",
    "missed": "Missed",
    "words-not-found": "Not found in the answer's own words, though it may mean the same",
    "contradicted": "Contradicted",
    "perhaps-contradicted": "Perhaps contradicted",
}
_OVERRULED = {
    "correct": {"missed": "words-not-found", "contradicted": "perhaps-contradicted"},
    "partially_correct_incomplete": {"contradicted": "perhaps-contradicted"},
    "contradictory": {},
}
SUMMARIES = {
    "correct": "It seems to agree with the reference.",
    "partially_correct_incomplete": "It seems to give only part of the reference.",
    "contradictory": "It seems to contradict the reference.",
    "irrelevant": "It does not seem to say what the reference says.",
    "non_domain": "It does not seem to be an attempt at the question.",
}
_LONGEST_QUOTE = 80


def explain(label: str, remarks: Remarks, influence: str) -> str:
    """The label in a sentence, what moved it, the points met, missed and contradicted, and any doubts."""
    sentences = [SUMMARIES[label], influence]
    verdicts = hedged_verdicts(label, remarks.points)
    for kind, heading in _HEADINGS.items():
        if points := [_quote(text) for text, verdict in verdicts if verdict == kind]:
            sentences.append(f"{heading}: {'; '.join(points)}.")
    return " ".join(filter(None, [*sentences, *remarks.doubts]))


def explain_items(items: Sequence[ItemGrade], doubts: Sequence[str]) -> str:
    """The reason of a lone item or else the items met and missed, and then any doubts."""
    if len(items) == 1:
        return " ".join(dict.fromkeys(filter(None, [items[0].reason, *doubts])))
    names: dict[str, list[str]] = {"Met": [], "Partly met": [], "Missed": [], "Penalty": []}
    for item in items:
        if item.out_of > 0:
            names[{1.0: "Met", 0.0: "Missed"}.get(item.share, "Partly met")].append(_quote(item.name))
        elif item.share:
            names["Penalty"].append(_quote(item.name))
    sentences = [f"{heading}: {'; '.join(some)}." for heading, some in names.items() if some]
    return " ".join([*sentences, *doubts])


def hedged_verdicts(label: str, points: Sequence[Point]) -> list[tuple[str, str]]:
    """Each point of the reference with its verdict, hedged where the label disagrees.

    In an answer labelled correct, for example, a point is "words not found" rather than "missed".
    """
    if label != "correct" and all(point.verdict == "met" for point in points):
        return [(point.text, "words-found") for point in points]
    # NLI models take unrelated text, even "I don't know", for a contradiction.
    overruled = _OVERRULED.get(label, {"contradicted": "missed"})
    return [(text, overruled.get(verdict, verdict)) for text, verdict in points]


def like_wrong_answer(text: str) -> str:
    return f"It is like the key's wrong answer {_quote(text)}."


def _quote(text: str) -> str:
    text = text.rstrip(". ")
    return f'"{text if len(text) <= _LONGEST_QUOTE else text[: _LONGEST_QUOTE - 3].rstrip() + "..."}"'
