"""Finding a model's files, in a folder or on the Hugging Face hub."""

from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

from rtefw.plugin import RtefwError, Source, digest_value, progress, revision

# Data only: no pickled weights and no code.
_WANTED = ["*.json", "model*.safetensors", "*.model", "vocab.txt", "merges.txt"]
_UNWANTED = ["onnx/*", "openvino/*"]
_TOKENIZERS = ("tokenizer.json", "vocab.txt", "vocab.json", "*.model")


class ModelFiles(NamedTuple):
    folder: Path
    fingerprint: str
    """It differs once any file has changed."""


class OnPretrainedModel:
    """For a plugin whose option `model` is a folder, or a name on the hub."""

    model: str

    requires: ClassVar[tuple[str, ...]] = ("torch>=2.11", "transformers>=5.5")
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
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return ModelFiles(folder, digest_value(revision(*files))[:16])


def _missing_from(folder: Path) -> str | None:
    needs = {"config.json": ["config.json"], "model.safetensors": ["*.safetensors"], "tokenizer": _TOKENIZERS}
    lacking = (name for name, patterns in needs.items() if not any(any(folder.glob(it)) for it in patterns))
    return next(lacking, None)


def _from_hub(model: str) -> Path:
    from huggingface_hub import snapshot_download

    name, _, commit = model.partition("@")

    def snapshot(*, offline: bool) -> Path:
        files = {"allow_patterns": _WANTED, "ignore_patterns": _UNWANTED}
        return Path(snapshot_download(name, revision=commit or None, local_files_only=offline, **files))

    with suppress(OSError, ValueError):
        if not _missing_from(folder := snapshot(offline=True)):
            return folder
    try:
        with progress.task(f"Downloading {name}"):
            return snapshot(offline=False)
    except Exception as error:  # The hub's client lets the errors of its HTTP library through.
        raise RtefwError(
            f"The model '{model}' is not a folder and could not be downloaded ({type(error).__name__}). "
            "Check the name and the connection, set HF_ENDPOINT to a mirror of the Hugging Face hub, "
            "or give the path of a folder that holds the model."
        ) from error
