"""A question and its references, read once for all the answers."""

from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise
from typing import NamedTuple

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.coverage import foreign_language
from rtefw_plugins.language.passage import Passage
from rtefw_plugins.language.reading import Reader
from rtefw_plugins.language.spelling import misspells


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
    _languages: dict[tuple[str, ...], dict[str, str]] = field(default_factory=dict, init=False)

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
        return f" {phrase.strip()} " in self._lines

    @cached_property
    def _lines(self) -> str:
        return "\n".join(f" {' '.join(it.tokens)} " for it in self.passages)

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
        return not self.foreign_languages(("en",))["reference"]

    def foreign_languages(self, covered: tuple[str, ...]) -> dict[str, str]:
        """The languages of the references and of the question, where they are not covered."""
        if covered not in self._languages:
            first, *others = (it.text for it in self.references)
            # One reference that the model can read is enough.
            is_foreign = all(foreign_language(it, covered) for it in others)
            self._languages[covered] = {
                "reference": foreign_language(first, covered) if is_foreign else "",
                "question": foreign_language(self.question_text, covered),
            }
        return self._languages[covered]

    def meant_by(self, word: str) -> str:
        """The first of its tokens that this word misspells, or ""."""
        return next((it for it in self.tokens if misspells(word, it)), "")


def read_key(question: str, references: tuple[str, ...], reader: Reader) -> Key:
    points = {text: reader.clauses(text) for text in references}
    reader.read(chain([question], points, *points.values()))
    listed = (Reference(text, reader[text], {it: reader[it] for it in its}) for text, its in points.items())
    return Key(question, reader[question], tuple(listed))
