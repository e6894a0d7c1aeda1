"""Extractors, similarity backends and checks under test."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import NoReturn, get_args

import numpy as np

from rtefw.engine.recipe.objects import plugin_from
from rtefw.plugin import (
    Analysis,
    Analyzer,
    Batch,
    Check,
    Extractor,
    Floats,
    LearnsFrom,
    Pair,
    Remarks,
    Similarity,
    State,
    Verdict,
)
from rtefw.plugin.checks import as_feature
from rtefw.testing import samples
from rtefw.testing.subject import Result, Subject


class ExtractorSubject(Subject[Extractor | Check]):
    @property
    def pairs(self) -> Sequence[Pair]:
        own = samples.WORDS if isinstance(self.plugin, Similarity) else samples.ANSWERS
        return self.inputs.get("pairs", own)

    @property
    def items(self) -> list[Pair]:
        return [replace(pair, gold=None) for pair in self.pairs]

    @property
    def learns(self) -> bool:
        return self.plugin.learns_from != LearnsFrom.NOTHING

    def learn(self, share: float = 1) -> tuple[Extractor | Check, State]:
        plugin = replace(self.plugin)
        pairs = {LearnsFrom.TEXTS: self.items, LearnsFrom.LABELS: self.pairs}.get(plugin.learns_from, [])
        return plugin, plugin.fit(self.batch(pairs[: round(share * len(pairs))])) if self.learns else {}

    def batch(self, pairs: Sequence[Pair]) -> Batch:
        return Batch(pairs, self._analyze, self._parse)

    def describe(self, item: Pair) -> str:
        return f"{item.text!r:.80} against {item.references[0]!r:.80}"

    def apply(self, plugin: Extractor | Check, items: Sequence[Pair]) -> list[Result]:
        batch = self.batch(items)
        remarks, extractor = self._remarks(plugin, batch), as_feature(plugin)
        values = self._values(extractor.with_state(plugin.state) if self.learns else extractor, batch)
        if isinstance(plugin, Similarity):
            self._check_backend(plugin, batch)
        return [Result(values[span], remark) for span, remark in zip(batch.spans, remarks, strict=True)]

    @cached_property
    def results(self) -> list[Result]:
        results = self.apply(self.fitted, self.items)
        knows_some = not all(np.isnan(result.numbers).all() for result in results)
        self.require(knows_some, "can judge no pair of the sample. Pass `pairs` that it knows.")
        if isinstance(self.fitted, Similarity):
            lines = self.fitted.explain(self.items[0].text, self.items[0].references[0])
            for method, texts in {"explain": lines, "vocabulary": self.fitted.vocabulary()}.items():
                self.require(_are_strings(texts), f"must give a list of strings from `{method}`.")
        return results

    def try_awkward(self) -> None:
        self.apply(self.fitted, samples.awkward_pairs(self.pairs[0]))
        # A blank on its own catches a division by the maximum of the batch.
        self.apply(self.fitted, [Pair(text="", references=("...",))])

    def _values(self, plugin: Extractor, batch: Batch) -> Floats:
        columns = plugin.columns
        are_named = columns and _are_strings(columns) and all(columns) and len(set(columns)) == len(columns)
        self.require(are_named, f"has the columns {columns!r}. Give a tuple of distinct names.")
        values = np.array(plugin.extract(batch), dtype=float)
        values = values[:, None] if values.ndim == 1 else values
        self.require(
            values.shape == (shape := (len(batch), len(columns))),
            f"gave values of shape {values.shape}, where its rows and `columns` make {shape}.",
        )
        for pair, row in zip(batch.pairs, values, strict=True):
            self.require(
                np.all(np.isfinite(row) | np.isnan(row) & plugin.may_be_unknown),
                f"gave {row.tolist()} for {self.describe(pair)}. "
                "Give finite values, or NaN if it sets `may_be_unknown`.",
            )
        return values

    def _remarks(self, plugin: Extractor | Check, batch: Batch) -> list[Remarks]:
        remarks = list(plugin.remarks(batch)) or [Remarks()] * len(batch.spans)
        self.require(
            len(remarks) == len(batch.spans) and all(isinstance(remark, Remarks) for remark in remarks),
            f"gave {len(remarks)} remarks for {len(batch.spans)} pairs. Give one `Remarks` for each span.",
        )
        for remark in remarks:
            sentences = [remark.unreadable, *(text for text, _ in remark.points)]
            texts = remark.doubts, remark.matched, remark.opposed, sentences
            self.require(
                all(map(_are_strings, texts))
                and all(verdict in get_args(Verdict) for _, verdict in remark.points)
                and all(word == word.lower() for word in (*remark.matched, *remark.opposed)),
                f"remarked {remark}. Give tuples of strings, with words in lower case "
                f"and verdicts from {get_args(Verdict)}.",
            )
        return remarks

    def _check_backend(self, backend: Similarity, batch: Batch) -> None:
        scores = backend.score(batch.texts, batch.hypotheses)
        self.require(
            isinstance(scores, np.ndarray) and scores.dtype.kind == "f" and scores.shape == (len(batch),),
            "must give a NumPy array of floats from `score`, with one for each pair of words.",
        )

    @cached_property
    def _analyze(self) -> Analysis:
        return Analysis(plugin_from(self.inputs.get("analyzer", "english"), Analyzer, "analyzer").analyze)

    @cached_property
    def _parse(self) -> Analysis:
        if not self.plugin.needs_parser():
            return Analysis(self._refuse_parse)
        self.require("parser" in self.inputs, 'uses a parser. Pass one to the checks, as in parser="spacy".')
        return Analysis(plugin_from(self.inputs["parser"], Analyzer, "parser").analyze)

    def _refuse_parse(self, _texts: Sequence[str]) -> NoReturn:
        raise AssertionError(f"'{self.title}' asked for a parse. Declare that with `uses_parser = True`.")


def _are_strings(values: Sequence[object]) -> bool:
    return not isinstance(values, str) and all(isinstance(value, str) for value in values)
