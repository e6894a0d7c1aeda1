"""Tables of word pairs, and the rated sets that can be downloaded."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, islice
from operator import itemgetter
from pathlib import Path

from rtefw.plugin import (
    Cells,
    Download,
    Pair,
    Resource,
    RtefwError,
    WordReader,
    option,
    parse_number,
    read_cells,
    read_table,
)

_RAW = "https://raw.githubusercontent.com"
RATED_SETS = {
    "zh-pku500.tsv": Download(
        f"{_RAW}/wabyking/ChineseWordSimilarity/d5e6570327793f956a19f3a13358ab016b60c72f/data/test.tsv",
        "0ac6f546d10588c95a4f4ad2afb11d43b10b386dc022ecda04de1801ac9130c2",
    ),
    "zh-cos960.tsv": Download(
        f"{_RAW}/thunlp/COS960/037bb9ab0e116f1e1a3ead50d97e971bd277f2df/COS960_all.txt",
        "54b91c51723dba2cd9fb7ec1f2643230fc58311442b8c5408cb991d2e6a421a7",
    ),
    "zh-multisimlex.tsv": Download(
        f"{_RAW}/concepticon/concepticon-data/ab17200ebf9278bf8d7f1b1d6db5ec7e4892ca81/"
        "concepticondata/conceptlists/Vulic-2020-2244.tsv",
        "7242422d7dae0dfe49e1079a7ecc0c907ede635c8b2d815feac2a5730556bafd",
    ),
}


def _fetch(folder: Path) -> None:
    for name, download in RATED_SETS.items():
        download.save_in(folder).rename(folder / name)


WORD_PAIRS = Resource(
    name="word-pairs",
    description="Chinese word pairs rated by people: PKU-500 (Wu and Li 2016), COS960 (Huang et al. 2019; "
    "MIT) and Multi-SimLex (Vulić et al. 2020, from Concepticon; CC BY 4.0).",
    fetch=_fetch,
    advice="\n".join(f"Save {download.url} as {name}" for name, download in RATED_SETS.items()),
)

_WORD_COLUMNS = [
    ("word1", "word2"),
    ("w1", "w2"),
    ("worda", "wordb"),
    ("词1", "词2"),
    ("词语1", "词语2"),
    ("词语a", "词语b"),
    ("词一", "词二"),
    ("词语一", "词语二"),
]
_SCORE_COLUMNS = (
    "score",
    "gold",
    "rating",
    "similarity",
    "sim",
    "mean",
    "humanmean",
    "simlex999",
    "相似度",
    "评分",
)
_ID_COLUMNS = ("id", "no", "index", "序号", "编号")
_NO_RATING = ("na", "nan", "none", "null", "inf")
_BEFORE_DECIMAL_COMMA = re.compile(r"\S+\s+\S+\s+\d+")
"""`cat dog 3,5`, read as CSV, has the cells `cat dog 3` and `5`. This matches the first."""
_ROWS_WITH_HEADER = 20
_CONCEPTICON_COLUMNS = ("SIMLEX_IDS", "CHINESE_IN_SOURCE", "CHINESE_SCORE")

_Row = tuple[str, str, str, str, object]
"""Two words, their score as written, the place, and the pair's id."""


class WordPairs(WordReader):
    """Two words and perhaps a score on each row of a table, with or without a header.

    Cells are separated by tabs, commas or spaces, and any after the score are ignored. A header that names
    `word1` and `word2` may put them anywhere and have titles above it; the score is then `score`, `gold`,
    `rating`, `similarity` or the only other column. A table without scores is known to have a header only by
    such names. PKU-500, COS960 and Concepticon's Multi-SimLex (its Mandarin part) are read as published.
    """

    name = "word-pairs"

    scores: bool = option(True, "Whether to read the scores. Without them, other columns may hold anything.")
    encoding: str | None = option(None, "The encoding of text that is not Unicode. Unset: it is guessed.")

    def read(self, path: Path) -> Iterator[Pair]:
        for first, second, rating, place, id_ in self._rows(path):
            gold = parse_number(rating, place) if self.scores and rating else None
            yield Pair(text=first, references=(second,), id=str(id_), gold=gold, place=place)

    def words(self, path: Path) -> Iterator[tuple[str, str]]:
        return map(itemgetter(0, 1), self._rows(path))

    def _rows(self, path: Path) -> Iterator[_Row]:
        if path.is_dir():
            raise RtefwError(f"{path}: this is a folder. Give the path of one table of word pairs.")
        rows = read_cells(path, encoding=self.encoding)
        unsplit = list(islice(rows, _ROWS_WITH_HEADER))
        if not (top := list(map(_split_at_spaces, unsplit))):
            raise RtefwError(f"{path}: the file is empty. Write two words on each line.")
        if _CONCEPTICON_COLUMNS[0] in top[0].values:
            yield from _multisimlex(path, self.encoding)
            return
        start, (first, second, score) = _layout(top, self.scores)
        are_most_divided = 2 * sum(len(row.values) > 1 for row in unsplit) > len(unsplit)
        if not start and len(unsplit[0].values) == 1 and are_most_divided:
            raise RtefwError(
                f"{top[0].place}: this line is not divided like the rest. If it is a title, remove it, or "
                "put the header word1, word2 below it."
            )
        last, header = max(first, second), top[start - 1].values if start else None
        # Tables that were joined repeat their header.
        below = (row for row in chain(top[start:], map(_split_at_spaces, rows)) if row.values != header)
        for number, (values, place) in enumerate(below, start=1):
            if len(values) <= last or not (values[first] and values[second]):
                raise RtefwError(
                    f"{place}: there are not two words. Separate them with a tab, comma or space."
                )
            yield values[first], values[second], values[score] if score < len(values) else "", place, number


def _split_at_spaces(row: Cells) -> Cells:
    values = row.values
    if len(values) == 1:
        # A Chinese keyboard writes the full-width comma.
        return Cells(values[0].replace("，", " ").split(), row.place)
    if len(values) == 2 and values[1].isdigit() and _BEFORE_DECIMAL_COMMA.fullmatch(values[0]):
        return Cells(".".join(values).split(), row.place)
    return row


def _layout(top: list[Cells], has_scores: bool) -> tuple[int, tuple[int, int, int]]:
    """The row at which the pairs start, and the positions of the two words and the score."""
    headings = [["".join(filter(str.isalnum, value.casefold())) for value in row.values] for row in top]
    for row, names in enumerate(headings):
        for first, second in _WORD_COLUMNS:
            if first in names and second in names:
                words = names.index(first), names.index(second)
                return row + 1, (*words, _score_column(names, words, top[row].place) if has_scores else 0)
    return _unnamed_layout(headings, has_scores)


def _unnamed_layout(rows: list[list[str]], has_scores: bool) -> tuple[int, tuple[int, int, int]]:
    """As `_layout`, for a table whose headings, if it has any, are not known ones.

    Leading rows of one cell are titles. The next row is a header if it has a word where the rows below have
    a score or a row number.
    """
    start = next((row for row, cells in enumerate(rows) if sum(map(bool, cells)) > 1), 0)
    below = rows[start + 1 :] or rows[start:]
    is_numbered = all(len(row) > 2 and row[0].isdigit() and not row[2].isdigit() for row in below)
    columns = (1, 2, 3) if is_numbered else (0, 1, 2)
    heading, *scores = ("".join(row[columns[2] : columns[2] + 1]) for row in (rows[start], *below))
    is_rated = has_scores or heading in _SCORE_COLUMNS or all(map(str.isdigit, scores))
    heads_scores = is_rated and heading.isalpha() and heading not in _NO_RATING
    heads_numbers = is_numbered and not rows[start][0].isdigit()
    return start + 1 if heads_scores or heads_numbers else 0, columns


def _score_column(names: list[str], words: tuple[int, int], place: str) -> int:
    others = [at for at, name in enumerate(names) if name and at not in words and name not in _ID_COLUMNS]
    found = [names.index(name) for name in _SCORE_COLUMNS if name in names][:1] or others
    if len(found) > 1:
        raise RtefwError(f"{place}: several columns could be the rating. Head the right one `score`.")
    return found[0] if found else len(names)


def _multisimlex(path: Path, encoding: str | None) -> Iterator[_Row]:
    """Concepticon has a row for each word, which lists the pairs that it is in as `pair:side`."""
    sides: dict[str, dict[str, tuple[str, str, str]]] = defaultdict(dict)
    for row in read_table(path, _CONCEPTICON_COLUMNS, encoding=encoding):
        lists = [row[column].split() for column in _CONCEPTICON_COLUMNS]
        if len(set(map(len, lists))) > 1:
            raise RtefwError(
                f"{row.place}: the lists of pairs, words and scores differ in length. Mend them."
            )
        for key, word, score in zip(*lists, strict=True):
            pair, _, side = key.partition(":")
            sides[pair][side] = word, score, row.place
    for pair in sorted(sides, key=lambda pair: (len(pair), pair)):
        match sides[pair]:
            case {"1": (first, gold, place), "2": (second, _, _)}:
                yield first, second, gold, place, pair
            case _:
                raise RtefwError(f"{path}: pair {pair} lacks one of its words. Download the file again.")
