"""Whether an answer commits itself to what it mentions."""

import re
from collections.abc import Sequence
from itertools import pairwise

from rtefw_plugins.language import lexicon
from rtefw_plugins.language.passage import NEW_SCOPE
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.words.tokens import NEGATIONS, Word, content, words_of

HEDGED = "It offers more than one answer."
REVERSED = "It has the two sides of the reference the other way round."
UNCHECKED = "It says more than the reference, and the rest was not checked."
REJECTIONS = word_set("wrong incorrect false")

# Modesty offers no second answer, and its `not` denies nothing.
_MODESTY = re.compile(
    r"""\b(?:(?:i\ ?(?:am|['’]?m)\ )?not\ (?:\w+\ |100%\ )?(?:sure|certain)|i\ do(?:n['’]?t|\ not)\ know
    |n/a|idk|dunno|no\ idea|pretty\ sure|not\ only)\b|不知道|不确定""",
    re.IGNORECASE | re.VERBOSE,
)
_DENIAL = re.compile(
    r"""\b(?:(?:false|wrong|untrue|incorrect)\ (?:that|to\ say)|(?:any|every)thing\ (?:but|except)
    |i\ doubt)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CORRECTION = re.compile(r"\b(?:i meant?|sorry|oops|actually)\b", re.IGNORECASE)
# Each of these verbs says that the verb after it does not hold.
_CESSATIONS = word_set("stop cease quit fail refuse")
_ALTERNATIVE = word_set(
    "or either maybe perhaps possibly otherwise alternatively wait depending depends ou oder 或"
)
_OTHER_ALTERNATIVE = re.compile(
    r"""[^\W\d]{2}\ ?/\ ?[^\W\d]{2}|\b(?:could|might)\ (?:also\ )?be\b|还是|可能|也许
    |\b(could|might|may|sometimes)\b.{1,40}\b\1\b""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[,;:.!?()，。；！？—–]| - ")
_LINK = re.compile(r"\b(?:to|into|per|over|divided by)\b|[/÷→]|->", re.IGNORECASE)
_CONTRASTS = word_set("than instead unlike")


def committed_words(answer: str) -> list[Word]:
    """Its words without any modesty, and with `not` for a phrase that denies."""
    return words_of(_DENIAL.sub("not", _MODESTY.sub(",", answer)))


def last_word_on(answer: str) -> str:
    """What follows its last correction, as in `Left. Sorry, right`, or else all of it."""
    last = _CORRECTION.split(answer)[-1]
    return last if content(words_of(last)) else answer


def cessation(words: Sequence[Word], index: int) -> Word | None:
    """The verb that denies the word at `index`, as in `ceases to grow` and `quits growing`."""
    is_infinitive = index > 1 and words[index - 1].plain == "to"
    if not (is_infinitive or (index and words[index].plain.endswith("ing"))) or words[index].gap != " ":
        return None
    verb = words[index - 1 - is_infinitive]
    return verb if verb.stem in _CESSATIONS else None


def denies_all(answer: str, reference: str) -> bool:
    """Whether one denial covers a list of the reference's members, from before it or after it."""
    words, wanted = committed_words(answer), words_of(reference)
    if any(word.plain in NEGATIONS or word.plain in REJECTIONS for word in wanted):
        return False
    if not (meant := content(words)) or all(word.stem != meant[0].stem for word in wanted):
        return False
    start = words.index(meant[0])
    if any(word.plain in NEW_SCOPE or word.gap.strip() in (".", ";") for word in words[start:]):
        return False
    is_rejected = words[-1].plain in REJECTIONS and any(word.plain == "are" for word in words[-2:])
    return is_rejected or negators(words)[start] is not None


def offers_alternatives(text: str) -> bool:
    return bool(_OTHER_ALTERNATIVE.search(text)) or any(word.plain in _ALTERNATIVE for word in words_of(text))


def is_hedge_word(word: Word) -> bool:
    return word.plain in _ALTERNATIVE


def starts_clause(word: Word) -> bool:
    return bool(_CLAUSE_END.search(word.gap)) or word.plain in NEW_SCOPE or word.plain in ("而", "但")


def negators(words: Sequence[Word]) -> list[int | None]:
    """For each word, the position of the negation that reaches it. `rather than` negates too."""
    found: list[int | None] = []
    negator = None
    for index, word in enumerate(words):
        if starts_clause(word):
            negator = None
        found.append(negator)
        if word.plain in NEGATIONS or word.plain in _CONTRASTS:
            negator = index
    return found


def takes_back(words: Sequence[Word]) -> bool:
    """Whether they withdraw what went before, as in `It falls. No, it rises`. `No. 1` does not."""
    return any(
        word.plain == "no" and starts_clause(following) and following.plain.isalpha()
        for word, following in pairwise(words)
    )


def is_reversed(reference: str, answer: str) -> bool:
    """Whether it swaps the sides of a change or a quotient, as `liquid to solid` does `solid to liquid`."""
    (first, second), (before, after) = _sides(reference), _sides(answer)
    is_swapped = bool(first & after and second & before)
    return is_swapped and not (first & before and second & after)


def _sides(text: str) -> tuple[set[str], set[str]]:
    """The stems that stand only before the first link, and only after it."""
    before, *after = _LINK.split(text)
    sides = words_of(before), words_of(" ".join(after))
    first, second = ({word.stem for word in content(side) or side} for side in sides)
    return first - second, second - first


def are_opposed(first: Word, second: Word) -> bool:
    return second.stem in lexicon.lookup(first.stem).antonyms


def point_the_same_way(first: Word, second: Word) -> bool:
    """Whether they have several opposites in common, as `up` and `increases` have."""
    return len(lexicon.lookup(first.stem).antonyms & lexicon.lookup(second.stem).antonyms) > 2
