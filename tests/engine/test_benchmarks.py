import subprocess
import sys
from pathlib import Path

import pytest
from command_cost import FailedError, measured, own_cache
from selection import Selection

from rtefw.plugin import cache_folder

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The benchmarks need Linux.")


def test_the_command_times_what_it_can_and_says_why_not_the_rest(monkeypatch, tmp_path):
    monkeypatch.setenv("RTEFW_DATA", str(tmp_path))
    command = [sys.executable, Path(__file__).parents[2] / "benchmarks", "help", "grade/light"]
    rows = [
        line.split(" | ") for line in subprocess.check_output(command, text=True).splitlines() if "| " in line
    ]
    [_, skipped, _, timed] = rows
    assert "rtefw resources fetch mohler" in skipped[1]
    assert timed[0] == "| `rtefw --help`"
    assert float(timed[1].split()[0]) > 0


def test_a_name_needs_all_its_parts_and_a_long_benchmark_needs_full():
    chosen = Selection(["light/http", "nli"], is_full=False)
    assert chosen.has("models/light/http/one")
    assert chosen.has("peers/nli")
    assert not chosen.has("models/light/python/one")
    assert not chosen.has("peers/nli", by_default=False)
    assert chosen._replace(is_full=True).has("peers/nli", by_default=False)


def test_the_peak_memory_is_the_commands_own():
    _held_here = b"x" * 200_000_000
    assert 50 < measured(sys.executable, "-c", "b'x' * 50_000_000").megabytes < 100
    with pytest.raises(FailedError, match="the reason"):
        measured(sys.executable, "-c", "raise SystemExit('the ' + 'reason')")


def test_an_empty_cache_keeps_the_downloads():
    for name in ("resources", "computed"):
        (cache_folder() / name).mkdir(parents=True)
    with own_cache() as first, own_cache(copy_of=first):
        assert [folder.name for folder in cache_folder().iterdir()] == ["resources"]
    assert len(list(cache_folder().iterdir())) == 2
