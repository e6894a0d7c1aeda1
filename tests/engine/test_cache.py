"""The cache that the engine and the plugins share."""

import hashlib
import os
import pickle
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from rtefw.engine.features import code
from rtefw.files import digest
from rtefw.plugin import Cache, RtefwError, cache, digest_path, registry

CACHE = Cache("mine")
DAMAGE = [lambda data: b"", lambda data: data[:-40], lambda data: data[:180] + b"x" + data[181:]]


def test_a_state_comes_back_under_its_key_alone():
    CACHE.put(["a", np.arange(3), Path("x")], {"values": np.arange(2.0), "words": ("a", "b")})
    state = CACHE.get(["a", np.arange(3), Path("x")])
    assert (state["values"].tolist(), state["words"]) == ([0, 1], ["a", "b"])
    assert CACHE.get(["a", np.arange(4), Path("x")]) is None
    assert Cache("other").get(["a", np.arange(3), Path("x")]) is None
    assert not Cache("other").folder.exists()
    assert CACHE.folder.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("key", [object(), {"a"}, [print]])
def test_a_key_without_a_stable_digest_is_refused(key):
    with pytest.raises(RtefwError, match="A key cannot hold"):
        CACHE.get(key)


@pytest.mark.parametrize("name", ["", "..", "/tmp", "a/b", "resources"])
def test_a_name_that_reaches_other_files_is_refused(name):
    with pytest.raises(RtefwError, match="cannot be named"):
        Cache(name)


def test_a_cache_sent_to_a_worker_is_that_workers_own(monkeypatch):
    sent = pickle.dumps(CACHE)
    monkeypatch.setenv("RTEFW_CACHE", "worker")
    assert pickle.loads(sent).folder == Path("worker/mine").resolve()


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_state_is_computed_once_for_each_revision_and_again_if_damaged(damage):
    calls = []

    def get(revision):
        return CACHE.get_or_compute("key", lambda: {"n": (calls.append(1), len(calls))}, revision=revision)

    assert [get("a"), get("a"), get("b")] == [{"n": [None, 1]}, {"n": [None, 1]}, {"n": [None, 2]}]
    [entry] = CACHE.folder.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert get("b") == {"n": [None, 3]}


@pytest.mark.parametrize("member", ["", "inner/file"])
def test_a_file_or_folder_is_written_once_for_each_revision_and_again_if_changed(member):
    calls = []

    def write(path):
        calls.append(1)
        (path / member).parent.mkdir(parents=True, exist_ok=True)
        (path / member).write_text(str(len(calls)))

    def get(revision):
        return CACHE.get_or_write("key", write, revision=revision) / member

    assert [get(revision).read_text() for revision in "aab"] == ["1", "1", "2"]
    get("b").write_text("changed")
    assert get("b").read_text() == "3"
    get("b").unlink()
    assert get("b").read_text() == "4"


def test_an_interrupted_write_leaves_nothing():
    def write(path):
        path.write_text("half")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        CACHE.get_or_write("key", write)
    assert list(CACHE.folder.iterdir()) == []


def lengths(texts, computed, stop_after=None):
    def compute(missing):
        for position, text in enumerate(missing):
            if position == stop_after:
                raise KeyboardInterrupt
            computed.append(text)
            yield [position], np.array([[len(text)]], np.float32)

    return {
        text: vector.item() for text, vector in CACHE.vectors("model", texts, compute, "Counting").items()
    }


def test_vectors_resume_survive_damage_and_keep_no_text():
    expected, computed = {"gap": 3, "bulb": 4, "battery": 7}, []
    with pytest.raises(KeyboardInterrupt):
        lengths(expected, computed, stop_after=2)
    assert lengths(expected, computed) == expected
    assert sorted(computed) == sorted(expected)
    [file] = CACHE.folder.iterdir()
    assert b"battery" not in file.read_bytes()
    with closing(sqlite3.connect(file)) as database, database:
        database.execute("UPDATE vectors SET vector = zeroblob(4) WHERE rowid = 1")
    assert (lengths(expected, computed), len(computed)) == (expected, 4)
    file.write_bytes(b"not a database" * 100)
    assert (lengths(expected, computed), len(computed)) == (expected, 7)


def test_writers_may_share_a_cache():
    def work(number):
        state = CACHE.get_or_compute(number % 2, lambda: {"n": number % 2})
        return state["n"], lengths(["a" * number, "gap"], [])["a" * number]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(20))) == [(number % 2, number) for number in range(20)]


def test_a_section_is_cleared_or_evicted_as_a_whole():
    done, old, recent = map(CACHE.section, ["done", "old", "recent"])
    for section in (done, old, recent):
        section.put(1, {})
    (foreign := CACHE.folder / "my essay").touch()
    for path in (foreign, old.folder, *old.folder.iterdir(), recent.folder):
        os.utime(path, (0, time.time() - 15 * 24 * 3600))
    done.clear()
    CACHE.evict(days=14)
    assert set(CACHE.folder.iterdir()) == {recent.folder, foreign}
    assert recent.get(1) == {}


def test_a_large_file_is_read_once_and_again_when_it_or_its_entry_changes(monkeypatch):
    monkeypatch.setattr(cache, "_LARGE_FILE_BYTES", 4)
    path = Path("vectors")
    for content in (b"first", b"and second"):
        path.write_bytes(content)
        assert digest_path(path) == hashlib.sha256(content).hexdigest()
    with monkeypatch.context() as patch:
        patch.setattr(digest, "digest_file", None)
        assert digest_path(path) == hashlib.sha256(content).hexdigest()
    [entry] = Path("cache/digests").iterdir()
    entry.write_bytes(b"\xff")
    assert digest_path(path) == hashlib.sha256(content).hexdigest()


@pytest.mark.parametrize(
    ("edited", "matters"),
    [
        ("rtefw/files/xlsx.py", False),
        ("rtefw_plugins/readers/table.py", False),
        ("rtefw_plugins/strings/__init__.py", True),
        ("rtefw_plugins/language/__init__.py", True),
        ("rtefw/plugin/batch.py", True),
    ],
)
def test_only_an_edit_to_code_that_a_built_in_runs_on_retires_its_values(monkeypatch, edited, matters):
    negation = registry.installed().find("negation", "extractor").component
    before = code.digest_code(negation)
    monkeypatch.setattr(
        code, "digest_file", lambda file: digest.digest_file(file) + "edit" * file.as_posix().endswith(edited)
    )
    assert (code.digest_code(negation) != before) == matters
