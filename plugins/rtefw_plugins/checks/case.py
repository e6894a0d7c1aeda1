"""An answer and its key, read once for all the checks."""

import re
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from rtefw.plugin import Analysis, Batch
from rtefw_plugins.checks.conflicts import Stance, closest_stance, links
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.clauses import clauses
from rtefw_plugins.language.coverage import foreign_language
from rtefw_plugins.language.negation import CONTRACTIONS
from rtefw_plugins.language.passage import FUNCTION_WORDS, Passage, read
from rtefw_plugins.language.spelling import misspells

_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,}(?![\w'’])")
_OTHER_CLAIM = re.compile(r",? (?:or|/|and also|but also) (?=\S+ \S+ \S)", re.IGNORECASE)


class Reference(NamedTuple):
    text: str
    whole: Passage
    points: dict[str, Passage]


@dataclass(frozen=True)
class Key:
    """A question with its references."""

    question_text: str
    question: Passage
    references: tuple[Reference, ...]

    @cached_property
    def passages(self) -> list[Passage]:
        return [*(it.whole for it in self.references), self.question]

    @cached_property
    def points(self) -> dict[str, Passage]:
        return {text: point for it in self.references for text, point in it.points.items()}

    @cached_property
    def tokens(self) -> dict[str, None]:
        """The distinct tokens, those of the references first."""
        return dict.fromkeys(chain.from_iterable(it.tokens for it in self.passages))

    def has_phrase(self, phrase: str) -> bool:
        """Whether these tokens, with spaces between them, stand somewhere in it."""
        return any(f" {phrase.strip()} " in f" {' '.join(it.tokens)} " for it in self.passages)

    @cached_property
    def reference_roots(self) -> frozenset[str]:
        return frozenset(chain.from_iterable(it.whole.weights for it in self.references))

    @cached_property
    def roots(self) -> frozenset[str]:
        return self.reference_roots.union(self.question.weights)

    @cached_property
    def kindred_roots(self) -> frozenset[str]:
        """Its roots, with their synonyms, relatives and antonyms."""
        entries = map(lexicon.entry, self.roots)
        return self.roots.union(*(it.synonyms | it.relatives | it.antonyms for it in entries))

    @cached_property
    def neighbours(self) -> frozenset[tuple[str, str]]:
        """The tokens that stand side by side somewhere in it."""
        return frozenset(chain.from_iterable(pairwise(it.tokens) for it in self.passages))

    @cached_property
    def is_english(self) -> bool:
        return not all(foreign_language(it.text) for it in self.references)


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

    @cached_property
    def is_english(self) -> bool:
        return self.key.is_english and not self.foreign_language()

    @cached_property
    def is_copy(self) -> bool:
        return bool(self.answer.tokens) and any(
            self.answer.tokens == it.whole.tokens for it in self.key.references
        )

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
        stances = (
            closest_stance(it, self.key.points, self.found, self.key.passages) for it in self.statements
        )
        return list(filter(None, stances))

    def foreign_language(self, covered: Collection[str] = ("en",)) -> str:
        """The answer's language if it is not covered, judged without the words of the key."""
        return foreign_language(self.written, covered, self.key.tokens.keys() | self.misspellings)

    def as_written(self, words: Iterable[str]) -> tuple[str, ...]:
        """These words of `text`, in each way that the student spelt them."""
        wanted = dict.fromkeys(words)
        spelt_out = set(_WORD.findall(self.written.lower()))
        corrected = set(self.misspellings.values()) - spelt_out
        misspelt = (written for written, meant in self.misspellings.items() if meant in wanted)
        return (*(word for word in wanted if word not in corrected), *misspelt)


def cases(batch: Batch) -> list[Case]:
    """A case for each of the batch's spans."""
    asked = [(batch.questions[span.start], tuple(batch.hypotheses[span])) for span in batch.spans]
    keys = {it: _key(*it, batch.analyze) for it in set(asked)}
    return [
        _case(batch.answers[span.start], keys[it], batch.analyze)
        for span, it in zip(batch.spans, asked, strict=True)
    ]


def _key(question: str, references: tuple[str, ...], analyze: Analysis) -> Key:
    points = {text: clauses(text) for text in references}
    passage = read([question, *points, *chain.from_iterable(points.values())], analyze)
    listed = (Reference(text, passage[text], {it: passage[it] for it in its}) for text, its in points.items())
    return Key(question, passage[question], tuple(listed))


def _case(written: str, key: Key, analyze: Analysis) -> Case:
    misspellings = {}
    for word in dict.fromkeys(_WORD.findall(written.lower())):
        if (
            word in key.tokens
            or word in FUNCTION_WORDS
            or word in CONTRACTIONS
            or not lexicon.is_obscure(word)
        ):
            continue
        if meant := next((it for it in key.tokens if misspells(word, it)), None):
            misspellings[word] = meant
    text = _WORD.sub(lambda word: misspellings.get(word[0].lower(), word[0]), written)
    statements = list(dict.fromkeys(it for claim in _OTHER_CLAIM.split(text) for it in clauses(claim)))
    passage = read([text, *statements], analyze)
    return Case(key, written, text, misspellings, passage[text], [passage[it] for it in statements])
