"""Finding a model's files, in a folder or on the Hugging Face hub."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from rtefw.plugin import Cache, RtefwError, Source, digest_path, digest_value, progress

Vectors = NDArray[np.float32]

NETWORKS = Cache("networks")
"""Outputs and checkpoints. Their keys hold no digest of the code, so they outlive an edit to it."""

# Data only: no pickled weights and no code.
_SETTINGS = ("*.json", "*.model", "vocab.txt", "merges.txt")
_WEIGHTS, _SHARDS = "model.safetensors", "model.safetensors.index.json"
_OTHER_FORMATS = ("onnx/", "openvino/")
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")


class ModelFiles(NamedTuple):
    folder: Path
    fingerprint: str
    """A digest of the weights, the tokenizer and the settings. It is the same for every copy of a model."""


class OnPretrainedModel:
    """For a plugin whose option `model` is a folder, or a name on the hub."""

    model: str

    requires: ClassVar[tuple[str, ...]] = ("huggingface-hub>=1.24", "torch>=2.11", "transformers>=5.5")
    extra: ClassVar[str] = "neural"

    def __post_init__(self) -> None:
        # Saved as given, a relative path would elsewhere be taken for a name on the hub.
        if (folder := Path(self.model).expanduser()).is_dir():
            vars(self)["model"] = str(folder.absolute())

    def sources(self) -> list[Source]:
        return [Source(self.model)] if Path(self.model).is_dir() else []

    def pinned_options(self) -> dict[str, Any]:
        # On a worker the name could mean another revision, and the hub may be out of reach.
        return {"model": str(self._files.folder.absolute())}

    @cached_property
    def _files(self) -> ModelFiles:
        return locate_model(self.model)


def locate_model(model: str) -> ModelFiles:
    """The files of a model, which is downloaded only if it is not on this machine."""
    folder = Path(model).expanduser()
    if not folder.is_dir():
        folder = _from_hub(model)
    if missing := _missing_from(folder):
        raise RtefwError(f"{model}: the model has no {missing}. Use a complete one in safetensors format.")
    return ModelFiles(folder, _fingerprint(folder))


@contextmanager
def loading(folder: Path) -> Iterator[None]:
    """Turns any error in reading a model's files into one that names the folder and the remedy."""
    try:
        yield
    except Exception as error:  # A damaged file can raise anything, in any of several libraries.
        cause = str(error).strip().partition("\n")[0] or type(error).__name__
        cause = f"it lacks {cause}" if isinstance(error, KeyError) else cause
        raise RtefwError(
            f"{folder}: the model cannot be loaded ({cause}). Download it again, or choose another."
        ) from error


def _missing_from(folder: Path) -> str | None:
    if not (folder / "config.json").is_file():
        return "config.json"
    for name in _weights(folder):
        if not name.endswith(".safetensors"):
            return f"safetensors file in place of {name}"
        if not (folder / name).is_file():
            return name
    if not any(any(folder.glob(pattern)) for pattern in _TOKENIZERS):
        return "tokenizer"
    is_encoder = any(folder.glob("*_Pooling")) or (folder / "sentence_bert_config.json").exists()
    # Without it, a sentence encoder would pass for a plain transformer and be pooled by the mean.
    return "modules.json" if is_encoder and not (folder / "modules.json").is_file() else None


def _weights(folder: Path) -> list[str]:
    """The weight files that transformers would read. It unpickles a pickle that is named in these places."""
    is_sharded = (folder / _SHARDS).is_file() and not (folder / _WEIGHTS).is_file()
    with loading(folder):
        config = json.loads((folder / "config.json").read_bytes())
        name = str(config.get("transformers_weights") or (_SHARDS if is_sharded else _WEIGHTS))
        if not name.endswith(".index.json"):
            return [name]
        return sorted(set(map(str, json.loads((folder / name).read_bytes())["weight_map"].values())))


def _fingerprint(folder: Path) -> str:
    settings = (file for pattern in (*_SETTINGS, "*/config.json") for file in folder.glob(pattern))
    found = (file.relative_to(folder).as_posix() for file in settings if file.is_file())
    names = {name for name in found if not name.startswith((".", *_OTHER_FORMATS))}.union(_weights(folder))
    return digest_value({name: digest_path(folder / name) for name in sorted(names)})[:16]


def _from_hub(model: str) -> Path:
    from huggingface_hub.errors import CachedRepoTreeNotFoundError

    with suppress(OSError, ValueError, CachedRepoTreeNotFoundError):
        return _whole_snapshot(model, offline=True)
    try:
        with progress.task(f"Downloading {model.partition('@')[0]}"):
            return _whole_snapshot(model, offline=False)
    except CachedRepoTreeNotFoundError as error:
        raise RtefwError(
            f"The model '{model}' was put in the cache by another program, which may have left files out, "
            "and the hub cannot be reached to complete it. Run this once online, "
            "or give the path of a folder that holds the whole model."
        ) from error
    except Exception as error:  # The hub's client lets the errors of its HTTP library through.
        cause = getattr(error, "strerror", None) or type(error).__name__
        raise RtefwError(
            f"The model '{model}' is not a folder and could not be downloaded ({cause}). "
            "Check the name and the connection, set HF_ENDPOINT to a mirror of the Hugging Face hub, "
            "or give the path of a folder that holds the model."
        ) from error


def _whole_snapshot(model: str, *, offline: bool) -> Path:
    from huggingface_hub import get_cached_repo_tree, snapshot_download

    name, _, revision = model.partition("@")
    folder = snapshot_download(
        name,
        revision=revision or None,
        local_files_only=offline,
        allow_patterns=[*_SETTINGS, "model*.safetensors"],
        ignore_patterns=[f"{prefix}*" for prefix in _OTHER_FORMATS],
    )
    # The client checks a cached snapshot only if it has the list of its files. Without one, this raises.
    get_cached_repo_tree(name, revision=Path(folder).name)
    return Path(folder)
