"""The scorer of multiple choice, true or false, and yes or no."""

import re
import unicodedata
from collections.abc import Sequence
from string import ascii_lowercase

from rtefw.plugin import Credit, RtefwError, RubricItem, Scorers
from rtefw_plugins.scorers.values import context
from rtefw_plugins.scorers.values.context import doubted

_YES = (
    "yes|yeah?|y[eu]p|true|correct|oui|vrai|ja|wahr|richtig|sí|si|sim|verdadero|vero|да|是的?|对的?"
    "|正确|[√✓✔]"
)
_NO = (
    "not true|no|nope|nah|false|untrue|incorrect|wrong|non|faux|nein|falsch|não|falso|нет|不是|不对"
    "|不正确|否|错误?|[×✗✘]"
)
_VERDICT = rf"(?<![^\W一-鿿])(?:(?P<no>{_NO})|{_YES})(?![^\W一-鿿])"
_LEAD = (
    r"(?:(?:the )?(?:correct )?(?:answers?|options?|choices?|letters?)\b|i (?:think|choose"
    r"|pick)|it'?s?\b|is\b|are\b|答案是?|选|[: ])*"
)
_SEPARATOR = r"\band\b|\bboth\b|[,;&+/、和 ().\[\]]"
_ASKS_TO_CHOOSE = r"(?i)\b(?:choose|select|tick|options?|letters?|of the following|multiple choice)\b|选|下列"
_ASKS_FOR_ORDER = r"(?i)\b(?:order|rank|sort|arrange|sequence|match)\b|排[序列]|顺序"

Options = dict[str, str]
"""Each option's text by its letter. Moodle shuffles its options, so those are filed under their text."""


def recognizes(item: RubricItem, question: str) -> float:
    if all(re.fullmatch(rf"{_VERDICT}\W*", _plain(reference)) for reference in item.references):
        return 0.96
    options = _options(question)
    if re.search(context.EXPLAIN, question) and not options:
        return 0.0
    keys = [_chosen(reference, options) for reference in item.references]
    if not all(keys) or (re.search(_ASKS_FOR_ORDER, question) and any(len(key) > 1 for key in keys)):
        return 0.0
    if options:
        # Parts of a question are lettered too, and their reference has them all.
        return 0.98 if all(len(key) < len(options) for key in keys) else 0.0
    is_lettered = all(re.fullmatch(rf"(?:[A-E]|\b[a-e]\b|{_SEPARATOR})+", text) for text in item.references)
    return 0.96 if is_lettered and re.search(_ASKS_TO_CHOOSE, question) else 0.0


def check(item: RubricItem, question: str) -> None:
    options = _options(question)
    for reference in item.references:
        is_option = _chosen(reference, options) if options else _plain(reference)
        if not is_option and _verdict(reference) is None:
            raise RtefwError(
                f"'{reference:.60}' is none of the question's options. Give a letter or its text."
            )


def score(item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers) -> list[Credit]:
    options = _options(question)
    return [
        context.best(
            _judge(answer, reference, options, question, item.is_alone) for reference in item.references
        )
        for answer in answers
    ]


def _judge(answer: str, reference: str, options: Options, question: str, is_alone: bool) -> Credit:
    if len(answer) > 4 * context.LONGEST:
        return doubted(0, "It is too long to be read as a choice.")
    wanted, verdict = _chosen(reference, options), _verdict(reference)
    if verdict is not None and not (wanted and _chosen(answer, options)):
        return _judge_verdict(answer, verdict, is_alone)
    if not wanted:  # The options are unknown, and the reference is the text of one or more.
        options = {text: text for text in map(_plain, re.split("; ", reference)) if text}
        wanted = set(options)
    elif not options and (labelled := re.fullmatch(r"\(?(\w)[).:] (.+)", _plain(reference))):
        options = dict.fromkeys(ascii_lowercase[:8], "") | {labelled[1]: labelled[2]}
    if not (chosen := _chosen(answer, options)):
        return _judge_sentence(answer, wanted, options, question, is_alone)
    if chosen == wanted or (chosen > wanted and not is_alone):
        if len(chosen - wanted) > 1 or (chosen > wanted and chosen == options.keys()):
            return doubted(1, "It has the right option among many.", [answer])
        return Credit.of(1, "It is the right choice.", evidence=[answer])
    share = (len(chosen & wanted) - len(chosen - wanted)) / len(wanted)
    return (
        doubted(share, "It has only some of the right options.")
        if share > 0
        else Credit.of(0, "It is another choice.")
    )


def _judge_sentence(answer: str, wanted: set[str], options: Options, question: str, is_alone: bool) -> Credit:
    """An answer that has more than options, such as `B, because it rusts`, or has a misspelt one."""
    from rapidfuzz.process import extractOne

    text = _plain(answer)
    named, rest = _named(text, options)
    # A lower-case `a` is a letter only before punctuation.
    letters = re.findall(r"(?<!['’])\b(?:[B-Hb-h]|A(?! (?!and|or|because|is)[a-z])|a(?=[).,]))\b", answer)
    named |= {letter.lower() for letter in letters if not options or letter.lower() in options}
    if not named:
        nearest = extractOne(text, options, score_cutoff=85) if len(text) > 3 else None
        if nearest and {nearest[2]} == wanted:
            return doubted(1, "It is nearly the text of the right option.", [answer])
        return context.no_value(answer, "", "option")
    # A reason may deny other things, and name other options.
    first, *reason = re.split(
        r"(?i)[.。](?= \w+ \w+ \w)(?! no\b| or\b| wait| actually)|\b(?:because|since|cos|cuz|bc)\b|因为",
        answer,
        maxsplit=1,
    )
    if reason and _chosen(first, options) == wanted:
        if is_alone and (named != wanted or context.hedges(reason[0])):
            return doubted(1, "Its reason has a denial or another option.", [first])
        return Credit.of(1, "It is the right choice.", evidence=[first])
    if context.denials(rest) or (named != wanted and named & wanted):
        is_likely = not is_alone and named > wanted and not context.denials(rest)
        return doubted(float(is_likely), "It names an option, and denies it or offers another.")
    if named != wanted:
        return Credit.of(0, "It is another choice.")
    if context.new_words(
        re.sub(r"\b[a-h]\b", "", re.split(r"\b(?:because|since)\b|因为", rest)[0]), question
    ):
        return doubted(1, "It says more than the right option.", [answer])
    return Credit.of(1, "It is the right choice.", evidence=[answer])


def _judge_verdict(answer: str, wanted: bool, is_alone: bool) -> Credit:
    # Those that end a clause, as in `it floats, so yes` and `1 true 2 false`.
    stated = {not word["no"] for word in re.finditer(rf"{_VERDICT}(?! [a-z]{{2}})", _plain(answer))}
    is_likely = wanted in stated and not context.denials(re.sub(_VERDICT, "", _plain(answer)))
    if is_likely and len(stated) > 1 and not is_alone:
        return doubted(1, "It does not say which of its answers is which.", [answer])
    if sorted(_plain(answer)) == sorted(str(wanted).lower()) and not stated:
        return doubted(1, "It seems to be a slip for the right word.", [answer])
    if (found := _verdict(answer)) is None or context.gives_up(answer):
        return (
            context.no_value(answer, "", "yes or no")
            if context.gives_up(answer)
            else doubted(float(is_likely and len(stated) == 1), "It gives no plain yes or no.")
        )
    after = re.sub(_VERDICT, "", _plain(answer), count=1)
    if len(stated) > 1 or re.search(
        rf"\b(?:or|wait)\b|或|还是|(?:[/,.]|\band|\bbut|\bmaybe) ?{_VERDICT}\W*$", after
    ):
        return doubted(0, "It offers both answers.")
    if re.search(r"\b(?:but|maybe)\b", after):
        return doubted(float(found == wanted), "It qualifies its answer.", [answer])
    if found != wanted:
        return Credit.of(0, "It says the opposite.")
    return Credit.of(1, "It agrees with the reference.", evidence=[answer])


def _verdict(text: str) -> bool | None:
    """The yes or no that the text starts with."""
    text = _plain(text)
    if text in ("y", "t", "n", "f"):
        return text in "yt"
    # `No` must stand apart, unlike that of `no current flows`.
    lead = rf"(?:(?:this|that(?:'s)?|the statement)\b)?{_LEAD}"
    apart = r"(?<=true)|(?<=yes)|(?<=false)|(?= ?(?:$|[^\w ]|(?:because|it|they|since|as|or|and|the)\b))"
    found = re.match(rf"{lead}{_VERDICT}(?:{apart})", text)
    return not found["no"] if found else None


def _options(question: str) -> Options:
    question = question[: 8 * context.LONGEST]
    marks: list[re.Match[str]] = []
    for mark in re.finditer(
        r"(?:(?<![^\s?:;,？：。，；])[(（]?|[(（])([A-Ha-h])(?:[)）．、]|[.:](?!\w\.)) ?", question
    ):
        if mark[1].lower() == "a" and len(marks) < 2:
            marks = [mark]
        elif marks and mark[1].lower() == ascii_lowercase[len(marks)]:
            marks.append(mark)
    if len(marks) < 2:
        listed = re.match(r".*[\s?.:!？。：]: (.*)", question) or re.match(r".*: (.*)", question)
        texts = listed[1].split("; ") if listed and "; " in listed[1] else []
        return {text: text for text in map(_plain, texts) if text}
    ends = [mark.start() for mark in marks[1:]] + [len(question)]
    texts = [_plain(question[mark.end() : end]) for mark, end in zip(marks, ends, strict=True)]
    return {
        letter: re.sub(r",? (?:or|and)$", "", text)
        for letter, text in zip(ascii_lowercase, texts, strict=False)
    }


def _chosen(text: str, options: Options) -> set[str]:
    """The options that the text consists of, or none if it has anything else."""
    text = _plain(text[: 4 * context.LONGEST])
    letters = "".join(key for key in options if len(key) == 1 != len(options[key]) or key != options[key])
    letters = letters if options else ascii_lowercase[:8]
    if same := {key for key, option in options.items() if option == text}:
        return same
    if not options and (labelled := re.match(r"\(?([a-h])\) \w\w", text)):
        return {labelled[1]}
    named, rest = _named(text, options)
    rest = re.sub(_SEPARATOR, "", re.sub(f"^{_LEAD}", "", rest))
    is_word = len(rest) > 1 and rest in text and sorted(set(rest)) != list(rest)  # `bad`, unlike `abd`
    return named | set(rest) if set(rest) <= set(letters) and not (is_word and len(rest) > 2) else set()


def _named(text: str, options: Options) -> tuple[set[str], str]:
    """The options whose text is in this one, and the rest of it. `iron oxide` does not also name `iron`."""
    named = set()
    for key, option in sorted(options.items(), key=lambda entry: -len(entry[1])):
        bare = re.sub(r"^(?:an?|the) ", "", option)
        pattern = rf"(?<![^\W一-鿿]|[-.](?=\d))(?:an? |the )?{re.escape(bare)}(?![^\W一-鿿]|\.\d)"
        if bare and re.search(pattern, text):
            named.add(key)
            text = re.sub(pattern, " ", text)
    return named, text


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower().replace("’", "'").replace("−", "-").strip(" .,;!?。")
