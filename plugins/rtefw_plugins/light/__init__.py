"""Features of an answer that need no model, no parser and no download."""

from rtefw.plugin import Register, hookimpl
from rtefw_plugins.light import features


@hookimpl
def rtefw_register(register: Register) -> None:
    register(
        features.TermOverlap,
        features.QuestionDiscount,
        features.ClauseCoverage,
        features.Pronouns,
        features.Wording,
        features.Antonyms,
        features.NegationScope,
        features.NetAgreement,
        features.NearCopy,
        features.Numbers,
        features.Symbols,
        features.NonAnswer,
    )
