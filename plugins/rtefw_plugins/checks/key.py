"""A question and its references, read once for all the answers."""

from collections import Counter
from collections.abc import Set
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, pairwise

from rtefw_plugins.checks.lists import ARTICLES, LISTING, lists_in
from rtefw_plugins.checks.outline import Outline, outline
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.coverage import foreign_language
from rtefw_plugins.language.passage import Passage
from rtefw_plugins.language.reading import Passages

_IDLE = ARTICLES | LISTING
_MOST_POINTS, _NEAREST_POINTS = 50, 10


@dataclass(frozen=True)
class Reference:
    text: str
    whole: Passage
    points: dict[str, Passage]

    @cached_property
    def lists(self) -> list[set[str]]:
        return lists_in(self.text, self.whole)

    def lists_all(self, roots: Set[str]) -> bool:
        """Whether these are all items of one of its lists."""
        return any(roots <= it for it in self.lists)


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

    def points_near(self, statement: Passage) -> dict[str, Passage]:
        """The points that it may be about: all, or in a long key those that share most roots with it."""
        if len(self.points) <= _MOST_POINTS:
            return self.points
        shared = Counter(chain.from_iterable(self._points_with.get(it, ()) for it in statement.weights))
        return {text: self.points[text] for text, _ in shared.most_common(_NEAREST_POINTS)}

    @cached_property
    def _points_with(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for text, point in self.points.items():
            for root in point.weights:
                found.setdefault(root, []).append(text)
        return {root: texts[:_MOST_POINTS] for root, texts in found.items()}

    @cached_property
    def outlines(self) -> list[Outline]:
        """Those of the references and of their points."""
        originals = [*(it.whole for it in self.references), *self.points.values()]
        return list(dict.fromkeys(map(outline, originals)))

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
    def news(self) -> list[set[str]]:
        """The roots that each reference adds to the question."""
        return [it.whole.weights.keys() - self.question.weights.keys() for it in self.references]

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
        return self.question.neighbours.union(*(it.whole.neighbours for it in self.references))

    @cached_property
    def terse_neighbours(self) -> frozenset[tuple[str, str]]:
        """The same, and the tokens that meet once articles, `and` and `or` are left out."""
        terse = ([it for it in passage.tokens if it not in _IDLE] for passage in self.passages)
        return self.neighbours.union(*map(pairwise, terse))

    @cached_property
    def is_english(self) -> bool:
        return not self.foreign_languages(("en",))["reference"]

    def foreign_languages(self, covered: tuple[str, ...]) -> dict[str, str]:
        """The languages of the references and of the question, where they are not covered."""
        if covered not in self._languages:
            references = [foreign_language(it.text, covered) for it in self.references]
            self._languages[covered] = {
                # One reference that the model can read is enough.
                "reference": references[0] if all(references) else "",
                "question": foreign_language(self.question_text, covered),
            }
        return self._languages[covered]


def read_key(question: str, references: tuple[str, ...], passages: Passages) -> Key:
    points = {text: passages.clauses(text) for text in references}
    passages.read(chain([question], points, *points.values()))
    listed = [
        Reference(text, passages[text], {it: passages[it] for it in its}) for text, its in points.items()
    ]
    return Key(question, passages[question], tuple(listed))
