"""The `nli` extractor, and what it shares with `fine-tuned-nli`. The model itself is in `classifier`."""

from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np

from rtefw.plugin import Batch, Extractor, Floats, Point, Remarks, RtefwError, Verdict, option
from rtefw_plugins.language.clauses import clauses
from rtefw_plugins.networks.hub import NETWORKS, OnPretrainedModel
from rtefw_plugins.neural.passages import Inference, TextSplitter, closest_first, pairings, with_question

if TYPE_CHECKING:
    from rtefw_plugins.neural.classifier import Classifier

XSMALL = "cross-encoder/nli-deberta-v3-xsmall@a150876415327c80daeff35ca6f68f5ed8cf5c24"
_PASSAGE_TOKENS = 96
_FRAGMENT_WORDS = 4
# Chosen on SciEntsBank's training answers. NLI models under-predict entailment and over-predict conflict.
_MET, _CONTRADICTED = 0.1, 0.9

Claim = list[Inference]
"""One hypothesis, with each passage that may bear on it."""


class OnNliModel(OnPretrainedModel, Extractor):
    groups = ("neural",)
    # In bfloat16. In float32 values agree to 1e-4.
    tolerance = 0.5

    model: str = option(
        XSMALL, "An NLI model: its folder, or its name on the hub with an optional @revision."
    )
    precision: Literal["auto", "float32", "bfloat16"] = option(
        "auto", "`auto` is bfloat16 where the processor has it, which is much faster."
    )
    question_tokens: int = option(32, "How much of the question's end is read with the answer.", ge=0, le=48)

    @property
    def _classifier(self) -> "Classifier":
        from rtefw_plugins.neural.classifier import load_classifier

        return load_classifier(self._files, self.precision)

    def _splitter(self, passage_tokens: int) -> TextSplitter:
        return TextSplitter(self._classifier.tokenizer, passage_tokens, self.question_tokens)

    def _cache_key(self) -> list[object]:
        return [self.name, self.version, self._files.fingerprint, str(self._classifier.dtype)]


class _Plan(NamedTuple):
    """The claims to judge in one row."""

    forward: list[Claim]
    backward: list[Claim]
    points: dict[str, Claim]

    def inferences(self) -> Iterator[Inference]:
        for claim in (*self.forward, *self.backward, *self.points.values()):
            yield from claim


class _Probabilities(NamedTuple):
    """Arrays of shape (n_claims, 2): the probabilities that each claim is entailed and contradicted."""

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
        values = [self._values(result) for result in batch.shared(self._infer_rows)]
        return np.reshape(values, (-1, len(self.columns)))

    def remarks(self, batch: Batch) -> Sequence[Remarks]:
        results = batch.shared(self._infer_rows)
        return [_remarks(results[span]) for span in batch.spans] if self.by_clause else ()

    def infer(self, inferences: Sequence[Inference]) -> Floats:
        """(n_inferences, 3): the probabilities of entailment, neutral and contradiction."""
        from scipy.special import softmax

        classifier = self._classifier
        found = NETWORKS.vectors(self._cache_key(), inferences, classifier.logits, "Running the NLI model")
        logits = np.array([found[pair][classifier.relations] for pair in inferences], float)
        return softmax(logits.reshape(-1, 3), axis=1)

    def _infer_rows(self, batch: Batch) -> list[_Probabilities]:
        splitter = self._splitter(_PASSAGE_TOKENS)
        rows = list(zip(batch.questions, batch.answers, self._references(batch), strict=True))
        plans = {row: self._plan(splitter, *row) for row in dict.fromkeys(rows)}
        wanted = list(dict.fromkeys(pair for plan in plans.values() for pair in plan.inferences()))
        inferred = dict(zip(wanted, self.infer(wanted)[:, ::2].tolist(), strict=True))

        def judged(claims: Iterable[Claim]) -> Floats:
            return np.array([np.max([inferred[pair] for pair in claim], axis=0) for claim in claims])

        results = {
            row: _Probabilities(judged(forward), judged(backward), judged(points.values()), list(points))
            for row, (forward, backward, points) in plans.items()
        }
        return [results[row] for row in rows]

    def _references(self, batch: Batch) -> Iterator[str]:
        """For each row its own reference or, if that is not to be read, the closest."""
        for span in batch.spans:
            read = closest_first(batch.answers[span.start], batch.hypotheses[span])[: self.most_references]
            yield from (reference if reference in read else read[0] for reference in batch.hypotheses[span])

    def _plan(self, splitter: TextSplitter, question: str, answer: str, reference: str) -> _Plan:
        question = splitter.question_end(question)

        def claims(premise: str, hypothesis: str, *, in_context: bool) -> list[Claim]:
            is_fragment = len(hypothesis.split()) <= _FRAGMENT_WORDS
            context = question if in_context or is_fragment else ""
            return pairings(
                [with_question(context, passage) for passage in splitter.passages(premise)],
                [with_question(context * is_fragment, passage) for passage in splitter.passages(hypothesis)],
            )

        forward = claims(answer, reference, in_context=True)
        backward = claims(reference, answer, in_context=False) if self.backward else []
        pieces = [piece for clause in clauses(reference) for piece in splitter.passages(clause)]
        if not self.by_clause:
            points = {}
        elif len(pieces) > 1:
            premises = [with_question(question, passage) for passage in splitter.passages(answer)]
            points = dict(zip(pieces, pairings(premises, pieces), strict=True))
        else:
            points = {next(iter(pieces), reference): forward[0]}
        return _Plan(forward * self.forward, backward, points)

    def _values(self, result: _Probabilities) -> list[float]:
        values = []
        for claims in filter(len, (result.forward, result.backward)):
            values += [_log_odds(claims[:, 0].mean()), _log_odds(claims[:, 1].max())]
        if self.by_clause:
            entailed, contradicted = result.points.T
            values += [entailed.mean(), *map(_log_odds, (entailed.min(), entailed.max(), contradicted.max()))]
        return values


def _log_odds(probability: float) -> float:
    return float(np.log((probability + 1e-4) / (1 - probability + 1e-4)))


def _remarks(results: Sequence[_Probabilities]) -> Remarks:
    closest = max(results, key=lambda result: result.points[:, 0].mean())
    verdicts = [_verdict(*probabilities) for probabilities in closest.points]
    doubts = [
        "It may not agree with the reference." if result is closest else f'It may contradict "{clause}".'
        for result in (closest, *results)
        for clause, probabilities in zip(result.clauses, result.points, strict=True)
        if _verdict(*probabilities) == "contradicted"
    ]
    return Remarks(points=tuple(map(Point, closest.clauses, verdicts)), doubts=tuple(doubts[:1]))


def _verdict(entailed: float, contradicted: float) -> Verdict:
    return "contradicted" if contradicted >= _CONTRADICTED else "met" if entailed >= _MET else "missed"
