"""What the parsers share: their options, and turning a library's parse into a document."""

import unicodedata
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from rtefw.plugin import Analyzer, Arc, Document, option, progress
from rtefw_plugins.language.negation import CONTRACTIONS, NEGATION_WORDS, PLAIN_APOSTROPHES

# A model may split a contraction into `ca` and `n't` or leave it whole, above all without its apostrophe.
_CONTRACTED_NOT = {"n't", "nt", *CONTRACTIONS}


class Token(NamedTuple):
    """A token as a library parsed it."""

    form: str
    lemma: str
    head: int | None
    """The position of its head in the same parse, or None for a root."""
    relation: str


Parse = Sequence[Token]
"""A sentence, or several with a root each."""


class Parser(Analyzer):
    """An analyzer that a dependency parser drives."""

    parses = True

    lemmas: bool = option(True, "Make words and arcs of lemmas instead of word forms.")
    negation_words: tuple[str, ...] = option(NEGATION_WORDS, "The words that negate.")

    @abstractmethod
    def parse(self, texts: Sequence[str]) -> Iterable[Iterable[Parse]]:
        """The parses that make up each text."""

    def analyze(self, texts: Sequence[str]) -> Iterator[Document]:
        negating = {word.lower() for word in self.negation_words}
        with progress.task(f"Parsing with {self.name}", len(texts)) as advance:
            for parses in self.parse([text.translate(PLAIN_APOSTROPHES) for text in texts]):
                advance(1)
                yield sum((self._document(parse, negating) for parse in parses), Document())

    def _document(self, parse: Parse, negating: set[str]) -> Document:
        kept = {position: token for position, token in enumerate(parse) if not _is_punctuation(token.form)}
        forms = tuple(token.form.lower() for token in kept.values())
        words = tuple(token.lemma.lower() for token in kept.values()) if self.lemmas else forms
        word_at = dict(zip(kept, words, strict=True))
        arcs = (
            Arc(word_at[token.head], word_at[position], token.relation.lower())
            for position, token in kept.items()
            if token.head in word_at and token.relation != "punct"
        )
        negations = (position for position, form in enumerate(forms) if _negates(form, negating))
        return Document(forms, words, tuple(negations), tuple(arcs))


def _is_punctuation(form: str) -> bool:
    # By its characters and not its tag, so that a tagger's mistake cannot lose a word.
    return all(character.isspace() or unicodedata.category(character)[0] == "P" for character in form)


def _negates(form: str, negating: set[str]) -> bool:
    return form in negating or ("not" in negating and form in _CONTRACTED_NOT)
