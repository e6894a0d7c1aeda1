"""One question's answers, scored once and graded as often as the teacher's marks change."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtefw.errors import RtefwError, suggest
from rtefw.grading import reasons
from rtefw.grading.exact_match import why_incomplete
from rtefw.grading.implied_marks import commonest, copy_to_duplicate, implied_shares
from rtefw.grading.policy import SETTLED, Outcome, Policy, award
from rtefw.grading.records import Answer, Grade, Mark, Question, answer_text
from rtefw.grading.rubric import Rubric
from rtefw.grading.scoring import Scores
from rtefw.grading.wording import Wording, wordings
from rtefw.plugin import Analyzer
from rtefw.plugin.scorers import TEXT

if TYPE_CHECKING:
    from rtefw.grading.active_learning import ActiveLearner

ItemMarks = Mapping[str, Mapping[str, float]]
"""By an answer's text and then an item's name, the share of the item that the teacher finds met."""

# The confidence in a mark that is carried to an answer with the same wording.
_LIKE_MARKED = 0.9


class _Taught(NamedTuple):
    """What is known of the answers under some marks."""

    policy: Policy
    shares: list[dict[int, float]]
    """For each item, the marked share by the row of the text."""
    outcomes: Mapping[str, Sequence[Outcome]]
    """For each text that was scored, an outcome for each item."""
    marks_by_wording: Mapping[object, Mark]
    """Of a question with several items, whose marks need not be any sum of them."""


@dataclass(frozen=True, repr=False, eq=False)
class Sheet:
    counts: Mapping[str, int]
    """How many students gave each distinct answer. The texts are cleaned and sorted, and a blank is empty."""
    fixed: Mapping[str, Grade]
    """The grades of exact matches and unreadable texts. These neither teach nor learn from other texts."""
    scores: Sequence[Scores]
    """Of the other texts, for each item."""
    policy: Policy
    analyzer: Analyzer
    _latest_learners: dict[int, tuple[dict[int, float], "ActiveLearner"]] = field(
        default_factory=dict, init=False
    )
    """By item. The review page asks for the grades and then for the groups, under the same marks."""

    @property
    def question(self) -> Question:
        return self.policy.question

    @property
    def rubric(self) -> Rubric:
        return self.policy.rubric

    @property
    def texts(self) -> list[str]:
        return list(self.counts)

    def grades(self, marks: Mapping[str, Mark], item_marks: ItemMarks | None = None) -> list[Grade]:
        """A grade for each of `texts`. The marks, which are on some of these, are kept and teach the rest."""
        item_marks = item_marks or {}
        taught = self._teach(marks, item_marks)
        return [self._grade(text, taught, marks.get(text), item_marks.get(text, {})) for text in self.counts]

    def grade(self, answers: Sequence[Answer]) -> list[Grade]:
        """A grade for each of these answers, under the marks that they carry.

        An unmarked answer takes the mark of those with its text. If they differ it takes the commonest, and
        is flagged.
        """
        texts = [answer_text(self.question, answer.text) for answer in answers]
        self._check(texts, [answer.item_marks for answer in answers if answer.item_marks])
        given: defaultdict[str, Counter[Mark]] = defaultdict(Counter)
        of_items: defaultdict[str, defaultdict[str, Counter[Mark]]] = defaultdict(
            lambda: defaultdict(Counter)
        )
        for text, answer in zip(texts, answers, strict=True):
            # A mark on a blank or on `#NAME?` is for work that the teacher saw elsewhere: one student's.
            if (answer.mark or answer.item_marks) and text and not self._is_incomplete(text):
                if answer.mark:
                    given[text][answer.mark] += 1
                for name, share in answer.item_marks.items():
                    of_items[text][name][Mark(share)] += 1
        marks = {text: commonest(counts) for text, counts in given.items()}
        item_marks = {
            text: {name: commonest(counts).points for name, counts in named.items()}
            for text, named in of_items.items()
        }
        taught = self._teach(marks, item_marks)
        unmarked = {}
        for text in dict.fromkeys(texts):
            grade = self._grade(text, taught, marks.get(text), item_marks.get(text, {}))
            if text in given or text in of_items:
                grade = copy_to_duplicate(grade, [given[text]] if text in given else of_items[text].values())
            unmarked[text] = grade
        return [
            self._grade(text, taught, answer.mark, {**item_marks.get(text, {}), **answer.item_marks})
            if answer.mark or answer.item_marks
            else unmarked[text]
            for text, answer in zip(texts, answers, strict=True)
        ]

    def groups(self, marks: Mapping[str, Mark], item_marks: ItemMarks | None = None) -> list[list[str]]:
        """Every text, in groups that can be marked as one. Groups and their texts come most useful first.

        The marks change the order and never the groups. Texts that need no mark come last.
        """
        item_marks = item_marks or {}
        taught = self._teach(marks, item_marks)
        students = np.array([self.counts[text] for text in self._rows], float)
        gains = np.zeros(len(students))
        for index, shares in enumerate(taught.shares):
            if (may_learn := self._may_learn(index)).any():
                gains += may_learn * self._learner(index, shares).usefulness(students)
        usefulness, marked = dict(zip(self._rows, gains.tolist(), strict=True)), set()
        for text, count in self.counts.items():
            grade = self._grade(text, taught, marks.get(text), item_marks.get(text, {}))
            if grade.by_teacher:
                marked.add(text)
            # The learner knows nothing of doubts, unreadable texts and the sum of several items.
            is_suspect = grade.needs_mark or (grade.remarks.doubts and grade.points) or grade.items
            least = count * (1 - grade.confidence) if is_suspect else 0.0
            usefulness[text] = 0.0 if grade.by_teacher else max(usefulness.get(text, 0.0), least)
        groups: defaultdict[object, list[str]] = defaultdict(list)
        for text in sorted(self.counts, key=lambda text: (text in marked, -usefulness[text])):
            groups[self._group_keys[text]].append(text)
        return list(groups.values())

    def __repr__(self) -> str:
        return f"<rtefw.Sheet: {len(self.counts):,} distinct answers to question '{self.question.id}'>"

    def _check(self, texts: Iterable[str], item_marks: Iterable[Mapping[str, float]]) -> None:
        place = self.question.place
        if not all(text in self.counts for text in texts):
            raise RtefwError(f"{place} has no such answer. Use the texts of `sheet.texts`.")
        for name, share in (entry for shares in item_marks for entry in shares.items()):
            if name not in self._indices:
                raise RtefwError(f"{place} has no item '{name}'. {suggest(name, self._indices)}")
            if not 0 <= share <= 1:
                raise RtefwError(f"{place}: the mark for '{name}' is {share!r}. Give a share from 0 to 1.")

    def _is_incomplete(self, text: str) -> bool:
        return text not in self._rows and bool(why_incomplete(text))

    def _teach(self, marks: Mapping[str, Mark], item_marks: ItemMarks) -> _Taught:
        self._check([*marks, *item_marks], item_marks.values())
        items, question = self.rubric.items, self.question
        points = [
            min(max(mark.points, 0), question.points) for text, mark in marks.items() if text in self._rows
        ]
        for named in item_marks.values():
            points += [
                share * items[self._indices[name]].points for name, share in named.items() if 0 < share < 1
            ]
        policy = self.policy.with_marks(points)
        shares: list[dict[int, float]] = [{} for _ in items]
        by_wording: defaultdict[object, Counter[Mark]] = defaultdict(Counter)
        for text in sorted({*marks, *item_marks} & self._rows.keys()):
            own = {self._indices[name]: float(share) for name, share in item_marks.get(text, {}).items()}
            if text in marks:
                outcomes = self._with_item_marks(self._unmarked[text], item_marks.get(text, {}))
                own = implied_shares(policy, marks[text], outcomes) | own
                if len(items) > 1:
                    by_wording[self._wording_key(text)][marks[text]] += 1
            for index, share in own.items():
                shares[index][self._rows[text]] = share
        by_text = self._outcomes(shares) if any(shares) else self._unmarked
        agreed = {key: commonest(counts) for key, counts in by_wording.items() if len(counts) == 1}
        return _Taught(policy, shares, by_text, agreed)

    def _outcomes(self, shares: Sequence[dict[int, float]]) -> dict[str, Sequence[Outcome]]:
        columns = [self._item_outcomes(index, marked) for index, marked in enumerate(shares)]
        return dict(zip(self._rows, zip(*columns, strict=True), strict=True))

    def _item_outcomes(self, index: int, marked: dict[int, float]) -> list[Outcome]:
        scores = self.scores[index]
        levels = [evidence.level for evidence in scores.evidence]
        own = list(map(Outcome.of, levels, scores.credit.tolist(), scores.parts, scores.evidence))
        if not marked:
            return own
        learner = self._learner(index, marked)
        credit = learner.credit
        learned = list(
            map(Outcome.of, award(credit).tolist(), credit.tolist(), learner.parts, scores.evidence)
        )
        if (may_learn := self._may_learn(index)).all():
            return learned
        alike = {self._wording_key(scores.texts[row]) for row in marked}
        return [
            learned[row] if may_learn[row] or self._wording_key(text) in alike else own[row]
            for row, text in enumerate(scores.texts)
        ]

    def _may_learn(self, index: int) -> NDArray[np.bool_]:
        """For each row, whether marks on answers that are worded differently may change the item."""
        return (self.scores[index].credit.max(axis=1) < SETTLED) | (self.rubric.kinds[index] == TEXT)

    def _learner(self, index: int, marked: dict[int, float]) -> "ActiveLearner":
        # Imported here, so that grading without marks does not wait for SciPy.
        from rtefw.grading.active_learning import fit_learner

        latest = self._latest_learners.get(index)
        if latest is None or latest[0] != marked:
            scores = self.scores[index]
            # An item of a long answer is taught by the words that speak to it.
            passages = wordings(scores.passages, self.question, self.analyzer) if scores.passages else None
            learner = fit_learner(scores, passages or [self._wordings[text] for text in self._rows], marked)
            latest = self._latest_learners[index] = marked, learner
        return latest[1]

    def _grade(self, text: str, taught: _Taught, mark: Mark | None, item_marks: Mapping[str, float]) -> Grade:
        policy = taught.policy
        if item_marks and self.rubric.is_plain and not mark:
            mark = Mark(item_marks[self.rubric.items[0].name] * self.question.points)
        if text in self.fixed:
            grade, outcomes = self._settled[text]
            outcomes = self._with_item_marks(outcomes, item_marks)
            grade = policy.propose(outcomes) if item_marks and not mark else grade
        else:
            outcomes = self._with_item_marks(taught.outcomes[text], item_marks)
            grade = policy.propose(outcomes)
        if mark:
            implied = {} if self.rubric.is_plain else implied_shares(policy, mark, outcomes)
            shown = [
                outcome.marked(implied[index], is_implied=True)
                if index in implied and not outcome.by_teacher
                else outcome
                for index, outcome in enumerate(outcomes)
            ]
            return policy.keep(mark, grade, shown)
        if taught.marks_by_wording and text in self._rows and not item_marks:
            alike = taught.marks_by_wording.get(self._wording_key(text))
            if alike and (points := policy.points(alike.points)) != grade.points:
                kept = policy.keep(Mark(points), grade, outcomes)
                return replace(kept, confidence=_LIKE_MARKED, reason=reasons.LIKE_MARKED, by_teacher=False)
        return grade

    def _with_item_marks(self, outcomes: Sequence[Outcome], shares: Mapping[str, float]) -> Sequence[Outcome]:
        if not shares:
            return outcomes
        return [
            outcome.marked(float(shares[name])) if name in shares else outcome
            for name, outcome in zip(self._indices, outcomes, strict=True)
        ]

    def _wording_key(self, text: str) -> object:
        """Texts with one key are worded alike, and their scorers find no difference between them."""
        return self._wordings[text], tuple(outcome.share for outcome in self._unmarked[text])

    @cached_property
    def _indices(self) -> dict[str, int]:
        return {item.name: index for index, item in enumerate(self.rubric.items)}

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {text: row for row, text in enumerate(self.scores[0].texts)}

    @cached_property
    def _unmarked(self) -> dict[str, Sequence[Outcome]]:
        return self._outcomes([{} for _ in self.scores])

    @cached_property
    def _settled(self) -> dict[str, tuple[Grade, Sequence[Outcome]]]:
        return {text: self.policy.settle(grade) for text, grade in self.fixed.items()}

    @cached_property
    def _wordings(self) -> dict[str, Wording]:
        return dict(zip(self.counts, wordings(self.texts, self.question, self.analyzer), strict=True))

    @cached_property
    def _group_keys(self) -> dict[str, object]:
        """Answers share a group if they meet the same items unmarked.

        Those to a plain question, and those that are flagged, must be worded alike too.
        """
        keys: dict[str, object] = {}
        for text, grade in zip(self.counts, self.grades({}), strict=True):
            met = tuple(item.share for item in grade.items)
            wording = self._wordings[text] if grade.review or not met else None
            keys[text] = text if grade.needs_mark or not text else (wording, grade.points, met)
        return keys
