import hashlib
import socket
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest
from support import command, small_recipe

import rtefw
from rtefw import RtefwError
from rtefw.plugin import Download, PairMetric, Resource, Source

CONTENT = b"word\n" * 50_000


@pytest.fixture
def server(monkeypatch):
    """The address of a local server that has `words.txt`."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Path("site").mkdir()
    Path("site/words.txt").write_bytes(CONTENT)
    with HTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=Path("site").resolve())
    ) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{http.server_port}"
        http.shutdown()


def lexicon(url, name="lexicon", **more):
    return Resource(
        name=name, description="", downloads=(Download(url, hashlib.sha256(CONTENT).hexdigest()),), **more
    )


def test_a_download_is_checked_shown_and_then_cached(server, caplog):
    caplog.set_level("INFO", "rtefw")
    resource = lexicon(f"{server}/words.txt")
    assert resource.find() is None
    assert (resource.locate() / "words.txt").read_bytes() == CONTENT
    assert "Downloading words.txt" in caplog.text
    Path("site/words.txt").unlink()
    assert resource.locate() == resource.cached_at


@pytest.mark.parametrize(("name", "cause"), [("words.txt", "expected checksum"), ("gone.txt", "404")])
def test_a_failed_download_leaves_nothing(server, name, cause):
    Path("site/words.txt").write_bytes(CONTENT[:-1])
    resource = lexicon(f"{server}/{name}")
    with pytest.raises(RtefwError, match=cause):
        resource.locate()
    assert list(resource.cached_at.parent.iterdir()) == []


def test_a_download_that_breaks_off_leaves_nothing_and_can_be_tried_again(server, monkeypatch):
    resource = lexicon(f"{server}/words.txt")
    with monkeypatch.context() as patch:
        patch.setattr(SimpleHTTPRequestHandler, "copyfile", lambda _, file, to: to.write(file.read(100_000)))
        with pytest.raises(RtefwError, match=r"the connection broke|expected checksum"):
            resource.locate()
    assert list(resource.cached_at.parent.iterdir()) == []
    assert (resource.locate() / "words.txt").read_bytes() == CONTENT


def test_without_a_network_one_message_says_what_to_get_and_where_to_put_it(install, monkeypatch):
    class Lookup(PairMetric):
        name = "lookup"
        lists: tuple[Source, ...] = (Source("first"), Source("second"))

        def compare(self, t, h):
            return 0

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        host = f"http://127.0.0.1:{closed.getsockname()[1]}"
        install(Lookup, lexicon(f"{host}/a.txt", "first"), lexicon(f"{host}/b.txt", "second"))
        with pytest.raises(RtefwError) as error:
            rtefw.run(small_recipe(features=["lookup"]))
    for expected in (
        f"Download {host}/a.txt",
        f"Download {host}/b.txt",
        "rtefw resources add second",
        "$RTEFW_DATA",
    ):
        assert expected in str(error.value)
    assert not Path("runs").exists()


def test_the_data_folder_comes_before_the_cache_and_the_cache_before_an_installed_copy(monkeypatch):
    resource = Resource(name="lexicon", description="", installed=lambda: Path("installed"))
    assert resource.locate() == Path("installed")
    Path("data/lexicon").mkdir(parents=True)
    Path("data/lexicon/words.txt").touch()
    resource.add(Path("data/lexicon/words.txt"))
    assert resource.locate() == resource.cached_at
    monkeypatch.setenv("RTEFW_DATA", "data")
    assert resource.locate() == Path("data/lexicon").resolve()


def test_adding_unpacks_and_a_bad_zip_leaves_the_old_copy():
    resource = Resource(name="model", description="", unpack=True)
    with zipfile.ZipFile("model.zip", "w") as archive:
        archive.writestr("inner/weights", "1")
    resource.add(Path("model.zip"))
    Path("model.zip").write_text("cut short")
    with pytest.raises(RtefwError, match="cannot be read"):
        resource.add(Path("model.zip"))
    assert (resource.locate() / "inner/weights").read_text() == "1"


@pytest.mark.parametrize(
    ("folder", "message"), [("empty", "no file to add"), (".", "holds the cache itself")]
)
def test_adding_the_wrong_folder_leaves_the_old_copy(folder, message):
    resource = Resource(name="words", description="")
    Path("empty").mkdir()
    Path("words.txt").write_text("gap")
    resource.add(Path("words.txt"))
    with pytest.raises(RtefwError, match=message):
        resource.add(Path(folder))
    assert (resource.locate() / "words.txt").read_text() == "gap"


def test_the_command_lists_adds_and_fetches():
    def place_of_brown():
        return next(line for line in command("resources").stdout.splitlines() if line.startswith("brown"))

    assert "not here" in place_of_brown()
    Path("brown.zip").touch()
    assert command("resources", "add", "brown", "brown.zip").returncode == 0
    assert "not here" not in place_of_brown()
    assert (
        command("resources", "fetch", "brown").stdout.strip()
        == f"brown: {Path('cache/resources/brown').resolve()}"
    )
    assert "Did you mean 'brown'?" in command("resources", "fetch", "browm").stderr
