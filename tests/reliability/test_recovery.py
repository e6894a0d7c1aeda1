"""A kill, a full disk or a damaged cache leaves nothing half-written, and the next run is as if the first."""

import errno
import json
import os
import random
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from classes import EXPORTS, KEY
from support import small_recipe

import rtefw
from rtefw.files import atomic
from rtefw.grading.classroom.marks import Change, MarkStore

# Forks, so that the imports are paid for once. Each attempt has its own cache and folder.
INTERRUPTED_RUNS = """
import itertools, json, os, resource, shutil, signal, sys
import rtefw

recipe = json.loads(sys.argv[1])

def run(name):
    os.environ["RTEFW_CACHE"] = f"{name}/cache"
    rtefw.run(recipe, out=f"{name}/out", jobs=1)

def attempt(name, handicap):
    if child := os.fork():
        return os.waitpid(child, 0)[1]
    handicap()
    try:
        run(name)
    except rtefw.RtefwError as error:
        print(error, flush=True)
    os._exit(0)

def kill_at(step):
    calls = itertools.count()
    def watch(event, _arguments):
        if event in ("os.rename", "os.remove") and os.path.exists(_arguments[0]) and next(calls) == step:
            os.kill(os.getpid(), signal.SIGKILL)
    sys.addaudithook(watch)

run("clean")
for step in itertools.count():
    # Every other attempt replaces an earlier run.
    if step % 2:
        shutil.copytree("clean/out", f"killed-{step}/out")
    if not attempt(f"killed-{step}", lambda: kill_at(step)) and step % 2:
        break
for size in (100, 1_500, 8_000):
    attempt(f"full-{size}", lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)))
"""


def outputs(folder):
    files = (file.relative_to(folder) for file in Path(folder).rglob("*") if file.is_file())
    return {file: (folder / file).read_bytes() for file in files if not file.parts[0].startswith(".")}


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_a_run_survives_a_kill_at_any_step_and_a_full_disk(monkeypatch):
    recipe = small_recipe(features=["word-overlap"])
    arguments = [sys.executable, "-c", INTERRUPTED_RUNS, json.dumps(recipe)]
    messages = subprocess.run(arguments, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    assert len(messages) == 3
    assert all("no room to write" in message and ".partial" not in message for message in messages)
    assert not list(Path().glob("full-*/**/.partial-*"))

    expected = outputs(Path("clean/out"))
    attempts = [*Path().glob("killed-*"), *Path().glob("full-*")]
    assert len(attempts) > 15
    for attempt in attempts:
        left = outputs(attempt / "out")
        assert left.items() <= expected.items()
        assert left == expected or Path("metrics.json") not in left
        monkeypatch.setenv("RTEFW_CACHE", str(attempt / "cache"))
        assert outputs(rtefw.run(recipe, out=attempt / "out", jobs=1).folder) == expected


@contextmanager
def room_for(size):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("out", ["out.csv", "out.xlsx", "out.jsonl"])
def test_a_full_disk_leaves_the_earlier_grades(out):
    read = rtefw.read_class(EXPORTS / "answers.csv", KEY)
    graded = [(it, rtefw.Grade("correct", 1, 2, 1, False, "")) for it in read.answers]
    rtefw.write_grades(out, read, graded)
    earlier = Path(out).read_bytes()
    with pytest.raises(rtefw.RtefwError, match="no room to write"), room_for(1_000):
        rtefw.write_grades(out, read, graded)
    assert [it.read_bytes() for it in Path().iterdir()] == [earlier]


def test_a_full_disk_leaves_the_earlier_marks():
    question = rtefw.Question("q1", "Why is the bulb out?", ("The circuit has a gap.",))
    store, texts = MarkStore(Path("marks")), {question: {"a gap"}}
    store.save(question, [Change("a gap", 1, None)], texts)
    with pytest.raises(rtefw.RtefwError, match="free space"), room_for(store.path.stat().st_size):
        store.save(question, [Change("a gap", 0, 1), Change("x" * 20_000, 0, None)], texts)
    assert MarkStore(store.path).marks(texts)[question].points == {"a gap": 1}


def test_damaged_cache_entries_are_computed_again():
    recipe, generator = small_recipe(), random.Random(0)
    expected = outputs(rtefw.run(recipe).folder)

    def flip(data):
        at = generator.randrange(len(data))
        return data[:at] + bytes([data[at] ^ 0x55]) + data[at + 1 :]

    for damage in [lambda data: b"", lambda data: data[:-9], lambda data: bytes(len(data)), *[flip] * 5]:
        entries = sorted(Path("cache").rglob("*.npz"))
        assert entries
        for entry in entries:
            entry.write_bytes(damage(entry.read_bytes()))
        assert outputs(rtefw.run(recipe).folder) == expected


def test_a_write_sweeps_only_abandoned_scratch_paths():
    old_file, old_folder, busy = (Path(f".partial-{digit * 32}") for digit in "abc")
    own = Path(".partial-notes")
    for path in (old_file, own, old_folder / "part", busy / "part"):
        path.parent.mkdir(exist_ok=True)
        path.touch()
    for path in (old_file, own, old_folder / "part", old_folder, busy):
        os.utime(path, (0, 0))
    with atomic.staged(Path("new.txt")) as stage:
        stage.touch()
    assert set(Path().glob(".partial-*")) == {own, busy}


def test_a_folder_that_cannot_be_replaced_stays(monkeypatch):
    Path("model").mkdir()
    Path("model/old").touch()
    replace = Path.replace

    def replace_unless_new(path, target):
        if (path / "new").exists():
            raise OSError(errno.ENOSPC, "No space left on device")
        return replace(path, target)

    def save():
        with atomic.staged(Path("model")) as stage:
            (stage / "new").mkdir(parents=True)

    monkeypatch.setattr(Path, "replace", replace_unless_new)
    with pytest.raises(rtefw.RtefwError, match="no room"):
        save()
    assert sorted(map(str, Path().rglob("*"))) == ["model", str(Path("model/old"))]
