"""Checks that guard a grader, and tell a teacher what an answer has and lacks. They need no model."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.checks import contradiction, emptiness, hedging, language, padding, points, word_order


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        points.ReferencePoints,
        language.Language,
        emptiness.Gibberish,
        emptiness.QuestionEcho,
        word_order.KeywordList,
        word_order.Shuffled,
        contradiction.Contradiction,
        contradiction.AlteredCopy,
        hedging.Hedging,
        padding.Padding,
        padding.Pleading,
    )
