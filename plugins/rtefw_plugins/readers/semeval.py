"""The XML of SemEval-2013 task 7, also called RTE-8, and what its folders say about their files.

The official layouts are `<corpus>/<split>/Core/` for five labels, and `training/<N>way/<corpus>/`
with `test/<N>way/<corpus>/<split>/` for two and three.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import Literal

from rtefw.plugin import TRAIN, Member, Pair, Reader, RtefwError, option, suggest
from rtefw_plugins.readers.elements import Node, parse, xml_files

BEETLE, SCIENTSBANK = "beetle", "scientsbank"
TEST_SPLITS = ("unseen-answers", "unseen-questions", "unseen-domains")

_NOT_TASK_DATA = {"extra", "reliability", "dependency"}
_WAYS = re.compile(r"([235])[-_ ]?way")
# Only this many folders above a file belong to a layout. Those further up may have any name.
_LAYOUT_DEPTH = 3


class SemevalXml(Reader):
    """Student answers in the XML of SemEval-2013 task 7: a file, or a folder or zip of them.

    The splits are `train`, `unseen-answers`, `unseen-questions` and `unseen-domains`. Of several labellings
    or copies of a question, the one with the finest labels is read, once. `Extra`, `Dependency` and
    `reliability` folders are ignored, as is `answerMatch`, which is part of the gold annotation.
    A SciEntsBank question's domain is its science module, and Beetle is all one domain.
    """

    name = "semeval-xml"

    corpus: Literal["beetle", "scientsbank"] | None = option(
        None, "The corpus to read. It may be left out if the source holds only one."
    )
    categories: tuple[Literal["best", "good", "minimal", "keyword"], ...] | None = option(
        None, "The categories of Beetle's references to keep; by default, all. SciEntsBank's have none."
    )

    def read(self, path: Path) -> Iterable[Pair]:
        files = question_files(path)
        named = {file.corpus for file in files if file.corpus}
        questions: dict[str, list[list[Pair]]] = {corpus: [] for corpus in named}
        for file in files:
            if self.corpus and file.corpus not in (None, self.corpus):
                continue
            question = parse(file.member, "question")
            # Only Beetle gives its questions a type.
            corpus = file.corpus or (BEETLE if "qtype" in question.attrib else SCIENTSBANK)
            domain = question.attribute("module") if corpus == SCIENTSBANK else ""
            answers = self._answers(question, file.split or _declared_split(question), domain)
            questions.setdefault(corpus, []).append(answers)
        return _finest_copies(questions[self._choose_corpus(sorted(questions), path)])

    def _choose_corpus(self, present: list[str], path: Path) -> str:
        if not present:
            raise RtefwError(f"{path}: there is only supplementary data here. Give the `Core` folders.")
        if self.corpus is None and len(present) > 1:
            raise RtefwError(f"{path}: this holds both {' and '.join(present)}. Set the reader's `corpus`.")
        if self.corpus not in (None, *present):
            raise RtefwError(f"{path}: this holds {present[0]}, not {self.corpus}. Change `corpus`.")
        return self.corpus or present[0]

    def _answers(self, question: Node, split: str, domain: str) -> list[Pair]:
        text = question.only("questionText").content
        references = self._references(question)
        return [
            Pair(
                text=answer.content,
                references=references,
                question=text,
                id=answer.attribute("id"),
                group=question.attribute("id") or text,
                domain=domain,
                gold=answer.attribute("accuracy") or None,
                split=split,
                place=answer.place,
            )
            for answer in question.every("studentAnswer")
        ]

    def _references(self, question: Node) -> tuple[str, ...]:
        references = [node for node in question.every("referenceAnswer") if node.content]
        if not references:
            raise RtefwError(f"{question.place}: every <referenceAnswer> is blank. Fill one in.")
        if self.categories is not None:
            kept = ("", *self.categories)
            references = [node for node in references if node.attribute("category").lower() in kept]
        if not references:
            raise RtefwError(f"{question.place}: no reference is in the chosen `categories`. Add 'best'.")
        return tuple(node.content for node in references)


def _declared_split(question: Node) -> str:
    split = question.attribute("testSet").lower() or TRAIN
    if split not in (TRAIN, *TEST_SPLITS):
        raise RtefwError(f"{question.place}: there is no testSet '{split}'. {suggest(split, TEST_SPLITS)}")
    return split


def _finest_copies(questions: list[list[Pair]]) -> list[Pair]:
    """Each question's answers once, in an order that is the same for every layout."""
    finest: dict[tuple[str, ...], list[Pair]] = {}
    for answers in sorted(questions, key=_coarseness):
        key = (answers[0].split, answers[0].group, *sorted(answer.id or answer.text for answer in answers))
        kept = finest.setdefault(key, answers)
        if _coarseness(kept) == _coarseness(answers) and set(kept) != set(answers):
            raise RtefwError(
                f"{answers[0].place}: these answers are also at {kept[0].place}, with other labels or texts. "
                "Remove one of the files."
            )
    return list(chain.from_iterable(finest[key] for key in sorted(finest)))


def _coarseness(answers: list[Pair]) -> tuple[int, int]:
    # Each coarser labelling folds more labels into `incorrect`, which the finest does not have.
    golds = [answer.gold for answer in answers]
    return golds.count(None), golds.count("incorrect")


@dataclass(frozen=True)
class QuestionFile:
    """A file, with its corpus, its test split and its number of labels where its folders name them."""

    member: Member
    corpus: str | None
    split: str | None
    ways: int | None


def question_files(path: Path) -> list[QuestionFile]:
    """The task's files at `path`, less any in a folder named for a coarser labelling than another."""
    source = PurePosixPath(path.as_posix())
    found = xml_files(path)
    cores = {file.path.parent.parent for file in found if file.path.parent.name.lower() == "core"}
    files = [_describe(file, source) for file in found if not _is_supplementary(file.path, source, cores)]
    finest: dict[str | None, int] = {}
    for file in files:
        finest[file.corpus] = max(finest.get(file.corpus, 0), file.ways or 0)
    return [file for file in files if file.ways in (None, finest[file.corpus])]


def _is_supplementary(file: PurePosixPath, source: PurePosixPath, have_core: set[PurePosixPath]) -> bool:
    folder = file.parent
    is_beside_core = folder.parent in have_core and folder.name.lower() != "core"
    return is_beside_core or any(name in _NOT_TASK_DATA for name in _folders_within(source, file))


def _describe(file: Member, source: PurePosixPath) -> QuestionFile:
    nearest_first = [name.lower() for name in Path(file.path).absolute().parts[-2 : -2 - _LAYOUT_DEPTH : -1]]
    splits = (name.removeprefix("test-") for name in nearest_first)
    ways = _WAYS.findall("/".join(_folders_within(source, file.path)))
    return QuestionFile(
        file,
        corpus=next((name for name in nearest_first if name in (BEETLE, SCIENTSBANK)), None),
        split=next((name for name in splits if name in TEST_SPLITS), None),
        ways=int(ways[-1]) if ways else None,
    )


def _folders_within(source: PurePosixPath, file: PurePosixPath) -> list[str]:
    return [name.lower() for name in file.parts[len(source.parts) : -1]]
