import hashlib
import json
import logging
import shutil
import subprocess
import sys
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pytest

from rtefw.plugin import RtefwError, Source
from rtefw_plugins.syntax import STANZA_EN, Stanza
from rtefw_plugins.syntax.stanza_parser import default_folder

NEEDED = ["depparse", "lemma", "mwt", "pos", "pretrain", "tokenize"]


def parse(folder, **options):
    (document,) = Stanza(model=Source(str(folder)), **options).analyze(["the bulb is lit"])
    return document


def write_layout(folder, url=""):
    """Files arranged as stanza publishes them, each holding only its processor's name."""
    english = {"packages": {"default": {name: "base" for name in [*NEEDED, "ner"] if name != "pretrain"}}}
    for name in [*NEEDED, "ner"]:
        (folder / "en" / name).mkdir(parents=True)
        (folder / "en" / name / "base.pt").write_text(name)
        english[name] = {"base": {"md5": hashlib.md5(name.encode()).hexdigest()}}
    english["pos"]["base"]["dependencies"] = [{"model": "pretrain", "package": "base"}]
    (folder / "resources.json").write_text(json.dumps({"url": url, "en": english}))
    return folder


@pytest.fixture
def home(tmp_path, monkeypatch):
    """stanza's own folder, not yet made."""
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path / "home"))
    return tmp_path / "home"


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture
def served(stanza_library, home, tmp_path, monkeypatch):
    """A folder on a loopback server, at which stanza's real downloader is pointed."""
    folder = tmp_path / "served"
    with HTTPServer(("127.0.0.1", 0), partial(QuietHandler, directory=folder)) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        write_layout(folder, url + "/{lang}/{filename}")
        (folder / "resources.json").rename(folder / "resources_1.json")
        download = partial(
            stanza_library.download, resources_url=url, resources_version="1", model_url="default"
        )
        monkeypatch.setattr(stanza_library, "download", download)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield folder
        server.shutdown()


def test_only_the_needed_models_are_downloaded_and_quietly(served, capfd, caplog):
    assert sorted(file.read_text() for file in STANZA_EN.locate().rglob("*.pt")) == NEEDED
    assert capfd.readouterr() == ("", "")
    assert {record.name for record in caplog.records} <= {"rtefw"}


@pytest.mark.parametrize("absent", ["resources_1.json", "en/lemma/base.pt"])
def test_a_failed_download_leaves_nothing_and_says_what_to_do(served, absent):
    (served / absent).unlink()
    with pytest.raises(RtefwError, match=r"(?s)could not be downloaded.*stanza\.download.*resources add"):
        STANZA_EN.locate()
    assert not any(STANZA_EN.cached_at.parent.iterdir())


def test_any_clients_failure_is_a_quiet_connection_error(stanza_library, tmp_path, monkeypatch, caplog):
    def fail(*_, **__):
        logging.getLogger("huggingface_hub.utils").warning("Retrying")
        raise RuntimeError("the client has been closed")

    monkeypatch.setattr(stanza_library, "download", fail)
    with pytest.raises(ConnectionError, match="cannot be reached"):
        STANZA_EN.fetch(tmp_path)
    assert "Retrying" not in caplog.text


@pytest.mark.usefixtures("stanza_library")
@pytest.mark.parametrize("absent", NEEDED)
def test_stanzas_own_folder_counts_only_when_complete(home, absent):
    assert STANZA_EN.find() is None
    shutil.rmtree(write_layout(home) / "en" / "ner")
    assert STANZA_EN.find() == home
    (home / "en" / absent / "base.pt").unlink()
    assert STANZA_EN.find() is None


def test_stanzas_own_folder_is_found_without_importing_stanza(stanza_library):
    assert default_folder() == Path(stanza_library.resources.common.DEFAULT_MODEL_DIR)
    script = "import sys, rtefw_plugins.syntax as s; s.STANZA_EN.find(); sys.exit('stanza' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.parametrize("index", [None, "", "[]", '{"en": 1}', '{"en": {}}', '{"fr": {}}'])
def test_a_folder_that_is_no_model_is_refused(tmp_path, index):
    if index is not None:
        (tmp_path / "resources.json").write_text(index)
    with pytest.raises(RtefwError, match=r"not a stanza model for 'en', as it lacks a resources\.json"):
        parse(tmp_path)


def test_a_missing_file_is_named(tmp_path):
    (write_layout(tmp_path) / "en/pretrain/base.pt").unlink()
    with pytest.raises(RtefwError, match=r"lacks en/pretrain/base\.pt\."):
        parse(tmp_path)


@pytest.mark.usefixtures("stanza_library")
def test_damaged_files_are_refused(tmp_path):
    with pytest.raises(RtefwError, match="cannot load these models"):
        parse(write_layout(tmp_path))


def test_the_language_may_be_an_alias_but_must_be_there(stanza_model):
    assert parse(stanza_model, language="English") == parse(stanza_model)
    with pytest.raises(RtefwError, match="not a stanza model for 'fr'"):
        parse(stanza_model, language="fr")


class LeavesAMark:
    def __reduce__(self):
        return Path.touch, (Path("unpickled"),)


@pytest.mark.parametrize("processor", ["tokenize", "mwt", "pos", "lemma", "depparse"])
def test_a_model_file_cannot_run_code(stanza_model, tmp_path, processor):
    import torch

    folder = shutil.copytree(stanza_model, tmp_path / "model")
    torch.save({"model": LeavesAMark()}, folder / "en" / processor / "tiny.pt")
    with pytest.raises(RtefwError, match="holds more than weights"):
        parse(folder)
    assert not Path("unpickled").exists()
