"""Sets of words, written as prose."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())
