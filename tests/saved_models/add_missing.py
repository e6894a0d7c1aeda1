"""Train and store each model of recipes.yaml that has no folder here. One that has a folder is left alone.

Run it from anywhere: python tests/saved_models/add_missing.py
"""

import csv
import json
import shutil
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

import rtefw
from rtefw.engine.model.model import pairs_of
from rtefw.files.atomic import staged

HERE = Path(__file__).resolve().parent
SAMPLES = HERE.parents[1] / "recipes" / "data"
CREDIT = {"correct": 1, "partially_correct_incomplete": 0.5}
DATA = {
    "labels": {"reader": "table", "source": "answers.csv"},
    "scores": {"reader": {"name": "table", "gold": "score"}, "source": "answers.csv"},
    "words": {"reader": "word-pairs", "source": "demo-word-pairs.tsv"},
}

NEW_QUESTION = {
    "question": "Why does a cork float on water?",
    "reference": "Cork is less dense than water, so the water pushes it up.",
}
ANSWERS = [
    "It floats because its density is lower than that of water.",
    "Cork is not less dense than water, it is 2 times heavier.",
    "I don't know",
]
WORDS = [("医生", "大夫"), ("老师", "学生"), ("司机", "苹果"), ("高兴", "不高兴"), ("鲸鲨", "医生")]


def write_answers():
    """The first six questions of the science answers, with a score for each label. Gives the rows."""
    with (SAMPLES / "science-answers.csv").open(newline="", encoding="utf-8") as file:
        rows = [row | {"score": CREDIT.get(row["label"], 0)} for row in csv.DictReader(file)]
    questions = list(dict.fromkeys(row["question_id"] for row in rows))[:6]
    rows = [row for row in rows if row["question_id"] in questions]
    with Path("answers.csv").open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, list(rows[0]))
        writer.writeheader()
        writer.writerows(rows)
    return rows


def cases(kind, rows):
    """Answers, references and questions: for a question that was trained on, and for a new one."""
    if kind == "words":
        return [(*pair, "") for pair in WORDS]
    seen = [row for row in rows if row["split"] == "unseen-answers"][:3]
    new = [NEW_QUESTION | {"answer": answer} for answer in ANSWERS]
    return [(row["answer"], row["reference"], row["question"]) for row in seen + new]


def outcome(folder, given):
    """All that the model in `folder` computes, as JSON holds it."""
    explained = rtefw.load(folder).explain(list(pairs_of(*zip(*given, strict=True))))
    arrays = {"features": explained.features, **vars(explained.predictions)}
    return {name: array.tolist() for name, array in arrays.items() if array is not None}


def add(name, kind, recipe):
    rows = write_answers()
    for file in SAMPLES.glob("demo-*"):
        shutil.copy(file, ".")
    run = rtefw.run(recipe | {"data": {"sample": DATA[kind]}, "folds": 2}, jobs=1)
    [trained] = run.folder.glob("models/*")
    with staged(HERE / name) as stage:
        manifest = shutil.copytree(trained, stage) / "model.json"
        # The thesaurus and the vectors are named from the model's folder, so that any checkout finds them.
        written = manifest.read_text("utf-8").replace(str(Path.cwd()), "../../../recipes/data")
        manifest.write_text(written, "utf-8")
        given = cases(kind, rows)
        expected = json.dumps({"given": given, **outcome(stage, given)}, ensure_ascii=False)
        (stage / "expected.json").write_text(expected + "\n", "utf-8")


if __name__ == "__main__":
    for kind, recipes in yaml.safe_load((HERE / "recipes.yaml").read_bytes()).items():
        for name, recipe in recipes.items():
            if not (HERE / name).exists():
                with TemporaryDirectory() as folder, chdir(folder):
                    add(name, kind, recipe)
                print(f"Added {name}")
