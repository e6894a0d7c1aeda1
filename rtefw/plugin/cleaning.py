"""Removal of what a text box adds to a text, before any plugin sees it."""

import html
import re
import unicodedata

_BLOCK = "p|div|br|hr|li|ul|ol|tr|td|th|table|thead|tbody|h[1-6]|pre|blockquote|img"
_INLINE = "span|a|b|i|u|s|em|strong|sub|sup|code|font|mark|strike|ins|del|small|big|o:p"
# An attribute needs a value, so that `a<b and c>d` is no tag.
_ATTRIBUTES = r"""(?:\s+[\w:-]+\s*=\s*(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+))*\s*/?"""
_TAG = re.compile(rf"</?(?:({_BLOCK})|{_INLINE}){_ATTRIBUTES}>", re.IGNORECASE)
# `List<a>` alone is no markup either: real markup closes a tag or has one that needs no closing.
_MARKUP = re.compile(rf"</(?:{_BLOCK}|{_INLINE})>|<(?:br|hr|img){_ATTRIBUTES}>", re.IGNORECASE)
# What the student struck out or never saw.
_UNSEEN = re.compile(
    rf"<(s|strike|del|style|script){_ATTRIBUTES}>(?:(?!</?\1\b).)*+</\1>|<!--(?:(?!<!--|-->).)*+-->",
    re.IGNORECASE | re.DOTALL,
)
_POWER = re.compile(r"<sup>([-+\dn]+)</sup>", re.IGNORECASE)
_RAISED = str.maketrans("0123456789-+n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻⁺ⁿ")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]\w{1,30});")
# Soft hyphen, zero-width space, word joiner, byte-order mark, NUL and lone surrogates.
_INVISIBLE = re.compile("[\u00ad\u200b\u2060\ufeff\x00\ud800-\udfff]")
# Sorting a run of combining marks takes quadratic time, so a long one is composed in pieces.
_RUN_OF_MARKS = re.compile(r"([^\w\s]{100})")


def clean(text: str) -> str:
    """The text without HTML, struck-out words, invisible characters or runs of space, in composed form."""
    if "<" in text and _MARKUP.search(text):
        text = _POWER.sub(lambda power: power[1].translate(_RAISED), _UNSEEN.sub("", text))
        text = _TAG.sub(lambda tag: " " if tag[1] else "", text)
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return as_typed(text)


def as_typed(text: str) -> str:
    """As `clean`, but any HTML stays."""
    text = _INVISIBLE.sub("", text)
    if not text.isascii():
        text = "".join(unicodedata.normalize("NFC", piece) for piece in _RUN_OF_MARKS.split(text))
    return " ".join(text.split())
