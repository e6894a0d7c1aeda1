import pytest
from support import AWKWARD_TEXTS

from rtefw_plugins.analyzers.chinese import Chinese

NEGATED = """不能 不一定 并不一定 不是 不需要 没有 没用 无法访问 无需移动 与长度无关 并非如此 尚未完成 未必
    看不懂 若不为空 非空 別刪除 不仅快，而且不占空间"""
NOT_NEGATED = """非常大 无穷多 未来 非洲 无论如何 不仅 不过 不同 不断扩大 不错 不得不 差不多 是不是 有没有
    是否 否则 分别 特别 除非 淹没 不等式 无线电 未知数"""


def analysed(text, **options):
    [document] = Chinese(**options).analyze([text])
    return document


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("链表不能随机访问。", "链表 不 能 随机 访问"),
        ("鏈表無法隨機訪問", "链表 无法 随机 访问"),
        ("电压是１．５Ｖ，不是15 V", "电压 是 1.5v 不 是 15 v"),
        ("序列为1，2，复杂度O（n²）", "序列 为 1 2 复杂度 o n²"),
        ("移动n/2个", "移动 n / 2 个"),
    ],
)
def test_tokens(text, tokens):
    assert analysed(text).tokens == tuple(tokens.split())


@pytest.mark.parametrize("text", NEGATED.split())
def test_one_negation(text):
    assert len(analysed(text).negations) == 1


@pytest.mark.parametrize("text", NOT_NEGATED.split())
def test_no_negation(text):
    assert analysed(text).negations == ()


def test_stop_words_go_but_negation_stays():
    document = analysed("它是不能删除的", drop_stop_words=True)
    assert document.words == ("不", "删除")
    assert [document.tokens[at] for at in document.negations] == ["不"]


def test_awkward_text_gives_no_blank_token():
    for document in Chinese().analyze([*AWKWARD_TEXTS, "不", "𠀀不\x01"]):
        assert all(token.strip() for token in document.tokens)


def test_cuts_agree_with_a_treebank(real):
    """The treebank has a standard of its own, so agreement is well short of 1."""

    def spans(words):
        ends = [len("".join(words[: count + 1])) for count in range(len(words))]
        return set(zip([0, *ends], ends, strict=False))

    shared = total = 0
    for sentence in real("ud/zh_gsdsimp-ud-dev.conllu").read_text("utf-8").split("\n\n"):
        words = [line.split("\t")[1] for line in sentence.split("\n") if line[:1].isdigit()]
        tokens = analysed("".join(words)).tokens
        gold = [it for word in words if (it := "".join(analysed(word).tokens))]
        shared += 2 * len(spans(gold) & spans(tokens))
        total += len(gold) + len(tokens)
    assert shared / total > 0.7
