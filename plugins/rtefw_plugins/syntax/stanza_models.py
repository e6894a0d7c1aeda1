"""Folders of stanza models: what one must hold, and how the English one is found or downloaded."""

import json
import logging
import os
import runpy
from importlib.util import find_spec
from pathlib import Path

from rtefw.plugin import Resource, RtefwError, progress

PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
"""What parsing takes. stanza adds `mwt` for a language that has multi-word tokens."""


def download_command(language: str, folder: object) -> str:
    call = f"stanza.download('{language}', model_dir=r'{folder}', processors='{','.join(PROCESSORS)}')"
    return f'python -c "import stanza; {call}"'


def missing_files(folder: Path, language: str) -> list[str]:
    """The files that parsing `language` needs and `folder` lacks, found without importing stanza."""
    try:
        index = json.loads((folder / "resources.json").read_bytes())
        language = index[language].get("alias", language)
        entries = index[language]
        default = entries["packages"]["default"]
        models = [(name, default[name]) for name in (*PROCESSORS, "mwt") if name != "mwt" or name in default]
        models = [model for model in models if model != ("lemma", "identity")]
        models += [
            (dependency["model"], dependency["package"])
            for name, package in models
            for dependency in entries[name][package].get("dependencies", ())
        ]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return [f"a resources.json that lists a parser for '{language}'"]
    files = {f"{language}/{name}/{package}.pt" for name, package in models}
    return sorted(file for file in files if not (folder / file).is_file())


def default_folder() -> Path | None:
    """Where stanza keeps its models, or None without stanza. To ask stanza would import torch."""
    from platformdirs import user_cache_path

    package = find_spec("stanza")
    if not package or not package.origin:
        return None
    try:
        version = runpy.run_path(str(Path(package.origin).with_name("_version.py")))["__resources_version__"]
    except (OSError, KeyError):  # The file is stanza's private one. Without it, rtefw keeps its own models.
        return None
    cache = user_cache_path("stanza", "StanfordNLP", version)
    return Path(os.environ.get("STANZA_RESOURCES_DIR", cache / "resources"))


def _installed_english() -> Path | None:
    folder = default_folder()
    return folder if folder and not missing_files(folder, "en") else None


def _download_english(folder: Path) -> None:
    if not find_spec("stanza"):
        raise RtefwError('stanza downloads its own models. Install it with: pip install "rtefw[stanza]"')
    import stanza

    # stanza downloads through this library, which logs every retry.
    hub_log = logging.getLogger("huggingface_hub")
    level = hub_log.level
    hub_log.setLevel(logging.CRITICAL)
    try:
        with progress.task("Downloading stanza's English models"):
            stanza.download("en", model_dir=str(folder), processors=PROCESSORS, logging_level="ERROR")
    except ValueError as error:
        raise ConnectionError("the server sent something other than the expected file") from error
    except Exception as error:  # Its two HTTP clients have no base exception in common.
        local_fault = error.strerror if isinstance(error, OSError) else None
        raise ConnectionError(
            local_fault or "the server cannot be reached, or the connection broke"
        ) from error
    finally:
        hub_log.setLevel(level)


STANZA_EN = Resource(
    name="stanza-en",
    description="stanza's English tokenizer, tagger, lemmatizer and parser (Qi et al. 2020; Apache-2.0).",
    fetch=_download_english,
    installed=_installed_english,
    advice="On a machine that is online and has the same version of stanza, run\n"
    f"  {download_command('en', 'stanza-en')}\n"
    "and copy the folder stanza-en to this machine.",
)
