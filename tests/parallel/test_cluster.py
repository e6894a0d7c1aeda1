"""Work on a real Dask cluster, whose workers cannot open the client's files."""

import json
import logging
import os
import signal
import socket
import sys
import threading
import time
from contextlib import closing, nullcontext
from importlib.util import find_spec
from pathlib import Path

import pytest
from loopback import Loopback
from sharing import eventually, graded, outputs, write_class, write_thesaurus
from support import command, small_recipe

import rtefw
from rtefw import RtefwError, progress
from rtefw.engine.model.storage import save
from rtefw.engine.parallel import cluster as channel
from rtefw.engine.parallel import crew, environment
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
def requests(monkeypatch):
    """The worker and the method of each request."""
    made, real = [], crew.Crew._ask
    monkeypatch.setattr(crew.Crew, "_ask", lambda self, *it: made.append(it[:2]) or real(self, *it))
    return made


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


def test_grades_are_the_same_and_the_model_travels_once_without_names(cluster, requests, monkeypatch):
    write_class()
    save(rtefw.load("light"), Path("mine"))
    sent, real = [], channel.Cluster.ask
    monkeypatch.setattr(channel.Cluster, "ask", lambda self, *it: sent.append(it[1]) or real(self, *it))
    assert graded("mine", scheduler=cluster.address) == graded("mine", jobs=1)
    methods = [method for _, method in requests]
    assert (methods.count("receive"), methods.count("perform")) == (2, 8)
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
def test_experiments_give_the_same_bytes(cluster, requests, monkeypatch, do, changes):
    recipe = small_recipe(**{"folds": 2} | changes)
    remote = outputs(do(recipe, scheduler=cluster.address).folder)
    assert len({worker for worker, method in requests if method == "perform"}) == 2
    monkeypatch.setenv("RTEFW_CACHE", "another")
    assert remote == outputs(do(recipe, jobs=1).folder)


def test_a_resource_is_sent_once_unless_the_worker_has_the_very_same(cluster, requests, monkeypatch):
    same, other = cluster.workers
    write_thesaurus(same / "cache/resources/cilin/cilin.txt")
    write_thesaurus(other / "cache/resources/cilin/cilin.txt", seed=1)
    write_thesaurus("data/cilin/cilin.txt")
    monkeypatch.setenv("RTEFW_DATA", "data")
    monkeypatch.setattr(crew, "_BYTES_AT_ONCE", 40)
    scorer = rtefw.WordScorer("cilin")
    scorer.score_table("pairs.txt", "here.csv", jobs=1)

    def files_sent():
        requests.clear()
        scorer.score_table("pairs.txt", "there.csv", scheduler=cluster.address)
        assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
        return sum(method == "holdings.accept" for _, method in requests)

    assert [files_sent(), files_sent()] == [1, 0]
    [received] = other.glob("cache/received/*/cilin/cilin.txt")
    received.write_text("damaged")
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
    assert {it.name for home in cluster.workers for it in home.glob("cache/received/*/*.txt")} == {
        "words.txt"
    }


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


def test_errors_arrive_as_themselves_and_leave_no_text_in_a_log(cluster):
    def refuse(text):
        raise RtefwError(f"{text}: no.")

    with pytest.raises(RtefwError, match=r"^private words: no\.$"):
        on(cluster, refuse, ["private words"])
    with pytest.raises(ZeroDivisionError) as caught:
        on(cluster, lambda it: it / 0)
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


@pytest.mark.parametrize("what", ["rtefw", "numpy", "the code of rtefw"])
def test_a_worker_that_differs_is_refused(cluster, monkeypatch, what):
    real = environment._describe
    monkeypatch.setattr(environment, "_describe", lambda name: "0.0" if name == what else real(name))
    with pytest.raises(RtefwError, match=rf"other results: {what} is \S+ there and 0\.0 here\.\nInstall"):
        on(cluster, str)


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

    def sessions():
        from rtefw.engine.parallel import worker

        return len(worker._sessions)

    Path("my.yaml").write_text(yaml_text.dump(small_recipe(scheduler=cluster.address)))
    assert "scheduler" in command("run", "my.yaml").stderr
    with dask.config.set({"scheduler-address": cluster.address}), Client(cluster.address) as default:
        with workers([], None):
            assert list(in_parallel(lambda _: os.getpid(), [1], threads=True)) == [os.getpid()]
        with pytest.raises(RtefwError, match="give the address"), workers([], None, ""):
            pass
        assert on(cluster, lambda _: sessions())[0] >= 1
        eventually(lambda: not any(default.run(sessions).values()), 20)


def test_a_worker_that_spills_to_disk_keeps_its_model(cluster, requests):
    def spill(_item):
        from distributed import Worker

        [data] = (it.data for it in Worker._instances)
        while data.fast:
            data.evict()
        return len(data.slow)

    assert all(on(cluster, spill, range(6)))
    assert sum(method == "receive" for _, method in requests) == 2


def test_a_worker_killed_mid_run_changes_nothing(cluster, own_disk, caplog, monkeypatch):
    write_class(40)
    [victim] = cluster.add_workers(1, preload=own_disk)
    real = channel.Cluster.ask

    def ask(self, worker, request):
        if b"perform" in request and worker in (victim / "log").read_text():
            # It freezes with a task on its way, and dies.
            cluster.workers[victim].send_signal(signal.SIGSTOP)
            threading.Timer(0.3, cluster.workers[victim].kill).start()
        return real(self, worker, request)

    monkeypatch.setattr(channel.Cluster, "ask", ask)
    with caplog.at_level(logging.INFO, "rtefw"):
        assert graded(scheduler=cluster.address) == graded(jobs=1)
    assert "was lost" in caplog.text
    del cluster.workers[victim]


def test_a_cluster_that_falls_apart_gives_one_error_at_each_step(new_cluster, monkeypatch, requests, capfd):
    monkeypatch.setattr(channel, "_SECONDS_WITHOUT_WORKERS", 1)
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

        with workers([], None, failing.address):
            failing.scheduler.kill()
            with pytest.raises(RtefwError, match=r"connection to the Dask scheduler at \S+ was lost"):
                list(in_parallel(time.sleep, [60]))

        monkeypatch.setattr(channel, "_SECONDS_TO_CONNECT", 0.5)
        with pytest.raises(RtefwError, match="No Dask scheduler can be reached"):
            graded(scheduler=failing.address)
    assert not capfd.readouterr().err


def test_a_port_that_never_answers_is_given_up(new_cluster, monkeypatch):
    monkeypatch.setattr(channel, "_SECONDS_TO_CONNECT", 0.3)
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
