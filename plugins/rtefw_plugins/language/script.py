"""The two scripts of Chinese."""

from functools import cache
from typing import Any

HAN = r"\u3400-\u9fff"
"""Chinese characters, for a class in a regular expression."""

OPENCC = (
    "opencc; python_version < '3.15' and platform_machine != 'ARM64'",
    "opencc-py; python_version >= '3.15' or platform_machine == 'ARM64'",
)
"""What `simplified` requires: OpenCC or, where that has no wheels, its own port to Python."""


def simplified(word: str) -> str:
    """The word in simplified script."""
    # OpenCC stops at a NUL and cannot take a lone surrogate.
    return _converter().convert(word) if word.isprintable() and not word.isascii() else word


@cache
def _converter() -> Any:
    from opencc import OpenCC

    return OpenCC("t2s")
