"""The scorer for spelling and language quizzes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from rtefw.plugin import Credit, RubricItem, Scorers
from rtefw_plugins.scorers.values import context
from rtefw_plugins.scorers.values.context import doubted

_LANGUAGE = (
    "(?:french|german|spanish|italian|portuguese|dutch|latin|greek|russian|polish|swedish|welsh|irish|turkish"
    "|arabic|hebrew|hindi|chinese|mandarin|japanese|korean|pinyin|hiragana|katakana|english)"
)
_FORM = (
    "(?:plural|singular|tense|participle|gerund|infinitive|preterite?|imperfect|subjunctive|imperative"
    "|conditional|comparative|superlative|feminine|masculine|passive|possessive|contraction|nominative"
    "|accusative"
    "|dative|genitive|ablative|(?:simple )?past(?: simple)?|(?:present|past) (?:perfect|continuous)"
    "|reported speech"
    "|passé composé|imparfait|pretérito|präteritum|perfekt|pluriel)"
)
_PLAIN = (
    rf"\btranslat\w+\b.*(?:\b{_LANGUAGE}\b|[:\"“‘'«])|\b{_LANGUAGE} (?:word |phrase "
    rf"|translation )?(?:for|of [\"“‘'])"
    rf"|\b(?:say|write|put|is|word)\b.* in(?:to)? {_LANGUAGE}\b(?! [a-z])"
    r"|\b(?:mis)?spel(?:l|led|t|ling)\b|\b(?:conjugate (?!acid|base|of)|punctuate|capitali[sz]e)"
    rf"|\b{_FORM}(?: tense| form| voice)? (?:of|de|du|von)\b"
    rf"|\b(?:put|change|(?:re)?write|turn|convert|make)\b.*\b{_FORM}(?: tense| form| voice)?(?: ?[:.,]|$)"
    r"|\bcorrect (?:form|article|ending|preposition|pronoun)\b|\b(?:tradui[st]|traduce|übersetz"
    r"|conjug[au]|konjugier)"
    r"(?!te)|翻译成|[英汉]译[英汉]|拼写|拼音|默写|过去式|过去分词|复数形式|比较级"
)
_POSSIBLE = (
    rf"\b(?:in|into) {_LANGUAGE}\b(?! [a-z])|\b(?:verb|noun|adjective|adverb|pronoun|preposition|grammar"
    rf"|tense"
    r"|apostrophes?|punctuation"
    r"|plural|rewrite|dictation|(?:correct|complete) (?:the|this) (?:sentence|word|mistake|error)"
    r"|how do you (?:say|write)|opposite of|antonym|translate)\b|_{2,} ?\(\w|翻译|填空"
)
_NOT_WORDING = r"\b(?:what (?:does|do) .* mean|meaning|define|difference|when (?:do|is)|m?rna|codons?)\b"
_ASKS_FOR_FACT = r"\b(?:which|who|where|name[sd])\b|\bwhat (?!is|are|was|would|do)|\bfrom the\b"
_INTO_ENGLISH = r"\b(?:in|into|to) english\b|\benglish (?:word |translation )?(?:for|of)\b"
_TRANSLATES = rf"transla|tradu|übersetz|译|\b{_LANGUAGE}\b"
_TYPOGRAPHY = str.maketrans("’‘`´ʼ“”„«»–—‐‑。", "'''''\"\"\"\"\"----.")
_NEAR = 0.7
"""The least similarity of a near copy, without case and accents."""


def recognizes(item: RubricItem, question: str) -> float:
    question = _cues(question)
    is_about_meaning = re.search(_NOT_WORDING, question) and not re.search(
        r"\bspell\b|\bspelling of", question
    )
    if is_about_meaning or re.search(context.EXPLAIN, question):
        return 0.0
    is_wording = all(re.search(r"[^\W\d]{2}|[一-鿿]|^\w$", text) for text in item.references)
    if not is_wording or any(re.search(r"[=+^<>]", text) for text in item.references):
        return 0.0
    return 0.97 if _is_plain(question) else 0.65 if re.search(f"{_PLAIN}|{_POSSIBLE}", question) else 0.0


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    # A key that is left to recognition may set off its alternatives with slashes.
    parts = [] if item.kind else [part for text in item.references for part in re.split(" / | OR ", text)]
    references = [*item.references, *parts]
    credits = [
        context.best(_judge(answer, reference, _cues(question), bool(item.kind)) for reference in references)
        for answer in answers
    ]
    if item.kind or _is_plain(_cues(question)):
        return credits
    unlike = [answer for answer in answers if not any(_is_near(answer, text) for text in references)]
    # Without the question, this scorer does not claim the item.
    by_meaning = replace(item, kind=scorers.kind_of(item, ""))
    others = dict(zip(unlike, scorers.score(by_meaning, question, unlike) if unlike else (), strict=True))
    near_copy = doubted(0, "It is a near copy, and the wording may be what is tested.")
    return [
        others.get(answer) or (credit if credit.share else near_copy)
        for answer, credit in zip(answers, credits, strict=True)
    ]


def _cues(question: str) -> str:
    return question[: context.LONGEST].lower()


def _is_plain(question: str) -> bool:
    """A translation into English tests meaning, and `Which gas is named from Greek?` tests a fact."""
    instruction = re.split(r"[:\"“‘«]| '", question.lstrip('"'))[0]
    asks_for_fact = re.search(_ASKS_FOR_FACT, instruction)
    return bool(re.search(_PLAIN, question)) and not asks_for_fact and not re.search(_INTO_ENGLISH, question)


def _judge(answer: str, reference: str, question: str, is_given: bool) -> Credit:
    keeps_stop = "punctuat" in question
    found, wanted = _typeset(answer, keeps_stop), _typeset(reference, keeps_stop)
    if found == wanted:
        return Credit.of(1, "It has the reference's wording.", evidence=[answer])
    if not is_given:
        if found[1:] == wanted[1:] and found[0].lower() == wanted[:1] and "capital" not in question:
            return doubted(1, "It starts with a capital, as a keyboard may have made it.", [answer])
        if re.search(rf"(?<!\w){re.escape(wanted)}(?!\w)", found):
            return doubted(
                float(not context.hedges(found, wanted)), "It has more than the reference's wording."
            )
        is_one_edit = len(set(found.split()) ^ set(wanted.split())) <= 2 and _is_near(found, wanted)
        is_slip = _folded(found) == _folded(wanted) or (is_one_edit and len(wanted.split()) <= 3)
        if re.search(_TRANSLATES, question) and not is_slip and not context.gives_up(answer):
            return doubted(0, "It may be another right translation.")
    if _folded(found) == _folded(wanted):
        return Credit.of(0, "It differs from the reference in case or accents.")
    return Credit.of(0, "It differs from the reference's wording.")


def _typeset(text: str, keeps_stop: bool = False) -> str:
    """The text without differences of typography."""
    text = re.sub(
        "[！-～ﬀ-ﬆ…]", lambda wide: unicodedata.normalize("NFKC", wide[0]), text.translate(_TYPOGRAPHY)
    )
    text = re.sub(r" ?([,;:!?¿¡\".]) ?", r"\1", " ".join(text.split()))
    text = re.sub(r"(?<=[一-鿿]) (?=[一-鿿])", "", text)
    return (
        text
        if keeps_stop
        else re.sub(r"^([\"'])(.*)\1$", r"\2", text.removesuffix(".")).removesuffix(".") or text
    )


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFD", text[: 4 * context.LONGEST].casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _is_near(answer: str, reference: str) -> bool:
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(_folded(_typeset(answer)), _folded(_typeset(reference))) >= _NEAR
