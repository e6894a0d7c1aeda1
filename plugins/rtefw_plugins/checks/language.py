"""Text that the model cannot read."""

from rtefw.plugin import Remarks, RtefwError, option
from rtefw_plugins.checks.case import Case
from rtefw_plugins.checks.check import NO_REMARKS, Check
from rtefw_plugins.language.coverage import LANGUAGE_CODES


class Language(Check):
    """Whether the answer, its question or its references are in a language that the model does not cover.

    Such an answer is flagged for review, whatever the model makes of it, and its column is 1. Languages are
    told by their script, and in Latin script by their commonest words, own letters and endings. Names,
    formulas, misspellings, and words that the answer takes from its key are not foreign.
    """

    name = "language"

    covered: tuple[str, ...] = option(
        ("en",), "The ISO 639-1 codes of the languages that the model covers, or `all`.", min_length=1
    )

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.covered) - LANGUAGE_CODES - {"all"}):
            known = ", ".join(sorted(LANGUAGE_CODES))
            raise RtefwError(f"the language code '{unknown[0]}' is not known. Use `all`, or any of {known}.")

    def remark(self, case: Case) -> Remarks:
        if "all" in self.covered:
            return NO_REMARKS
        languages = {"answer": case.foreign_language(self.covered)} | case.key.foreign_languages(self.covered)
        for part, language in languages.items():
            if language:
                return Remarks(
                    unreadable=f"The {part} seems to be in {language}, which this grader cannot read."
                )
        return NO_REMARKS

    def values(self, remarks: Remarks) -> float:
        return bool(remarks.unreadable)
