"""Features of an answer that need no model, no parser and no download."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.light import conflicts, non_answer, overlap, particulars


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        overlap.TermOverlap,
        overlap.QuestionDiscount,
        overlap.ClauseCoverage,
        overlap.Pronouns,
        overlap.Wording,
        conflicts.Antonyms,
        conflicts.NegationScope,
        conflicts.NetAgreement,
        conflicts.NearCopy,
        particulars.Numbers,
        particulars.Symbols,
        non_answer.NonAnswer,
    )
