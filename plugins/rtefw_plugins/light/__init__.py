"""Features of an answer that need no model, no parser and no download."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.light import conflicts, non_answer, overlap


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        overlap.TermOverlap,
        overlap.QuestionDiscount,
        overlap.ClauseCoverage,
        overlap.Pronouns,
        overlap.Letters,
        conflicts.Antonyms,
        conflicts.NegationScope,
        conflicts.SwappedRoles,
        conflicts.Numbers,
        conflicts.Symbols,
        non_answer.NonAnswer,
    )
