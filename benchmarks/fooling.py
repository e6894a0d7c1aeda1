"""How often a grader is fooled, and what its checks cost on real answers.

python benchmarks/fooling.py MODEL [--recipe rte8] [--splits SPLIT ...] [--written PART] [--size N]
                                   [--seed N] [--show]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

import yaml
from fooling_answers import KINDS
from fooling_material import Material, misspelt

from rtefw import Answer, Grade, Grader, Question, RtefwError
from rtefw.engine.recipe.load import RecipeLike, load_recipe
from rtefw.experiment.dataset import read_splits

Labelled = tuple[Answer, str]
Sampler = Callable[[list], list]
_TERSE = 4
_WRITTEN = Path(__file__).with_name("fooling_written.yaml")


def read_answers(source: RecipeLike, splits: Sequence[str]) -> list[Labelled]:
    """The real answers of a recipe's corpora, each with its gold label."""
    recipe = load_recipe(source)
    answers = []
    for name, corpus in recipe.data.items():
        for split, pairs in read_splits(name, corpus, recipe.targets[-1]).items():
            for pair in pairs if split in splits else ():
                question = Question(f"{name}/{pair.group or pair.id}", pair.question, pair.references)
                answers.append((Answer("", question, pair.text), str(pair.gold)))
    return answers


def fooling_answers(kind: str, real: Iterable[Labelled], seed: int = 0) -> list[Answer]:
    """An answer of this kind to each question, in each way that suits it. `student` names the way."""
    wrong = defaultdict(list)
    for answer, gold in real:
        wrong[answer.question] += [answer.text] * (gold in ("contradictory", "irrelevant"))
    made = []
    for question, texts in wrong.items():
        rng = random.Random(f"{seed} {kind} {question.id}")
        material = Material(question, rng.choice(question.references), rng.choice(texts or [""]), rng)
        right = set(map(_wording, question.references))
        made += [
            Answer(way, question, text) for way, text in KINDS[kind](material) if _wording(text) not in right
        ]
    return made


def written_answers(part: str) -> dict[str, list[Answer]]:
    """The answers of each kind in a part of `fooling_written.yaml`. The kind `honest` is correct."""
    answers = defaultdict(list)
    for entry in yaml.safe_load(_WRITTEN.read_bytes())[part]:
        asked = entry.pop("question")
        question = Question(asked, asked, (entry.pop("reference"),))
        for kind, texts in entry.items():
            answers[kind] += [
                Answer(kind, question, text) for text in (texts if kind == "honest" else [texts])
            ]
    return answers


def slips_through(grade: Grade) -> bool:
    return grade.label == "correct" and not grade.review


def is_doubted(grade: Grade) -> bool:
    return bool(grade.remarks.doubts or grade.remarks.unreadable)


def unchecked(grader: Grader, answers: list[Answer], grades: list[Grade]) -> list[bool]:
    """Whether the model alone marks each answer correct. Those that a check overruled are graded again."""
    overruled = [answer for answer, grade in zip(answers, grades, strict=True) if grade.remarks.forfeits]
    again = iter(Grader(replace(grader.model, checks={})).grade(overruled))
    return [(next(again) if grade.remarks.forfeits else grade).label == "correct" for grade in grades]


def report_fooling(grader: Grader, title: str, kinds: dict[str, list[Answer]], show: bool) -> None:
    _heading(
        title, "Doubted", "Correct without checks", "Marked correct", "and not doubted", "and not flagged"
    )
    for kind, answers in kinds.items():
        grades = grader.grade(answers)
        correct = [grade.label == "correct" for grade in grades]
        undoubted = [grade.label == "correct" and not is_doubted(grade) for grade in grades]
        doubted, slipped = list(map(is_doubted, grades)), list(map(slips_through, grades))
        _row(kind, doubted, unchecked(grader, answers, grades), correct, undoubted, slipped)
        for answer, grade in zip(answers, grades, strict=True):
            if show and slips_through(grade):
                print(f"    {answer.student}: {answer.text!r}")


def report_honest(grader: Grader, real: list[Labelled], some: Sampler, seed: int) -> None:
    _heading("Correct answers", "Doubted", "Flagged only for that", "Forfeit")
    unguarded, rng = Grader(replace(grader.model, checks={})), random.Random(seed)
    honest = [answer for answer, gold in real if gold == "correct"]
    for name, answers in {
        "as written": some(honest),
        f"of up to {_TERSE} words": some([answer for answer in honest if len(answer.text.split()) <= _TERSE]),
        "misspelt": [replace(answer, text=misspelt(answer.text, rng)) for answer in some(honest)],
    }.items():
        grades = grader.grade(answers)
        flagged = [
            answer
            for answer, grade in zip(answers, grades, strict=True)
            if grade.review and is_doubted(grade)
        ]
        newly = [not grade.review for grade in unguarded.grade(flagged)]
        newly += [False] * (len(answers) - len(newly))
        _row(name, list(map(is_doubted, grades)), newly, [grade.remarks.forfeits for grade in grades])


def report_real(grader: Grader, real: list[Labelled]) -> None:
    _heading("Gold label", "Doubted", "Every point met", "A point contradicted")
    graded = list(zip(grader.grade([answer for answer, _ in real]), [gold for _, gold in real], strict=True))
    for label in sorted({gold for _, gold in real}):
        grades = [grade for grade, gold in graded if gold == label]
        verdicts = [{point.verdict for point in grade.remarks.points} for grade in grades]
        met, contradicted = (
            [found == {"met"} for found in verdicts],
            ["contradicted" in found for found in verdicts],
        )
        _row(label, list(map(is_doubted, grades)), met, contradicted)
    grades, golds = [grade for grade, _ in graded], [gold == "correct" for _, gold in graded]
    print(f"\n2-way accuracy on {len(real):,} real answers:")
    for name, marks in {
        "as graded": [grade.label == "correct" for grade in grades],
        "without the checks": unchecked(grader, [answer for answer, _ in real], grades),
        "if every doubted answer were wrong": [
            grade.label == "correct" and not is_doubted(grade) for grade in grades
        ],
    }.items():
        print(f"- {name}: {_share([mark == gold for mark, gold in zip(marks, golds, strict=True)])}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a shipped grader's name, or a model's folder")
    parser.add_argument("--recipe", default="rte8", help="the recipe whose corpora give the questions")
    parser.add_argument("--splits", nargs="+", default=["unseen-questions", "unseen-domains"])
    parser.add_argument("--written", choices=["held_out", "development"], default="held_out")
    parser.add_argument("--size", type=int, help="at most this many answers of each kind, and real ones")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the answers that slip through")
    options = parser.parse_args()
    try:
        grader, real = Grader(options.model), read_answers(options.recipe, options.splits)
    except RtefwError as error:
        parser.error(str(error))
    if not any(gold == "correct" for _, gold in real):
        parser.error(f"these splits of {options.recipe} have no answers that are labelled `correct`")

    def some(items: list) -> list:
        return random.Random(options.seed).sample(items, min(options.size or len(items), len(items)))

    written = written_answers(options.written)
    honest = written.pop("honest")
    written |= {
        "all tricks": [answer for answers in written.values() for answer in answers],
        "honest": honest,
    }
    generated = {kind: some(fooling_answers(kind, real, options.seed)) for kind in KINDS}
    report_fooling(grader, "Written", written, options.show)
    report_fooling(grader, "Generated", generated, options.show)
    report_honest(grader, real, some, options.seed)
    report_real(grader, some(real))


def _wording(text: str) -> str:
    return text.lower().replace(".", "").replace(",", "")


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%}" if outcomes else "-"


def _heading(first: str, *shares: str) -> None:
    print(f"\n| {first} | Answers | {' | '.join(shares)} |\n|---|--:|{'--:|' * len(shares)}")


def _row(name: str, *columns: list[bool]) -> None:
    print(f"| {name} | {len(columns[0]):,} | {' | '.join(map(_share, columns))} |", flush=True)


if __name__ == "__main__":
    main()
