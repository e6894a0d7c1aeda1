"""An answer and its key, read once for all the checks."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, pairwise

from rtefw.plugin import Batch
from rtefw_plugins.checks.conflicts import Stance, closest_stance, links
from rtefw_plugins.checks.key import Key, Reference, read_key
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.coverage import foreign_language
from rtefw_plugins.language.negation import CONTRACTIONS
from rtefw_plugins.language.passage import FUNCTION_WORDS, Passage
from rtefw_plugins.language.reading import Passages
from rtefw_plugins.language.spelling import meant_by

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,}(?![\w'’])")
_NEARLY_ALL = 0.85
_MOST_SLIPS = 500
"""Each is sought among all the words of the key, so a flood of them would take long."""
_SMALL = FUNCTION_WORDS.union(CONTRACTIONS)
_OTHER_CLAIM = re.compile(r",? (?:or|/|and also|but also) (?=\S+ \S+ \S)", re.IGNORECASE)


@dataclass(frozen=True)
class Case:
    key: Key
    written: str
    text: str
    """The answer, with its misspellings of the key's words put right."""
    misspellings: dict[str, str]
    """The word that each stands for."""
    answer: Passage
    statements: list[Passage]
    """Its distinct clauses."""
    _languages: dict[tuple[str, ...], str] = field(default_factory=dict, init=False)

    @cached_property
    def is_english(self) -> bool:
        return self.key.is_english and not self.foreign_language()

    @cached_property
    def is_copy(self) -> bool:
        return bool(self.answer.tokens) and self.answer.tokens in [
            it.whole.tokens for it in self.key.references
        ]

    @cached_property
    def nearest(self) -> Reference:
        """The reference that it has the greatest share of, and the longest of those."""
        return max(self.key.references, key=lambda it: (self.share_of(it), len(it.whole.terms)))

    @cached_property
    def has_exact_words(self) -> bool:
        """Whether it has nearly every term of that reference in the same form, unlike a paraphrase."""
        words = {term.word for term in self.nearest.whole.terms}
        return len(words.intersection(self.answer.tokens)) >= _NEARLY_ALL * len(words) > 0

    @property
    def neighbours(self) -> Iterator[tuple[str, str]]:
        """Each token with the next."""
        return pairwise(self.answer.tokens)

    @cached_property
    def line(self) -> str:
        """Its tokens, with spaces between them."""
        return " ".join(self.answer.tokens)

    def share_of(self, reference: Reference) -> float:
        """The share of the reference's roots that it has, with no allowance for synonyms."""
        roots = reference.whole.weights.keys()
        return len(roots & self.answer.weights.keys()) / max(len(roots), 1)

    @cached_property
    def found(self) -> dict[str, str]:
        """For each root of a reference that the answer has in some form, the answer's root."""
        return dict(
            chain.from_iterable(links(it.whole, self.answer).same.items() for it in self.key.references)
        )

    @cached_property
    def contradictions(self) -> list[Stance]:
        return [it for it in self.stances if it.opposed is not None and not self.is_copy]

    @cached_property
    def stances(self) -> list[Stance]:
        """What each statement makes of the point that it is about, among those of all the references."""
        key = self.key
        stances = (
            closest_stance(it, key.points_near(it), self.found, key.passages) for it in self.statements
        )
        return list(filter(None, stances))

    def foreign_language(self, covered: tuple[str, ...] = ("en",)) -> str:
        """The answer's language if it is not covered, judged without the words of the key."""
        if covered not in self._languages:
            familiar = self.key.tokens.keys() | self.misspellings if self.misspellings else self.key.tokens
            self._languages[covered] = foreign_language(self.written, covered, familiar)
        return self._languages[covered]

    def as_written(self, words: Iterable[str]) -> tuple[str, ...]:
        """These words of `text`, in each way that the student spelt them."""
        wanted = dict.fromkeys(words)
        if not self.misspellings:
            return tuple(wanted)
        spelt_out = set(_WORD.findall(self.written.lower()))
        corrected = set(self.misspellings.values()) - spelt_out
        misspelt = (written for written, meant in self.misspellings.items() if meant in wanted)
        return (*(word for word in wanted if word not in corrected), *misspelt)


def cases(batch: Batch) -> list[Case]:
    """A case for each of the batch's spans."""
    passages = batch.shared(Passages)
    asked = [(batch.questions[span.start], tuple(batch.hypotheses[span])) for span in batch.spans]
    distinct = {it: read_key(*it, passages) for it in set(asked)}
    keys, written = [distinct[it] for it in asked], [batch.answers[span.start] for span in batch.spans]
    slips = list(map(_misspellings, written, keys))
    texts = list(map(_corrected, written, slips))
    statements = {text: _statements(text, passages) for text in texts}
    passages.read(chain(statements, *statements.values()))
    return [
        Case(key, answer, text, misspellings, passages[text], [passages[it] for it in statements[text]])
        for key, answer, text, misspellings in zip(keys, written, texts, slips, strict=True)
    ]


def _misspellings(written: str, key: Key) -> dict[str, str]:
    words = dict.fromkeys(_WORD.findall(written.lower()))
    strange = (it for it in words if it not in key.tokens and it not in _SMALL and lexicon.is_obscure(it))
    return {word: meant for word in islice(strange, _MOST_SLIPS) if (meant := meant_by(word, key.tokens))}


def _corrected(written: str, misspellings: dict[str, str]) -> str:
    return _WORD.sub(lambda it: misspellings.get(it[0].lower(), it[0]), written) if misspellings else written


def _statements(text: str, passages: Passages) -> list[str]:
    return list(dict.fromkeys(it for claim in _OTHER_CLAIM.split(text) for it in passages.clauses(claim)))
