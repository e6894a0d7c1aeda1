"""No bad line in a file of word vectors goes unmentioned."""

from pathlib import Path

import pytest

from rtefw.plugin import RtefwError
from rtefw_plugins.words.vectors.word2vec import open_word2vec


def with_line(line, header=b""):
    Path("v.txt").write_bytes(header + b"cat 1 0 0\ndog 0 1 0\n" + line + b"\nowl 0 0 1\n")
    return Path("v.txt")


@pytest.mark.parametrize(
    "line",
    [b"fox 1 2", b"fox 1 2 3 4", b"fox", b" 1 2 3", b"red fox 1 2 3", b"a 1 2 3b 1 2 3", b"\xe7\x8b 1 2 3"],
)
def test_a_bad_line_is_named_whenever_the_file_is_opened(line, caplog):
    path = with_line(line)
    for _ in range(2):
        caplog.clear()
        assert open_word2vec(path).vector("owl").tolist() == [0, 0, 1]
        assert "v.txt, line 3: this is not a word in UTF-8 followed by 3 numbers" in caplog.text


@pytest.mark.parametrize("line", [b"fox", b"fox 1 2", b"fox 1 x 3"])
def test_the_word_of_a_bad_line_is_refused_and_not_unknown(line):
    with pytest.raises(RtefwError, match="line 3: 'fox' is not followed by 3 numbers"):
        open_word2vec(with_line(line)).vector("fox")


@pytest.mark.parametrize("line", [b"  fox 1 2 3", b"fox  1 2\t3 ", b"\nfox 1 2 3"])
def test_extra_space_is_no_fault(line, caplog):
    assert open_word2vec(with_line(line, b"4 3\n")).vector("fox").tolist() == [1, 2, 3]
    assert not caplog.text


@pytest.mark.parametrize("count", [3, 5])
def test_a_header_with_another_count_is_named(count, caplog):
    open_word2vec(with_line(b"fox 1 2 3", b"%d 3\n" % count))
    assert f"holds 4 words, but its header says {count}" in caplog.text
