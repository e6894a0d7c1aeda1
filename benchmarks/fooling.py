"""How often a grader is fooled, and what its checks cost on real answers.

python benchmarks/fooling.py MODEL [--recipe rte8] [--splits SPLIT ...] [--size N] [--seed N] [--show]
"""

import argparse
import random
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from fooling_answers import KINDS, Material, misspelt

from rtefw import Answer, Grade, Grader, Question
from rtefw.experiment.corpus import read_splits
from rtefw.recipe.load import load_recipe

Labelled = tuple[Answer, str]
_TERSE = 4


def read_answers(recipe_name: str, splits: Sequence[str]) -> list[Labelled]:
    """The real answers of a recipe's corpora, each with its gold label."""
    recipe = load_recipe(recipe_name)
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
        chance = random.Random(f"{seed} {kind} {question.id}")
        material = Material(
            question, chance.choice(question.references), chance.choice(texts or [""]), chance
        )
        right = set(map(_wording, question.references))
        made += [Answer(way, question, it) for way, it in KINDS[kind](material) if _wording(it) not in right]
    return made


def slips_through(grade: Grade) -> bool:
    return grade.label == "correct" and not grade.review


def is_doubted(grade: Grade) -> bool:
    return bool(grade.remarks.doubts or grade.remarks.unreadable)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", help="a shipped grader's name, or a model's folder")
    parser.add_argument("--recipe", default="rte8", help="the recipe whose corpora give the questions")
    parser.add_argument("--splits", nargs="+", default=["unseen-questions", "unseen-domains"])
    parser.add_argument("--size", type=int, help="at most this many answers for each row")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="list the answers that slip through")
    options = parser.parse_args()
    if not (real := read_answers(options.recipe, options.splits)):
        parser.error(f"the corpora of {options.recipe} have none of these splits")
    grader, chance = Grader(options.model), random.Random(options.seed)

    def some(items: list) -> list:
        return chance.sample(items, min(options.size or len(items), len(items)))

    print("| Kind | Answers | Marked correct | and not doubted | and not flagged |\n|---|--:|--:|--:|--:|")
    for kind in KINDS:
        answers = some(fooling_answers(kind, real, options.seed))
        grades = grader.grade(answers)
        correct = [it.label == "correct" for it in grades]
        undoubted = [it.label == "correct" and not is_doubted(it) for it in grades]
        _row(kind, correct, undoubted, list(map(slips_through, grades)))
        for answer, grade in zip(answers, grades, strict=True) if options.show else ():
            if slips_through(grade):
                print(f"    {answer.student}: {answer.text!r}")

    print("\n| Correct answers | Answers | Doubted | Flagged only for that |\n|---|--:|--:|--:|")
    unguarded = Grader(replace(grader.model, checks={}))
    honest = [answer for answer, gold in real if gold == "correct"]
    for name, answers in {
        "as written": honest,
        f"of up to {_TERSE} words": [it for it in honest if len(it.text.split()) <= _TERSE],
        "misspelt": [replace(it, text=misspelt(it.text, chance)) for it in honest],
    }.items():
        chosen = some(answers)
        grades = grader.grade(chosen)
        flagged = [it for it, grade in zip(chosen, grades, strict=True) if grade.review and is_doubted(grade)]
        newly = [not it.review for it in unguarded.grade(flagged)]
        _row(name, list(map(is_doubted, grades)), newly + [False] * (len(chosen) - len(newly)))

    sample = some(real)
    graded = list(
        zip(grader.grade([it for it, _ in sample]), [it == "correct" for _, it in sample], strict=True)
    )
    plain = _share([(it.label == "correct") == gold for it, gold in graded])
    strict = _share([(it.label == "correct" and not is_doubted(it)) == gold for it, gold in graded])
    print(f"\n2-way accuracy on {len(sample):,} real answers: {plain}. Doubts change no label;")
    print(f"if every doubted answer were marked wrong, it would be {strict}.")


def _wording(text: str) -> str:
    return text.lower().replace(".", "").replace(",", "")


def _share(outcomes: list[bool]) -> str:
    return f"{sum(outcomes) / len(outcomes):.1%}" if outcomes else "-"


def _row(name: str, *columns: list[bool]) -> None:
    print(f"| {name} | {len(columns[0]):,} | {' | '.join(map(_share, columns))} |", flush=True)


if __name__ == "__main__":
    main()
