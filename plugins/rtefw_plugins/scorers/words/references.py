"""Reading a reference as a term with its alternatives, or as the members of a list."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from rtefw_plugins.language.passage import GRAMMAR_WORDS, is_subsequence
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.words.questions import (
    CHINESE_COUNT,
    COUNT,
    asks_for_example,
    asks_for_several,
    choices,
    count_asked,
    count_in,
    is_long,
)
from rtefw_plugins.scorers.words.stance import point_the_same_way
from rtefw_plugins.scorers.words.synonyms import synonyms
from rtefw_plugins.scorers.words.tokens import (
    ARTICLES,
    NEGATIONS,
    Word,
    content,
    is_chinese,
    length,
    stems,
    words_of,
    written,
)

LONGEST_REFERENCE = 1000
"""In characters. A longer one is no term or list."""
_LONGEST_TERM, _LONGEST_NAME, _LONGEST_SENTENCE = 3, 6, 14
_PREPOSITIONS = word_set("by in at on from to into through via during")
# In a sentence, a noun phrase follows these.
_BEFORE_TERM = _PREPOSITIONS | ARTICLES | word_set("is are was were called as 是 为 叫")
_PRONOUNS = word_set("it they he she")
_TERM_CHARACTERS = re.compile(r"[\w\s.'’&/#♯♭\u0900-\u0dff·。《》\"“”-]+")

_VALUE = re.compile(r"[^\s\d]*\d\S*(?: \S+)?|\w ?= ?\S+")
_SENTENCE = re.compile(r"(?:The|An?) .*\.")
_ASIDE = re.compile(r"(?:(?<= )\(|（)(or |also |accept |allow )?([^()（）]+)[)）]")
_OR = re.compile(r",? or |或者?")
_SLASH = re.compile(r" / |(?<=[^\W\d]{2})/(?=[^\W\d]{2})")
_CHOICE = re.compile(f"{_OR.pattern}|{_SLASH.pattern}")
_FORMULA = re.compile(r"(?:[A-Z][a-z]?[\d₀-₉]*)+")
EXAMPLES = re.compile(r"^(?:e\.? ?g\.?|for example|such as|例如)[,:：]?(?: |(?![a-z]))", re.IGNORECASE)
_ANY = re.compile(
    rf"""(?:accept\ )?(?:any\ ({COUNT})(?:\ (?:of|from)(?:\ (?:the\ following|these))?\ ?:?|\ ?:)
    |({COUNT})\ (?:of|from)(?:\ (?:the\ following|these))?\ ?:
    |(?:以下|下列)?任[意选写答]?({CHINESE_COUNT})[个种项点条]?(?:即可)?[:：])\s*""",
    re.IGNORECASE | re.VERBOSE,
)
_ANY_AT_END = re.compile(rf"\s*[(\[]any ({COUNT})[)\]]\.?$", re.IGNORECASE)
BULLET = re.compile(r"(?:^|(?<=\s))(?:[-*–]\s|\(?(?:\d\d?|[a-h])\)\s|\d\d?\.\s)|[•●▪◦①-⑩]")
THEN = re.compile(r"-{1,2}>|=>|[→⇒➔]|\b(?:then|followed by|and finally)\b|然后|接着|最后", re.IGNORECASE)
_COMMA = re.compile(r"(?<!\d),|,(?!\d)|[，、]")
_AND = re.compile(r"(?:^| )(?:and|und|et|&) |以及|(?<=.)[和与及](?=.)")
_BRACKETS = re.compile(r"[(\[（][^()\[\]（）]*[)\]）]")
_STEP_OPENER = re.compile(r"^(?:(?:and|or|first|next|finally|lastly),? |首先)+(?=\S)")


class Term(NamedTuple):
    text: str
    words: tuple[Word, ...]
    """Its content words."""
    subject: str = ""
    """The stem of the content word just before it, if it was taken from a sentence."""

    @classmethod
    def of(cls, text: str, subject: str = "") -> "Term":
        words = words_of(text)
        return cls(text.strip(" .。"), tuple(content(words) or words), subject)

    @property
    def is_name(self) -> bool:
        return _is_name(self.words)


class Members(NamedTuple):
    texts: tuple[str, ...]
    needed: int
    """How many of them a full answer has."""
    is_marked: bool = False
    """Whether the reference says that it is a list, with `any two of`."""
    may_be_address: bool = False
    """Whether the examples may be one place and the regions that it lies in."""

    @property
    def is_list(self) -> bool:
        return self.needed > 0 and len(self.texts) >= max(self.needed, 2)


def alternatives(reference: str) -> list[str]:
    """`autumn or fall` and `carbon dioxide (CO2)` each give two. In `(Isaac) Newton` a part is optional."""
    if opening := re.fullmatch(r"\(([^()]+)\) ([^()]+)", reference):
        return [f"{opening[1]} {opening[2]}", opening[2]]
    main = EXAMPLES.sub("", _ASIDE.sub("", reference)).strip()
    texts = [main, *(text for marker, text in _ASIDE.findall(reference) if marker or _are_one(main, text))]
    parts = [part.strip() for text in texts for piece in _OR.split(text) for part in _commas(piece, text)]
    return [side for part in parts for side in _sides(part) if words_of(side)] or [reference]


def asides(reference: str) -> list[str]:
    """The notes in brackets and the sides of a slash, which may be alternatives though not known as such."""
    sides = _SLASH.split(_ASIDE.sub("", reference))
    return [*(text for _, text in _ASIDE.findall(reference)), *(sides if len(sides) > 1 else ())]


def _sides(text: str) -> list[str]:
    """The slash of `autumn/fall` parts alternatives, and that of `distance/time` does not."""
    first, *others = _SLASH.split(text)
    return [first, *others] if all(_are_one(first, other) for other in others) else [text]


def _are_one(first: str, second: str) -> bool:
    terms = Term.of(first), Term.of(second)
    return all(term.words for term in terms) and (_stands_for(*terms) or _stands_for(*reversed(terms)))


def _stands_for(short: Term, full: Term) -> bool:
    """Whether it is the other's formula, abbreviation or known synonym."""
    name, full_name = (" ".join(word.plain for word in term.words) for term in (short, full))
    # `UK` in `London (UK)` is spelt like a formula.
    if _FORMULA.fullmatch(short.text) and not (full.is_name and re.fullmatch("[A-Z]+", short.text)):
        return True
    if short.text.isupper() and name[0] == full_name[0] and is_subsequence(name.replace(" ", ""), full_name):
        return True
    if stems(name) == stems(full_name) or name in map(str.lower, synonyms(full_name)):
        return True
    return len(full.words) == 1 and any(point_the_same_way(word, full.words[0]) for word in short.words)


def _commas(piece: str, whole: str) -> list[str]:
    """The commas of `a, b or c` part alternatives too."""
    return piece.split(", ") if " or " in whole else [piece]


def terms_in(reference: str, question: str) -> list[Term]:
    """The terms that a reference offers, alone or as the only news of a sentence. Otherwise nothing."""
    if len(reference) > LONGEST_REFERENCE:
        return []
    first, *others = alternatives(reference)
    if not _TERM_CHARACTERS.fullmatch(first + "".join(others)):
        return []
    term = _news(words_of(first), question) or (Term.of(first) if is_term(words_of(first)) else None)
    # `The food contains sugar.` is no longer than a term.
    is_clause = _SENTENCE.fullmatch(reference) and len(content(words_of(first))) >= _LONGEST_TERM
    if term and is_clause and not term.is_name and term.text == first.strip(" ."):
        return []
    if not term or not all(is_term(words_of(other)) for other in others):
        return []
    # In `Mercury (planet)`, a word of the question only says which one is meant.
    given = stems(question) - choices(question)
    return [term, *(Term.of(other) for other in others if not stems(other) <= given)]


def is_term(words: Sequence[Word]) -> bool:
    """Whether they are a name or a short noun phrase, and no clause."""
    if not (meant := content(words)) or any(
        word.plain in NEGATIONS and word.text.isascii() for word in words
    ):
        return False
    if _is_name(meant) and len(meant) > 1:
        return len(meant) <= _LONGEST_NAME
    inner = words[1:] if words[0].plain in _PREPOSITIONS else words
    has_grammar = any(word.plain in GRAMMAR_WORDS - {"of"} for word in inner)
    return length(meant) <= _LONGEST_TERM and not has_grammar


def is_brief(member: str) -> bool:
    """Whether a member of a list is a term or a value, and no clause."""
    words = words_of(alternatives(member)[0])
    if words and words[0].plain in ("to", "both", "including"):
        return False
    # Chinese has no spaces, so a whole clause with a digit in it looks like a value.
    is_value = bool(_VALUE.fullmatch(member)) and sum(map(is_chinese, member)) <= 2 * _LONGEST_TERM
    return is_value or len(member) <= 2 or is_term(words)


def _is_name(words: Sequence[Word]) -> bool:
    return words[0].text[0].isupper() and all(
        word.text.lower() != word.text or len(word.text) < 4 for word in words
    )


def _news_span(words: Sequence[Word], question: str) -> tuple[int, int] | None:
    """Where the words beyond the question's lie, in a short sentence that otherwise repeats the question."""
    if is_long(question) or length(words) > _LONGEST_SENTENCE:
        return None
    if any(word.plain in NEGATIONS for word in words):
        return None
    given = stems(question) - choices(question)
    new = [index for index, word in enumerate(words) if word.is_content and word.stem not in given]
    if not new:
        return None
    start, end = new[0], new[-1] + 1
    rest = [*words[:start], *words[end:]]
    if "and" not in given and any(word.plain == "and" for word in rest):
        return None
    is_linked = any(word.plain in _BEFORE_TERM - ARTICLES - _PREPOSITIONS for word in rest)
    opens_sentence = start > 0 and (words[0].plain in _PRONOUNS or bool(content(words[:start])))
    ends_sentence = bool(words[-1].is_content and len(rest) > 2)
    # `kinetic energy` and `the Pacific Ocean` repeat a word of their questions, but are no sentences.
    is_sentence = (
        is_linked
        or ends_sentence
        or (opens_sentence and words[0].text.istitle() and not _is_name(content(words)))
    )
    return (start, end) if is_sentence else None


def _news(words: Sequence[Word], question: str) -> Term | None:
    if not (span := _news_span(words, question)):
        return None
    start, end = span
    news = words[start:end]
    before = words[start - 1] if start else None
    is_noun_phrase = length(content(news)) < _LONGEST_TERM and (not before or before.plain in _BEFORE_TERM)
    is_phrase = length(news) <= 1 or _is_name(content(news)) or is_noun_phrase
    # `used to make sounds` ends in a verb phrase, which may be put in too many ways.
    if before and before.plain == "to" and not _is_name(news):
        return None
    if not (is_phrase and is_term(news)) or (
        before and before.plain in GRAMMAR_WORDS - _BEFORE_TERM - _PRONOUNS
    ):
        return None
    if is_chinese(news[0].text):
        # A character of the term may happen to be in the question, so take all that follows the verb.
        links = [index for index, word in enumerate(words[:start]) if word.plain in _BEFORE_TERM]
        return Term.of(written(words[links[-1] + 1 :])) if links else None
    return Term.of(written(news), before.stem if before and before.is_content else "")


def members_of(reference: str, question: str) -> Members:
    """The members of a list or a sequence. A reference that is neither has only one."""
    opening, closing = _ANY.match(reference), _ANY_AT_END.search(reference)
    if marker := opening or closing:
        listed = reference[marker.end() :] if opening else reference[: marker.start()]
        texts = _cut(listed, is_choice=True)
        return Members(texts, count_in(next(filter(None, marker.groups()))), is_marked=True)
    has_examples = bool(EXAMPLES.match(reference)) and not asks_for_several(question)
    reference = re.sub(r",? respectively\b", "", EXAMPLES.sub("", reference))
    # `Paris, France` and `black and white` are each one example.
    is_run = len(_cut(reference, is_choice=True)) > 2 or bool(_SLASH.search(reference))
    count = count_asked(question) or int(has_examples or (is_run and asks_for_example(question)))
    texts = _cut(_without_frame(reference, question), is_choice=count > 0)
    if count and len(texts) > count:
        is_bare = count == 1 and len(texts) == 3 and ", ".join(texts) == reference.rstrip(".")
        return Members(texts, count, may_be_address=is_bare and all(Term.of(text).is_name for text in texts))
    texts = _cut(_without_frame(reference, question), is_choice=False)
    return Members(texts, len(texts))


def _without_frame(reference: str, question: str) -> str:
    """`glucose and oxygen` from `Plants make glucose and oxygen`, if the question has the other words."""
    words = words_of(reference)
    given = stems(question)
    for index, word in enumerate(words):
        if index and word.gap.strip() in (":", "：") and not word.plain.isdigit():
            return reference[word.start :]
        if index and (word.gap.strip() or word.plain in ("and", "or", "then")):
            break
        if word.is_content and word.stem not in given:
            is_frame = len(content(words[:index])) > 1 or any(
                before.plain in _PRONOUNS | {"are", "were", "是"} for before in words[:index]
            )
            return reference[word.start :] if is_frame else reference
    return reference


def _cut(text: str, *, is_choice: bool) -> tuple[str, ...]:
    """Cut at the strongest separator that the text has, and never within brackets."""
    masked = _BRACKETS.sub(
        lambda aside: aside[0] if BULLET.match(aside[0] + " ") else "_" * len(aside[0]), text
    )
    last = _CHOICE if is_choice and not _AND.search(masked) else _AND
    if len(BULLET.findall(masked)) > 1 and BULLET.match(masked):
        cuts = list(BULLET.finditer(masked))
    elif not (cuts := list(re.finditer(r"[;；\n]", masked))):
        cuts = [*THEN.finditer(masked), *_COMMA.finditer(masked)]
        if is_choice or not THEN.search(masked):
            cuts += last.finditer(masked, max((cut.end() for cut in cuts), default=0))
    edges = [0, *(edge for cut in sorted(cuts, key=re.Match.start) for edge in cut.span()), len(text)]
    parts = (
        text[start:end].strip(" ,;.，；。\n") for start, end in zip(edges[::2], edges[1::2], strict=True)
    )
    return tuple(
        _STEP_OPENER.sub("", part) for part in parts if words_of(part) and part not in ("and", "etc")
    )
