"""Telling which answers belong to one question.

Its text is not enough: `Explain your reasoning.` heads a dozen questions of Beetle. Nor is its id, which
a saved model is not told. So a question is known by its text together with its references.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rtefw.plugin import Batch, digest_value


class Identity(NamedTuple):
    """Digests of a question's text (empty if it has none), and of its references in sorted order."""

    text: str
    references: Sequence[str]


class Asked(NamedTuple):
    group: str
    text: str
    references: frozenset[str]

    def identity(self) -> Identity:
        return Identity(self.text and _digest(self.text), tuple(sorted(map(_digest, self.references))))


def spans_by_question(batch: Batch) -> dict[Asked, list[slice]]:
    spans = defaultdict(list)
    for span in batch.spans:
        text = batch.questions[span.start]
        pair = batch.pairs[span.start]
        group = "" if pair.group == pair.question else pair.group
        spans[Asked(group, text, frozenset(batch.hypotheses[span]))].append(span)
    return spans


def training_questions(batch: Batch) -> dict[Identity, list[slice]]:
    """As `references: closest` leaves each answer one reference, those under one id are gathered again."""
    spans = spans_by_question(batch)
    references: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
    for asked in spans:
        references[asked.group, asked.text] |= asked.references
    questions: defaultdict[Identity, list[slice]] = defaultdict(list)
    for asked, own in spans.items():
        whole = frozenset(references[asked.group, asked.text]) if asked.group else asked.references
        questions[asked._replace(references=whole).identity()] += own
    return dict(sorted(questions.items()))


class Directory:
    """Finds a question among those of the training data."""

    def __init__(self, identities: Iterable[Identity]) -> None:
        self._by_reference = defaultdict(list)
        for number, identity in enumerate(identities):
            for reference in identity.references:
                self._by_reference[reference].append((number, identity))

    def find(self, asked: Asked) -> int | None:
        """The question with this text, if one is given, and these references; or the only one with more."""
        text, references = asked.identity()
        extra = {
            number: len(known.references) - len(references)
            for number, known in self._by_reference.get(references[0], ())
            if text in ("", known.text) and set(references) <= set(known.references)
        }
        matches = [number for number in extra if not extra[number]] or list(extra)
        return matches[0] if len(matches) == 1 else None


def _digest(text: str) -> str:
    return digest_value(text)[:16]
