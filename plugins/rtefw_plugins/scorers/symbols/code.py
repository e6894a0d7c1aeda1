"""Code and markup, which are compared token by token and never run."""

import keyword
import re
from difflib import SequenceMatcher

from rtefw.plugin import Credit
from rtefw_plugins.language.word_sets import word_set
from rtefw_plugins.scorers.symbols.notation import Notation, doubted, right, wrong

_STRING = r""""[^"]*"|(?<!\w)'[^']*'"""
_TOKEN = re.compile(rf"{_STRING}|\w+|\.\.|\+\+|--|&&|\|\||\*\*|//|[-+*/<>=!]==?|\S")
_TAG = r"</?[A-Za-z][\w-]*(?: [^<>]*=[^<>]*)? ?/?>|<![^<>]+>"
_SQL = r"(?i:select .+ from|insert into|update \w+ set|delete from|(?:create|drop|alter) table) "
_COMMAND = r"(?!an? )[a-z][a-z\d-]*(?: [^\s,(]+)*"
_SIGNS_OF_CODE = re.compile(
    r"[A-Za-z_]\w\w\((?!s\)|[A-Z]).*\)[;:]?$|\w\(\)|[A-Za-z]\[|\w(?:\+\+|--)(?:\W|$)|[=+*/-]=|&&|\|\||[\w)];$"
    r"|^#\w+ ?<|^(?:for|while|if|switch) ?\(|^[a-z]+(?: [a-z]+)? --?[a-zA-Z]+\b|^=[A-Z]|\{[^{}]*;"
    r"|^[a-z]+ (?:\.\.|~|/)(?:/\S*)?$"
)
_SIGNS_OF_LOGIC = re.compile(r"[¬∧∨⊕∩⊂⊆]|[A-Z]'? ?[∪|] ?[A-Z]")
_MATHEMATICS = re.compile(
    r"(?:arc)?(?:sin|cos|tan|sec|cot|log|exp|sqrt|abs|Theta|Omega)\(|\\|[A-Z][a-z]?\d?\("
)
_ASKS_FOR_CODE = re.compile(
    r"\b(?:python|java(?:script)?|sql|html|css|php|bash|linux|git|excel|code|command|operator|regex"
    r"|regular expression|spreadsheet)\b|\bC(?:\+\+|#)|代码|语句|命令",
    re.IGNORECASE,
)
_ASKS_FOR_COMMAND = re.compile(
    r"\b(?:(?:which|what)|(?:what is|give|name|state) the|(?:write|type) (?:an?|the))(?: [\w+#]+)? "
    r"(?:command|keyword)\b(?! word| econom|.line)",
    re.IGNORECASE,
)
_KEYWORDS = frozenset(keyword.kwlist) - {"and", "or", "is"} | word_set(
    "int float double char bool boolean void long const let var new public private static function struct"
)


class Code(Notation):
    def normalized(self, text: str) -> str:
        return text.translate(str.maketrans("“”‘’", "\"\"''"))

    def find(self, text: str, reference: str = "") -> list[str]:
        if quoted := re.findall(r"`+([^`]+)`+", text):
            return quoted
        # "It is len(xs)" holds the reference, but `sudo ls` and `not x` are other code.
        prose = re.sub(rf"(?<!\w){re.escape(reference)}(?!\w)", " ", text, count=1) if reference else ""
        if prose != text and re.fullmatch(
            r"(?i)(?:the|it|use|you|i|answer)\b[a-z' :]*\.?| +(?:command|keyword|statement)", prose
        ):
            return [reference]
        return [text]

    def claims(self, symbols: str, question: str) -> bool:
        if re.fullmatch(rf"(?:{_TAG})(?:.*(?:{_TAG}))?|=[A-Z]+\(.*\)", symbols):
            return True
        if re.match(_SQL, symbols):
            return bool(re.match("[A-Z]{4}", symbols) or _ASKS_FOR_CODE.search(question))
        bare = re.sub(_STRING, '""', symbols)
        words = [word for word in bare.split() if word.strip(".,").isalpha() and word not in _KEYWORDS]
        if sum(len(word) > 1 for word in words) > 2 or {"the", "and", "or", "of", "is"} & set(words):
            return False
        if re.search(r"\b[OΘΩ] ?\(", bare):
            return False
        if _SIGNS_OF_LOGIC.search(bare):
            return True
        if _ASKS_FOR_COMMAND.search(question) and (bare in _KEYWORDS or re.fullmatch(_COMMAND, bare)):
            return True
        if _ASKS_FOR_CODE.search(question) and re.search(r"[=\[\]{}<>*%&|^$#\\_]|\w\(|\w\.[a-z]{2}|:$", bare):
            return True
        return bool(_SIGNS_OF_CODE.search(bare)) and not _MATHEMATICS.search(bare)

    def compare(self, reference: str, answer: str, question: str) -> Credit:
        wanted, found = _TOKEN.findall(reference), _TOKEN.findall(answer)
        if re.match(_SQL, reference) or re.search(r"(?i)\bsql\b", question):
            wanted, found = _as_sql(wanted), _as_sql(found)
        if wanted == found:
            return right()
        is_markup = bool(re.match(_TAG, reference))
        if [token.lower() for token in wanted] == [token.lower() for token in found]:
            if is_markup or re.match(rf"{_SQL}|=", reference):
                return doubted(1, "It differs from the reference only in case, which may not matter here.")
            if reference.replace(" ", "").isalpha() and reference not in _KEYWORDS:
                return doubted(0, "Its capitals differ from the reference's, and they may count here.")
            return wrong("Its capitals differ from the reference's, and they count in code.")
        if _loosely(wanted) == _loosely(found):
            return doubted(1, "It differs from the reference only in its quotes or its last sign.")
        if is_markup and "<" not in answer:
            return wrong("It has no tags.")
        if reference in _KEYWORDS and answer.isalpha():
            return wrong("It is another word than the reference's keyword.")
        matcher = SequenceMatcher(None, wanted, found, autojunk=False)
        changes = [
            (wanted[start:end], found[other_start:other_end])
            for change, start, end, other_start, other_end in matcher.get_opcodes()
            if change != "equal"
        ]
        if len(changes) == 1 and _changes_meaning(*changes[0]):
            return wrong("A sign or a number differs from the reference's.")
        return doubted(0, "It differs from the reference, but other code may do the same.")


def _loosely(tokens: list[str]) -> str:
    return re.sub(r"(?: [;.:{}])+$", "", " ".join(tokens).replace("'", '"'))


def _as_sql(tokens: list[str]) -> list[str]:
    """In SQL, case counts only in strings, and the semicolon may be left out."""
    return [token if token[0] in "'\"" else token.lower() for token in tokens if token != ";"]


def _changes_meaning(old: list[str], new: list[str]) -> bool:
    """Whether one operator or number became another. `i != n` may serve for `i < n`, and `===` for `==`."""
    is_plain = r"\d+|[<>]=?|==?|\+\+|--|[-+*%]=?|&&|\|\|"
    is_swap = len(old) == len(new) == 1
    return is_swap and (
        {*old, *new} == {"==", "!="} or all(re.fullmatch(is_plain, each) for each in old + new)
    )
