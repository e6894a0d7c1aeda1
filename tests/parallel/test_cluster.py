"""Work on a real Dask cluster, whose workers cannot open the client's files."""

import json
import logging
import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, nullcontext
from importlib.util import find_spec
from pathlib import Path

import pytest
from loopback import Loopback
from sharing import eventually, graded, outputs, write_class, write_thesaurus
from support import command, small_recipe

import rtefw
from rtefw import RtefwError, progress
from rtefw.engine.model.storage import save
from rtefw.engine.parallel import transfer
from rtefw.engine.parallel.pool import workers
from rtefw.engine.recipe import yaml_text
from rtefw.plugin import PairMetric, Plugin, Source, in_parallel, option
from rtefw_plugins.networks import hub

NO_RTEFW = "import sys; sys.modules['rtefw'] = None"
OWN_DISK = """
import os, sys

def refuse(event, arguments, home=os.getcwd()):
    if event in ("open", "os.listdir", "os.scandir") and isinstance(arguments[0], (str, os.PathLike)):
        path = os.path.abspath(arguments[0])
        if path.startswith({root!r}) and not path.startswith(home):
            raise FileNotFoundError(path)

sys.addaudithook(refuse)
"""
OTHER_VERSION = """
from distributed import versions
versions.get_package_info = lambda names, real=versions.get_package_info: real(names) | {{"{}": "0.0"}}
"""
OTHER_CODE = "from rtefw.engine.features import code; code._digest_package = lambda name: '0.0'"
DIFFERENCES = {name: OTHER_VERSION.format(name.lower()) for name in ("Python", "rtefw", "numpy")}
DIFFERENCES["the code of rtefw"] = OTHER_CODE
RECORDS_MESSAGES = """
from distributed.comm import tcp

async def from_frames(frames, *arguments, real=tcp.from_frames, **options):
    with open("messages", "ab") as file:
        file.writelines(frames)
    return await real(frames, *arguments, **options)

tcp.from_frames = from_frames
"""
DIES_AT_ITS_SECOND_BATCH = """
import os, rtefw

def grade(self, answers, real=rtefw.Grader.grade, calls=[]):
    calls.append(True)
    return real(self, answers) if len(calls) < 2 else os._exit(9)

rtefw.Grader.grade = grade
"""
BUSY_CLIENT = """
import sys, time
from rtefw import RtefwError
from rtefw.engine.parallel.pool import workers
from rtefw.plugin import in_parallel

try:
    with workers([], None, sys.argv[1]):
        for _ in in_parallel(time.sleep, [0.1] * 1000):
            print(flush=True)
except RtefwError as error:
    sys.exit(str(error))
"""


@pytest.fixture(scope="module")
def new_cluster(tmp_path_factory, skip_without):
    if not find_spec("distributed"):
        skip_without("the extra 'dask'")
    return lambda: closing(Loopback(tmp_path_factory.mktemp("cluster"), NO_RTEFW))


@pytest.fixture(scope="module")
def own_disk(tmp_path_factory):
    return OWN_DISK.format(root=str(tmp_path_factory.getbasetemp()))


@pytest.fixture(scope="module")
def cluster(new_cluster, own_disk):
    with new_cluster() as started:
        started.add_workers(2, threads=2, preload=own_disk)
        yield started


@pytest.fixture
def sent(monkeypatch):
    """The bytes of each message that this process sends to the scheduler."""
    from distributed.comm import tcp

    messages, real = [], tcp.to_frames

    async def to_frames(*arguments, **options):
        frames = await real(*arguments, **options)
        messages.append(b"".join(frames))
        return frames

    monkeypatch.setattr(tcp, "to_frames", to_frames)
    return messages


def run_on_workers(cluster, function):
    from distributed import Client

    with Client(cluster.address, set_as_default=False) as client:
        return list(client.run(function).values())


def tasks_done(cluster):
    return run_on_workers(cluster, lambda dask_worker: dask_worker.state.executed_count)


def holds_work(cluster):
    from distributed import Client

    def holds(dask_worker):
        return bool(dask_worker.data) or any(name.startswith("Client") for name in dask_worker.plugins)

    with Client(cluster.address, set_as_default=False) as client:
        on_scheduler = client.run_on_scheduler(lambda dask_scheduler: bool(dask_scheduler.task_metadata))
    return on_scheduler or any(run_on_workers(cluster, holds))


@contextmanager
def extra_worker(cluster, preload=""):
    """The address of one more worker, which is killed after the block."""
    [home] = cluster.add_workers(1, preload=preload)
    try:
        yield re.search(r"Start worker at: +(\S+)", (home / "log").read_text())[1]
    finally:
        cluster.remove_worker(home)


def on(cluster, work, items=(1,), plugins=()):
    with workers(plugins, None, cluster.address):
        return list(in_parallel(work, items))


def after_tasks(count, action):
    """A display of progress that acts once the grading has come so far."""
    done = []

    def advance(_amount):
        done.append(True)
        if len(done) == count:
            action()

    return progress.shown_by(lambda *_: nullcontext(advance))


def test_grades_are_the_same_and_the_model_travels_once_without_names(cluster, sent):
    write_class()
    save(rtefw.load("light"), Path("mine"))
    assert graded("mine", scheduler=cluster.address) == graded("mine", jobs=1)
    assert sum(b"Predictor" in message for message in sent) == 1
    assert b"switch" in b"".join(sent)
    assert b"Student 0" not in b"".join(sent)


@pytest.mark.parametrize(
    ("do", "changes"),
    [
        (
            rtefw.run,
            {
                "learner": {"name": "svm", "gamma": 0.5},
                "features": ["strings", "graded-peers"],
                "export_features": "csv",
            },
        ),
        (rtefw.ablate, {"learner": "logistic", "folds": 2, "ablation": {"search": "again"}}),
    ],
)
def test_experiments_give_the_same_bytes(cluster, monkeypatch, do, changes):
    recipe = small_recipe(**{"folds": 2} | changes)
    before = tasks_done(cluster)
    remote = outputs(do(recipe, scheduler=cluster.address).folder)
    assert all(now > earlier for now, earlier in zip(tasks_done(cluster), before, strict=True))
    monkeypatch.setenv("RTEFW_CACHE", "another")
    assert remote == outputs(do(recipe, jobs=1).folder)


def test_a_resource_is_sent_once_unless_the_worker_has_the_very_same(cluster, caplog, monkeypatch):
    same, other = cluster.workers
    write_thesaurus(same / "cache/resources/cilin/cilin.txt")
    write_thesaurus(other / "cache/resources/cilin/cilin.txt", seed=1)
    write_thesaurus("data/cilin/cilin.txt")
    monkeypatch.setenv("RTEFW_DATA", "data")
    monkeypatch.setattr(transfer, "_BLOCK_BYTES", 40)
    scorer = rtefw.WordScorer("cilin")
    scorer.score_table("pairs.txt", "here.csv", jobs=1)

    def files_sent():
        caplog.clear()
        with caplog.at_level(logging.INFO, "rtefw"):
            scorer.score_table("pairs.txt", "there.csv", scheduler=cluster.address)
        assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
        return caplog.text.count("Sending cilin")

    assert [files_sent(), files_sent()] == [1, 0]
    [received] = other.glob("cache/received/*/cilin/cilin.txt")
    received.write_text("damaged" * 100)
    assert files_sent() == 1


def test_a_notebooks_plugin_goes_with_its_variables_and_only_the_data_that_it_reads(cluster, own_registry):
    bonus = 100

    @rtefw.register
    class Listed(PairMetric):
        name = "listed"
        words: Source = option(Source(""), "Read.")
        unread: Source = option(Source(""), "Not read.")

        def compare(self, t, h):
            return bonus * self.words.is_available() + t.words.count(self.words.locate().read_text())

    Path("words.txt").write_text("wire1")
    Path("unread.txt").write_text("")
    listed = {"name": "listed", "words": "words.txt", "unread": "unread.txt"}
    recipe = small_recipe(features=[listed], export_features="csv")
    assert outputs(rtefw.run(recipe, scheduler=cluster.address).folder) == outputs(rtefw.run(recipe).folder)
    received = [file for home in cluster.workers for file in home.glob("cache/received/*/*.txt")]
    assert {file.name for file in received} == {"words.txt"}


@pytest.mark.parametrize("model", ["network", "someone/on-the-hub"])
def test_a_network_travels_from_its_folder_or_from_the_hubs_cache(cluster, monkeypatch, model):
    class Weighing(hub.OnPretrainedModel, Plugin):
        name, requires = "weighing", ()
        model: str = option("", "The network.")

        def weights(self, _item):
            return (self._files.folder / "model.safetensors").read_text()

    Path("network").mkdir()
    for name in ("config.json", "model.safetensors", "vocab.txt"):
        Path("network", name).write_text(contents := json.dumps({"name": model}))
    monkeypatch.setattr(hub, "_from_hub", lambda _name: Path("network"))
    plugin = Weighing(model=model)
    assert on(cluster, plugin.weights, plugins=[plugin]) == [contents]


def test_a_folder_that_is_empty_or_absent_here_is_so_there(cluster):
    Path("empty").mkdir()
    empty, absent = Source("empty"), Source("first.py")
    assert on(cluster, lambda _: ([*empty.locate().iterdir()], absent.is_available())) == [([], False)]
    with pytest.raises(RtefwError, match=r"first\.py: no such file"):
        on(cluster, lambda _: absent.locate())


def test_errors_arrive_as_themselves_and_leave_no_text_in_a_log(cluster):
    def refuse(text):
        raise RtefwError(f"{text}: no.")

    with pytest.raises(RtefwError, match=r"^private words: no\.$"):
        on(cluster, refuse, ["private words"])
    with pytest.raises(ZeroDivisionError) as caught:
        on(cluster, lambda number: number / 0)
    assert "in <lambda>" in caught.value.__notes__[0]
    assert not any("private" in (home / "log").read_text() for home in cluster.workers)


def test_what_cannot_travel_is_explained(cluster):
    path = Path("mine.txt").absolute()
    path.touch()
    with pytest.raises(RtefwError, match=r"gets only those in a plugin's `sources\(\)`"):
        on(cluster, lambda _: path.read_text())
    with pytest.raises(RtefwError, match=r"`sources\(\)` must list it"):
        on(cluster, lambda _: Source(str(path)).locate())
    with socket.socket() as unsendable, pytest.raises(RtefwError, match="cannot be sent"):
        on(cluster, lambda _: unsendable)


@pytest.mark.parametrize("what", DIFFERENCES)
def test_a_worker_that_differs_is_refused_before_any_text_is_sent(cluster, sent, what):
    with extra_worker(cluster, DIFFERENCES[what]) as address, pytest.raises(RtefwError) as caught:
        on(cluster, str, ["private words"])
    assert f"{address} could give other results: {what} is 0.0 there" in str(caught.value)
    assert b"private words" not in b"".join(sent)


def test_a_worker_that_joins_later_gets_work_and_is_checked(cluster):
    def work(_item):
        from distributed import get_worker

        time.sleep(0.05)
        return get_worker().address

    with workers([], None, cluster.address):
        results = in_parallel(work, range(2000))
        next(results)
        with extra_worker(cluster) as address:
            assert address in results
        with extra_worker(cluster, DIFFERENCES["numpy"]), pytest.raises(RtefwError, match=r"numpy is 0\.0"):
            list(results)


def test_a_worker_that_joins_later_and_differs_gets_no_text(cluster):
    def work(text, reference="private reference"):
        time.sleep(0.05)

    with workers([], None, cluster.address):
        results = in_parallel(work, ["private answer"] * 2000)
        next(results)
        with extra_worker(cluster, DIFFERENCES["numpy"] + RECORDS_MESSAGES):
            with pytest.raises(RtefwError, match=r"numpy is 0\.0"):
                list(results)
            received = ([*cluster.workers][-1] / "messages").read_bytes()
    assert b"SessionPlugin" in received
    assert b"private" not in received


def test_work_goes_on_when_every_worker_is_replaced(new_cluster):
    with new_cluster() as changing:
        [first] = changing.add_workers(1)
        with workers([], None, changing.address):
            results = in_parallel(time.sleep, [0, 0.5, 0, 0])
            next(results)
            changing.remove_worker(first)
            changing.add_workers(1)
            assert list(results) == [None] * 3


def test_a_worker_without_rtefw_that_joins_later_does_not_stop_the_work(cluster):
    with workers([], None, cluster.address):
        results = in_parallel(str, range(50))
        next(results)
        with pytest.raises(RuntimeError, match="Worker failed to start"):
            cluster.add_workers(1, preload=NO_RTEFW)
        cluster.remove_worker([*cluster.workers][-1])
        assert list(results) == list(map(str, range(1, 50)))


def test_a_helper_that_the_workers_lack_is_named(cluster, own_registry, monkeypatch):
    plugin = "from rtefw.plugin import PairMetric\nclass Mine(PairMetric):\n    name = 'mine'\n"
    plugin += "    def compare(self, t, h):\n        import its_helper\n"
    for name, text in {"mine.py": plugin, "its_helper.py": ""}.items():
        Path(name).write_text(text)
        os.utime(name, (0, 0))
    monkeypatch.setattr(sys, "path", [*sys.path])
    rtefw.register_file("mine.py")
    with pytest.raises(RtefwError, match="No module named 'its_helper'"):
        rtefw.run(small_recipe(features=["mine"]), scheduler=cluster.address)


def test_only_a_named_cluster_gets_work_and_it_keeps_nothing(cluster):
    import dask
    from distributed import Client

    Path("my.yaml").write_text(yaml_text.dump(small_recipe(scheduler=cluster.address)))
    assert "scheduler" in command("run", "my.yaml").stderr
    with dask.config.set({"scheduler-address": cluster.address}), Client(cluster.address):
        with workers([], None):
            assert list(in_parallel(lambda _: os.getpid(), [1], threads=True)) == [os.getpid()]
        with pytest.raises(RtefwError, match="give the address"), workers([], None, ""):
            pass
    on(cluster, str)
    eventually(lambda: not holds_work(cluster), 20)


def test_workers_drop_the_work_of_a_client_that_was_killed(cluster):
    arguments = [sys.executable, "-c", BUSY_CLIENT, cluster.address]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE) as client:
        client.stdout.readline()
        was_held = holds_work(cluster)
        client.kill()
    assert was_held
    eventually(lambda: not holds_work(cluster), 20)


def test_a_worker_loads_the_work_once_and_runs_one_item_at_a_time_though_it_spills(cluster):
    calls = []

    def spill(_item):
        from distributed import get_worker

        worker = get_worker()
        while worker.data.fast:
            worker.data.evict()
        before = len(calls)
        time.sleep(0.02)
        calls.append(True)
        return worker.address, before

    assert len(set(on(cluster, spill, range(12)))) == 12


def test_a_worker_killed_mid_run_changes_nothing(cluster):
    write_class(40)
    with extra_worker(cluster, DIES_AT_ITS_SECOND_BATCH):
        assert graded(scheduler=cluster.address) == graded(jobs=1)
        assert [*cluster.workers.values()][-1].poll() == 9


def test_the_items_of_a_worker_that_pauses_go_to_another(cluster):
    def work(number):
        from distributed import Status, get_worker

        if (worker := get_worker()).address == address:
            worker.loop.add_callback(setattr, worker, "status", Status.paused)
            time.sleep(600)
        time.sleep(0.05)
        return number

    never_resumes = "import dask; dask.config.set({'distributed.worker.memory.pause': False})"
    with extra_worker(cluster, never_resumes) as address:
        assert on(cluster, work, range(30)) == list(range(30))
        assert "paused" in run_on_workers(cluster, lambda dask_worker: dask_worker.status.name)


def test_an_item_that_kills_every_worker_is_given_up(new_cluster):
    with new_cluster() as doomed:
        doomed.add_workers(5)
        with pytest.raises(RtefwError, match="No worker got through"):
            on(doomed, os._exit)
        assert sum(worker.poll() is None for worker in doomed.workers.values()) == 1


def test_a_cluster_that_falls_apart_gives_one_error_at_each_step(new_cluster, monkeypatch, capfd):
    monkeypatch.setattr("rtefw.engine.parallel.cluster._SECONDS_WITHOUT_WORKERS", 1)
    write_class(40)
    with new_cluster() as failing:
        with pytest.raises(RtefwError, match="no running worker"):
            graded(scheduler=failing.address)

        [only] = failing.add_workers(1)
        with after_tasks(3, failing.workers[only].kill), pytest.raises(RtefwError, match="no running worker"):
            graded(scheduler=failing.address)
        assert not Path("grades.csv").exists()
        assert len(list(Path("cache").glob("unfinished/*/*.npz"))) >= 3
        resumed = graded(jobs=1)
        assert resumed == graded(jobs=1)

        failing.add_workers(1, preload=NO_RTEFW)
        with pytest.raises(RtefwError, match="cannot run rtefw"):
            graded(scheduler=failing.address)

        monkeypatch.setattr("rtefw.engine.parallel.cluster._SECONDS_WITHOUT_SCHEDULER", 1)
        monkeypatch.setattr("rtefw.engine.parallel.cluster._SECONDS_TO_CONNECT", 2)
        with workers([], None, failing.address):
            failing.scheduler.send_signal(signal.SIGSTOP)
            with pytest.raises(RtefwError, match=r"connection to the Dask scheduler at \S+ was lost"):
                list(in_parallel(time.sleep, [60]))
        failing.scheduler.send_signal(signal.SIGCONT)

        with workers([], None, failing.address):
            failing.scheduler.kill()
            with pytest.raises(RtefwError, match=r"connection to the Dask scheduler at \S+ was lost"):
                list(in_parallel(time.sleep, [60]))

        monkeypatch.setattr("rtefw.engine.parallel.cluster._SECONDS_TO_CONNECT", 0.5)
        with pytest.raises(RtefwError, match="No Dask scheduler can be reached"):
            graded(scheduler=failing.address)
    assert not capfd.readouterr().err


def test_a_scheduler_that_dies_mid_run_gives_no_traceback(new_cluster):
    with new_cluster() as failing:
        failing.add_workers(1)
        arguments = [sys.executable, "-c", BUSY_CLIENT, failing.address]
        with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as client:
            client.stdout.readline()
            failing.scheduler.kill()
            [line] = client.communicate(timeout=60)[1].splitlines()
    assert "was lost" in line


def test_a_port_that_never_answers_is_given_up(new_cluster, monkeypatch):
    monkeypatch.setattr("rtefw.engine.parallel.cluster._SECONDS_TO_CONNECT", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(RtefwError, match="no answer"):
        rtefw.run(small_recipe(), scheduler=f"127.0.0.1:{silent.getsockname()[1]}")


def test_a_malformed_address_is_one_line(new_cluster):
    done = command("run", "quickstart", "--scheduler", "tcp://127.0.0.1:port")
    assert done.stderr.startswith("Error: No Dask scheduler can be reached")
    assert len(done.stderr.splitlines()) == 1


def test_without_dask_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(RtefwError, match=r'pip install "rtefw\[dask\]"'):
        rtefw.run(small_recipe(), scheduler="a-cluster")
