"""Cutting texts to the size that a network reads well, with nothing left out."""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import chain
from typing import Any

from rtefw_plugins.language.clauses import sentences

Inference = tuple[str, str]
"""A premise and a hypothesis."""

_LONGEST_WORD = 25
_MOST_PAIRINGS, _FEWEST_PREMISES = 400, 2


class TextSplitter:
    def __init__(self, tokenizer: Any, passage_tokens: int, question_tokens: int = 0) -> None:
        self._tokenizer = tokenizer
        self._passage_tokens, self._question_tokens = passage_tokens, question_tokens
        self.passages = cache(self._passages)
        self.question_end = cache(self._question_end)

    def _passages(self, text: str) -> list[str]:
        """The text if it is short. Otherwise runs of whole sentences, and pieces of any that is too long."""
        if len(self._starts(text)) <= self._passage_tokens:
            return [text]
        passages: list[list[str]] = []
        room = 0
        for piece, size in chain.from_iterable(map(self._pieces, sentences(text))):
            if size > room or not passages:
                passages.append([])
                room = self._passage_tokens
            passages[-1].append(piece)
            room -= size
        return [" ".join(pieces) for pieces in passages]

    def _pieces(self, sentence: str) -> Iterator[tuple[str, int]]:
        """Equal parts of a sentence, as few as will fit, each with its size."""
        starts = self._starts(sentence)
        count = -(-len(starts) // self._passage_tokens)
        cuts = [0, *(starts[len(starts) * part // count] for part in range(1, count)), len(sentence)]
        for part in range(count):
            yield sentence[cuts[part] : cuts[part + 1]].strip(), -(-len(starts) // count)

    def _question_end(self, question: str) -> str:
        """The last `question_tokens` of a question, from the start of a word if there are spaces."""
        starts = self._starts(question)
        if len(starts) <= self._question_tokens:
            return question
        cut = [*starts, len(question)][-self._question_tokens - 1]
        return question[max(question.find(" ", max(cut - 1, 0), cut + _LONGEST_WORD), cut) :].strip()

    def _starts(self, text: str) -> list[int]:
        """The offset of each token."""
        return [start for start, _ in self._tokenizer.encode(text, add_special_tokens=False).offsets]


def closest_first(text: str, others: Iterable[str]) -> list[str]:
    """The others, from the one whose wording is most like the text's."""
    from rapidfuzz import fuzz, utils

    likeness = partial(fuzz.token_sort_ratio, text, processor=utils.default_process)
    return sorted(sorted(others), key=likeness, reverse=True)


def pairings(premises: list[str], hypotheses: list[str]) -> list[list[Inference]]:
    """Each hypothesis with every premise or, where both are very many, with those closest in wording."""
    most = max(_MOST_PAIRINGS // max(len(hypotheses), 1), _FEWEST_PREMISES)

    def chosen(hypothesis: str) -> list[str]:
        return premises if len(premises) <= most else closest_first(hypothesis, premises)[:most]

    return [[(premise, hypothesis) for premise in chosen(hypothesis)] for hypothesis in hypotheses]


def with_question(question: str, text: str) -> str:
    return f"{question} {text}".strip()
