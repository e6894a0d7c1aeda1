"""`rtefw similarity` and `neighbors`."""

from math import isnan
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import rtefw
from rtefw.cli.authoring import PluginFiles
from rtefw.cli.parallel_options import Jobs, Scheduler
from rtefw.cli.terminal import showing_progress

_DEFAULT_EXTRAS = 'The default model needs two extras: pip install "rtefw[neural,spacy]"'

ModelName = Annotated[
    str | None,
    Option(
        "--model",
        metavar="NAME_OR_DIR",
        help="wordsim-best (default), cilin, a backend such as wordnet, or the folder of your own model.",
    ),
]


def similarity(
    words: Annotated[list[str] | None, Argument(metavar="[WORD WORD]")] = None,
    pairs: Annotated[
        Path | None, Option(metavar="FILE", help="A table with two words on each row, to score them all.")
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="FILE", help="The CSV file for the scores of --pairs.")
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of --pairs if it is not Unicode, such as gbk.")
    ] = None,
    model: ModelName = None,
    explain: Annotated[
        bool, Option("--explain", help="Show the senses chosen and each backend's part.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Score how alike two words are, from 0 to 1."""
    if pairs and out and not words and not explain:
        _score_table(pairs, out, model, encoding, jobs, scheduler)
    elif (encoding, jobs, scheduler) != (None, None, None):
        raise rtefw.RtefwError(
            "--encoding, --jobs and --scheduler are for a table. Give --pairs FILE and --out FILE."
        )
    elif words and len(words) == 2 and not pairs and not out:
        _score_pair(words[0], words[1], model, explain)
    else:
        raise rtefw.RtefwError(
            "give two words, as in `rtefw similarity 狗 犬 --explain`, "
            "or two files, as in `rtefw similarity --pairs pairs.txt --out scores.csv`."
        )


def neighbors(
    word: Annotated[str, Argument(metavar="WORD")],
    count: Annotated[int, Option("--count", "-n", metavar="N", help="How many to list.")] = 10,
    model: ModelName = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """List the words most like a word."""
    with showing_progress():
        found = _load_scorer(model).neighbors(word, count)
    for other, score in found:
        print(f"{other}\t{score:.3f}")


def _score_pair(first: str, second: str, model: str | None, explain: bool) -> None:
    with showing_progress():
        scorer = _load_scorer(model)
        score = scorer.similarity(first, second)
        verdict = f"{score:.3f}"
        if isnan(score):
            unknown = [f"'{word}'" for word in dict.fromkeys([first, second]) if not scorer.knows(word)]
            verdict = f"unknown: the model does not know {' or '.join(unknown) or 'enough of this pair'}."
        lines = ["", *scorer.explain(first, second)] if explain else []
    print(verdict, *lines, sep="\n")
    if isnan(score):
        raise Exit(1)


def _score_table(
    pairs: Path, out: Path, model: str | None, encoding: str | None, jobs: int | None, scheduler: str | None
) -> None:
    import numpy as np

    from rtefw.engine.parallel.pool import check_reachable

    check_reachable(jobs, scheduler)
    with showing_progress():
        scores = _load_scorer(model).score_table(
            pairs, out, encoding=encoding, jobs=jobs, scheduler=scheduler
        )
    print(f"Pairs: {len(scores):,}. Unknown: {np.isnan(scores).sum():,}. Scores: {out}")


def _load_scorer(model: str | None) -> "rtefw.WordScorer":
    try:
        return rtefw.WordScorer() if model is None else rtefw.WordScorer(model)
    except rtefw.RtefwError as error:
        if "pip install" not in str(error):
            raise
        advice = [_DEFAULT_EXTRAS] if model is None else []
        advice.append("Or use --model cilin, which needs no extra.")
        raise rtefw.RtefwError("\n".join([str(error), *advice])) from error
