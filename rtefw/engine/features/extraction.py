"""Running extractors over pairs, with the analysis shared and the results cached."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress
from operator import attrgetter
from typing import NoReturn, TypeVar, cast

import numpy as np

from rtefw import progress
from rtefw.engine.features.code import digest_plugin
from rtefw.engine.features.preparation import Preparation
from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value
from rtefw.plugin import (
    TRAIN,
    Analysis,
    Batch,
    Cache,
    Check,
    Extractor,
    Floats,
    Integers,
    LearnsFrom,
    Pair,
    Plugin,
    Remarks,
    State,
    in_parallel,
)

Columns = dict[str, Floats]
"""For each feature, by its label in the recipe: its values, of shape (n_pairs, n_columns)."""
_Job = tuple[list[str], Sequence[Pair]]
"""The labels of some features, and a batch of pairs to extract them from."""
_Fittable = TypeVar("_Fittable", bound=Extractor | Check)

COMPUTED = Cache("computed")
"""Features, fitted states, tuned options and an ablation's predictions."""

# Fixed, whatever the number of workers, since a value may round differently among other rows.
_PAIRS_PER_BATCH = 1000


class Extraction:
    """Fits and applies extractors. Each text is analysed once in its lifetime."""

    def __init__(self, preparation: Preparation, cache: Cache | None = None) -> None:
        self.preparation = preparation
        self._cache = cache
        self._analyze = Analysis(preparation.analyzer.analyze)
        self._parse = Analysis(preparation.parser.analyze if preparation.parser else _undeclared_parser)
        self._digests: dict[object, str] = {}

    def fit(self, plugin: _Fittable, pairs: Sequence[Pair]) -> _Fittable:
        """The plugin, fitted on as much of the training pairs as its `learns_from` allows."""
        if plugin.learns_from == LearnsFrom.NOTHING:
            return plugin
        if plugin.learns_from != LearnsFrom.LABELS:
            pairs = _without_gold(pairs) if plugin.learns_from == LearnsFrom.TEXTS else []

        def learn() -> State:
            return plugin.fit(self._batches(pairs)(plugin.needs_parser()))

        if self._cache is None:
            state = learn()
        else:
            # What is learned from resources alone serves every recipe, however it prepares its pairs.
            key = (self._key(plugin), _digest_pairs(pairs)) if pairs else self._digest(plugin)
            state = self._cache.get_or_compute(("state", key), learn)
        return cast(_Fittable, plugin.with_state(state))

    def extract(self, extractors: Mapping[str, Extractor], pairs: Sequence[Pair]) -> Columns:
        """The values of fitted extractors. They never see the gold of these pairs."""
        starts = range(0, len(pairs), _PAIRS_PER_BATCH)
        batches = [pairs[start : start + _PAIRS_PER_BATCH] for start in starts]
        if self._cache:
            blocks = self._load_or_compute(self._cache, extractors, batches)
        else:
            blocks = list(self._compute(extractors, [(list(extractors), batch) for batch in batches]))
        return {
            label: np.vstack([np.empty((0, len(extractor.columns))), *(block[label] for block in blocks)])
            for label, extractor in extractors.items()
        }

    def out_of_fold(self, extractor: Extractor, pairs: Sequence[Pair], folds: Integers) -> Floats:
        """Values of shape (n_pairs, n_columns), each row from the extractor as fitted on the other folds."""
        values = np.empty((len(pairs), len(extractor.columns)))
        for fold in np.unique(folds):
            fitted = self.fit(extractor, list(compress(pairs, folds != fold)))
            [values[folds == fold]] = self.extract(
                {"": fitted}, list(compress(pairs, folds == fold))
            ).values()
        return values

    def extract_with_remarks(
        self, extractors: Mapping[str, Extractor], checks: Iterable[Extractor | Check], pairs: Sequence[Pair]
    ) -> tuple[Columns, list[Remarks]]:
        """The values of fitted extractors, with their remarks and those of the checks.

        The checks see every reference, whatever the recipe's rule. Nothing is cached.
        """
        pairs = _without_gold(pairs)
        batch = self._batches(pairs)
        columns = {label: self._values(extractor, batch) for label, extractor in extractors.items()}
        remarks = [extractor.remarks(batch(self._parses(extractor))) for extractor in extractors.values()]
        if self.preparation.drops_references:
            batch = cache(partial(self._batch, pairs))
        remarks += [check.remarks(batch(self._parses(check))) for check in checks]
        by_pair = zip([Remarks()] * len(pairs), *filter(None, remarks), strict=True)
        return columns, list(map(Remarks.merged, by_pair))

    def _load_or_compute(
        self, cache: Cache, extractors: Mapping[str, Extractor], batches: list[Sequence[Pair]]
    ) -> list[Columns]:
        """The values of each batch. New ones are cached as they come, so that long work resumes."""
        digests = {
            label: digest_value(
                [self._key(extractor), dict(extractor.state) if extractor.learns_from else None]
            )
            for label, extractor in extractors.items()
        }
        blocks, incomplete, jobs = [], [], []
        for pairs in batches:
            data = _digest_pairs(_without_gold(pairs))
            keys = {label: ("values", digest, data) for label, digest in digests.items()}
            blocks.append({label: entry["values"] for label in keys if (entry := cache.get(keys[label]))})
            if missing := [label for label in keys if label not in blocks[-1]]:
                incomplete.append((blocks[-1], keys))
                jobs.append((missing, pairs))
        if batches and extractors and not jobs:
            progress.log.info("Reusing the cached features of %s pairs", f"{sum(map(len, batches)):,}")
        for (block, keys), columns in zip(incomplete, self._compute(extractors, jobs), strict=True):
            for label, values in columns.items():
                cache.put(keys[label], {"values": values})
            block.update(columns)
        return blocks

    def _compute(self, extractors: Mapping[str, Extractor], jobs: list[_Job]) -> Iterator[Columns]:
        if not jobs:
            return
        work = partial(self._run_job, {label: extractors[label] for labels, _ in jobs for label in labels})
        unlabelled = ((labels, _without_gold(pairs)) for labels, pairs in jobs)
        sizes = [len(pairs) for _, pairs in jobs]
        with progress.task(f"Extracting the features of {sum(sizes):,} pairs", sum(sizes)) as advance:
            for size, columns in zip(sizes, in_parallel(work, unlabelled), strict=True):
                advance(size)
                yield columns

    def _run_job(self, extractors: Mapping[str, Extractor], job: _Job) -> Columns:
        labels, pairs = job
        batch = self._batches(pairs)
        return {label: self._values(extractors[label], batch) for label in labels}

    def _values(self, extractor: Extractor, batches: Callable[[bool], Batch]) -> Floats:
        batch = batches(self._parses(extractor))
        starts = np.array([span.start for span in batch.spans], np.intp)
        return self.preparation.combine(_checked_values(extractor, batch), starts)

    def _parses(self, plugin: Extractor | Check) -> bool:
        return bool(self.preparation.parser) and plugin.needs_parser()

    def _batches(self, pairs: Sequence[Pair]) -> Callable[[bool], Batch]:
        """The batch of these pairs with the parser or without, each made when first asked for."""
        return cache(partial(self._batch, self.preparation.choose_references(pairs, self._analyze)))

    def _batch(self, pairs: Sequence[Pair], parses: bool) -> Batch:
        # The parser is in the cache key only of extractors that declare it, so no other may reach it.
        parse = self._parse if parses else Analysis(_undeclared_parser)
        return Batch(pairs, self._analyze, parse, with_question=self.preparation.text == "question+answer")

    def _key(self, plugin: Extractor | Check) -> object:
        """What the plugin's results depend on, besides the pairs and its state."""
        preparation = self.preparation
        analyzers = preparation.analyzers if plugin.needs_parser() else [preparation.analyzer]
        return [self._digest(plugin), *map(self._digest, analyzers)], preparation.text, preparation.references

    def _digest(self, plugin: Plugin) -> str:
        """`digest_plugin`, which reads many files, once for each plugin."""
        key = repr(plugin), *map(type, plugin.parts())
        if key not in self._digests:
            self._digests[key] = digest_plugin(plugin)
        return self._digests[key]


def column_names(extractors: Mapping[str, Extractor]) -> list[str]:
    """The heading of each column. A feature with a label of its own lends it to its columns."""
    return [
        column if label == extractor.name else label if len(extractor.columns) == 1 else f"{label}.{column}"
        for label, extractor in extractors.items()
        for column in extractor.columns
    ]


def _checked_values(extractor: Extractor, batch: Batch) -> Floats:
    values = np.asarray(extractor.extract(batch), dtype=np.float64)
    values = values[:, None] if values.ndim == 1 else values
    if values.shape != (expected := (len(batch), len(extractor.columns))):
        raise RtefwError(
            f"The extractor '{extractor.name}' gave values of shape {values.shape}, where {expected} was "
            "expected. It must give a row for each row of the batch and a value for each of its `columns`."
        )
    faulty = (np.isinf(values) if extractor.may_be_unknown else ~np.isfinite(values)).any(axis=1)
    if faulty.any():
        row = int(faulty.argmax())
        raise RtefwError(
            f"{batch.pairs[row].place}: the extractor '{extractor.name}' gave {values[row].tolist()}. "
            "It must give finite values, or NaN if it sets `may_be_unknown`."
        )
    return values


def _without_gold(pairs: Sequence[Pair]) -> list[Pair]:
    return [replace(pair, gold=None, split=TRAIN) for pair in pairs]


def _digest_pairs(pairs: Sequence[Pair]) -> str:
    contents = attrgetter("id", "group", "domain", "question", "text", "references", "gold")
    return digest_value(list(map(contents, pairs)))


def _undeclared_parser(_texts: Sequence[str]) -> NoReturn:
    raise RtefwError("An extractor asked for a parse. It must declare that with `uses_parser = True`.")
