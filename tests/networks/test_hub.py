"""The real client of the hub, against a small hub on loopback."""

import hashlib
import json
import shutil
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path
from threading import Thread
from types import SimpleNamespace
from urllib.parse import unquote, urlsplit

import pytest

from rtefw.plugin import RtefwError
from rtefw_plugins.networks.hub import locate_model

NAME, COMMIT = "some/encoder", "c" * 40
NEEDED = [
    "config.json",
    "tokenizer.json",
    "model-1-of-2.safetensors",
    "model-2-of-2.safetensors",
    "model.safetensors.index.json",
    "modules.json",
    "1_Pooling/config.json",
]
FILES = [*NEEDED, "README.md", "pytorch_model.bin", "modeling.py", "onnx/config.json"]


def content(name):
    """One JSON document serves as the config, as the index of shards and as any other file."""
    return json.dumps({"name": name, "weight_map": {"first": NEEDED[2], "second": NEEDED[3]}})


class Hub(BaseHTTPRequestHandler):
    def do_GET(self):
        path = unquote(urlsplit(self.path).path)
        self.server.asked.append(path)
        if "/resolve/" in path:
            body = content(path.partition("/resolve/")[2].partition("/")[2])
        elif "/tree/" in path:
            body = json.dumps(
                [
                    {"type": "file", "path": it, "size": len(content(it)), "oid": etag(content(it))}
                    for it in FILES
                ]
            )
        else:
            body = json.dumps({"id": NAME, "sha": COMMIT, "siblings": [{"rfilename": it} for it in FILES]})
        self.send_response(200 if NAME in path else 404)
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", etag(body))
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body.encode())

    do_HEAD = do_GET

    def log_message(self, *_arguments):
        pass


def etag(text):
    return hashlib.sha1(text.encode()).hexdigest()


@pytest.fixture
def hub(monkeypatch, skip_without):
    if not find_spec("huggingface_hub"):
        skip_without("the extra 'neural'")
    from huggingface_hub import constants, hf_hub_download

    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.asked = []
        url = f"http://127.0.0.1:{server.server_port}"
        # The client reads HF_ENDPOINT once, into both of these.
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(Path("hub").absolute()))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", True)
        Thread(target=server.serve_forever, args=(0.01,)).start()
        yield SimpleNamespace(
            asked=server.asked,
            fetch=lambda *files: [hf_hub_download(NAME, file) for file in files],
            go_offline=lambda: monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True),
        )
        server.shutdown()


def names_in(folder):
    return {file.relative_to(folder).as_posix() for file in folder.rglob("*") if file.is_file()}


def write_model(folder, files=FILES):
    for name in files:
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_text(content(name))
    return Path(folder)


@pytest.mark.parametrize("model", [NAME, f"{NAME}@v1", f"{NAME}@{COMMIT}"])
def test_a_model_is_downloaded_once_without_code_or_pickles(model, hub):
    files = locate_model(model)
    assert names_in(files.folder) == set(NEEDED)
    hub.asked.clear()
    assert locate_model(model) == files
    assert not hub.asked


def test_a_model_that_the_hub_lacks(hub):
    with pytest.raises(RtefwError, match="'absent/model' is not a folder and could not be downloaded"):
        locate_model("absent/model")


def test_what_another_program_left_out_is_downloaded(hub):
    hub.fetch(*NEEDED[:3])
    assert names_in(locate_model(NAME).folder) == set(NEEDED)


def test_what_another_program_cached_is_not_trusted_offline(hub):
    hub.fetch(*NEEDED[:5])
    hub.go_offline()
    with pytest.raises(RtefwError, match="may have left files out"):
        locate_model(NAME)


def test_a_download_that_was_cut_short_is_completed(hub):
    folder = locate_model(NAME).folder
    (folder / "model-2-of-2.safetensors").unlink()
    assert names_in(locate_model(NAME).folder) == set(NEEDED)


def test_a_clone_has_the_fingerprint_of_the_download(hub):
    assert locate_model(str(write_model("clone"))).fingerprint == locate_model(NAME).fingerprint


@pytest.mark.parametrize("changed", FILES)
def test_the_fingerprint_follows_only_the_files_that_are_read(changed):
    copy = shutil.copytree(write_model("original"), Path("copy"))
    (copy / changed).write_text(content("changed"))
    differs = locate_model("copy").fingerprint != locate_model("original").fingerprint
    assert differs == (changed in NEEDED)


@pytest.mark.parametrize("absent", ["config.json", "model-2-of-2.safetensors", "modules.json"])
def test_a_folder_that_lacks_a_file_is_refused(absent):
    write_model("copy", set(NEEDED) - {absent})
    with pytest.raises(RtefwError, match=f"has no {absent}"):
        locate_model("copy")


@pytest.mark.parametrize(
    ("file", "written"),
    [
        ("config.json", {"transformers_weights": "adapter_model.bin"}),
        ("model.safetensors.index.json", {"weight_map": {"first": "adapter_model.bin"}}),
    ],
)
def test_settings_that_lead_to_a_pickle_are_refused(file, written):
    (write_model("model", [*NEEDED, "adapter_model.bin"]) / file).write_text(json.dumps(written))
    with pytest.raises(RtefwError, match="no safetensors file in place of adapter_model"):
        locate_model("model")
