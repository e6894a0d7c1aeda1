"""The two scripts of Chinese."""

from functools import cache
from typing import Any

HAN = r"\u3400-\u9fff"
"""Chinese characters, for a class in a regular expression."""


def simplified(word: str) -> str:
    """The word in simplified script."""
    # OpenCC stops at a NUL and cannot take a lone surrogate.
    return _converter().convert(word) if word.isprintable() and not word.isascii() else word


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
