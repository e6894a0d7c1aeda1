"""Running extractors over pairs, with the analysis shared and the results cached."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import NoReturn

import numpy as np

from rtefw import progress
from rtefw.engine.features.cache import Cache
from rtefw.engine.features.preparation import Preparation
from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value
from rtefw.plugin import TRAIN, Analysis, Batch, Extractor, Floats, LearnsFrom, Pair, Remarks, in_parallel

Columns = dict[str, Floats]
"""For each feature's label, a row for each pair and a column for each of the extractor's columns."""
_Wanted = tuple[list[str], Sequence[Pair]]
"""The labels of some features, and a batch of pairs."""

# The same however the work is shared out, since a value may round differently among other rows.
_PAIRS_PER_BATCH = 1000


class Extraction:
    def __init__(self, preparation: Preparation, cache: Cache | None = None) -> None:
        self.preparation = preparation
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
        cache = self._cache
        inputs = (self._identity(cache, extractor), _digest(pairs)) if pairs else cache.identity(extractor)
        return extractor.with_state(cache.get_or_compute(("state", inputs), learn))

    def extract(self, extractors: Mapping[str, Extractor], pairs: Sequence[Pair]) -> Columns:
        """The values of fitted extractors. They never see the gold of these pairs."""
        starts = range(0, len(pairs), _PAIRS_PER_BATCH)
        batches = [pairs[start : start + _PAIRS_PER_BATCH] for start in starts]
        if self._cache:
            blocks = self._through_cache(self._cache, extractors, batches)
        else:
            blocks = list(self._computed(extractors, [(list(extractors), batch) for batch in batches]))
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
        columns = {label: self._values(it, batch(self._parses(it))) for label, it in extractors.items()}
        remarks = [it.remarks(batch(self._parses(it))) for it in extractors.values()]
        if self.preparation.drops_references:
            batch = cache(partial(self._batch, pairs))
        remarks += [it.remarks(batch(self._parses(it))) for it in checks]
        by_pair = zip([Remarks()] * len(pairs), *filter(None, remarks), strict=True)
        return columns, list(map(Remarks.merged, by_pair))

    def _through_cache(
        self, cache: Cache, extractors: Mapping[str, Extractor], batches: list[Sequence[Pair]]
    ) -> list[Columns]:
        """The values of each batch. They are kept as they come, so that long work resumes."""
        identities = {
            label: digest_value([self._identity(cache, it), dict(it.state) if it.learns_from else None])
            for label, it in extractors.items()
        }
        blocks, gaps, wanted = [], [], []
        for pairs in batches:
            data = _digest(_without_gold(pairs))
            keys = {label: ("values", identity, data) for label, identity in identities.items()}
            blocks.append({label: entry["values"] for label in keys if (entry := cache.get(keys[label]))})
            if missing := [label for label in keys if label not in blocks[-1]]:
                gaps.append((blocks[-1], keys))
                wanted.append((missing, pairs))
        if batches and extractors and not gaps:
            progress.log.info("Reusing the cached features of %s pairs", f"{sum(map(len, batches)):,}")
        for (block, keys), columns in zip(gaps, self._computed(extractors, wanted), strict=True):
            for label, values in columns.items():
                cache.put(keys[label], {"values": values})
            block.update(columns)
        return blocks

    def _computed(self, extractors: Mapping[str, Extractor], wanted: list[_Wanted]) -> Iterator[Columns]:
        if not wanted:
            return
        needed = {label: extractors[label] for labels, _ in wanted for label in labels}
        blinded = ((labels, _without_gold(pairs)) for labels, pairs in wanted)
        sizes = [len(pairs) for _, pairs in wanted]
        with progress.task(f"Extracting the features of {sum(sizes):,} pairs", sum(sizes)) as advance:
            for size, columns in zip(
                sizes, in_parallel(partial(self._columns, needed), blinded), strict=True
            ):
                advance(size)
                yield columns

    def _columns(self, extractors: Mapping[str, Extractor], wanted: _Wanted) -> Columns:
        labels, pairs = wanted
        batch = self._batches(pairs)
        return {it: self._values(extractors[it], batch(self._parses(extractors[it]))) for it in labels}

    def _parses(self, extractor: Extractor) -> bool:
        return bool(self.preparation.parser) and extractor.needs_parser()

    def _values(self, extractor: Extractor, batch: Batch) -> Floats:
        starts = np.array([span.start for span in batch.spans], np.intp)
        return self.preparation.combine(_checked_values(extractor, batch), starts)

    def _batches(self, pairs: Sequence[Pair]) -> Callable[[bool], Batch]:
        """The batch of these pairs with the parser or without, each made when first asked for."""
        return cache(partial(self._batch, self.preparation.choose_references(pairs, self._analyze)))

    def _batch(self, pairs: Sequence[Pair], parses: bool) -> Batch:
        # The parser is in the cache key only of extractors that declare it, so no other may reach it.
        parse = self._parse if parses else Analysis(_undeclared_parser)
        return Batch(pairs, self._analyze, parse, with_question=self.preparation.text == "question+answer")

    def _identity(self, cache: Cache, extractor: Extractor) -> object:
        preparation = self.preparation
        analyzers = preparation.analyzers if extractor.needs_parser() else [preparation.analyzer]
        plugins = [cache.identity(plugin) for plugin in (extractor, *analyzers)]
        return plugins, preparation.text, preparation.references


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
    return digest_value(
        [(it.id, it.group, it.domain, it.question, it.text, it.references, it.gold) for it in pairs]
    )


def _undeclared_parser(_texts: Sequence[str]) -> NoReturn:
    raise RtefwError("An extractor asked for a parse. It must declare that with `uses_parser = True`.")
