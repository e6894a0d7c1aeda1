"""word2vec's text and binary formats, which Tencent's, fastText's and GloVe's files follow.

A first pass only notes where each word starts. Its numbers are read when the word is asked for.
"""

import mmap
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import numpy as np

from rtefw.plugin import RtefwError, State, progress, revision
from rtefw_plugins.words.remembering import remembered
from rtefw_plugins.words.vectors.cosine import Vectors
from rtefw_plugins.words.vectors.index import build_index, candidates, index_folder
from rtefw_plugins.words.vectors.unpacking import unpacked

_FASTTEXT_MODEL = (793712314).to_bytes(4, "little")
_LONGEST_WORD = 4096
_LONGEST_LINE = 2**20


class VectorFile(ABC):
    """A file of records, each a word and its numbers. Of a repeated word, the first record counts."""

    def __init__(self, origin: Path, file: Path, start: int, width: int, promised: int) -> None:
        self.width = width
        self._origin, self._file, self._start, self._promised = origin, file, start, promised
        with file.open("rb") as stream:
            self._bytes = mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)
        self._index = remembered(index_folder(origin) / "index.npz", revision(file), self._build)["index"]

    @abstractmethod
    def _records(self) -> Iterator[tuple[bytes, int]]:
        """Each word, and the position where it starts."""

    @abstractmethod
    def _read(self, word: bytes, position: int) -> Vectors: ...

    def _build(self) -> State:
        with progress.task(f"Indexing {self._origin.name}"):
            index = build_index(self._checked_records())
        if len(index) < self._promised:
            counts = f"{len(index):,} of the {self._promised:,}"
            progress.log.warning("%s holds %s words that its header gives.", self._origin, counts)
        return {"index": index}

    def _checked_records(self) -> Iterator[tuple[bytes, int]]:
        beyond_ascii = undecodable = 0
        record = None
        for record in self._records():
            if not record[0].isascii():
                beyond_ascii += 1
                undecodable += "\ufffd" in record[0].decode(errors="replace")
            yield record
        if record is None:
            raise RtefwError(f"{self._origin}: there are no vectors below the header. Download it again.")
        if undecodable > max(beyond_ascii / 2, 1):
            raise RtefwError(f"{self._origin}: its words are not in UTF-8. Convert the file to UTF-8.")
        self._read(*record)

    def vector(self, word: str) -> Vectors | None:
        key = word.encode(errors="surrogatepass")
        for position in candidates(self._index, key):
            if self._bytes[position : position + len(key) + 1] in (key + b" ", key + b"\t"):
                return self._read(key, position)
        return None

    def words(self) -> list[str]:
        words = (word.decode(errors="replace") for word, _ in self._records())
        return [word for word in dict.fromkeys(words) if "\ufffd" not in word]


class TextFile(VectorFile):
    def _records(self) -> Iterator[tuple[bytes, int]]:
        with self._file.open("rb", buffering=2**20) as stream:
            position = stream.seek(self._start)
            for line in stream:
                # Bytes split at ASCII spaces only, so a word keeps an ideographic or no-break space.
                if not line[:1].isspace():
                    yield line.split(None, 1)[0], position
                position += len(line)

    def _read(self, word: bytes, position: int) -> Vectors:
        end = self._bytes.find(b"\n", position)
        numbers = _numbers(self._bytes[position + len(word) : end if end >= 0 else None])
        if len(numbers) != self.width:
            raise RtefwError(
                f"{self._origin}, line {self._line_at(position)}: '{word.decode(errors='replace')[:30]}' "
                f"is not followed by {self.width} numbers. Mend the line, or download the file again."
            )
        return numbers

    def _line_at(self, position: int) -> int:
        blocks = (self._bytes[start : min(start + 2**20, position)] for start in range(0, position, 2**20))
        return 1 + sum(block.count(b"\n") for block in blocks)


class BinaryFile(VectorFile):
    def _records(self) -> Iterator[tuple[bytes, int]]:
        data, size, position, vector_bytes = self._bytes, len(self._bytes), self._start, 4 * self.width
        # The original tool ends each record with a newline, and gensim does not.
        while (position := position + (data[position : position + 1] == b"\n")) < size:
            space = data.find(b" ", position, position + _LONGEST_WORD)
            if space < 0 or space + vector_bytes >= size:
                raise RtefwError(
                    f"{self._origin}, byte {position}: this is not a word followed by {self.width} numbers. "
                    "The file is cut short or damaged. Download it again."
                )
            yield data[position:space], position
            position = space + 1 + vector_bytes

    def _read(self, word: bytes, position: int) -> Vectors:
        start = position + len(word) + 1
        return np.frombuffer(self._bytes[start : start + 4 * self.width], "<f4")


def open_word2vec(origin: Path) -> VectorFile:
    """The vectors in a file or archive, whose format is told from its first two lines."""
    file = unpacked(origin)
    with file.open("rb") as stream:
        first, second = stream.readline(_LONGEST_LINE), stream.readline(_LONGEST_LINE)
    if first.startswith(_FASTTEXT_MODEL):
        raise RtefwError(f"{origin}: this is a whole fastText model. Use the .vec file that goes with it.")
    match first.removeprefix(BOM_UTF8).split():
        case [count, width] if count.isdigit() and width.isdigit() and int(width):
            is_text = len(_numbers(b" ".join(second.split()[1:]))) >= min(int(width), 2)
            return (TextFile if is_text else BinaryFile)(origin, file, len(first), int(width), int(count))
        case [_, *fields] if len(_numbers(b" ".join(fields))):
            return TextFile(origin, file, len(BOM_UTF8) * first.startswith(BOM_UTF8), len(fields), 0)
    raise RtefwError(
        f"{origin}, line 1: this is neither a header such as '8824330 200' nor a word and its numbers. "
        "Give vectors in word2vec's binary format, or in its text format in UTF-8."
    )


def _numbers(text: bytes) -> Vectors:
    """The numbers in a text, or none if it holds anything else."""
    with suppress(ValueError):
        return np.array(text.split(), np.float32)
    return np.empty(0, np.float32)
