"""Dependency parses from stanza."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

from rtefw.plugin import RtefwError, Source, option
from rtefw_plugins.syntax.parser import Parse, Parser, Token
from rtefw_plugins.syntax.stanza_models import PROCESSORS, STANZA_EN, download_command, missing_files

_TEXTS_PER_CALL = 256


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
        if missing := missing_files(folder, language):
            raise RtefwError(
                f"{folder}: not a stanza model for '{language}', as it lacks {', '.join(missing)}. "
                f"Check the options `model` and `language`, or run {download_command(language, 'FOLDER')} "
                "and set `model` to that folder."
            )
        import stanza

        try:
            return stanza.Pipeline(
                language,
                dir=str(folder),
                processors=PROCESSORS,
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
