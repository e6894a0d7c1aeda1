"""Checks that guard a grader, and tell a teacher what an answer has and lacks. They need no model."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.checks import (
    altered_copy,
    contradiction,
    emptiness,
    hedging,
    keywords,
    language,
    padding,
    points,
    shuffled,
)


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        points.ReferencePoints,
        language.Language,
        emptiness.Gibberish,
        emptiness.QuestionEcho,
        keywords.KeywordList,
        shuffled.Shuffled,
        contradiction.Contradiction,
        altered_copy.AlteredCopy,
        hedging.Hedging,
        padding.Padding,
        padding.Pleading,
    )
