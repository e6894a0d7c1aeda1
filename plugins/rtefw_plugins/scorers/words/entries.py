"""Cutting an answer into the things that it lists, and finding the member of the reference that each is."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rtefw.plugin import TEXT, Credit, RubricItem, Scorers
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.words.mentions import TermFinder
from rtefw_plugins.scorers.words.references import BULLET, THEN, is_brief, is_term
from rtefw_plugins.scorers.words.stance import UNCHECKED, committed_words
from rtefw_plugins.scorers.words.term import terms_of
from rtefw_plugins.scorers.words.tokens import NEGATIONS, content, is_chinese, length, stems, words_of

_SEPARATOR = re.compile(
    rf"""{BULLET.pattern}|(?<!\d),|,(?!\d)|[;，、；。•]|[.:](?=\s)|\s[-–+&/<>x×]\s|(?<=[^\W\d]{{3}})[/&+>](?=\D)
    |\b(?:and|or|also|plus|as\swell\sas|before|next|finally|lastly|after\s(?:that|this|which)|afterwards|und|et)\b
    |(?=\b(?:because|which|but|not)\b)|以及|还有|或者?|[和与及]|{THEN.pattern.replace(" ", "[ ]")}""",
    re.IGNORECASE | re.VERBOSE,
)
_ORDER_WORDS = re.compile(
    r"^(?:(?:first(?:ly)?|second(?:ly)?|third(?:ly)?|last|after|comes?"
    r"|(?:it )?(?:starts|begins|ends) with)\b ?|首先|先|再)+"
    r"| (?:comes?|is|goes)(?: (?:first|second|third|last))?$| (?:first|last)$",
    re.IGNORECASE,
)
_EDGE = re.compile(r"^-(?!\d) ?| ?-$")
_OPENS_REMARK = word_set("because which but since so not")
_LONGEST, _MOST_ENTRIES, _LONGEST_ENTRY = 2000, 100, 3
_SURE = 0.8
_UNSURE = "It is not certain that '{}' means '{}'."


class Entry(NamedTuple):
    text: str
    member: str = ""
    """The member of the reference that it is, if any."""
    doubt: str = ""
    is_remark: bool = False
    """Whether it comments on the list, and offers no member."""
    is_sure: bool = True
    """Whether it is beyond doubt which member it is."""
    may_be: frozenset[str] = frozenset()
    """The members that it may give in other words, if it is none of them."""

    @property
    def is_wrong(self) -> bool:
        return not (self.member or self.is_remark)


def read_entries(
    members: Sequence[str],
    tolerance: str,
    question: str,
    answers: Sequence[str],
    scorers: Scorers,
    *,
    by_overlap: bool = False,
) -> list[list[Entry]]:
    """The entries of each answer. With `by_overlap`, a step may be given by its telling words alone."""
    finder = TermFinder.of(terms_of(members, question), question)
    idle = stems(question) - stems(" ".join(members))
    pieces = {
        answer: list(_pieces(answer, finder, idle, members)) for answer in answers if len(answer) <= _LONGEST
    }
    pieces = {answer: own for answer, own in pieces.items() if len(own) <= _MOST_ENTRIES}
    distinct = list(dict.fromkeys(piece for own in pieces.values() for piece in own))
    literal = {member.casefold(): member for member in members}
    # A member that a piece spells out is tried first, which spares most calls of the trained model.
    likely = {piece: literal.get(piece.casefold(), "") for piece in distinct}
    credits: dict[str, dict[str, Credit]] = {piece: {} for piece in distinct}
    for member in dict.fromkeys(members):
        item = _item(member, tolerance, question, scorers)
        if tried := [piece for piece in distinct if likely[piece] in ("", member)]:
            for piece, credit in zip(tried, scorers.score(item, question, tried), strict=True):
                credits[piece][member] = credit
    entries = {piece: _entry(piece, credits[piece], idle, by_overlap) for piece in distinct}
    unread = Entry("", doubt="It is too long to be read as a list.", is_remark=True, is_sure=False)
    return [
        [entries[piece] for piece in pieces[answer]] if answer in pieces else [unread] for answer in answers
    ]


def _item(member: str, tolerance: str, question: str, scorers: Scorers) -> RubricItem:
    """The member as an item. A brief one is a term, even where the question asks for more than terms."""
    item = RubricItem((member,))
    kind = scorers.kind_of(item, question)
    if kind in ("list", "sequence", TEXT):
        return RubricItem((member,), kind="term" if is_term(words_of(member)) else TEXT)
    return RubricItem((member,), tolerance=tolerance if kind == "number" else "")


def _pieces(answer: str, finder: TermFinder, idle: frozenset[str], members: Sequence[str]) -> Iterator[str]:
    """What the answer lists, without the pieces that only repeat the question."""
    heading, colon, listed = answer.partition(": ")
    if colon and not finder.mentions(words_of(heading)):
        answer = listed
    words = words_of(answer)
    mentions = [(words[found.start].start, words[found.end - 1].end) for found in finder.mentions(words)]
    protected = {place for start, end in mentions for place in range(start + 1, end)}
    # A sign that a member has, as `x + 1` has, parts nothing.
    signs = {sign for member in members for sign in re.findall(r" \S ", member)}
    cuts = [
        cut.span()
        for cut in _SEPARATOR.finditer(answer)
        if cut.end() not in protected and cut[0] not in signs
    ]
    if len(members) > 2 and re.fullmatch(r"\d+(?:,\d+){2,}", answer):
        cuts = [cut.span() for cut in re.finditer(",", answer)]
    edges = [0, *(edge for cut in cuts for edge in cut), len(answer)]
    for start, end in zip(edges[::2], edges[1::2], strict=True):
        for part in _unspaced(answer[start:end], finder, members, is_whole=not cuts):
            piece = _EDGE.sub("", part.strip(" .,:!–"))
            piece = piece if piece in members else _ORDER_WORDS.sub("", piece)
            is_member = _is_spelt_out(piece, members) or finder.mentions(words_of(piece))
            if is_member or any(word.stem not in idle for word in content(committed_words(piece))):
                yield piece


def _is_spelt_out(piece: str, members: Sequence[str]) -> bool:
    return piece.casefold() in map(str.casefold, members)


def _unspaced(text: str, finder: TermFinder, members: Sequence[str], *, is_whole: bool) -> list[str]:
    """Cut where only a space or a lost line break parts the members."""
    if all(len(member) == 1 and member.isalpha() for member in members) and set(text.upper()) <= set(members):
        return list(text.upper())
    words = words_of(text)
    mentions = finder.mentions(words)
    if _is_spelt_out(text.strip(), members) or any(word.plain in NEGATIONS for word in words):
        return [text]
    # Where each member is one word, so is each entry of a bare run of words, unless a number has a unit.
    is_bare = is_whole and len(words) > 2 and all(word.is_content for word in words) and not is_chinese(text)
    are_single = not any(" " in member or "-" in member for member in members)
    has_units = len({word.plain.isalpha() for word in words}) > 1
    if mentions and is_bare and are_single and " " in text and not has_units:
        return text.split()
    starts = [
        words[later.start].start
        for earlier, later in pairwise(mentions)
        if earlier.form.term != later.form.term
    ]
    return [text[start:end] for start, end in pairwise([0, *starts, len(text)])]


def _entry(piece: str, credits: dict[str, Credit], idle: frozenset[str], by_overlap: bool) -> Entry:
    member, best = max(
        credits.items(), key=lambda pair: (pair[1].share, not pair[1].doubt, pair[1].confidence)
    )
    is_sure = not best.doubt and best.confidence >= _SURE
    step = _nearest_step(piece, list(credits)) if by_overlap else ""
    if best.share == 1 and (best.evidence or not step):
        return Entry(
            piece, member, "" if is_sure else best.doubt or _UNSURE.format(piece, member), is_sure=is_sure
        )
    if step:
        return Entry(piece, step, "" if stems(step) == stems(piece) else _UNSURE.format(piece, step))
    if whole := _unabridged(piece, list(credits)):
        return Entry(piece, whole, _UNSURE.format(piece, whole), is_sure=False)
    words = words_of(piece)
    news, are_brief = [word for word in content(words) if word.stem not in idle], all(map(is_brief, credits))
    is_clause = length(news) > _LONGEST_ENTRY or (length(words) > 2 and not is_brief(piece))
    if (words and words[0].plain in _OPENS_REMARK) or (are_brief and is_clause):
        return Entry(piece, doubt=UNCHECKED, is_remark=True, is_sure=False)
    may_be = (
        own for own, credit in credits.items() if credit.doubt or credit.confidence < _SURE or credit.share
    )
    return Entry(piece, may_be=frozenset(may_be))


def _unabridged(piece: str, members: Sequence[str]) -> str:
    """The member that it is, less what other members repeat: `north` in `north, south and magnetic pole`."""
    said = [word.stem for word in content(words_of(piece))]
    meant = {member: [word.stem for word in content(words_of(member))] for member in members}
    # One Chinese character, or an end that only two English terms share, is too often a part of a name.
    shortest, fewest = (2, 2) if is_chinese(piece) else (1, max(3, len(members)))
    found = []
    for member, own in meant.items():
        extra = len(own) - len(said)
        if min(extra, len(said)) >= shortest:
            for kept, dropped in (slice(extra, None), slice(extra)), (slice(-extra), slice(-extra, None)):
                sharers = sum(other[dropped] == own[dropped] for other in meant.values())
                if own[kept] == said and sharers >= fewest:
                    found.append(member)
    return found[0] if len(found) == 1 else ""


def _nearest_step(piece: str, steps: Sequence[str]) -> str:
    """The one step of several words with which the piece has the largest share of words in common."""
    own = {word.stem for word in content(words_of(piece))}
    overlaps = {}
    for step in steps:
        wanted = {word.stem for word in content(words_of(step))}
        if len(wanted) > 1 and not is_chinese(step) and not any(map(str.isdigit, wanted)):
            overlaps[step] = len(own & wanted) / len(own | wanted)
    best = max(overlaps.values(), default=0)
    nearest = [step for step, overlap in overlaps.items() if overlap == best]
    return nearest[0] if best and len(nearest) == 1 else ""
