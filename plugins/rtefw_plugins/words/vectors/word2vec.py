"""word2vec's text and binary formats, which Tencent's, fastText's and GloVe's files follow.

A first pass only notes where each word starts. Its numbers are read when the word is asked for.
"""

import mmap
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Cache, RtefwError, State, progress, revision
from rtefw_plugins.words.vectors.cosine import Vectors
from rtefw_plugins.words.vectors.index import build_index, candidates
from rtefw_plugins.words.vectors.unpacking import unpacked

_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_INDEX_VERSION = 2
_LONGEST_WORD = 4096
_LONGEST_LINE = 2**20


@dataclass(eq=False)
class VectorFile(ABC):
    """The records of a file, each a word and its numbers. Of a repeated word, the first record counts."""

    origin: Path
    """The file that the user gave, which may be an archive."""
    file: Path
    data: mmap.mmap
    start: int
    width: int
    index: NDArray[np.uint64] = field(init=False)

    def vector(self, word: str) -> Vectors | None:
        key = word.encode(errors="surrogatepass")
        for position in candidates(self.index, key):
            found = self.data[position : position + len(key) + 1]
            if found[:-1] == key and found[-1:].isspace():
                return self.read(key, position)
        return None

    def words(self) -> list[str]:
        words = (word.decode(errors="replace") for word, _ in self.scan([]))
        return [word for word in dict.fromkeys(words) if "\ufffd" not in word]

    @abstractmethod
    def scan(self, malformed: list[int]) -> Iterator[tuple[bytes, int]]:
        """Each word and its position. The positions of malformed records are added to `malformed`."""

    @abstractmethod
    def read(self, word: bytes, position: int) -> Vectors:
        """The word's vector, of shape (width,)."""

    @abstractmethod
    def place(self, position: int) -> str: ...


class _TextRecords(VectorFile):
    def scan(self, malformed: list[int]) -> Iterator[tuple[bytes, int]]:
        with self.file.open("rb", buffering=2**20) as stream:
            position = stream.seek(self.start)
            while lines := stream.readlines(2**16):
                # Splitting every line would make indexing several times slower, so a block is counted first.
                is_regular = _count_fields(b"".join(lines)) == len(lines) * (self.width + 1)
                for line in lines:
                    # Bytes split at ASCII spaces only, so a word keeps an ideographic or no-break space.
                    if fields := line.split(None, 1):
                        if not is_regular and len(line.split()) != self.width + 1:
                            malformed.append(position)
                        yield fields[0], position + line.index(fields[0])
                    position += len(line)

    def read(self, word: bytes, position: int) -> Vectors:
        end = self.data.find(b"\n", position)
        numbers = _numbers(self.data[position + len(word) : end if end >= 0 else None])
        if len(numbers) != self.width:
            raise RtefwError(
                f"{self.place(position)}: '{word.decode(errors='replace')[:30]}' "
                f"is not followed by {self.width} numbers. Mend the line, or download the file again."
            )
        return numbers

    def place(self, position: int) -> str:
        blocks = (self.data[start : min(start + 2**20, position)] for start in range(0, position, 2**20))
        lines_above = sum(block.count(b"\n") for block in blocks)
        return f"{self.origin}, line {lines_above + 1}"


class _BinaryRecords(VectorFile):
    def scan(self, malformed: list[int]) -> Iterator[tuple[bytes, int]]:
        data, size, position, vector_bytes = self.data, len(self.data), self.start, 4 * self.width
        # The original tool ends each record with a newline, and gensim does not.
        while (position := position + (data[position : position + 1] == b"\n")) < size:
            space = data.find(b" ", position, position + _LONGEST_WORD)
            if space < 0 or space + vector_bytes >= size:
                raise RtefwError(
                    f"{self.place(position)}: this is not a word followed by {self.width} numbers. "
                    "The file is cut short or damaged. Download it again."
                )
            yield data[position:space], position
            position = space + 1 + vector_bytes

    def read(self, word: bytes, position: int) -> Vectors:
        start = position + len(word) + 1
        return np.frombuffer(self.data[start : start + 4 * self.width], "<f4")

    def place(self, position: int) -> str:
        return f"{self.origin}, byte {position}"


def open_word2vec(origin: Path) -> VectorFile:
    """The vectors in a file or archive. The index is built once, and its faults are logged every time."""
    records, header_count = _open_records(origin, unpacked(origin))
    version = f"{_INDEX_VERSION} {revision(records.file)}"
    state = Cache("vectors").get_or_compute(origin.resolve(), lambda: _index(records), revision=version)
    if header_count not in (None, len(state["index"])):
        counts = f"{len(state['index']):,} words, but its header says {header_count:,}"
        progress.log.warning("%s holds %s.", origin, counts)
    if state["fault"]:
        progress.log.warning("%s", state["fault"])
    records.index = state["index"]
    return records


def _open_records(origin: Path, file: Path) -> tuple[VectorFile, int | None]:
    """The records, whose format is told from the first two lines, and their count if a header gives it."""
    with file.open("rb") as stream:
        first, second = stream.readline(_LONGEST_LINE), stream.readline(_LONGEST_LINE)
        map_file = partial(mmap.mmap, stream.fileno(), 0, access=mmap.ACCESS_READ)
        if first.startswith(_FASTTEXT_MODEL):
            raise RtefwError(f"{origin}: this is a whole fastText model. Use its .vec file.")
        match first.removeprefix(BOM_UTF8).split():
            case [count, width] if count.isdigit() and width.isdigit() and int(width):
                is_text = len(_numbers(b" ".join(second.split()[1:]))) >= min(int(width), 2)
                kind = _TextRecords if is_text else _BinaryRecords
                return kind(origin, file, map_file(), len(first), int(width)), int(count)
            case [_, *fields] if len(_numbers(b" ".join(fields))):
                start = len(BOM_UTF8) if first.startswith(BOM_UTF8) else 0
                return _TextRecords(origin, file, map_file(), start, len(fields)), None
    raise RtefwError(
        f"{origin}, line 1: this is neither a header such as '8824330 200' nor a word and its numbers. "
        "Give vectors in word2vec's binary format, or in its text format in UTF-8."
    )


def _index(records: VectorFile) -> State:
    """The index, and a warning about any bad records. Published files have a few, so they are not refused."""
    bad_positions: list[int] = []
    with progress.task(f"Indexing {records.origin.name}"):
        index = build_index(_checked_words(records, bad_positions))
    if not bad_positions:
        return {"index": index, "fault": ""}
    fault = (
        f"{records.place(min(bad_positions))}: this is not a word in UTF-8 followed by {records.width} "
        f"numbers, so it cannot be used. Bad entries in the file: {len(bad_positions):,}."
    )
    return {"index": index, "fault": fault}


def _checked_words(records: VectorFile, bad_positions: list[int]) -> Iterator[tuple[bytes, int]]:
    """Each word and its position. A file that is empty, cut short or mostly not UTF-8 is refused."""
    beyond_ascii = undecodable = 0
    record = None
    for record in records.scan(bad_positions):
        word, position = record
        if not word.isascii():
            beyond_ascii += 1
            if "\ufffd" in word.decode(errors="replace"):
                undecodable += 1
                bad_positions.append(position)
        yield record
    if record is None:
        raise RtefwError(f"{records.origin}: there are no vectors below the header. Download it again.")
    if undecodable > max(beyond_ascii / 2, 1):
        raise RtefwError(f"{records.origin}: its words are not in UTF-8. Convert the file to UTF-8.")
    records.read(*record)


def _count_fields(text: bytes) -> int:
    is_space = np.frombuffer(text, np.uint8) <= ord(" ")
    return int(np.count_nonzero(is_space[:-1] > is_space[1:])) + (not is_space[0])


def _numbers(text: bytes) -> Vectors:
    """The numbers in a text, or none if it holds anything else."""
    with suppress(ValueError):
        return np.array(text.split(), np.float32)
    return np.empty(0, np.float32)
