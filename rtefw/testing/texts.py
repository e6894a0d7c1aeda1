"""Readers and analyzers under test."""

from collections.abc import Callable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import get_args

from rtefw.errors import RtefwError
from rtefw.files.table import find_exports
from rtefw.plugin import Analyzer, Arc, Document, ExportReader, IdentityField, Pair, Reader, Response
from rtefw.plugin.cleaning import clean
from rtefw.testing import samples
from rtefw.testing.subject import Result, Subject

_DAMAGES: dict[str, Callable[[bytes], bytes]] = {
    "empty": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "not text": lambda data: bytes(range(255, -1, -1)),
    "of another format": lambda data: b"lorem ipsum\n\n1 2 3\n",
}


class ReaderSubject(Subject[Reader]):
    @property
    def items(self) -> list[Path]:
        self.require("path" in self.inputs, "is a reader. Pass a small file to the checks, as `path`.")
        return [Path(self.inputs["path"])]

    def apply(self, plugin: Reader, items: Sequence[Path]) -> list[Result]:
        [path] = items
        found = self._read(plugin, path)
        self.require(found, f"found no pair in {path}.")
        return [Result(rest=found)]

    def try_awkward(self) -> None:
        [path] = self.items
        files = [file for file in sorted(path.rglob("*")) if file.is_file()] if path.is_dir() else [path]
        for kind, damage in _DAMAGES.items():
            with TemporaryDirectory() as folder:
                for file in files:
                    copy = folder / file.relative_to(path.parent)
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    copy.write_bytes(damage(file.read_bytes()))
                self._read_damaged(Path(folder, path.name), kind)

    def _read_damaged(self, path: Path, kind: str) -> None:
        try:
            self._read(self.plugin, path)
        except RtefwError:
            return
        except AssertionError:
            raise
        except Exception as error:
            problem = (
                f"raised {error!r} for a file that is {kind}. Raise RtefwError, with the place and a remedy."
            )
            self.require(False, problem)

    def _read(self, reader: Reader, path: Path) -> Sequence[object]:
        pairs = list(reader.read(path))
        for pair in pairs:
            self.require(isinstance(pair, Pair), f"gave {pair!r:.100}. Give `Pair`s.")
            texts = pair.text, pair.question, pair.id, pair.group, pair.split, *pair.references
            self.require(
                isinstance(pair.references, tuple)
                and pair.references
                and all(isinstance(text, str) for text in texts),
                f"gave {pair!r:.300}. Give strings, and a tuple of one or more references.",
            )
            self.require(pair.place, "gave a pair without its `place`, which error messages need.")
        return pairs


class ExportSubject(ReaderSubject):
    """Most exports hold no references, so it is their submissions that are checked."""

    def _read(self, reader: Reader, path: Path) -> Sequence[object]:
        assert isinstance(reader, ExportReader)
        found = []
        for export in find_exports(path, reader.recognizes):
            for row, identity, responses, *rest in reader.submissions(export):
                self.require(
                    identity.keys() <= set(get_args(IdentityField)),
                    f"identified a student by {list(identity)}. Use {get_args(IdentityField)}.",
                )
                self.require(
                    isinstance(responses, Sequence) and all(map(_is_valid_response, responses)),
                    f"gave {responses!r:.300}. Give a list of `Response`s, with ids, texts or positions.",
                )
                found += [(row.place, dict(identity), response, *rest) for response in responses]
        return found


class AnalyzerSubject(Subject[Analyzer]):
    @property
    def items(self) -> list[str]:
        pairs = self.inputs.get("pairs", samples.ANSWERS + samples.WORDS)
        return _cleaned([text for pair in pairs for text in (pair.text, *pair.references)])

    def apply(self, plugin: Analyzer, items: Sequence[str]) -> list[Result]:
        documents = list(plugin.analyze(items))
        self.require(
            len(documents) == len(items) and all(isinstance(document, Document) for document in documents),
            f"gave {len(documents)} results for {len(items)} texts. Give one `Document` for each.",
        )
        for document in documents:
            self._check_document(document)
        return [Result(rest=document) for document in documents]

    def _check_document(self, document: Document) -> None:
        tokens, words, negations, arcs = document.tokens, document.words, document.negations, document.arcs
        self.require(
            all(isinstance(part, tuple) for part in (tokens, words, negations, arcs))
            and all(isinstance(word, str) and word for word in (*tokens, *words)),
            f"gave {document!r:.300}. Its parts must be tuples, and no token or word may be empty.",
        )
        is_lower = all(token == token.lower() for token in tokens)
        self.require(is_lower, f"gave the tokens {tokens}. Put them in lower case.")
        self.require(
            set(negations) <= set(range(len(tokens))),
            f"gave the negations {negations} for {tokens}. Give positions among the tokens.",
        )
        self.require(
            all(self.plugin.parses and isinstance(arc, Arc) for arc in arcs),
            "gave arcs. They must be `Arc`s, and it must set `parses = True`.",
        )

    def try_awkward(self) -> None:
        self.apply(self.fitted, _cleaned(samples.AWKWARD_TEXTS))


def _is_valid_response(response: object) -> bool:
    if not isinstance(response, Response) or not isinstance(response.text, str):
        return False
    return bool(response.item.id or response.item.text or response.item.position)


def _cleaned(texts: Sequence[str]) -> list[str]:
    """As the engine gives them to an analyzer: cleaned, distinct and not empty."""
    return sorted(set(map(clean, texts)) - {""})
