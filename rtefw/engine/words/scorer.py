"""What `rtefw similarity` and `rtefw neighbors` do, for Python."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain
from math import isnan
from pathlib import Path

import numpy as np

from rtefw import progress
from rtefw.engine.features.extraction import column_names
from rtefw.engine.model.model import Model
from rtefw.engine.model.storage import load, shipped_models
from rtefw.engine.requirements import library_versions, locate_all
from rtefw.engine.words.scoring import PAIRS_AT_ONCE, features, score_table, similarities, top_score
from rtefw.errors import RtefwError, suggest
from rtefw.plugin import Floats, Plugin, Similarity, registry
from rtefw.plugin.cleaning import clean

DEFAULT_MODEL = "wordsim-best"
THESAURUS_MODEL = "cilin"
_MIN_SHORTLIST = 100
_CANDIDATES_PER_NEIGHBOR = 4


class WordScorer:
    """Scores word pairs with a shipped model, a saved model, or a backend that needs no training.

    A score is symmetric and lies in [0, 1]. It is 1 for a known word and itself, and NaN where unknown.
    """

    def __init__(self, model: str | os.PathLike[str] | Model = DEFAULT_MODEL) -> None:
        self.model = _load_word_model(model)

    def similarity(self, first: str, second: str) -> float:
        return float(similarities(self.model, _strings([first]), _strings([second]))[0])

    def score(self, first: Iterable[str], second: Iterable[str]) -> Floats:
        """The score of each first word with the second word at the same place: shape (n_pairs,)."""
        a, b = _strings(first), _strings(second)
        if len(a) != len(b):
            raise RtefwError(f"There are {len(a)} first words but {len(b)} second ones. Give whole pairs.")
        scores = np.empty(len(a))
        with progress.task(f"Scoring {len(a):,} pairs", len(a)) as advance:
            for start in range(0, len(a), PAIRS_AT_ONCE):
                rows = slice(start, start + PAIRS_AT_ONCE)
                scores[rows] = similarities(self.model, a[rows], b[rows])
                advance(len(scores[rows]))
        return scores

    def score_table(
        self,
        pairs: str | os.PathLike[str],
        out: str | os.PathLike[str],
        *,
        encoding: str | None = None,
        jobs: int | None = None,
        scheduler: str | None = None,
    ) -> Floats:
        """The scores of a table's pairs, which are also written to `out` as CSV.

        `encoding` is that of a text file that is not Unicode, such as `gbk`. Without it, it is guessed.
        """
        return score_table(self.model, Path(pairs), Path(out), encoding, jobs, scheduler)

    def knows(self, word: str) -> bool:
        return self.similarity(word, word) == 1

    def explain(self, first: str, second: str) -> list[str]:
        """Lines that show the senses chosen and each backend's part in the score."""
        return list(_explanation(self.model, *map(clean, _strings([first, second]))))

    def neighbors(self, word: str, count: int = 10) -> list[tuple[str, float]]:
        """The most similar words with their scores, best first. An encoder scores only a shortlist."""
        if count < 1:
            raise RtefwError(f"The count is {count}. Ask for at least one neighbour.")
        if not self.knows(word):
            raise RtefwError(f"'{word}' is unknown to this model. Check its spelling, or try another model.")
        others = _neighbor_candidates(self.model, clean(word), count)
        scores = self.score([word] * len(others), others)
        best = np.argsort(-scores, kind="stable")[:count].tolist()
        return [(others[row], float(scores[row])) for row in best if scores[row] > 0]


def _explanation(model: Model, first: str, second: str) -> Iterator[str]:
    """Lines on the two words' senses, on each feature, and on how the learner weighs those."""
    measure = _thesaurus_measure(model)
    # If a feature is itself a measure on the thesaurus, its own section shows the senses.
    if measure and not any(set(measure.groups) & set(plugin.groups) for plugin in model.plugins()):
        yield from _section("In the thesaurus", measure.explain(first, second))

    columns = column_names(model.extractors)
    [row] = features(model, [min(first, second)], [max(first, second)])
    for column, value in zip(columns, row.tolist(), strict=True):
        backend = model.extractors.get(column)
        details = backend.explain(first, second) if isinstance(backend, Similarity) else []
        yield from _section(f"{column}: {'unknown' if isnan(value) else f'{value:.3f}'}", details)

    learner = model.predictor.learner
    lines = learner.explain(row, columns)
    if (top := top_score(model)) != 1:
        lines = [*lines, f"Its prediction is divided by {top:.3f}, which it gives a word and itself."]
    if lines:
        yield from _section(learner.name, lines)


def _section(title: str, lines: Iterable[str]) -> list[str]:
    return [title, *(f"  {line}" for line in lines)]


def _neighbor_candidates(model: Model, word: str, count: int) -> list[str]:
    """The other words of the model's thesaurus or, without one, of its backends.

    If a backend is slow, only a shortlist: the words with the highest sum of the fast backends' scores.
    """
    measure = _thesaurus_measure(model)
    backends = [measure] if measure else model.extractors.values()
    vocabularies = (backend.vocabulary() for backend in backends if isinstance(backend, Similarity))
    words = [other for other in dict.fromkeys(chain.from_iterable(vocabularies)) if other != word]
    if not words:
        raise RtefwError(
            f"This model has no list of words to search. Use one with a thesaurus, such as {THESAURUS_MODEL}."
        )
    fast_backends = [
        plugin
        for plugin in dict.fromkeys([measure, *model.plugins()])
        if isinstance(plugin, Similarity) and not plugin.learns_from and not _is_slow(plugin)
    ]
    if not fast_backends or not any(map(_is_slow, model.extractors.values())):
        return words
    totals = np.nansum([backend.score([word] * len(words), words) for backend in fast_backends], axis=0)
    length = max(_MIN_SHORTLIST, _CANDIDATES_PER_NEIGHBOR * count)
    return [words[row] for row in np.argsort(-totals, kind="stable")[:length].tolist()]


def _is_slow(plugin: Plugin) -> bool:
    """Whether it runs a heavy library, as an encoder does for every new word."""
    return any(part.requires for part in plugin.parts())


def _strings(words: Iterable[str]) -> list[str]:
    listed = [words] if isinstance(words, str) else list(words)
    for index, word in enumerate(listed):
        if not isinstance(word, str):
            raise RtefwError(f"item {index}: {word!r} is not a word. Give strings.")
    return listed


def _load_word_model(model: str | os.PathLike[str] | Model) -> Model:
    """A shipped model, a saved one, or a backend that needs no training, with its data downloaded."""
    loaded = model if isinstance(model, Model) else _find(model)
    if loaded.target.task not in ("words", "similarity"):
        raise RtefwError(
            f"{model}: this model was trained for the task '{loaded.target.task}'. "
            "Give one from a recipe with `task: words`."
        )
    library_versions(loaded.plugins())
    locate_all(source for plugin in loaded.plugins() for source in plugin.sources())
    return loaded


def _thesaurus_measure(model: Model) -> Similarity | None:
    """The measure of the shipped `cilin` model, set to the thesaurus that `model` reads, if it reads one."""
    [measure] = load(THESAURUS_MODEL).extractors.values()
    assert isinstance(measure, Similarity)
    for plugin in model.plugins():
        if measure.options().keys() <= plugin.options().keys():
            return replace(measure, **{key: plugin.options()[key] for key in measure.options()})
    return None


def _find(model: str | os.PathLike[str]) -> Model:
    if not isinstance(model, str) or model in shipped_models():
        return load(model)
    backends = registry.installed().entries(Similarity.role)
    if model in backends:
        backend = registry.installed().find(model, Similarity.role).component()
        if backend.learns_from:
            raise RtefwError(f"'{model}' must be trained. Run a recipe with it, and give the run's folder.")
        # The thesaurus model has one feature, which its learner returns unchanged, so any backend fits in.
        return replace(load(THESAURUS_MODEL), extractors={model: backend})
    if not Path(model).exists() and len(Path(model).parts) < 2:
        names = [*shipped_models(), *backends]
        raise RtefwError(f"no model, backend or folder is named '{model}'. {suggest(model, names)}")
    return load(model)
