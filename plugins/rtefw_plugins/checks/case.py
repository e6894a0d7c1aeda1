"""An answer and its key (the question with its references), analysed once for all the checks."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice, pairwise

from rtefw.plugin import Batch
from rtefw_plugins.checks.stance import Stance, closest_stance
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.alignment import RELATIVE_CREDIT, Alignment
from rtefw_plugins.language.coverage import foreign_language
from rtefw_plugins.language.negation import CONTRACTIONS
from rtefw_plugins.language.passage import ARTICLES, FUNCTION_WORDS, GRAMMAR_WORDS, Passage
from rtefw_plugins.language.reading import Passages
from rtefw_plugins.language.spelling import meant_by

# These limits keep the time linear in the lengths of the answer and the key.
_MOST_MISSPELLINGS = 500
_MOST_CLAUSES, _NEAREST_CLAUSES = 50, 10

MOST, _NEARLY_ALL = 0.7, 0.8
"""Shares of a reference's terms."""
_WORD = re.compile(r"(?<![\w'’])[^\W\d_]{3,}(?![\w'’])")
# "Red, yellow and dark blue", "salt and water" or "one, two, three".
_ITEM = r"\w++(?: \w++)?"
_LIST = re.compile(rf"\b{_ITEM}(?:(?:[,;] {_ITEM}){{0,20}},? (?:and|or) {_ITEM}|(?:[,;] \w++){{2,}})")
_NEVER_MISSPELT = FUNCTION_WORDS.union(CONTRACTIONS)
_BETWEEN_CLAIMS = re.compile(r",? (?:or|/|and also|but also) (?=\S+ \S+ \S)", re.IGNORECASE)


@dataclass(frozen=True)
class Reference:
    text: str
    whole: Passage
    clauses: dict[str, Passage]

    @property
    def listed(self) -> set[str]:
        """The words that may come in any order: those of a list, or all if it is a mere noun phrase."""
        tokens = self.whole.tokens
        if (
            GRAMMAR_WORDS.isdisjoint(tokens)
            and ARTICLES.isdisjoint(tokens[1:])
            and not self.text.endswith(".")
        ):
            return {*tokens, "and"}
        return set(re.findall(r"\w+", " ".join(_LIST.findall(self.text.lower())))) - GRAMMAR_WORDS


@dataclass(frozen=True)
class Key:
    question_text: str
    question: Passage
    references: tuple[Reference, ...]
    _languages: dict[tuple[str, ...], dict[str, str]] = field(default_factory=dict, init=False)

    @cached_property
    def passages(self) -> list[Passage]:
        return [*(reference.whole for reference in self.references), self.question]

    @cached_property
    def tokens(self) -> dict[str, None]:
        """The distinct tokens, those of the references first."""
        return dict.fromkeys(chain.from_iterable(passage.tokens for passage in self.passages))

    @cached_property
    def reference_stems(self) -> frozenset[str]:
        return frozenset(stem for reference in self.references for stem in reference.whole.weights)

    @cached_property
    def stems(self) -> frozenset[str]:
        return self.reference_stems.union(self.question.weights)

    @cached_property
    def related_stems(self) -> frozenset[str]:
        """Its stems, with their synonyms, relatives and antonyms."""
        lexemes = map(lexicon.lookup, self.stems)
        return self.stems.union(*(lexeme.synonyms | lexeme.relatives | lexeme.antonyms for lexeme in lexemes))

    @cached_property
    def bigrams(self) -> frozenset[tuple[str, str]]:
        """With and without the articles, which a terse answer leaves out."""
        terse = ([token for token in passage.tokens if token not in ARTICLES] for passage in self.passages)
        return frozenset().union(*map(pairwise, terse), *(passage.bigrams for passage in self.passages))

    @cached_property
    def listed(self) -> set[str]:
        return set().union(*(reference.listed for reference in self.references))

    @cached_property
    def clauses(self) -> dict[str, Passage]:
        return dict(chain.from_iterable(reference.clauses.items() for reference in self.references))

    @cached_property
    def wordings(self) -> list[tuple[str, ...]]:
        """Those of the references and of their clauses."""
        originals = [*(reference.whole for reference in self.references), *self.clauses.values()]
        return list(dict.fromkeys(original.wording for original in originals))

    def clauses_near(self, claim: Passage) -> dict[str, Passage]:
        """The clauses that a claim may be about: all, or in a long key those with most stems in common."""
        if len(self.clauses) <= _MOST_CLAUSES:
            return self.clauses
        shared = Counter(text for stem in claim.weights for text in self._clauses_with.get(stem, ()))
        return {text: self.clauses[text] for text, _ in shared.most_common(_NEAREST_CLAUSES)}

    @cached_property
    def _clauses_with(self) -> dict[str, list[str]]:
        index: dict[str, list[str]] = {}
        for text, clause in self.clauses.items():
            for stem in clause.weights:
                index.setdefault(stem, []).append(text)
        return {stem: texts[:_MOST_CLAUSES] for stem, texts in index.items()}

    def foreign_languages(self, covered: tuple[str, ...]) -> dict[str, str]:
        """The languages of the references and of the question, or "" where they are covered."""
        if covered not in self._languages:
            references = [foreign_language(reference.text, covered) for reference in self.references]
            self._languages[covered] = {
                # One reference that the model can read is enough.
                "reference": references[0] if all(references) else "",
                "question": foreign_language(self.question_text, covered),
            }
        return self._languages[covered]


@dataclass(frozen=True)
class Case:
    key: Key
    written: str
    text: str
    """The answer, with its misspellings of the key's words corrected."""
    misspellings: dict[str, str]
    """From each misspelling to the word that was meant."""
    answer: Passage
    claims: list[Passage]
    """The answer's distinct clauses."""
    _languages: dict[tuple[str, ...], str] = field(default_factory=dict, init=False)

    @cached_property
    def is_english(self) -> bool:
        return not (self.key.foreign_languages(("en",))["reference"] or self.foreign_language(("en",)))

    @cached_property
    def is_copy(self) -> bool:
        tokens = self.answer.tokens
        return bool(tokens) and any(tokens == reference.whole.tokens for reference in self.key.references)

    @cached_property
    def nearest(self) -> Reference:
        """The reference with the highest recall, and the longest of those."""
        return max(self.key.references, key=lambda each: (self.recall(each), len(each.whole.terms)))

    def recall(self, reference: Reference) -> float:
        """The share of the reference's stems that the answer has, with no allowance for synonyms."""
        stems = reference.whole.weights.keys()
        return len(stems & self.answer.weights.keys()) / max(len(stems), 1)

    @cached_property
    def has_exact_words(self) -> bool:
        """Whether it has nearly every term of the nearest reference in the same form, unlike a paraphrase."""
        words = {term.word for term in self.nearest.whole.terms}
        return len(words.intersection(self.answer.tokens)) >= _NEARLY_ALL * len(words) > 0

    @cached_property
    def alignments(self) -> dict[str, Alignment]:
        """By the text of each reference."""
        return {
            reference.text: Alignment(self.answer.with_numbers_of(reference.whole), reference.whole, True)
            for reference in self.key.references
        }

    @cached_property
    def found(self) -> set[str]:
        """The stems of the references that the answer has, as they are or as synonyms."""
        matches = chain.from_iterable(alignment.matches.items() for alignment in self.alignments.values())
        return {stem for stem, (_, credit) in matches if credit > RELATIVE_CREDIT}

    @cached_property
    def stances(self) -> list[Stance]:
        """The stance of each claim on the clause that it is about, among those of all the references."""
        key = self.key
        stances = (
            closest_stance(claim, key.clauses_near(claim), self.found, key.passages) for claim in self.claims
        )
        return list(filter(None, stances))

    @cached_property
    def contradictions(self) -> list[Stance]:
        return [stance for stance in self.stances if stance.opposed is not None and not self.is_copy]

    def foreign_language(self, covered: tuple[str, ...]) -> str:
        """The answer's language if it is not covered, judged without the words of the key."""
        if covered not in self._languages:
            familiar = self.key.tokens.keys() | self.misspellings if self.misspellings else self.key.tokens
            self._languages[covered] = foreign_language(self.written, covered, familiar)
        return self._languages[covered]


def cases(batch: Batch) -> list[Case]:
    """A case for each of the batch's spans."""
    passages = batch.shared(Passages)
    asked = [(batch.questions[span.start], tuple(batch.hypotheses[span])) for span in batch.spans]
    distinct = {texts: _read_key(*texts, passages) for texts in set(asked)}
    keys, written = [distinct[texts] for texts in asked], [batch.answers[span.start] for span in batch.spans]
    misspellings = list(map(_misspellings, written, keys))
    texts = list(map(_corrected, written, misspellings))
    claims = {text: _claims(text, passages) for text in texts}
    passages.read(chain(claims, *claims.values()))
    return [
        Case(key, answer, text, misspelt, passages[text], [passages[claim] for claim in claims[text]])
        for key, answer, text, misspelt in zip(keys, written, texts, misspellings, strict=True)
    ]


def _read_key(question: str, references: tuple[str, ...], passages: Passages) -> Key:
    clauses = {text: passages.clauses(text) for text in references}
    passages.read(chain([question], clauses, *clauses.values()))
    analysed = (
        Reference(text, passages[text], {clause: passages[clause] for clause in clauses[text]})
        for text in clauses
    )
    return Key(question, passages[question], tuple(analysed))


def _misspellings(written: str, key: Key) -> dict[str, str]:
    words = dict.fromkeys(_WORD.findall(written.lower()))
    own = (word for word in words if word not in key.tokens and word not in _NEVER_MISSPELT)
    obscure = islice(filter(lexicon.is_obscure, own), _MOST_MISSPELLINGS)
    return {word: meant for word in obscure if (meant := meant_by(word, key.tokens))}


def _corrected(written: str, misspellings: dict[str, str]) -> str:
    if not misspellings:
        return written
    return _WORD.sub(lambda word: misspellings.get(word[0].lower(), word[0]), written)


def _claims(text: str, passages: Passages) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(map(passages.clauses, _BETWEEN_CLAIMS.split(text)))))
