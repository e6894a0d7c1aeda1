import gzip
import io
import os
import tarfile
import zipfile
import zlib
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest
from support import batch_of, bytes_kept_after_long_words

from rtefw.plugin import RtefwError, Source, cache_folder
from rtefw_plugins.words.vectors import cosine, embedding, word2vec
from rtefw_plugins.words.vectors.embedding import EmbeddingCosine

WORDS = ["</s>", "狗", "猫", "独\u3000辫", "a\u00a0b", "7", "狗狗"]
ROWS = np.random.default_rng(0).uniform(0.1, 1, (len(WORDS), 5)).astype("<f4")
EXPECTED = ROWS @ ROWS[1] / np.linalg.norm(ROWS, axis=1) / np.linalg.norm(ROWS[1])
HEADER = b"7 5\n"
LINES = "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, ROWS, strict=True)).encode()
RECORDS = [word.encode() + b" " + row.tobytes() for word, row in zip(WORDS, ROWS, strict=True)]


def tarred(**files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w:gz") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(f"release/{name}.txt")
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()


def zipped(data):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("wiki.vec", data)
    return buffer.getvalue()


FORMATS = {
    "text": HEADER + LINES,
    "no header": LINES,
    "no last newline": HEADER + LINES.rstrip(),
    "fastText": HEADER + LINES.replace(b"\n", b" \n"),
    "BOM and CRLF": b"\xef\xbb\xbf" + (HEADER + LINES + b"\n").replace(b"\n", b"\r\n"),
    "BOM and tabs": b"\xef\xbb\xbf" + LINES.replace(b" ", b"\t"),
    "a line that is not UTF-8": b"8 5\n\xe7\x8b 1 2 3 4 5\n" + LINES,
    "a repeated word": LINES + "猫 1 0 0 0 0\n".encode(),
    "the head of a file": b"8824330 5\n" + LINES,
    "binary": HEADER + b"".join(RECORDS),
    "binary with newlines": HEADER + b"\n".join(RECORDS) + b"\n",
    "gzip": gzip.compress(HEADER + b"".join(RECORDS)),
    "tar.gz": tarred(README=b"About these vectors", Tencent=HEADER + LINES),
    "zip": zipped(HEADER + LINES),
}


def scores(source):
    """As a new process would compute them."""
    embedding._open.cache_clear()
    return EmbeddingCosine(vectors=source).score(WORDS, ["狗"] * len(WORDS))


@pytest.mark.parametrize("kind", FORMATS)
def test_every_format_gives_the_same_cosines(kind, write):
    source = write("vectors", FORMATS[kind])
    assert scores(source) == pytest.approx(EXPECTED, abs=1e-6)
    assert EmbeddingCosine(vectors=source).vocabulary() == WORDS


def test_a_word_with_an_odd_space_is_found_after_cleaning(write):
    backend = EmbeddingCosine(vectors=write("vectors", LINES))
    assert backend.extract(batch_of(WORDS[3:5], ["狗", "狗"])) == pytest.approx(EXPECTED[3:5], abs=1e-6)


def test_negative_and_undefined_cosines(write):
    backend = EmbeddingCosine(vectors=write("v", "up 1 0\ndown -1 0\nnil 0 0\nodd nan 1\n"))
    assert backend.score(["up"] * 3, ["down", "nil", "odd"]) == pytest.approx(
        [0, np.nan, np.nan], nan_ok=True
    )
    assert backend.explain("up", "down") == ["Cosine of the two vectors: -1.000"]


def test_words_with_one_hash_are_told_apart(write, monkeypatch):
    monkeypatch.setattr(
        zlib,
        "crc32",
        lambda data, value=None, real=zlib.crc32: 2**32 - 1 if value is None else real(data, value),
    )
    source = write("vectors", LINES)
    assert scores(source) == pytest.approx(EXPECTED, abs=1e-6)
    assert np.isnan(EmbeddingCosine(vectors=source).score(["独"], ["狗"]))


def test_many_words_are_taken_in_parts(write, monkeypatch):
    monkeypatch.setattr(cosine, "_MOST_WORDS_AT_ONCE", 3)
    assert scores(write("vectors", LINES)) == pytest.approx(EXPECTED, abs=1e-6)


@pytest.mark.parametrize("kind", ["text", "tar.gz"])
def test_a_file_is_indexed_once(kind, write, monkeypatch):
    scores(source := write("vectors", FORMATS[kind]))
    monkeypatch.delattr(word2vec, "build_index")
    monkeypatch.delattr(tarfile, "open")
    assert scores(source) == pytest.approx(EXPECTED, abs=1e-6)


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_replaced_file_is_noticed_even_with_its_old_size_and_date(pack, write):
    backend = EmbeddingCosine(vectors=write("v", pack(b"a 1 0\nb 1 0\nc 0 1\n")))
    assert backend.score(["a"], ["b"]) == 1
    status = Path("v").stat()
    write("new", pack(b"a 1 0\nc 1 0\nb 0 1\n"))
    os.utime("new", ns=(status.st_atime_ns, status.st_mtime_ns))
    Path("new").replace("v")
    assert backend.score(["a"], ["b"]) == 0


@pytest.mark.parametrize(
    "damage",
    [
        Path.unlink,
        lambda it: it.write_bytes(it.read_bytes()[:40]),
        lambda it: it.write_bytes(it.read_bytes().replace(b"\0", b"\1") + b"x"),
    ],
)
def test_a_damaged_cache_is_made_again(damage, write):
    scores(source := write("vectors", FORMATS["tar.gz"]))
    cached = [file for file in cache_folder().rglob("*") if file.is_file()]
    assert len(cached) == 3
    for file in cached:
        damage(file)
        assert scores(source) == pytest.approx(EXPECTED, abs=1e-6)


def test_what_a_killed_process_left_is_cleared(write):
    scores(source := write("vectors", FORMATS["tar.gz"]))
    folder = cache_folder() / "vectors"
    (left := folder / f".partial-{'0' * 32}").touch()
    os.utime(left, (0, 0))
    scores(source)
    assert not left.exists()


FAULTS = {
    "line 1: this is neither": b"",
    "line 1: this is neither a header": LINES.decode().encode("utf-16"),
    "no vectors below": HEADER,
    "line 8: '狗狗' is not followed by 5": (HEADER + LINES)[:-25],
    "line 4: '猫' is not followed by 5": HEADER + LINES.replace("猫 ".encode(), "猫 x".encode()),
    "cut short": FORMATS["binary"][:-1],
    "not in UTF-8": LINES.decode().encode("gb18030"),
    "whole fastText model": (793712314).to_bytes(4, "little") + bytes(20),
    "archive cannot be read": FORMATS["tar.gz"][:-30],
    "archive cannot be read .CRC": FORMATS["tar.gz"][:-8] + bytes(8),
    "holds both": tarred(small=LINES, large=LINES),
    "holds no vectors": tarred(README=b"Moved"),
}


@pytest.mark.parametrize("message", FAULTS)
def test_a_faulty_file_is_refused(message, write):
    with pytest.raises(RtefwError, match=message):
        scores(write("vectors", FAULTS[message]))
    assert not list(cache_folder().rglob(".partial-*"))


def test_a_folder_means_its_one_file(write):
    Path("folder").mkdir()
    write("folder/README.txt", "About these vectors")
    write("folder/vectors.txt", LINES)
    assert scores(Source("folder")) == pytest.approx(EXPECTED, abs=1e-6)
    write("folder/more.txt", LINES)
    with pytest.raises(RtefwError, match="neither a spaCy pipeline nor a single file"):
        scores(Source("folder"))


def test_spacy_pipeline(skip_without):
    if not find_spec("spacy"):
        skip_without("spaCy")
    import spacy

    pipeline = spacy.blank("xx")
    pipeline.to_disk("empty")
    with pytest.raises(RtefwError, match="no word vectors"):
        scores(Source("empty"))

    for word, row in zip(WORDS, ROWS, strict=True):
        pipeline.vocab.set_vector(word, row)
    pipeline.vocab.vectors.add(pipeline.vocab.strings.add("X"), row=1)
    Path("package").mkdir()
    pipeline.to_disk("package/pipeline-1.0")
    for folder in ("package", "package/pipeline-1.0"):
        assert scores(Source(folder)) == pytest.approx(EXPECTED, abs=1e-6)
    assert EmbeddingCosine(vectors=Source("package")).score(["X"], ["狗"]) == 1

    Path("package/pipeline-1.0/vocab/key2row").write_bytes(b"\xc1")
    with pytest.raises(RtefwError, match="cannot be read"):
        scores(Source("package"))


def test_very_long_words_are_not_kept_in_memory(write):
    backend = EmbeddingCosine(vectors=write("vectors", LINES))
    assert bytes_kept_after_long_words(backend) < 400_000
