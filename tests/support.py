"""Helpers and inputs that several test files share."""

import csv
import os
import random
import subprocess
import sys
import tracemalloc
from pathlib import Path

from rtefw.plugin import Analysis, Batch, Pair
from rtefw_plugins.analyzers.english import English

AWKWARD_TEXTS = ["", "   ", "...", "🙂", "¿", "\ufffd", "电路是断开的", "a", "the bulb is not lit"]
_WORDS = [f"{part}{number}" for part in ("bulb", "wire", "switch", "cell") for number in range(8)]


def batch(pairs, analyzer=None, parser=None):
    analyze = Analysis((analyzer or English()).analyze)
    return Batch(pairs, analyze, Analysis(parser.analyze) if parser else analyze)


def batch_of(texts, hypotheses, analyzer=None, parser=None):
    """A batch with a row for each text and its hypothesis."""
    pairs = [Pair(text=t, references=(h,)) for t, h in zip(texts, hypotheses, strict=True)]
    return batch(pairs, analyzer, parser)


def answer_rows(questions=6, answers=10, seed=0):
    """Labelled answers that overlap can grade: a correct one has most of its reference's words."""
    generator = random.Random(seed)
    rows = []
    for question in range(questions):
        reference = generator.sample(_WORDS, 6)
        for answer in range(answers):
            label, kept = [("correct", 5), ("contradictory", 4), ("irrelevant", 1)][answer % 3]
            words = generator.sample(reference, kept - generator.randrange(2)) + generator.sample(_WORDS, 2)
            rows.append(
                {
                    "id": f"q{question}-{answer}",
                    "question_id": f"q{question}",
                    "question": f"What happens in circuit {question}?",
                    "reference": " ".join(reference),
                    "answer": " ".join(["not"] * (label == "contradictory") + words),
                    "label": label,
                    "score": kept / 2,
                    "split": "test" if answer >= answers - 3 else "train",
                }
            )
    return rows


def write_rows(path, rows):
    with Path(path).open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)


def read_rows(path):
    with Path(path).open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file))


def small_recipe(rows=None, corpus=(), **changes):
    """A quick recipe on `answers.csv`, which this writes in the working folder."""
    write_rows("answers.csv", rows or answer_rows())
    return {
        "ways": [3],
        "data": {"mine": {"reader": "table", "source": "answers.csv", **dict(corpus)}},
        "features": ["word-overlap", "negation", "length-ratio"],
        "learner": {"name": "logistic", "penalty": 1},
    } | changes


def command(*arguments, **environment):
    """Run `rtefw` in a process of its own."""
    return subprocess.run(
        [sys.executable, "-m", "rtefw", *map(str, arguments)],
        capture_output=True,
        encoding="utf-8",
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        check=False,
    )


def bytes_kept_after_long_words(backend):
    backend.score(["狗"], ["狗"])
    tracemalloc.start()
    for number in range(50):
        backend.score([f"{number}" + "x" * 40_000], ["狗"])
    kept, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return kept
