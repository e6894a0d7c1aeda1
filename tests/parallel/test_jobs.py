"""Work on the cores of this machine."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from importlib.util import find_spec
from itertools import count, islice
from pathlib import Path

import numpy as np
import pytest
from joblib.externals.loky.backend.process import LokyProcess
from sharing import eventually, graded, outputs, plugins_of, write_class, write_thesaurus
from support import command, small_recipe
from threadpoolctl import threadpool_info

import rtefw
from rtefw.engine.parallel.pool import workers
from rtefw.grading.classroom import batches
from rtefw.plugin import PairMetric, in_parallel, registry

SLEEPER = """
import os, pathlib, signal, time
from rtefw.engine.parallel.pool import workers
from rtefw.plugin import in_parallel

def sleep(_):
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(60)

def items():
    yield from range(3)
    pathlib.Path("submitted").touch()
    yield from range(9)

# A shell makes the jobs that it starts in the background ignore Ctrl-C.
signal.signal(signal.SIGINT, signal.default_int_handler)
print("started")
try:
    with workers([], 2, is_long=True):
        list(in_parallel(sleep, items()))
except KeyboardInterrupt:
    pass
"""
SLOW_START = """
import os, pathlib, sys, time
if "--process-name" in sys.orig_argv:
    pathlib.Path(f"{os.getpid()}.pid").touch()
    time.sleep(60)
"""
FILE_PLUGIN = """
import os, pathlib
from functools import cached_property
from rtefw.plugin import PairMetric

class Mine(PairMetric):
    name = "mine"

    @cached_property
    def factor(self):
        from beside import FACTOR
        print("A plugin may print.")
        pathlib.Path(f"{os.getpid()}.pid").touch()
        return FACTOR

    def compare(self, t, h):
        return self.factor * len(t.words)
"""


@pytest.fixture
def started(monkeypatch):
    """The processes that were started."""
    made, real = [], LokyProcess.start
    monkeypatch.setattr(LokyProcess, "start", lambda process: made.append(process) or real(process))
    return made


def test_a_small_class_starts_no_process(started):
    write_class()
    graded(jobs=2)
    assert not started


@pytest.mark.parametrize(
    ("items", "is_long", "expected"), [(3, None, 0), (9, False, 0), (1, True, 0), (2, True, 2)]
)
def test_the_amount_of_work_decides_how_many_processes_start(started, items, is_long, expected):
    with workers([], 8, is_long=is_long):
        assert list(in_parallel(str, range(items))) == list(map(str, range(items)))
    assert len(started) == expected


def test_processes_serve_later_work_and_more_start_if_it_is_longer(started, caplog):
    with workers([], 3, is_long=True):
        for items, expected in [(2, 2), (2, 2), (9, 5)]:
            assert os.getpid() not in set(in_parallel(lambda _: os.getpid(), range(items)))
            assert len(started) == expected
        assert sum(process.is_alive() for process in started) == 3
    assert not caplog.records


def test_processes_give_the_same_grades_and_end_with_the_work(started, caplog, monkeypatch):
    monkeypatch.setattr(batches, "_MANY_ANSWERS", 36)
    write_class()
    assert graded(jobs=1) == graded(jobs=2)
    assert len(started) == 2
    assert not any(process.is_alive() for process in started)
    assert not caplog.records


def test_processes_give_the_same_scores(started, caplog, monkeypatch):
    write_thesaurus("data/cilin/cilin.txt")
    monkeypatch.setenv("RTEFW_DATA", "data")
    for jobs in (1, 2):
        rtefw.WordScorer("cilin").score_table("pairs.txt", f"{jobs}.csv", jobs=jobs)
    assert Path("1.csv").read_bytes() == Path("2.csv").read_bytes()
    assert started
    assert not caplog.records


def test_a_plugin_from_a_file_is_extracted_in_processes(own_registry, monkeypatch):
    for name, text in {"mine.py": FILE_PLUGIN, "beside.py": "FACTOR = 3"}.items():
        Path(name).write_text(text)
        os.utime(name, (0, 0))
    monkeypatch.setattr(sys, "path", [*sys.path])
    rtefw.register_file("mine.py")
    recipe, runs = small_recipe(features=["mine", "strings"], export_features="csv"), []
    for jobs in (1, 2):
        monkeypatch.setenv("RTEFW_CACHE", f"cache{jobs}")
        runs.append(outputs(rtefw.run(recipe, jobs=jobs).folder))
    assert runs[0] == runs[1]
    assert {int(file.stem) for file in Path().glob("*.pid")} > {os.getpid()}
    del sys.modules["beside"]


def test_a_notebooks_class_stays_in_its_process(own_registry, started):
    seen = []

    @rtefw.register
    class Noting(PairMetric):
        name = "noting"

        def compare(self, t, h):
            seen.append(t)
            return len(t.words)

    rtefw.run(small_recipe(features=["noting"]), jobs=2)
    assert len(seen) == 60
    assert not started


def test_the_work_of_a_killed_process_is_done_here(caplog):
    parent = os.getpid()

    def square(number):
        return os._exit(9) if number == 3 and os.getpid() != parent else number**2

    with workers([], 2, is_long=True):
        assert list(in_parallel(square, range(30))) == [number**2 for number in range(30)]
    assert [record.message[:24] for record in caplog.records] == ["Going on in one process."]


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="needs /proc")
@pytest.mark.parametrize("how", ["Ctrl-C", "kill"])
def test_a_script_needs_no_guard_leaves_no_orphan_and_imports_nothing_from_its_working_folder(how):
    def is_running(pid):
        try:
            return ") Z " not in Path("/proc", pid, "stat").read_text()
        except OSError:
            return False

    Path("script").mkdir()
    Path("script/main.py").write_text(SLEEPER)
    Path("random.py").write_text("print('A student wrote this.')")
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "start_new_session": True}
    with subprocess.Popen([sys.executable, "-u", "script/main.py"], **options) as script:
        eventually(lambda: len(list(Path().glob("*.pid"))) == 2)
        os.killpg(script.pid, signal.SIGINT if how == "Ctrl-C" else signal.SIGKILL)
        printed = script.communicate(timeout=30)[0].decode().splitlines()
    # After a kill, joblib says that it has cleaned up.
    assert printed == ["started"] if how == "Ctrl-C" else printed.count("started") == 1
    eventually(lambda: not any(is_running(file.stem) for file in Path().glob("*.pid")), 10)


@pytest.mark.skipif(not hasattr(os, "killpg"), reason="needs process groups")
def test_ctrl_c_while_processes_start_prints_no_traceback():
    Path("site").mkdir()
    Path("site/sitecustomize.py").write_text(SLOW_START)
    options = {"stderr": subprocess.PIPE, "env": os.environ | {"PYTHONPATH": str(Path("site").absolute())}}
    with subprocess.Popen([sys.executable, "-c", SLEEPER], start_new_session=True, **options) as script:
        eventually(lambda: len(list(Path().glob("*.pid"))) == 2 and Path("submitted").exists())
        os.killpg(script.pid, signal.SIGINT)
        assert script.communicate(timeout=30)[1] == b""


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_errors_are_those_of_a_plain_map(caplog):
    def unreadable_rows():
        yield from range(6)
        raise rtefw.RtefwError("Row 7 is damaged.")

    with workers([], 2):
        with pytest.raises(ZeroDivisionError):
            list(in_parallel(lambda number: 1 / (number - 2), range(5)))
        with pytest.raises(SystemExit):
            list(in_parallel(sys.exit, range(5), threads=True))
        with pytest.raises(rtefw.RtefwError, match="Row 7"):
            list(in_parallel(str, unreadable_rows()))
    assert not caplog.records


def test_work_that_cannot_be_pickled_is_done_here(caplog):
    lock = threading.Lock()
    with workers([], 2):
        assert list(in_parallel(lambda _: lock.locked(), range(5))) == [False] * 5
    assert "cannot be sent to another process" in caplog.text


def test_a_process_that_may_have_no_children_does_the_work_itself(monkeypatch, caplog):
    monkeypatch.setattr(multiprocessing.current_process(), "daemon", True)
    with workers([], 2):
        assert set(in_parallel(lambda _: os.getpid(), range(5))) == {os.getpid()}
    assert "Going on in one process" in caplog.text


def test_code_that_was_edited_since_its_import_stays_in_its_process(monkeypatch, caplog):
    monkeypatch.setattr(registry, "changed_since_start", lambda file: file.name == "progress.py")
    with workers([], 2):
        assert set(in_parallel(lambda _: os.getpid(), range(5))) == {os.getpid()}
    assert "The code of rtefw has changed" in caplog.text


def test_processes_take_few_items_ahead_and_get_large_ones_without_a_file(monkeypatch):
    def inspect(texts):
        blas = {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}
        return type(texts), blas, list(folder.iterdir())

    (folder := Path("temporary").absolute()).mkdir()
    for variable in ("JOBLIB_TEMP_FOLDER", "TMPDIR"):
        monkeypatch.setenv(variable, str(folder))
    taken = count()
    with workers([], 2):
        results = in_parallel(inspect, (np.full(100_000, "an answer") for _ in taken))
        assert list(islice(results, 6)) == [(np.ndarray, {1}, [])] * 6
    assert next(taken) <= 10


def test_threads_keep_the_order_the_limit_and_a_short_lead():
    running, peaks, taken = [], [], count()

    def work(number):
        running.append(number)
        peaks.append(len(running))
        time.sleep(0.01 * (3 - number % 3))
        running.remove(number)
        return list(in_parallel(lambda _: (number, threading.get_ident()), "ab", threads=True))

    with workers([], 3):
        results = list(islice(in_parallel(work, taken, threads=True), 20))
    assert [first[0] for first, second in results if first == second] == list(range(20))
    assert max(peaks) == 3
    assert next(taken) < 50


def test_jobs_bounds_the_threads_of_libraries_and_a_network_is_not_copied(skip_without, started):
    if not find_spec("transformers"):
        skip_without("the extra 'neural'")
    import torch

    plugins, before = plugins_of({"extends": "quickstart", "features": ["nli"]}), torch.get_num_threads()
    for jobs in (1, 3):
        with workers(plugins, jobs, is_long=True):
            assert set(in_parallel(lambda _: torch.get_num_threads(), range(4))) == {jobs}
            assert {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"} == {1}
    assert torch.get_num_threads() == before
    assert not started


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["grade", "class.csv", "--out", "out.csv", "--jobs", "0"], "number of cores"),
        (["similarity", "a", "b", "--jobs", "2"], "are for a table"),
    ],
)
def test_wrong_options_are_explained(arguments, message):
    assert message in command(*arguments).stderr
