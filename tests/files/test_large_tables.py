"""Tables that are read a line at a time."""

import json
import tracemalloc
from pathlib import Path

import pytest

from rtefw.plugin import RtefwError, read_cells, read_table

FILLER = "7," + "the bulb is lit " * 60 + "\r\n"


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        *((unicode, "café 电路") for unicode in ("utf-8", "utf-8-sig", "utf-16")),
        ("cp1252", "it doesn’t light at 5°C"),
        ("gbk", "电路是断开的，所以灯泡不亮。"),
    ],
)
def test_the_encoding_shows_only_at_the_end(encoding, text):
    Path("t.csv").write_bytes(f'id,answer\r\n{FILLER * 3_000}8,"{text}\r\nmore"'.encode(encoding))
    *_, last = read_table(Path("t.csv"), ["id", "answer"])
    assert (last["answer"], last.place) == (f"{text}\nmore", "t.csv, line 3002")


def test_a_change_of_encoding_is_refused():
    Path("t.csv").write_bytes(f"id,café\n{FILLER * 3_000}".encode() + "8,café".encode("cp1252"))
    with pytest.raises(RtefwError, match="Save it as UTF-8"):
        list(read_cells(Path("t.csv")))


@pytest.mark.parametrize(
    ("name", "header", "line"),
    [("t.csv", "id,answer\n", FILLER), ("t.jsonl", "", json.dumps({"id": 7, "answer": FILLER}) + "\n")],
    ids=["csv", "jsonl"],
)
def test_a_table_is_never_held_whole(name, header, line):
    Path(name).write_text(header + line * 12_000)
    tracemalloc.start()
    try:
        assert sum(1 for _ in read_table(Path(name), ["id", "answer"])) == 12_000
        assert tracemalloc.get_traced_memory()[1] < Path(name).stat().st_size / 2
    finally:
        tracemalloc.stop()
