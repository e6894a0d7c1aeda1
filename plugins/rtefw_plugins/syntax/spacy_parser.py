"""Dependency parses from spaCy."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from rtefw.plugin import Download, Resource, RtefwError, Source, option
from rtefw_plugins.language.packages import installed_package
from rtefw_plugins.syntax.parser import Parse, Parser, Token

_UNUSED_COMPONENTS = ("ner", "entity_ruler", "entity_linker", "senter", "spancat", "textcat")

SPACY_EN = Resource(
    name="spacy-en",
    description="spaCy's small English pipeline, en_core_web_sm 3.8.0 (Explosion; MIT).",
    downloads=(
        Download(
            "https://github.com/explosion/spacy-models/releases/download/"
            "en_core_web_sm-3.8.0/en_core_web_sm-3.8.0-py3-none-any.whl",
            "1932429db727d4bff3deed6b34cfc05df17794f4a52eeb26cf8928f7c1a0fb85",
        ),
    ),
    installed=lambda: installed_package("en_core_web_sm"),
    unpack=True,
)


class Spacy(Parser):
    """Tokens, lemmas and dependency arcs from a spaCy pipeline.

    All are in lower case. Punctuation, its arcs and the arc to each root are left out.
    Only the pipeline's data is read: no code in its folder is imported.
    """

    name = "spacy"
    requires = ("spacy",)
    extra = "spacy"

    model: Source = option(
        Source(SPACY_EN.name), "A pipeline's folder, the folder of its package, or its unpacked wheel."
    )

    def parse(self, texts: Sequence[str]) -> Iterator[list[Parse]]:
        longest, limit = max(texts, key=len, default=""), self._pipeline.max_length
        if len(longest) > limit:
            raise RtefwError(
                f"The text '{longest[:40]}...' has {len(longest):,} characters, "
                f"and spaCy parses at most {limit:,}. Shorten it."
            )
        for document in self._pipeline.pipe(texts):
            yield [[_token(token) for token in document]]

    @cached_property
    def _pipeline(self) -> Any:
        from spacy.util import load_model_from_path

        folder = _pipeline_folder(self.model.locate())
        # The Chinese segmenter would unpickle its features if they came in this old format.
        if pickled := next(folder.rglob("features.pkl"), None):
            raise RtefwError(f"{pickled}: a pickle can run code, so it is not read. Use a spaCy 3 pipeline.")
        unused = _UNUSED_COMPONENTS if self.lemmas else (*_UNUSED_COMPONENTS, "lemmatizer")
        try:
            pipeline = load_model_from_path(folder, exclude=unused)
        except Exception as error:  # A damaged file can raise anything, in any of several libraries.
            raise RtefwError(
                f"{folder}: spaCy cannot load this pipeline ({str(error).strip() or type(error).__name__}). "
                "Install what it needs, or replace it with a complete copy made for this version of spaCy."
            ) from error
        assigned = {field for name in pipeline.pipe_names for field in pipeline.get_pipe_meta(name).assigns}
        if "token.dep" not in assigned:
            raise RtefwError(
                f"{folder}: this pipeline has no dependency parser. Set `model` to one that has."
            )
        if self.lemmas and "token.lemma" not in assigned:
            raise RtefwError(f"{folder}: this pipeline has no lemmatizer. Set the option `lemmas` to false.")
        return pipeline


def _token(token: Any) -> Token:
    return Token(token.text, token.lemma_, None if token.head.i == token.i else token.head.i, token.dep_)


def _pipeline_folder(path: Path) -> Path:
    """`path` itself, or the pipeline within a package (one level down) or a wheel (two)."""
    for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg"):
        found = sorted(config.parent for config in path.glob(pattern))
        if len(found) == 1:
            return found[0]
        if found:
            names = ", ".join(str(folder.relative_to(path)) for folder in found)
            raise RtefwError(f"{path}: holds several spaCy pipelines ({names}). Set `model` to one of them.")
    raise RtefwError(
        f"{path}: not a spaCy pipeline, as it has no config.cfg. "
        "Set `model` to a pipeline's folder, the folder of its package, or its unpacked wheel."
    )
