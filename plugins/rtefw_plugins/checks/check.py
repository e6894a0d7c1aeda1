"""What the checks have in common."""

from abc import abstractmethod

from rtefw.plugin import Batch, Remarks
from rtefw.plugin import Check as CheckRole
from rtefw_plugins.checks.case import Case, cases

NO_REMARKS = Remarks()
_LONGEST_QUOTE = 60


class Check(CheckRole):
    """Reads the answer apart from the question, whatever the recipe's `text`, against all its references."""

    groups = ("checks",)
    requires = ("jellyfish", "snowballstemmer")

    @abstractmethod
    def remark(self, case: Case) -> Remarks: ...

    def remarks(self, batch: Batch) -> list[Remarks]:
        return list(map(self.remark, batch.shared(cases)))


class Doubt(Check):
    """A reason to give no credit unseen. Its column is 1 if it applies, else 0.

    The rules are for English, and pass over other languages. A copy of a reference is never doubted.
    """

    @abstractmethod
    def doubt(self, case: Case) -> str:
        """A sentence for the teacher, or ""."""

    def is_sure(self, case: Case) -> bool:
        """Whether a doubted answer is so plainly a trick that it should earn nothing."""
        return False

    def remark(self, case: Case) -> Remarks:
        doubt = self.doubt(case) if case.is_english and not case.is_copy else ""
        return Remarks(doubts=(doubt,), forfeits=self.is_sure(case)) if doubt else NO_REMARKS


def quoted(text: str) -> str:
    return f'"{text}"' if len(text) <= _LONGEST_QUOTE else f'"{text[: _LONGEST_QUOTE - 3].rstrip()}..."'
