import pytest

from rtefw.plugin import RtefwError, decode, decode_lines

UNICODE = ["utf-8", "utf-8-sig", "utf-16"]
WESTERN = [
    "answer\ncafé\n",
    "student,answer\nJosé,the bulb is lit\nZoë,it is off\n",
    "answer;label\nit doesn’t light;incorrect\n",
    "answer\nthe switch is “open” – at 5°C…\n",
]
CHINESE = [
    "狗\t犬\t0.9\n",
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
