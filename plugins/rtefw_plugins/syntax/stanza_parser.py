"""Dependency parses from stanza, and finding or downloading its models."""

import json
import logging
import os
import runpy
from collections.abc import Iterator, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from rtefw.plugin import Resource, RtefwError, Source, option, progress
from rtefw_plugins.syntax.parser import Parse, Parser, Token

_TEXTS_PER_CALL = 256
_PROCESSORS = ("tokenize", "pos", "lemma", "depparse")
"""What parsing takes. stanza adds `mwt` for a language that has multi-word tokens."""


def _download_command(language: str, folder: object) -> str:
    call = f"stanza.download('{language}', model_dir=r'{folder}', processors='{','.join(_PROCESSORS)}')"
    return f'python -c "import stanza; {call}"'


def _missing_files(folder: Path, language: str) -> list[str]:
    """The files that parsing `language` needs and `folder` lacks, found without importing stanza."""
    try:
        index = json.loads((folder / "resources.json").read_bytes())
        language = index[language].get("alias", language)
        entries = index[language]
        default = entries["packages"]["default"]
        models = [(name, default[name]) for name in (*_PROCESSORS, "mwt") if name != "mwt" or name in default]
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
    return folder if folder and not _missing_files(folder, "en") else None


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
            stanza.download("en", model_dir=str(folder), processors=_PROCESSORS, logging_level="ERROR")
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
    f"  {_download_command('en', 'stanza-en')}\n"
    "and copy the folder stanza-en to this machine.",
)


class Stanza(Parser):
    """Tokens, lemmas and Universal Dependencies arcs from stanza.

    All are in lower case. Punctuation, its arcs and the arc to each root are left out.
    The pipeline runs on the CPU, never goes online, and reads nothing but weights from its files.
    """

    name = "stanza"
    # Earlier releases can be made to unpickle a model file.
    requires = ("stanza>=1.15", "torch>=2.10")
    extra = "stanza"

    model: Source = option(Source(STANZA_EN.name), "A folder that `stanza.download` filled.")
    language: str = option("en", "stanza's code for the language, such as `en` or `zh`.", min_length=1)

    def parse(self, texts: Sequence[str]) -> Iterator[list[Parse]]:
        for start in range(0, len(texts), _TEXTS_PER_CALL):
            for document in self._pipeline.bulk_process(texts[start : start + _TEXTS_PER_CALL]):
                yield [[_token(word) for word in sentence.words] for sentence in document.sentences]

    @cached_property
    def _pipeline(self) -> Any:
        folder, language = self.model.locate(), self.language.lower()
        if missing := _missing_files(folder, language):
            raise RtefwError(
                f"{folder}: not a stanza model for '{language}', as it lacks {', '.join(missing)}. "
                f"Check the options `model` and `language`, or run {_download_command(language, 'FOLDER')} "
                "and set `model` to that folder."
            )
        import stanza

        try:
            return stanza.Pipeline(
                language,
                dir=str(folder),
                processors=_PROCESSORS,
                download_method=None,
                use_gpu=False,
                logging_level="CRITICAL",
            )
        except Exception as error:  # A damaged file can raise anything, in stanza or in torch.
            # torch's own message is left out: it advises loading the file in a way that runs its code.
            raise RtefwError(
                f"{folder}: stanza cannot load these models ({type(error).__name__}). A file is damaged, "
                f"holds more than weights, or is not for stanza {stanza.__version__}. Download them again."
            ) from error


def _token(word: Any) -> Token:
    # stanza counts words from 1, gives a root the head 0, and reads the lemma `_` as no lemma.
    return Token(word.text, word.lemma or word.text, word.head - 1 if word.head else None, word.deprel)
