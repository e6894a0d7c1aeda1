"""The words around a value: whether they only frame it, or change what it says."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from rtefw.plugin import Credit
from rtefw_plugins.language.word_sets import word_set

LONGEST = 500
"""The most characters in which a value is looked for."""
WHOLLY, IN_A_SENTENCE = 0.95, 0.8
"""How sure a scorer is of a reference that is a value, and of one that only frames a value."""

EXPLAIN = (
    r"(?i)\b(?:why|explain|describe|justify|discuss|compare|how do you know|reasons?)\b|为什么|解释|说明|简述"
)
ROUGHLY = r"(?i)\b(?:about|around|approx\w*|roughly|nearly|circa)\b|[~≈约]|左右"
_FRAME = word_set(
    """a an the it its they their them he she his her we i you there this that these is are was were be been
    will would has have had do does did of in on at to for by from with as and so s answer result total value
    equal equals get gets got think about around approx approximately roughly nearly exactly just only all
    altogether each old ago year date time oh o clock
    的 了 是 有 为 在 于 个 它 他 她 们 我 答 案 共 一 约 大 等 总"""
)
_GIVING_UP = (
    r"(?i)\b(?:idk|dunno|no (?:idea|clue)|not sure|(?:do ?n.?t|not) (?:know|remember)|forgot)\b|不知道|不会"
)
_HEDGES = (
    r"\b(?:not|no|never|neither|nor|or|either|maybe|perhaps|except|but|unless|cannot|isnt|wasnt)\b"
    r"|\b(?:wrong|twice|oder|ou|nicht|pas)\b|n['’]t\b|[≠不没非或]|还是|可能"
)
_UNSURE = rf"{_GIVING_UP}|\b(?:maybe|perhaps|but|or (?:so|something|smth))\b|可能"
DECREASE = r"\b(?:decreas\w+|fall\w*|fell|drop\w*|down\w*|los[est]\w*|less|fewer|lower|under|below)\b"
# Words that make it a bound, or change its sign or size. The value itself has been blanked.
_OTHER_VALUE = (
    rf"(?:\b(?:than|over|above|under|below|least|most|before|after|until|up to)|{DECREASE} (?:by|of))"
    r"(?:  | ?$)|\b(?:negative|minus|pi)\b|[<>≤≥π减]|[大多高小少低]于|超过|以[上下]|至[少多]"
)
# Words that change what a value says. Those that one pattern matches are taken to mean the same.
_QUALIFIERS = (
    r"\b(?:increas\w+|ris\w+|rose|up|upwards?|gain\w*|grew|profit|more|greater|higher|over|above)\b"
    r"|[>≥增]|[大多高]于|超过|以上",
    rf"{DECREASE}|[<≤减]|[小少低]于|以下",
    *(
        rf"\b(?:{words})\b"
        for words in ("least", "most", "before|earlier|until", "after|later|since", "negative|minus")
    ),
    *(
        rf"\b{word}(?:wards?|er)?\b"
        for word in ("left", "right", "back", "forward", "clockwise", "fast", "slow")
    ),
    *(
        r"\bnorth|北",
        r"\bsouth|南",
        r"east\b(?<!least)|东",
        r"west\b(?<!lowest)|西",
        r"\b(?:anti|counter)",
        r"\bpi\b|π",
        "至[少多]",
    ),
)
# The `up` of these verbs is no direction.
_PHRASAL_UP = r"\b(?:(?:ma[kd]|tak|us)(?:es?|e[dn]|ing)|took) up\b(?! to)|\b(?:add|sum)\w* up\b"
_CLAUSES = r"(?i)\b(?:because|since|so|if|when|which|while|and|therefore|due)\b|;|因|所以|而|并"
_CLAUSE_EDGE = r"(?i)\b(?:because|since|so|which|and|as)\b|[.,;:](?= )|[。，；]|因为"
_SHORTEST_CLAUSE, _SHORTEST_SENTENCE = 4, 3


def without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """The text with these spans blanked."""
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def near(rest: str, start: int, end: int) -> str:
    """The text without the clauses that stand apart from the value at this span, such as its reason."""
    edges = [0, *(cut.start() for cut in re.finditer(_CLAUSE_EDGE, rest)), len(rest)]
    kept = ""
    for left, right in pairwise(edges):
        is_other_sentence = re.search(r"[.。]", rest[right:start] + rest[end : left + 1])
        shortest = _SHORTEST_SENTENCE if is_other_sentence else _SHORTEST_CLAUSE
        if (left < end and right > start) or len(_words(rest[left:right])) < shortest:
            kept += rest[left:right]
    return kept


def stretches(text: str, spans: Sequence[tuple[int, int]]) -> list[tuple[int, int]]:
    """For the value at each span, the stretch of text that is about it and not about its neighbours."""
    labels_follow = bool(new_words(text[spans[-1][1] :], "")) and not new_words(text[: spans[0][0]], "")
    starts, ends = [0], []
    for (_, left), (right, _) in pairwise(spans):
        edge = re.search(rf"{_CLAUSE_EDGE}|[,;\n]", text[left:right])
        cut = left + edge.start() if edge else right if labels_follow else left
        is_shared = re.search(r"(?i)\bor\b|或|还是", text[left:right])
        starts.append(left if is_shared else cut)
        ends.append(right if is_shared else cut)
    return list(zip(starts, [*ends, len(text)], strict=True))


def mentions(text: str, label: str) -> bool:
    return len(new_words(label, text)) < len(new_words(label, ""))


def among_others(credit: Credit, own: str, rivals: Sequence[str], label: str, question: str) -> Credit:
    """The credit for one item's value, given the words about it and about each other value of its sort."""
    if not credit.share or mentions(own, label):
        return credit
    if any(mentions(rival, label) for rival in rivals):
        return doubted(0, "The value is there, but seems to be given for something else.", credit.evidence)
    # `width 5 cm`, where the item is the length.
    if rivals or (mentions(question, label) and mentions(own, question)):
        return doubted(credit.share, "It is not clear what the value is given for.", credit.evidence)
    return credit


def new_words(text: str, known: str) -> list[str]:
    """The words of content that `known` lacks. Words with the same first four letters count as one."""
    starts = {_stem(word) for word in _words(known)}
    return [word for word in _words(text) if word not in _FRAME and _stem(word) not in starts]


def new_numbers(text: str, known: str) -> set[str]:
    return set(re.findall(r"\d+", text)) - set(re.findall(r"\d+", known))


def hedges(text: str, known: str = "") -> list[str]:
    """The words that deny, or that offer an alternative, and are not in `known`."""
    return _found(_HEDGES, text, known)


def denials(text: str, known: str = "") -> list[str]:
    """The hedges, without those that only say that the writer is unsure."""
    return hedges(re.sub(_UNSURE, "", text), known)


def sureness(rest: str, question: str, asks_for_value: bool) -> float:
    """How sure it is that a reference is just its value, given the `rest` of it."""
    if not _words(rest) or re.fullmatch(
        rf"(?:{ROUGHLY.removeprefix('(?i)')}|\W)*(?:(?:north|south|east|west)\W*)?", rest.lower()
    ):
        return WHOLLY
    asks_for_more = re.search(rf"{EXPLAIN}|\bwho\b|\band (?:wh\w+|how)\b", question)
    if asks_for_more or _found(_CLAUSES, rest, question) or hedges(rest):
        return 0.0
    # A name of several words counts as one, and a Chinese word is about two characters.
    rest = re.sub(r"\b([A-Z]\w{3,})(?: [A-Z]\w+)+", r"\1", rest)
    count = sum(0.5 if word >= "一" else 1 for word in new_words(rest, question))
    return IN_A_SENTENCE if count <= (2 if asks_for_value else 0) else 0.0


def in_context(credit: Credit, rest: str, nearby: str, reference_rest: str, question: str) -> Credit:
    """The credit for a value, doubted if the rest of the answer or of the reference changes its sense."""
    if not credit.share or credit.doubt:
        return credit
    wanted, asked = _qualifiers(reference_rest), _qualifiers(question)
    said = _qualifiers(rest if wanted else nearby)
    # The question's words may be echoed, but not in place of the reference's.
    allowed = wanted if wanted.keys() - said.keys() else wanted | asked
    if denied := denials(nearby, reference_rest):
        return doubted(0, f"The value is there, but so is '{denied[0]}'.", credit.evidence)
    if added := [word for sense, word in said.items() if sense not in allowed]:
        is_other = wanted.keys() - said.keys() or _found(_OTHER_VALUE, nearby, reference_rest)
        return doubted(float(not is_other), f"The value is there, but so is '{added[0]}'.", credit.evidence)
    if lacking := [word for sense, word in wanted.items() if sense not in said | asked]:
        return doubted(0.5, f"The value is there, but not '{lacking[0]}'.", credit.evidence)
    if len(new_words(rest, f"{reference_rest} {question}")) > 6 or hedges(rest, reference_rest):
        return replace(credit, doubt="It says much besides the value.")
    return credit


def best(credits: Iterable[Credit]) -> Credit:
    """The highest credit. Among equals, a sure one is best, unless it is for nothing."""
    return max(credits, key=lambda credit: (credit.share, bool(credit.doubt) != bool(credit.share)))


def worst(credits: Iterable[Credit]) -> Credit:
    return min(credits, key=lambda credit: (credit.share, not credit.doubt))


def doubted(share: float, doubt: str, evidence: Iterable[str] = ()) -> Credit:
    return replace(Credit.of(share, confidence=0.6, evidence=tuple(evidence)), doubt=doubt)


def gives_up(answer: str) -> bool:
    return len(answer.split()) < 6 and bool(re.search(_GIVING_UP, answer))


def no_value(answer: str, known: str, what: str) -> Credit:
    """No credit. It is doubted if the answer has words that might give the value in some other way."""
    if gives_up(answer) or not (new_words(answer, known) or re.search(r"\d", answer)):
        return Credit.of(0, f"It gives no {what}.")
    return doubted(0, f"No {what} could be read in it.")


def _words(text: str) -> list[str]:
    return re.findall(r"[一-鿿]|[^\W\d_一-鿿]+", text.lower())


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(?:ed|ing)$", "", word.removesuffix("s"))[:4]


def _qualifiers(text: str) -> dict[str, str]:
    """A word of the text for each pattern that it matches."""
    text = re.sub(_PHRASAL_UP, "", text.lower())
    return {sense: found[0] for sense in _QUALIFIERS if (found := re.search(sense, text))}


def _found(pattern: str, text: str, known: str) -> list[str]:
    old = {word[:5] for word in re.findall(pattern, known.lower())}
    return [word for word in re.findall(pattern, text.lower()) if word[:5] not in old]
