"""What the folders of SemEval-2013 task 7 say about the files in them.

The official layouts are `<corpus>/<split>/Core/` for five labels, and `training/<N>way/<corpus>/`
with `test/<N>way/<corpus>/<split>/` for two and three.
"""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from rtefw.plugin import Member
from rtefw_plugins.readers.elements import xml_files

BEETLE, SCIENTSBANK = "beetle", "scientsbank"
TEST_SPLITS = ("unseen-answers", "unseen-questions", "unseen-domains")

_NOT_TASK_DATA = {"extra", "reliability", "dependency"}
_WAYS = re.compile(r"([235])[-_ ]?way")
# Only this many folders above a file belong to a layout. Those further up may have any name.
_LAYOUT_DEPTH = 3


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
