"""The two jobs, as each interface is asked to do them."""

from collections.abc import Callable
from pathlib import Path

from classes import write_class

from matrix.inputs import WordPair
from rtefw import Answer, Grader, WordScorer
from rtefw.files.spreadsheet import write_rows


class Grading:
    name, field = "grade", "answers"
    items_per_request = 500

    def arguments(self, folder: Path, answers: list[Answer]) -> list[object]:
        return write_class(folder, dict.fromkeys(answer.question for answer in answers), answers)

    def loaded(self, model: str) -> Callable[[list[Answer]], object]:
        return Grader(model).grade

    def server_options(self, model: str) -> list[str]:
        return ["--model", model]

    def message(self, answer: Answer) -> dict:
        question = answer.question
        return {"answer": answer.text, "question": question.text, "references": question.references}


class Scoring:
    name, field = "similarity", "pairs"

    @property
    def items_per_request(self) -> int:
        # Importing it needs the extra `web`, which the other interfaces do without.
        from rtefw.web.service.messages import MOST_WORD_PAIRS

        return MOST_WORD_PAIRS

    def arguments(self, folder: Path, pairs: list[WordPair]) -> list[object]:
        if len(pairs) == 1:
            return [self.name, *pairs[0]]
        write_rows(folder / "pairs.csv", [("word1", "word2"), *pairs])
        return [self.name, "--pairs", folder / "pairs.csv", "--out", folder / "scores.csv"]

    def loaded(self, model: str) -> Callable[[list[WordPair]], object]:
        scorer = WordScorer(model)
        return lambda pairs: scorer.score([pair[0] for pair in pairs], [pair[1] for pair in pairs])

    def server_options(self, model: str) -> list[str]:
        # A server always has a grader, and this one loads soonest.
        return ["--model", "light", "--word-model", model]

    def message(self, pair: WordPair) -> dict:
        return {"word1": pair[0], "word2": pair[1]}


Job = Grading | Scoring
