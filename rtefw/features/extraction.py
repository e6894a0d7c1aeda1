"""Running extractors over pairs, with the analysis shared and the results cached."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NoReturn

import numpy as np

from rtefw import progress
from rtefw.errors import RtefwError
from rtefw.features.cache import Cache
from rtefw.features.preparation import Preparation
from rtefw.files.digest import digest_value
from rtefw.plugin import TRAIN, Analysis, Batch, Extractor, Floats, LearnsFrom, Pair, Remarks

Columns = dict[str, Floats]
"""For each feature's label, a row for each pair and a column for each of the extractor's columns."""

_PAIRS_PER_BATCH = 20_000


class Extraction:
    def __init__(self, preparation: Preparation, cache: Cache | None = None) -> None:
        self._preparation = preparation
        self._cache = cache
        self._analyze = Analysis(preparation.analyzer.analyze)
        self._parse = Analysis(preparation.parser.analyze if preparation.parser else _undeclared_parser)

    def fit(self, extractor: Extractor, pairs: Sequence[Pair]) -> Extractor:
        """The extractor, fitted on as much of the training pairs as it may see."""
        if extractor.learns_from == LearnsFrom.NOTHING:
            return extractor
        if extractor.learns_from != LearnsFrom.LABELS:
            pairs = _without_gold(pairs) if extractor.learns_from == LearnsFrom.TEXTS else []

        def learn() -> Mapping[str, object]:
            return extractor.fit(self._batches(pairs)(extractor.needs_parser()))

        if self._cache is None:
            return extractor.with_state(learn())
        # What is learned from resources alone serves every recipe, however it prepares its pairs.
        inputs = (
            self._key(self._cache, extractor, _digest(pairs)) if pairs else self._cache.identity(extractor)
        )
        return extractor.with_state(self._cache.get_or_compute(("state", inputs), learn))

    def extract(self, extractors: Mapping[str, Extractor], pairs: Sequence[Pair]) -> Columns:
        """The values of fitted extractors. They never see the gold of these pairs."""
        blocks = [
            self._extract_batch(extractors, _without_gold(pairs[start : start + _PAIRS_PER_BATCH]))
            for start in range(0, len(pairs), _PAIRS_PER_BATCH)
        ]
        return {
            label: np.vstack([np.empty((0, len(extractor.columns))), *(block[label] for block in blocks)])
            for label, extractor in extractors.items()
        }

    def examine(
        self, extractors: Mapping[str, Extractor], checks: Iterable[Extractor], pairs: Sequence[Pair]
    ) -> tuple[Columns, list[Remarks]]:
        """The values of fitted extractors, with their remarks and those of the checks.

        The checks see every reference, whatever the rule. Nothing is cached.
        """
        pairs = _without_gold(pairs)
        batch = self._batches(pairs)
        columns = {label: self._values(it, batch(it.needs_parser())) for label, it in extractors.items()}
        remarks = [it.remarks(batch(it.needs_parser())) for it in extractors.values()]
        if self._preparation.drops_references:
            batch = cache(partial(self._batch, pairs))
        remarks += [it.remarks(batch(it.needs_parser())) for it in checks]
        by_pair = zip([Remarks()] * len(pairs), *filter(None, remarks), strict=True)
        return columns, list(map(Remarks.merged, by_pair))

    def _extract_batch(self, extractors: Mapping[str, Extractor], pairs: Sequence[Pair]) -> Columns:
        columns: Columns = {}
        keys = {}
        if self._cache:
            data = _digest(pairs)
            for label, extractor in extractors.items():
                state = dict(extractor.state) if extractor.learns_from else None
                keys[label] = digest_value(("values", self._key(self._cache, extractor, data), state))
                if entry := self._cache.get(keys[label]):
                    columns[label] = entry["values"]
        missing = [label for label in extractors if label not in columns]
        if not missing:
            if columns:
                progress.log.info("Reusing the cached features of %s pairs", f"{len(pairs):,}")
            return columns
        batch = self._batches(pairs)
        with progress.task(f"Extracting the features of {len(pairs):,} pairs", len(missing)) as advance:
            for label in missing:
                columns[label] = self._values(extractors[label], batch(extractors[label].needs_parser()))
                if self._cache:
                    self._cache.put(keys[label], {"values": columns[label]})
                advance(1)
        return columns

    def _values(self, extractor: Extractor, batch: Batch) -> Floats:
        starts = np.array([span.start for span in batch.spans], np.intp)
        return self._preparation.combine(_checked_values(extractor, batch), starts)

    def _batches(self, pairs: Sequence[Pair]) -> Callable[[bool], Batch]:
        """The batch of these pairs with the parser or without, each made when first asked for."""
        return cache(partial(self._batch, self._preparation.choose_references(pairs, self._analyze)))

    def _batch(self, pairs: Sequence[Pair], parses: bool) -> Batch:
        # The parser is in the cache key only of extractors that declare it, so no other may reach it.
        parse = self._parse if parses else Analysis(_undeclared_parser)
        return Batch(pairs, self._analyze, parse, with_question=self._preparation.text == "question+answer")

    def _key(self, cache: Cache, extractor: Extractor, data: str) -> object:
        preparation = self._preparation
        analyzers = preparation.analyzers if extractor.needs_parser() else [preparation.analyzer]
        plugins = [cache.identity(plugin) for plugin in (extractor, *analyzers)]
        return plugins, preparation.text, preparation.references, data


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


def _digest(pairs: Sequence[Pair]) -> str:
    return digest_value([(it.id, it.group, it.question, it.text, it.references, it.gold) for it in pairs])


def _undeclared_parser(_texts: Sequence[str]) -> NoReturn:
    raise RtefwError("An extractor asked for a parse. It must declare that with `uses_parser = True`.")
