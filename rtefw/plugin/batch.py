"""The rows that an extractor works on, and the analysis that all extractors share."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import accumulate, chain, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin.cleaning import clean
from rtefw.plugin.document import Document
from rtefw.plugin.pair import Pair

T = TypeVar("T")


class Analysis:
    """An analyzer's documents, made once for each distinct text."""

    def __init__(self, analyze: Callable[[Sequence[str]], Iterable[Document]]) -> None:
        self._analyze = analyze
        self._documents = {"": Document()}

    def __call__(self, texts: Sequence[str]) -> list[Document]:
        if new := sorted(set(texts) - self._documents.keys()):
            self._documents.update(zip(new, self._analyze(new), strict=True))
        return [self._documents[text] for text in texts]


class Batch:
    """Rows of a text T and a hypothesis H: a row for each reference of each pair.

    Texts are analysed and parsed on first use. Gold labels are present only when a plugin is fitted on them.
    """

    def __init__(
        self, pairs: Sequence[Pair], analyze: Analysis, parse: Analysis, *, with_question: bool = False
    ) -> None:
        self.analyze = analyze
        """The recipe's analyzer, for any texts."""
        self.parse = parse
        """The recipe's parser, for any texts."""
        self.with_question = with_question
        """Whether T starts with the question."""
        self.pairs = [pair for pair in pairs for _ in pair.references]
        """The pair that each row comes from."""
        starts = accumulate((len(pair.references) for pair in pairs), initial=0)
        self.spans = [slice(start, end) for start, end in pairwise(starts)]
        """The rows of each pair."""
        self.answers = _cleaned([pair.text for pair in self.pairs])
        self.questions = _cleaned([pair.question for pair in self.pairs])
        self.hypotheses = _cleaned([reference for pair in pairs for reference in pair.references])
        """H for each row."""
        self._shared: dict[Callable[[Batch], Any], Any] = {}

    def __len__(self) -> int:
        return len(self.pairs)

    @cached_property
    def texts(self) -> list[str]:
        """T for each row."""
        if not self.with_question:
            return self.answers
        return [" ".join(filter(None, parts)) for parts in zip(self.questions, self.answers, strict=True)]

    @cached_property
    def documents(self) -> tuple[list[Document], list[Document]]:
        """T and H for each row, from the analyzer."""
        return self._documents_from(self.analyze)

    @cached_property
    def parses(self) -> tuple[list[Document], list[Document]]:
        """T and H for each row, from the parser."""
        return self._documents_from(self.parse)

    def spread(self, values: NDArray[np.float64]) -> NDArray[np.float64]:
        """From shape (n_pairs, ...) to (n_rows, ...): each pair's values, repeated for its references."""
        if len(self.spans) == len(self):
            return values
        return values.repeat([span.stop - span.start for span in self.spans], axis=0)

    def shared(self, compute: Callable[["Batch"], T]) -> T:
        """`compute(self)`, worked out once however many extractors ask for it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        return self._shared[compute]

    def _documents_from(self, analysis: Analysis) -> tuple[list[Document], list[Document]]:
        # A question is analysed apart from its answers: once, and with no arc crossing into an answer.
        questions = self.questions if self.with_question else [""] * len(self)
        texts = list(set(chain(questions, self.answers, self.hypotheses)))
        document = dict(zip(texts, analysis(texts), strict=True))
        parts = list(zip(questions, self.answers, strict=True))
        joined = {
            (question, answer): document[question] + document[answer] if question else document[answer]
            for question, answer in set(parts)
        }
        return [joined[part] for part in parts], [document[text] for text in self.hypotheses]


def _cleaned(texts: list[str]) -> list[str]:
    cleaned = {text: clean(text) for text in set(texts)}
    return [cleaned[text] for text in texts]
