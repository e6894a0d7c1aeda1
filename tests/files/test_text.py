from pathlib import Path

import pytest

from rtefw.files.table.reading import open_table
from rtefw.plugin import RtefwError, decode, decode_lines, read_table

UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
WESTERN = [
    "answer\ncafé\n",
    "student,answer\nJosé,the bulb is lit\nZoë,it is off\n",
    "answer;label\nit doesn’t light;incorrect\n",
    "answer\nthe switch is “open” – at 5°C…\n",
]
CHINESE = [
    "轿车\t汽车\t0.98\n宝石\t宝物\t0.96\n",
    "answer,label\n电路是断开的，所以灯泡不亮。,correct\n",
    "student,answer\n张伟,the bulb is lit\n王芳,it is off\n",
]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", WESTERN)
def test_short_western_files(text, encoding):
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("encoding", [*UNICODE, "gbk"])
@pytest.mark.parametrize("text", CHINESE)
def test_short_chinese_files(text, encoding):
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize("encoding", UNICODE)
def test_an_empty_file_is_empty_text(encoding):
    assert decode("".encode(encoding), "file") == ""


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_one_accent_at_the_end_of_a_long_file(encoding):
    text = "the bulb is lit,correct\n" * 20_000 + "the café is lit,correct\n"
    assert decode(text.encode(encoding), "file") == text


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("cilin.txt", "gb18030"), ("cilin-utf8-crlf.txt", "utf-8-sig"), ("cilin-revised.txt", "gb18030")],
)
def test_copies_of_cilin(real, name, encoding):
    data = (real("cilin") / name).read_bytes()
    assert decode(data, name) == data.decode(encoding)


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(RtefwError, match=r"photo\.png: .*UTF-8"):
        decode(b"\x89PNG\r\n\x1a\n\x81\x00\xff\x8d", "photo.png")


def test_lines_end_only_at_line_endings():
    assert decode_lines("a\r\nb\rc\nd\u2028e\x0cf".encode(), "file") == ["a", "b", "c", "d\u2028e\x0cf"]


def roster(*names):
    rows = "".join(f"{name},q3,It gets higher because the string vibrates faster.\n" for name in names)
    return f"student,question_id,answer\n{rows}"


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("big5", ["王小明", "陳美玲"]),
        ("cp1250", ["Łukasz Żółć", "Jiří Dvořák"]),
        ("shift_jis", ["山田 太郎", "佐藤 花子"]),
        ("cp1251", ["Иван Петров", "Мария Смирнова"]),
    ],
)
def test_a_guessed_encoding_is_named(encoding, names, caplog):
    Path("t.csv").write_bytes(roster(*names).encode(encoding))
    guess = open_table(Path("t.csv")).guessed_encoding
    assert not caplog.text
    assert [row["student"] for row in read_table(Path("t.csv"), ["student"])] == names
    assert f"t.csv is not Unicode, and is read as {guess}" in caplog.text


@pytest.mark.parametrize(
    ("encoding", "text"), [("mac-roman", roster("José Muñoz", "Zoë Müller")), ("gbk", "狗\t犬\t0.9\n")]
)
def test_an_encoding_that_cannot_be_guessed_can_be_given(encoding, text, caplog):
    assert decode(text.encode(encoding), "file", encoding) == text
    assert not caplog.text
    decode(text.encode(encoding), "file")
    assert "file is not Unicode, and is read as" in caplog.text


@pytest.mark.parametrize("given", [None, "cp1252"])
@pytest.mark.parametrize("encoding", [*UNICODE, "utf-32"])
@pytest.mark.parametrize("text", ["id,answer\n1,lit\n", "é", "狗\t犬\t0.9\n", "a +AGE- \x1b$B ~{ b"])
def test_unicode_is_no_guess_and_outranks_a_given_encoding(text, encoding, given, caplog):
    assert decode(text.encode(encoding), "file", given) == text
    assert not caplog.text
    Path("t.csv").write_bytes(text.encode(encoding))
    assert open_table(Path("t.csv"), encoding=given).guessed_encoding is None


@pytest.mark.parametrize("given", [None, "utf-16-le"])
def test_utf16_without_a_byte_order_mark(given):
    assert decode(roster("Ann").encode("utf-16-le"), "file", given) == roster("Ann")


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("latin-99", "there is no encoding 'latin-99'"),
        ("hex", "there is no encoding 'hex'"),
        ("utf-8", "not all of this file is text in utf-8"),
        ("ascii", "not all of this file is text in ascii"),
    ],
)
def test_an_unknown_or_wrong_encoding_is_refused(given, message):
    with pytest.raises(RtefwError, match=f"file: {message}"):
        decode("café".encode("cp1252"), "file", given)
