"""RTE-8 from XML to scores: `rtefw run` against per-pair feature code and SKLL.

Both sides compute the features of `rte8` but `latent-wmf`, which is no per-pair code. They choose C and gamma
on the same grid and folds, with all the cores, and score the test sets. SKLL gets a venv in rtefw's cache.
"""

import argparse
import csv
import json
import subprocess
import sys
import venv
from pathlib import Path
from tempfile import TemporaryDirectory

from command_cost import measured, measured_command
from timing import duration, report

from rtefw.engine.folds import assign_folds
from rtefw.engine.recipe.load import load_recipe
from rtefw.experiment.dataset import load_datasets
from rtefw.files.spreadsheet import write_rows
from rtefw.plugin import Source, cache_folder, read_table
from rtefw_plugins.learners.svm import C_VALUES, GAMMA_VALUES
from rtefw_plugins.readers.semeval import question_files

# This release cannot read its feature files with pandas 3.
SKLL = ("skll==5.1.0", "pandas<3")
# Centring changes no value of an RBF kernel. It makes SKLL hand LIBSVM a dense matrix, which is faster.
SKLL_CONFIG = """
[General]
experiment_name = rte8
task = evaluate

[Input]
train_file = train.csv
test_file = test.csv
folds_file = folds.csv
learners = ["SVC"]
feature_scaling = with_mean

[Tuning]
grid_search = true
objectives = ["accuracy"]
param_grids = [{grid}]

[Output]
results = skll
logs = skll
predictions = skll
"""


def installed_skll() -> Path:
    """SKLL's command. It needs an older scikit-learn than rtefw does."""
    folder = cache_folder() / "benchmarks" / SKLL[0].replace("==", "-")
    if not (command := folder / "bin" / "run_experiment").exists():
        venv.create(folder, clear=True, with_pip=True)
        subprocess.run([folder / "bin" / "pip", "install", "--quiet", *SKLL], check=True, stdout=sys.stderr)
    return command


def copy_corpus(corpus: str, questions: int | None, folder: Path) -> None:
    """A folder of XML for each split, with at most so many questions in each."""
    files = [it for it in question_files(Source("semeval-2013").locate()) if it.corpus == corpus]
    for split in {it.split for it in files}:
        (target := folder / (split or "train")).mkdir(parents=True)
        for file in [it.member for it in files if it.split == split][:questions]:
            (target / file.path.name).write_bytes(file.read_bytes())


def write_recipe(corpus: str, ways: int, folder: Path) -> Path:
    recipe = {
        "extends": "rte8-no-latent",
        "parser": "spacy",
        "ways": ways,
        "data": {corpus: {"reader": "semeval-xml", "source": str(folder / corpus)}},
    }
    (file := folder / "recipe.yaml").write_text(json.dumps(recipe))
    return file


def configure_skll(recipe_file: Path) -> Path:
    """SKLL's config beside the recipe, with the folds that rtefw cuts."""
    recipe = load_recipe(recipe_file)
    [dataset] = load_datasets(recipe)
    pairs = dataset.at(dataset.final.train)
    folds = assign_folds(pairs, recipe.search_folds, recipe.folds, recipe.seed).tolist()
    rows = zip((it.id for it in pairs), folds, strict=True)
    write_rows(recipe_file.with_name("folds.csv"), [("id", "fold"), *rows])
    config = recipe_file.with_name("skll.cfg")
    config.write_text(SKLL_CONFIG.format(grid={"C": list(C_VALUES), "gamma": list(GAMMA_VALUES)}))
    return config


def accuracies(folder: Path) -> str:
    """Each side's accuracy on each test set."""
    ours = list(read_table(folder / "rtefw" / "predictions.csv", ["id", "split", "gold", "predicted"]))
    [file] = (folder / "skll").glob("*_predictions.tsv")
    theirs = dict(csv.reader(file.read_text().splitlines(), delimiter="\t"))
    figures = []
    for split in dict.fromkeys(row["split"] for row in ours):
        rows = [row for row in ours if row["split"] == split]
        our_hits = sum(row["predicted"] == row["gold"] for row in rows)
        their_hits = sum(theirs[row["id"]] == row["gold"] for row in rows)
        figures.append(f"{split} {our_hits / len(rows):.3f} against {their_hits / len(rows):.3f}")
    return ", ".join(figures)


def compare(corpus: str, ways: int, questions: int | None, folder: Path) -> None:
    copy_corpus(corpus, questions, folder / corpus)
    recipe = write_recipe(corpus, ways, folder)
    skll, config = installed_skll(), configure_skll(recipe)
    ours = measured_command("run", recipe, "--out", folder / "rtefw")
    extract = sys.executable, "-m", "peers.per_pair_features", folder / corpus, ways, folder
    features = measured(*extract, folder=Path(__file__).parents[1])
    learning = measured(skll, "--local", config)
    subset = f", {questions} questions of each split" if questions else ""
    report(
        f"RTE-8 from XML to scores: {corpus}, {ways} ways{subset}",
        ours.seconds,
        "per-pair code and SKLL",
        features.seconds + learning.seconds,
        f"Accuracy: {accuracies(folder)}. The peer's features take {duration(features.seconds)}. "
        f"CPU time: {duration(ours.cpu_seconds)} against "
        f"{duration(features.cpu_seconds + learning.cpu_seconds)}.",
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", nargs="+", choices=["beetle", "scientsbank"], default=["beetle"])
    parser.add_argument("--ways", nargs="+", type=int, choices=[2, 3, 5], default=[2])
    parser.add_argument("--questions", type=int, help="Use only so many questions of each split.")
    options = parser.parse_args()
    for corpus in options.corpus:
        for ways in options.ways:
            with TemporaryDirectory() as folder:
                compare(corpus, ways, options.questions, Path(folder))
