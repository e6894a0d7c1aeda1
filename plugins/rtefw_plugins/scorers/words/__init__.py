"""Terms, lists, sequences, and references that make several points.

The scorers import their modules on first use, as compiling the patterns there would slow every command.
"""

from collections.abc import Sequence

from rtefw.plugin import Credit, RubricItem, Scorer, Scorers


class TermScorer(Scorer):
    """A name or a short term, which may be misspelt, inflected, a synonym or part of a sentence."""

    name = "term"

    def recognizes(self, item: RubricItem, question: str) -> float:
        from rtefw_plugins.scorers.words import recognition

        return min(recognition.term(reference, question) for reference in item.references)

    def check(self, item: RubricItem, question: str) -> None:
        from rtefw_plugins.scorers.words import term

        term.check(item)

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> list[Credit]:
        from rtefw_plugins.scorers.words import term

        return term.score(item, question, answers, scorers)


class ListScorer(Scorer):
    """Several things in any order: all of them, or any N. A repeat counts once, and guessing does not pay."""

    name = "list"

    def recognizes(self, item: RubricItem, question: str) -> float:
        from rtefw_plugins.scorers.words import recognition

        return min(recognition.unordered_list(reference, question) for reference in item.references)

    def check(self, item: RubricItem, question: str) -> None:
        from rtefw_plugins.scorers.words import lists

        lists.check(item, question)

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> list[Credit]:
        from rtefw_plugins.scorers.words import lists

        return lists.score(item, question, answers, scorers, is_ordered=self.name == "sequence")


class SequenceScorer(ListScorer):
    """Several things in one order. A wrong order earns nothing, and a part in the right order its share."""

    name = "sequence"

    def recognizes(self, item: RubricItem, question: str) -> float:
        from rtefw_plugins.scorers.words import recognition

        return min(recognition.sequence(reference, question) for reference in item.references)


class StatementScorer(Scorer):
    """One short claim, scored by the trained model. A hedge earns nothing, and a further claim is flagged.

    It also splits a reference that makes several claims.
    """

    name = "statement"

    def recognizes(self, item: RubricItem, question: str) -> float:
        from rtefw_plugins.scorers.words import recognition

        return min(recognition.statement(reference, question) for reference in item.references)

    def split(self, item: RubricItem, question: str) -> Sequence[RubricItem]:
        from rtefw_plugins.scorers.words import splitting

        return splitting.split(item, question)

    def score(
        self, item: RubricItem, question: str, answers: Sequence[str], scorers: Scorers
    ) -> list[Credit]:
        from rtefw_plugins.scorers.words import statement

        return statement.score(item, question, answers, scorers)


SCORERS: tuple[type[Scorer], ...] = (TermScorer, ListScorer, SequenceScorer, StatementScorer)
