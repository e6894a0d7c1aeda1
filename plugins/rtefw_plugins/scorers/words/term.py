"""Scoring names and short terms."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorers
from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import AUXILIARIES
from rtefw_plugins.scorers.prose import by_model, with_second_opinion
from rtefw_plugins.scorers.words import questions, stance
from rtefw_plugins.scorers.words.mentions import TITLES, Mention, TermFinder, is_slip, sound_alike
from rtefw_plugins.scorers.words.references import (
    EXAMPLES,
    LONGEST_REFERENCE,
    Term,
    alternatives,
    asides,
    terms_in,
)
from rtefw_plugins.scorers.words.tokens import NEGATIONS, Word, content, is_chinese, length, words_of, written

_SURE = 0.95
_UNSURE = 0.6
_LONGEST_OTHER_TERM = 3
# A word with this many uses in the lexicon, such as `happens`, makes no claim on its own.
_COMMON = 100
_TECHNICAL = 40
_SAME_ROOT = 8
_JOINERS = ("and", "also", "和", "与")


def check(item: RubricItem) -> None:
    for reference in item.references:
        if len(reference) > LONGEST_REFERENCE or not words_of(reference):
            raise RtefwError(f"'{reference[:40]}' is no term. Give a name or a few words, or another kind.")


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    judge = _Judge.of(item, question)
    verdicts = [judge.verdict(answer) for answer in answers]
    unsettled = [answer for answer, verdict in zip(answers, verdicts, strict=True) if not verdict.is_final]
    modelled = iter(by_model(item, question, unsettled, scorers))
    credits = [verdict.credit if verdict.is_final else verdict.given(next(modelled)) for verdict in verdicts]
    if questions.asks_for_example(question) or any(map(EXAMPLES.match, item.references)):
        doubt = "It may be right, as the reference gives only examples."
        credits = [
            credit if credit.share else replace(credit, doubt=credit.doubt or doubt) for credit in credits
        ]
    return with_second_opinion(credits, item, question, answers, scorers)


def terms_of(references: Sequence[str], question: str) -> list[Term]:
    """The terms of references that are to be scored as terms, whatever they look like."""
    found = (terms_in(text, question) or map(Term.of, alternatives(text)) for text in references)
    return [term for terms in found for term in terms if term.words]


def doubted(share: float, reason: str, doubt: str, evidence: Sequence[str] = ()) -> Credit:
    """A sure credit, or an unsure one if there is a doubt."""
    credit = Credit.of(share, reason, confidence=_UNSURE if doubt else _SURE, evidence=evidence)
    return replace(credit, doubt=doubt)


class _Verdict(NamedTuple):
    credit: Credit
    is_final: bool = True
    """If not, the answer lacks the term and may be a paraphrase, so the trained model gives the share."""

    keeps_share: bool = False
    """Whether the model may only raise a doubt."""

    def given(self, modelled: Credit) -> Credit:
        if self.keeps_share:
            is_likely = modelled.share == 1 and not modelled.doubt
            return doubted(0, self.credit.reason, "It may be another name for the term." if is_likely else "")
        if modelled.share:
            return replace(modelled, doubt="It may say the same as the term in other words.")
        return self.credit if self.credit.doubt else modelled


@dataclass(frozen=True)
class _Judge:
    terms: Sequence[Term]
    finder: TermFinder
    question: str
    given: frozenset[str]
    """The stems that an answer may repeat without offering anything."""
    asides: Sequence[set[str]]
    """The stems of each note in brackets, and of each side of a slash."""
    is_alone: bool
    """If not, the rest of an answer may belong to the question's other items."""

    @classmethod
    def of(cls, item: RubricItem, question: str) -> "_Judge":
        terms, asked = terms_of(item.references, question), words_of(question)
        finder = TermFinder.of(terms, question)
        given = {word.stem for word in asked}
        # If the question names the term among others, as in "Is it a metal or a gas?", those are its rivals.
        if finder.mentions(asked):
            given -= questions.choices(question, (",", "、", "/"))
        notes = [_meant(words_of(aside)) for reference in item.references for aside in asides(reference)]
        return cls(terms, finder, question, frozenset(given), notes, item.is_alone)

    @property
    def missing(self) -> str:
        return f"It does not give '{self.terms[0].text}'."

    def verdict(self, answer: str) -> _Verdict:
        words = stance.committed_words(answer)
        mentions = self.finder.mentions(words)
        negators = stance.negators(words)
        others = self._others(words, mentions, negators)
        if any(stance.is_reversed(term.text, answer) for term in self.terms):
            return _Verdict(doubted(0, stance.REVERSED, stance.REVERSED))
        if not mentions:
            if any(
                aside and aside - self.given == _meant(words) - self.given != set() for aside in self.asides
            ):
                return _Verdict(
                    doubted(0, self.missing, "It gives a part of the reference, which may be enough.")
                )
            return self._without_term(words, [words[index] for index in others], answer)
        affirmed = [mention for mention in mentions if not self._is_denied(words, mention, negators)]
        if not affirmed:
            negator = negators[mentions[0].start]
            is_plain = negator is not None and not content(words[negator : mentions[0].start])
            is_plain &= NEGATIONS.isdisjoint(self.given)
            doubt = "" if is_plain else "It has the term, but may deny it."
            return _Verdict(doubted(0, f"It denies '{self.terms[0].text}'.", doubt))
        best = min(affirmed, key=lambda mention: (bool(mention.doubt), mention.start - mention.end))
        if not self.is_alone and not stance.offers_alternatives(answer):
            others = [words.index(word) for word in _neighbours(words, best, others)]
        if others and _hedges(words, best, others, answer):
            return _Verdict(doubted(0, stance.HEDGED, stance.HEDGED))
        if rival := _rival(words, best, others) or self._other_first_name(words, best):
            doubt = "" if rival.stem.isdigit() else f"'{rival.text}' may make it something else."
            # In `It starts melting` the word is no other subject, and the model can tell it from `stops`.
            is_verb = bool(best.form.term.subject) and words[0].plain in ("it", "they")
            return _Verdict(doubted(0, self.missing, doubt), is_final=not is_verb)
        found = written(words[best.start : best.end])
        doubt = best.doubt or _says_more(words, best, others)
        if len(affirmed) < len(mentions):
            doubt = "It both gives and denies the term."
        elif questions.tests_wording(self.question) and answer.strip(" .。") != best.form.term.text:
            doubt = "It differs from the reference, which may matter in a question about language."
        return _Verdict(doubted(1, f"It gives '{best.form.term.text}'.", doubt, [found]))

    def _others(
        self, words: Sequence[Word], mentions: Sequence[Mention], negators: Sequence[int | None]
    ) -> list[int]:
        """The positions of the words that offer something besides the term."""
        covered = {index for mention in mentions for index in range(mention.start, mention.end)}
        own = {word.stem for mention in mentions for word in mention.form.term.words}
        own.update(*(self.asides if mentions else ()))
        # Beside `or`, or across a slash from the term, even a word of the question is an offer.
        ors = [index for index, word in enumerate(words) if stance.is_hedge_word(word)] if mentions else []
        offered = {index + step for index in ors for step in (-1, 1)}.difference(ors)
        for mention in mentions:
            sides = ((mention.start - 1, mention.start), (mention.end, mention.end))
            offered.update(index for index, gap in sides if words[gap:] and words[gap].gap.strip() == "/")
        return [
            index
            for index, word in enumerate(words)
            if index not in covered and word.stem not in own and negators[index] is None
            if self._is_news(word) or (index in offered and word.is_content)
        ]

    def _other_first_name(self, words: Sequence[Word], mention: Mention) -> Word | None:
        """A first name before the surname that does not look like one: an initial, or an auxiliary."""
        term, surname = mention.form.term, words[mention.start]
        if not (mention.start and term.is_name and len(mention.form.words) < len(term.words)):
            return None
        word = words[mention.start - 1]
        if word.stem in self.given or word.plain in TITLES or surname.gap not in (" ", ".", ". "):
            return None
        if len(word.text) == 1 and "." in surname.gap:
            return None if word.plain in (own.plain[0] for own in term.words) else word
        is_placed_as_name = mention.start == 1 or word.text.istitle()
        is_uncased = len(words) == 2 and word.is_content and surname.text.islower()
        is_name = (word.plain in AUXILIARIES and is_placed_as_name) or is_uncased
        return word if is_name and surname.gap == " " and not stance.is_hedge_word(word) else None

    def _is_news(self, word: Word) -> bool:
        is_idle = word.stem in self.given or word.plain in TITLES or stance.is_hedge_word(word)
        return word.is_content and not is_idle

    def _is_denied(self, words: Sequence[Word], mention: Mention, negators: Sequence[int | None]) -> bool:
        """A negation that only repeats one of the question's denies nothing."""
        negator = negators[mention.start]
        if stance.takes_back(words[mention.end :]):
            return True
        verb = stance.cessation(words, mention.start)
        if verb and verb.stem not in self.given:
            return negator is None
        if not NEGATIONS.isdisjoint(self.given):
            return negator is not None and not content(words[negator : mention.start])
        # `Mars is not one` denies Mars, but `Mars not Venus` does not.
        for place, word in enumerate(words[mention.end : mention.end + 4]):
            if word.plain in stance.REJECTIONS:
                return True
            if word.is_content or stance.starts_clause(word) or word.plain == "and":
                break
            if word.plain in NEGATIONS and (place or word.text != "not" or word is words[-1]):
                return True
        return negator is not None

    def _without_term(self, words: Sequence[Word], news: Sequence[Word], answer: str) -> _Verdict:
        wanted = [word for term in self.terms for word in term.words if word.stem not in self.given]
        wanted_stems = {word.stem for word in wanted}
        other = [word for word in news if word.stem not in wanted_stems]
        is_name = self.terms[0].is_name and not self.terms[0].subject
        missed = doubted(0, self.missing, "")
        if not news:
            # `It does not fall` may mean `It rises`.
            if any(word.plain in NEGATIONS for word in words) and content(words):
                return _Verdict(doubted(0, self.missing, "It only says what is not so."), is_final=False)
            return _Verdict(missed)
        if not other:
            is_final = is_name and all(word.text.istitle() for word in wanted)
            return _Verdict(doubted(0, self.missing, "It gives only a part of the term."), is_final)
        if length(other) > _LONGEST_OTHER_TERM:
            return _Verdict(missed, is_final=False)
        lacks_sign = [word.plain for word in words] == [own.plain.rstrip("+#♭") for own in wanted]  # F, F#
        if lacks_sign or any(stance.are_opposed(own, word) for own in wanted for word in other):
            return _Verdict(missed)
        alike = [word for word in other for own in wanted if stance.point_the_same_way(own, word)]
        if alike and len(wanted) == 1:
            if stance.offers_alternatives(answer):
                return _Verdict(doubted(0, stance.HEDGED, stance.HEDGED))
            doubt = f"'{alike[0].text}' may mean '{wanted[0].text}' here."
            return _Verdict(doubted(1, doubt, doubt, [alike[0].text]))
        shares_words = len(other) < len(news)
        # The model is not asked about a near spelling, as it takes `nitrite` for `nitrate`.
        is_near = any(_looks_like(word, own) for word in other for own in wanted)
        if _is_another_thing(other, wanted, shares_words):
            is_bare = len(content(words)) == len(other)
            return _Verdict(missed, is_final=is_near or is_name or not is_bare, keeps_share=True)
        doubt = f"'{written(other)[:60]}' may be another name for the term."
        return _Verdict(doubted(0, self.missing, doubt), is_final=is_near)


def _meant(words: Sequence[Word]) -> set[str]:
    return {word.stem for word in content(words)}


def _is_another_thing(other: Sequence[Word], wanted: Sequence[Word], shares_words: bool) -> bool:
    """Whether these words plainly name something else, such as another numeral or another person."""
    if is_chinese(other[0].text):
        return shares_words and len(other) < len(wanted)
    if all(word.stem.isdigit() for word in other):
        return any(own.stem.isdigit() for own in wanted)
    pairs = [(word, own) for word in other for own in wanted]
    if any(_may_be_variant(word.plain, own.plain) or word.stem in _kin(own) for word, own in pairs):
        return False
    if all(len(word.text) > 2 and word.text.istitle() for word in (*other, *wanted)) and len(wanted) > 1:
        return True
    return all(any(_are_siblings(word, own) for own in wanted) for word in other)


def _may_be_variant(word: str, own: str) -> bool:
    """As `Bryophytes` is of `Bryophyta`, or `Jinks` of `Jinx`."""
    return is_slip(word, own) or word[:_SAME_ROOT] == own[:_SAME_ROOT] or sound_alike(word, own)


def _kin(word: Word) -> frozenset[str]:
    lexeme = lexicon.lookup(word.stem)
    return lexeme.synonyms | lexeme.relatives


def _are_siblings(word: Word, own: Word) -> bool:
    """Whether two known words are both names, technical terms, spelt alike, or kinds of one thing."""
    if not all(len(each.plain) > 2 and lexicon.is_known(each.plain) for each in (word, own)):
        return False
    first, second = lexicon.lookup(word.stem), lexicon.lookup(own.stem)
    are_names = word.text.istitle() and own.text.istitle()
    are_technical = max(first.uses, second.uses) < _TECHNICAL
    return are_names or are_technical or _looks_like(word, own) or bool(first.relatives & second.relatives)


def _looks_like(word: Word, own: Word) -> bool:
    from rapidfuzz.distance import OSA

    return OSA.normalized_similarity(word.plain, own.plain) > 0.5


def _hedges(words: Sequence[Word], mention: Mention, others: Sequence[int], answer: str) -> bool:
    """Whether the other words are another answer: after `or`, an opposite, or in a bare list."""
    if stance.offers_alternatives(answer):
        # In a long answer, an `or` far from the term is about something else.
        is_near = any(map(stance.is_hedge_word, words[max(mention.start - 2, 0) : mention.end + 1]))
        return is_near or len(others) <= _LONGEST_OTHER_TERM
    if any(stance.are_opposed(own, words[index]) for own in mention.form.words for index in others):
        return len(others) <= 2
    is_bare = all(word.is_content or word.plain in (*_JOINERS, "the", "a", "an") for word in words)
    joints = [
        word for word in words[1:] if word.plain in _JOINERS or word.gap.strip() in (",", "，", "、", ";")
    ]
    # One comma is as likely to add a place: `Paris, France`.
    is_list = len(joints) > 1 or any(word.plain in _JOINERS for word in joints)
    if is_bare and not joints and len(mention.form.words) == 1:
        return len(others) > 1 and all(_are_siblings(words[index], words[mention.start]) for index in others)
    return is_bare and is_list and length(words[index] for index in others) <= 2 * len(joints)


def _neighbours(words: Sequence[Word], mention: Mention, others: Sequence[int]) -> list[Word]:
    """The other words that stand in one phrase with the mention."""
    places = ((mention.start - 1, mention.start), (mention.end, mention.end))
    return [words[index] for index, gap in places if index in others and words[gap].gap in ("", " ", "-")]


def _rival(words: Sequence[Word], mention: Mention, others: Sequence[int]) -> Word | None:
    """A word in the place of one of the reference's, as in `Anne Brontë` for `Emily Brontë`."""
    term, present = mention.form.term, {word.stem for word in words}
    is_shortened_name = term.is_name and len(mention.form.words) < len(term.words)
    lacks_subject = bool(term.subject) and term.subject not in present
    for word in _neighbours(words, mention, others):
        is_before = word.start < words[mention.start].start
        is_subject = lacks_subject and not word.plain.endswith("ly")
        # The `A` of `A minor` is a label, and no article.
        is_label = term.text.startswith("A ") and len(word.text) == 1
        if is_before and (is_subject or is_label or (is_shortened_name and word.text.istitle())):
            return word
        if not is_before and word.stem.isdigit() and any(own.stem.isdigit() for own in term.words):
            return word
    return None


def _says_more(words: Sequence[Word], mention: Mention, others: Sequence[int]) -> str:
    if neighbours := _neighbours(words, mention, others):
        return f"'{neighbours[0].text}' may make it something else."
    if len(others) == 1:
        word = words[others[0]]
        between = words[mention.end : others[0]]
        is_joined = any(map(stance.starts_clause, [*between, word])) or any(
            near.plain in (*_JOINERS, "which") for near in words
        )
        return "" if lexicon.lookup(word.stem).uses >= _COMMON and not is_joined else stance.UNCHECKED
    return stance.UNCHECKED if others else ""
