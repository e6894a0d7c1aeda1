"""What the wording of a question says about the answer that it wants."""

import re
from collections.abc import Sequence

from rtefw_plugins.language import lexicon
from rtefw_plugins.scorers.words.tokens import content, numeral, words_of

COUNT = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|\d\d?)"
CHINESE_COUNT = r"[一两二三四五六七八九十\d]"

_LONG, _REACH = 140, 5

_ASKS_FOR_COUNT = re.compile(
    rf"""\b(?:name|list|give|state|identify|write(?:\ down)?|describe|outline|suggest|mention|provide|explain
    |what|which(?!\ one))(?:\ (?:are|were|any|all|the|at\ least))*\ ({COUNT})\b(?!-|[,./]\ ?[-−\d])
    |(?:哪|写出|列出|列举|说出|举出|任意?)({CHINESE_COUNT})""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_SEVERAL = re.compile(
    r"""\b(?:list|(?:what|which|who)\ (?:are|were)|(?:name|state|give)\ (?:all|the\ \w+[^\Wsui]s)
    |which\ \w+s)\b|哪些|哪几|列举|列出""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_EXAMPLE = re.compile(r"\bname an? (?!pair|set|group|list)|\ban example\b|举例", re.IGNORECASE)
_ASKS_FOR_TITLE = re.compile(
    r"""\btitle\b|\b(?:which|what|name\ (?:the|an?|this|his|her))\ (?:\S+\ ){0,3}
    (?:novel|book|story|poem|play|film|movie|song|album|opera|musical|painting|show|band)\b""",
    re.IGNORECASE | re.VERBOSE,
)
_BLANK = re.compile(r"_{2,}|\.{4,}|…+|[(（] *[)）]")
_RESPECTIVELY = re.compile(r"\brespectively\b|分别", re.IGNORECASE)
_NAMES_TWO = re.compile(r"\bthe \w+(?: \w+)? and (the )?\w", re.IGNORECASE)
_ASKS_FOR_ORDER = re.compile(
    r"""(?<!any\ )\border\b(?!\ (?:to|for|does\ not|doesn't)\b)|\bsequence\b|\bchronological
    |\b(?:a|de)scending|\bby\ (?:in|de)creasing\ \w+(?:[.:]|$)|,\ \w+[\ -](?:up|down)(?:wards?)?[.:]?$
    |(?:^|[.:]\ )(?:(?:re)?arrange|rank|sort)\b
    |\b(?:\w+est|first|most|least)\ (?:to\ (?:the\ )?\w+st|first)\b
    |\bfrom\ (?:the\ )?\w+\ (?:up|down|out|in)(?:wards?)?\W*$|\b(?:start|beginn)ing\ (?:with|from|at)\b
    |\bordre\b|\borden\b|\breihenfolge\b|顺序(?!表|存储)|排序[。：:]|排列|依次""",
    re.IGNORECASE | re.VERBOSE,
)
_DIRECTION = re.compile(r"(?:, |\(|\bfrom )(?:the )?(\w+) to (?:the )?(\w+)\)?(?:[.:,]|$)", re.IGNORECASE)
_MAY_WANT_ORDER = re.compile(
    r"""(?:\b(?:stages|steps|phases|layers|first|(?:start|beginn)ing|path(?:way)?|route|(?:in|de)creasing
    |from\ .{1,30}\ to)
    |[,(]\ ?\w+\ to)\b|步骤|阶段|从.{1,8}到""",
    re.IGNORECASE | re.VERBOSE,
)
_ASKS_FOR_EXPLANATION = re.compile(
    r"""\b(?:why|explain|justify|reasoning|define|compared?|evidence|relationship)\b
    |\bhow\ (?:d(?:o|id|oes)|[wc]ould|will|can|might)\b|为什么|解释|简述|说明""",
    re.IGNORECASE | re.VERBOSE,
)
_TESTS_WORDING = re.compile(
    r"""\b(?:translat|spell|conjugat|plural|singular|tense|participle|preterite|subjunctive|comparative)
    |\b(?:french|spanish|german|italian|portuguese|latin|english|chinese)\ (?:word\ )?for\b
    |\b(?:in|into)\ (?:french|spanish|german|italian|portuguese|latin|english|chinese)\W*(?:$|:)|翻译|拼写""",
    re.IGNORECASE | re.VERBOSE,
)


def count_asked(question: str) -> int:
    """The 3 of `Name three gases`, or else 0."""
    found = _ASKS_FOR_COUNT.search(question)
    return count_in(found[1] or found[2]) if found else 0


def is_open_list(question: str) -> bool:
    """Whether it asks for several things, and does not say how many."""
    return asks_for_several(question) and not count_asked(question)


def count_in(text: str) -> int:
    """The value of a word that `COUNT` or `CHINESE_COUNT` matched."""
    return numeral(words_of(text)[0].plain) or 0


def is_long(question: str) -> bool:
    """Whether it tells a story, whose words a reference may share without repeating the question."""
    return len(question) > _LONG


def asks_for_several(question: str) -> bool:
    return count_asked(question) > 1 or bool(_ASKS_FOR_SEVERAL.search(question))


def asks_for_example(question: str) -> bool:
    """Whether any one thing of a sort will do, as in `Name a halogen`."""
    return bool(_ASKS_FOR_EXAMPLE.search(question)) and not asks_for_several(question)


def asks_for_title(question: str) -> bool:
    return bool(_ASKS_FOR_TITLE.search(question)) and not asks_for_several(question)


def gives_each_a_place(question: str, members: Sequence[str]) -> bool:
    """Whether each member answers its own part of the question, so that their order matters."""
    # The blanks of `___, ___ and ___` may be filled in any order.
    between = content(words_of(" ".join(_BLANK.split(question)[1:-1])))
    if _RESPECTIVELY.search(question) or any(word.plain not in "和与及或" for word in between):
        return True
    pair = None if count_asked(question) or len(members) != 2 else _NAMES_TWO.search(question)
    return bool(pair and (pair[1] or all(re.search(r"\d", member) for member in members)))


def asks_for_order(question: str) -> bool:
    """Whether it says so, or gives a direction between two opposites, such as `north to south`."""
    ends = (map(lexicon.stem, pair) for pair in _DIRECTION.findall(question.lower()))
    has_direction = any(last in lexicon.lookup(first).antonyms for first, last in ends)
    return has_direction or bool(_ASKS_FOR_ORDER.search(question))


def may_want_order(question: str) -> bool:
    """Whether it asks for things that have an order, and does not set that aside."""
    return bool(_MAY_WANT_ORDER.search(question)) and "order" not in question.lower()


def choices(question: str, separators: tuple[str, ...] = ()) -> set[str]:
    """The stems on each side of an `or` or of these marks: `metal` and `gas` in `Is it a metal or a gas?`."""
    words, found = words_of(question), set[str]()
    for index, word in enumerate(words):
        if word.plain in ("or", "还") or word.gap.strip() in separators:
            before = content(words[max(index - _REACH, 0) : index])
            found.update(near.stem for near in before[-1:] + content(words[index : index + _REACH])[:1])
    return found


def asks_for_explanation(question: str) -> bool:
    return bool(_ASKS_FOR_EXPLANATION.search(question))


def tests_wording(question: str) -> bool:
    """Whether it may belong to a language quiz, where a near copy is wrong."""
    return bool(_TESTS_WORDING.search(question))
