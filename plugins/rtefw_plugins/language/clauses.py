"""Cutting a text into sentences and clauses, by rule and in linear time.

A cut in the wrong place does more harm than a missed one, so whatever is in doubt stays whole.
"""

import re
from collections.abc import Iterator

from rtefw_plugins.language.negation import CONTRACTIONS, PLAIN_APOSTROPHES
from rtefw_plugins.language.word_sets import word_set

_ABBREVIATIONS = word_set("mr mrs ms dr prof st mt vs cf fig eq approx ca c e.g i.e eg ie")
_MAY_END_SENTENCE = word_set("etc no al inc ltd jr sr min max sec hr lb oz ft a.m p.m b.c a.d")
_PRONOUNS = word_set("it they he she we you i there this these it's its they're there's theres that's thats")
_OPENERS = _PRONOUNS | word_set("the a an their his her your our each every all both some no more less one")
_VERBS = frozenset(CONTRACTIONS) | word_set(
    "is are was were has have had do does did will would can could may might must should it's there's"
)
_CONDITIONS = word_set("if when whenever unless until while once whether")
_EMBEDDINGS = word_set("that which who where how why between both either")
_CAUSES = word_set("because becuase becase beacuse cos coz cuz")
_CONNECTIVES = word_set("but so whereas although therefore however hence thus")
_CONJUNCTIONS = _CAUSES | _CONNECTIVES | {"and"}
_BINDING = word_set("not is was only just")
_NO_SUBJECT = (_VERBS - _PRONOUNS) | word_set("of not also then")
_VERBS_AND_LINKS = _VERBS | _EMBEDDINGS | _CONDITIONS | _CAUSES

_BULLET = r"[-*–]|\(?(?:\d{1,2}|[a-h])\)|\d{1,2}\."
_FIRST_BULLET = re.compile(rf"(?:^|: )({_BULLET}) (?=\S)")
_LINE_BREAK = re.compile(r"[\n\r•●▪◦]")
_STOP = re.compile(r"""(?<![.!?])[.!?]+["'”’)]*(?= )|[。！？]+[”’」』）]*""")
_CHINESE_CUT = re.compile(r"；|[，,] ?(?:是?因为|是?因為|所以|因此|但是|但|可是|然而|而且|并且|並且)")
_LOOK_AHEAD = 7


def sentences(text: str) -> list[str]:
    """The sentences and list items of a text, as written but for their bullets. A blank text has none."""
    lines = [" ".join(line.split()) for line in _LINE_BREAK.split(text)]
    items = [item for line in lines for item in _items(line, among_lines=len(lines) > 1)]
    found = [sentence for item in items for sentence in _sentences(item) if any(map(str.isalnum, sentence))]
    return found or [line for line in lines if line]


def clauses(text: str) -> list[str]:
    """The clauses of a text, without the conjunctions between them or their final stops."""
    pieces = (
        clause.strip(" ,;，；").rstrip(".。")
        for sentence in sentences(text)
        for part in _CHINESE_CUT.split(sentence)
        for clause in _clauses(part)
    )
    return [piece for piece in pieces if piece] or sentences(text)


def _items(line: str, *, among_lines: bool) -> list[str]:
    """The items of a list. One that has lost its line breaks is known by a repeated bullet."""
    if not (first := _FIRST_BULLET.search(line)):
        return [line]
    bullet = re.sub(r"\d+", r"\\d{1,2}", re.sub("[a-h]", "[a-h]", re.escape(first[1])))
    items = re.split(rf" {bullet} ", line[first.end() :])
    if len(items) == 1 and (first.start() or not among_lines):
        return [line]
    return [line[: first.start()], *items]


def _sentences(line: str) -> Iterator[str]:
    start = 0
    for stop in _STOP.finditer(line):
        before = line[max(start, stop.start() - 30) : stop.start()].split()
        if stop[0] != "." or _ends_sentence(before, line[stop.end() : stop.end() + 30].split()):
            yield line[start : stop.end()].strip()
            start = stop.end()
    yield line[start:].strip()


def _ends_sentence(before: list[str], after: list[str]) -> bool:
    """Whether a full stop between these words ends a sentence, and not just an abbreviation."""
    if not before or not after:
        return True
    last, following = before[-1].lstrip("("), after[0]
    opens = following[0].isupper() and following.lower() in _OPENERS
    if len(last) == 1 and last.isupper():
        # "John F. Kennedy" and "E. coli", but "vitamin C. Oranges" and "A and C. Bulb B".
        named = len(before) > 1 and len(before[-2]) > 3 and before[-2].islower() and following[-1] != "."
        return opens or (named and following[0].isupper()) or (len(after) > 1 and len(after[1]) == 1)
    if last.lower() in _ABBREVIATIONS:
        return last == "c" and not following[0].isdigit()
    if last.lower() in _MAY_END_SENTENCE:
        return following[0].isupper()
    if "." in last and last.replace(".", "").isupper():
        return opens
    return len(before) > 1 or not last.isdigit() or len(last) > 2


def _clauses(text: str) -> Iterator[str]:
    tokens = text.split()
    words = [token.strip(",.!?") for token in text.lower().translate(PLAIN_APOSTROPHES).split()]
    if ";" not in text and _CONJUNCTIONS.isdisjoint(words[2:]):
        yield " ".join(tokens)
        return
    start = brackets = 0
    has_verb = conditional = False
    for index, (token, word) in enumerate(zip(tokens, words, strict=True)):
        if index < start:
            continue
        brackets = max(0, brackets + token.count("(") - token.count(")"))
        conditional |= word in _CONDITIONS
        has_verb = word in _VERBS or (has_verb and word not in _EMBEDDINGS)
        if brackets:
            continue
        if token.endswith(";"):
            end, resume = index + 1, index + 1 + _conjunction_length(words[index + 1 : index + 3])
        elif word in _CONJUNCTIONS and index - start >= 2 and not _binds(tokens[index - 1], token):
            end, resume = index, index + _conjunction_length(words[index : index + 2])
            ahead = words[resume : resume + _LOOK_AHEAD]
            if resume == index or not _starts_clause(words[resume - 1], ahead, has_verb and not conditional):
                continue
            if word == "and" and resume == index + 1 and (conditional or index - start < 3):
                continue
        else:
            continue
        yield " ".join(tokens[start:end])
        start, has_verb, conditional = resume, False, False
    yield " ".join(tokens[start:])


def _binds(before: str, token: str) -> bool:
    """Whether a conjunction belongs to the word before: yes in `not so`, no in `does not, so`."""
    parted = before.endswith(",") and not token.endswith(",")
    return not parted and before.lower().strip(",.!?") in _BINDING


def _conjunction_length(words: list[str]) -> int:
    """How many of these words make a conjunction."""
    match words:
        case ["so", "that"]:
            return 2
        case ["and", second] if second in _CONNECTIVES:
            return 2
        case [first, _] if first in _CONJUNCTIONS:
            return 1
    return 0


def _starts_clause(conjunction: str, ahead: list[str], follows_statement: bool) -> bool:
    """Whether the words after a conjunction have a subject and a verb of their own."""
    if len(ahead) < 2 or ahead[0] in _NO_SUBJECT:
        return False
    if conjunction in _CAUSES or conjunction == "whereas" or ahead[0] in _PRONOUNS - {"its", "this", "these"}:
        return True
    verb = next(filter(_VERBS_AND_LINKS.__contains__, ahead), "")
    if conjunction == "and":
        return follows_statement and verb in _VERBS
    return verb in _VERBS or (ahead[0] in _OPENERS and len(ahead) > 2)
