"""A researcher's own labelled pairs, in a table."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from rtefw.plugin import TRAIN, Pair, Reader, Row, RtefwError, members, option, read_table

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".xlsx", ".xls", ".ods")


class PairTable(Reader):
    """A pair on each row of a CSV, TSV, JSON Lines, Excel or ODS file, or of each such file in a folder.

    A column that an option names must exist. Left unset, `question`, `id`, `group`, `domain` and `split` use
    their usual column if the file has it. Without a split column the rows are `train`, except in a folder of
    several files, where each file's name is its split.
    """

    name = "table"

    text: str = option("answer", "The column of the text to judge.")
    references: tuple[str, ...] = option(
        ("reference",), "The columns of what it is compared with. Blank cells are skipped.", min_length=1
    )
    gold: str | None = option("label", "The column of labels or scores, or null for a file without them.")
    question: str | None = option(None, "The column of questions. Unset: `question`, if there is one.")
    id: str | None = option(None, "The column of row ids. Unset: `id`, if there is one.")
    group: str | None = option(
        None, "The column of groups that folds keep whole. Unset: `question_id`, or else the question."
    )
    domain: str | None = option(None, "The column of subjects. Unset: `domain`, if there is one.")
    split: str | None = option(None, "The column of split names. Unset: `split`, if there is one.")
    where: tuple[str, ...] = option(
        (), "Conditions `column=value` that rows must meet. Values for one column are alternatives."
    )
    sheet: str | None = option(None, "The sheet of a workbook. Unset: the one that has the columns.")
    encoding: str | None = option(None, "The encoding of text that is not Unicode. Unset: it is guessed.")

    def read(self, path: Path) -> Iterable[Pair]:
        files = _tables_in(path) if path.is_dir() else [path]
        pairs = [
            self._pair(row, file.stem if len(files) > 1 else TRAIN)
            for file in files
            for row in self._chosen_rows(file)
        ]
        if not pairs and self.where:
            conditions = " and ".join(self.where)
            raise RtefwError(f"{path}: no row has {conditions}. Change the reader's `where`.")
        if not pairs:
            raise RtefwError(f"{path}: there is a header, but no row below it. Add the pairs.")
        return _grouped(pairs)

    def _chosen_rows(self, file: Path) -> Iterator[Row]:
        allowed = self._allowed_values()
        named = filter(None, [self.gold, self.question, self.id, self.group, self.domain, self.split])
        required = [self.text, *self.references, *named, *allowed]
        for row in read_table(
            file, required, self._optional_columns(), sheet=self.sheet, encoding=self.encoding
        ):
            if all(_has_value(row, column, values) for column, values in allowed.items()):
                yield row

    def _optional_columns(self) -> tuple[str, str, str, str, str]:
        return (
            self.question or "question",
            self.id or "id",
            self.group or "question_id",
            self.domain or "domain",
            self.split or "split",
        )

    def _allowed_values(self) -> dict[str, set[str]]:
        allowed: dict[str, set[str]] = {}
        for condition in self.where:
            column, equals, value = map(str.strip, condition.partition("="))
            if not (column and equals):
                raise RtefwError(f"The table reader's `where` has '{condition}'. Write it as column=value.")
            allowed.setdefault(column, set()).add(value.casefold())
        return allowed

    def _pair(self, row: Row, default_split: str) -> Pair:
        question, id_, group, domain, split = self._optional_columns()
        references = tuple(str(row[column]) for column in self.references if row[column])
        if not references:
            columns = ", ".join(self.references)
            raise RtefwError(
                f"{row.place}: the reference is blank ({columns}). Fill it in, or remove the row."
            )
        if split in row and not row[split]:
            raise RtefwError(f"{row.place}: '{split}' is blank. Name the row's split, such as {TRAIN}.")
        return Pair(
            text=str(row[self.text]),
            references=references,
            question=str(row[question]),
            id=str(row[id_]),
            group=str(row[group]),
            domain=row[domain].casefold(),
            gold=row.unformatted(self.gold) or None if self.gold else None,
            split=unicodedata.normalize("NFKC", row[split] or default_split).lower().rstrip("."),
            place=row.place,
        )


def _has_value(row: Row, column: str, values: set[str]) -> bool:
    return row[column].casefold() in values or row.unformatted(column).casefold() in values


def _grouped(pairs: list[Pair]) -> list[Pair]:
    """One group for each question, whatever its letter case and whichever of its rows give its id."""
    questions = [" ".join(pair.question.split()) for pair in pairs]
    ids_by_question = defaultdict(set)
    for pair, question in zip(pairs, questions, strict=True):
        if pair.group and question:
            ids_by_question[question.casefold()].add(pair.group.casefold())
    names = sorted({pair.group or question for pair, question in zip(pairs, questions, strict=True)})
    spellings = {name.casefold(): name for name in names}

    def with_group(pair: Pair, question: str) -> Pair:
        name, *others = [pair.group] if pair.group else ids_by_question.get(question.casefold(), [question])
        if others:
            raise RtefwError(f"{pair.place}: the question has no id, and several have its text. Fill it in.")
        group = spellings[name.casefold()]
        return pair if pair.group == group else replace(pair, group=group)

    return list(map(with_group, pairs, questions))


def _tables_in(folder: Path) -> list[Path]:
    files = [member.file for member in members(folder) if member.file.suffix.lower() in _SUFFIXES]
    if not files:
        raise RtefwError(f"{folder}: there is no table ({', '.join(_SUFFIXES)}) here. Give the file itself.")
    return files
