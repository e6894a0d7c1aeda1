"""The `nli` extractor."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rtefw.plugin import Batch, Floats, Point, Remarks, RtefwError, Verdict, option
from rtefw_plugins.language.clauses import clauses
from rtefw_plugins.neural.base import OnNliModel
from rtefw_plugins.neural.passages import Cutter, Inference, after, closest_first, pairings

_PASSAGE_TOKENS = 96
_FRAGMENT_WORDS = 4
# Chosen on SciEntsBank's training answers. NLI models are slow to see entailment and quick to see conflict.
_MET, _CONTRADICTED = 0.1, 0.9

Claim = list[Inference]
"""One hypothesis, with each passage that may bear on it."""


class _Plan(NamedTuple):
    """What there is to judge in one row."""

    forward: list[Claim]
    backward: list[Claim]
    points: dict[str, Claim]

    def inferences(self) -> Iterator[Inference]:
        for claim in (*self.forward, *self.backward, *self.points.values()):
            yield from claim


class _Reading(NamedTuple):
    """For each claim of a plan, the probabilities that it is entailed and that it is contradicted."""

    forward: Floats
    backward: Floats
    points: Floats
    clauses: list[str]


class Nli(OnNliModel):
    """What a natural language inference model makes of the answer and the reference.

    `forward` asks whether the end of the question and the answer entail or contradict the reference, and
    `backward` asks the same of the reference and the answer. `points` asks it of each clause of the
    reference: the mean, least and greatest entailment, and the greatest contradiction. Columns are log odds,
    but for `points-met`. A reference or an answer of at most four words is put after the question, which
    makes a statement of it.

    A long text is read in passages, and none is cut short. A claim is as entailed, and as contradicted, as
    by the passage that does so most. Each pair of texts is scored once and kept in the cache under a digest.
    """

    name = "nli"

    forward: bool = option(True, "Ask whether the answer entails the reference.")
    backward: bool = option(True, "Ask whether the reference entails the answer.")
    by_clause: bool = option(True, "Judge each clause of the reference, and tell the teacher of them.")
    most_references: int | None = option(
        None, "To save time, read only so many references, the closest in wording. By default, all.", ge=1
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.columns:
            raise RtefwError(f"'{self.name}' has nothing to ask. Set `forward`, `backward` or `by_clause`.")

    @property
    def columns(self) -> tuple[str, ...]:
        names = ["forward-entailed", "forward-contradicted"] * self.forward
        names += ["backward-entailed", "backward-contradicted"] * self.backward
        names += ["points-met", "points-weakest", "points-strongest", "points-contradicted"] * self.by_clause
        return tuple(f"nli-{name}" for name in names)

    def extract(self, batch: Batch) -> Floats:
        return np.array(list(map(self._values, batch.shared(self._read)))).reshape(-1, len(self.columns))

    def remarks(self, batch: Batch) -> Sequence[Remarks]:
        readings = batch.shared(self._read)
        return [_remarks(readings[span]) for span in batch.spans] if self.by_clause else ()

    def infer(self, inferences: Sequence[Inference]) -> Floats:
        """For each premise and hypothesis, the probabilities of entailment, neutral and contradiction."""
        from scipy.special import softmax

        classifier = self._classifier
        found = self._store().vectors(inferences, classifier.logits, "Running the NLI model")
        logits = np.array([found[it][classifier.relations] for it in inferences], float)
        return softmax(logits.reshape(-1, 3), axis=1)

    def _read(self, batch: Batch) -> list[_Reading]:
        cutter = self._cutter(_PASSAGE_TOKENS)
        rows = list(zip(batch.questions, batch.answers, self._references(batch), strict=True))
        plans = {row: self._plan(cutter, *row) for row in dict.fromkeys(rows)}
        wanted = list(dict.fromkeys(it for plan in plans.values() for it in plan.inferences()))
        inferred = dict(zip(wanted, self.infer(wanted)[:, ::2].tolist(), strict=True))

        def judged(claims: Iterable[Claim]) -> Floats:
            return np.array([np.max([inferred[it] for it in claim], axis=0) for claim in claims])

        readings = {
            row: _Reading(judged(it.forward), judged(it.backward), judged(it.points.values()), [*it.points])
            for row, it in plans.items()
        }
        return [readings[row] for row in rows]

    def _references(self, batch: Batch) -> Iterator[str]:
        """For each row its own reference or, if that is not to be read, the closest."""
        for span in batch.spans:
            read = closest_first(batch.answers[span.start], batch.hypotheses[span])[: self.most_references]
            yield from (it if it in read else read[0] for it in batch.hypotheses[span])

    def _plan(self, cutter: Cutter, question: str, answer: str, reference: str) -> _Plan:
        question = cutter.ending(question)

        def claims(premise: str, hypothesis: str, *, in_context: bool) -> list[Claim]:
            is_fragment = len(hypothesis.split()) <= _FRAGMENT_WORDS
            context = question if in_context or is_fragment else ""
            return pairings(
                [after(context, it) for it in cutter.passages(premise)],
                [after(context * is_fragment, it) for it in cutter.passages(hypothesis)],
            )

        forward = claims(answer, reference, in_context=True)
        backward = claims(reference, answer, in_context=False) if self.backward else []
        pieces = [it for clause in clauses(reference) for it in cutter.passages(clause)]
        if not self.by_clause:
            points = {}
        elif len(pieces) > 1:
            premises = [after(question, it) for it in cutter.passages(answer)]
            points = dict(zip(pieces, pairings(premises, pieces), strict=True))
        else:
            points = {next(iter(pieces), reference): forward[0]}
        return _Plan(forward * self.forward, backward, points)

    def _values(self, reading: _Reading) -> list[float]:
        values = []
        for claims in filter(len, (reading.forward, reading.backward)):
            values += [_log_odds(claims[:, 0].mean()), _log_odds(claims[:, 1].max())]
        if self.by_clause:
            entailed, contradicted = reading.points.T
            values += [entailed.mean(), *map(_log_odds, (entailed.min(), entailed.max(), contradicted.max()))]
        return values


def _log_odds(probability: float) -> float:
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def _remarks(readings: Sequence[_Reading]) -> Remarks:
    closest = max(readings, key=lambda it: it.points[:, 0].mean())
    verdicts = [_verdict(*it) for it in closest.points]
    doubts = [
        "It may not agree with the reference." if reading is closest else f'It may contradict "{clause}".'
        for reading in (closest, *readings)
        for clause, probabilities in zip(reading.clauses, reading.points, strict=True)
        if _verdict(*probabilities) == "contradicted"
    ]
    return Remarks(points=tuple(map(Point, closest.clauses, verdicts)), doubts=tuple(doubts[:1]))


def _verdict(entailed: float, contradicted: float) -> Verdict:
    return "contradicted" if contradicted >= _CONTRADICTED else "met" if entailed >= _MET else "missed"
