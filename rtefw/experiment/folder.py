"""The folder that results go to. It only ever replaces files that are still as rtefw wrote them."""

import json
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.atomic import scratch, staged, sweep
from rtefw.files.digest import digest_file


class ResultsFolder:
    def __init__(
        self, out: str | os.PathLike[str] | None, default_name: str, kind: str, files: Sequence[str]
    ) -> None:
        """The last of `files` is put in place after all others, and so marks a complete folder."""
        self._is_given = out is not None
        self.path = Path("runs", default_name) if out is None else Path(out)
        self._record_name, self._files = f".rtefw-{kind}.json", list(map(Path, files))

    def check_writable(self) -> None:
        """Raise now what would otherwise be raised when the work is done."""
        parent = self.path if self._is_given else self.path.parent
        nearest = next(folder for folder in (parent, *parent.parents) if folder.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise RtefwError(
                f"{nearest}: this is not a folder that can be written to. Choose another with --out."
            )
        if self._is_given:
            self._refuse_to_overwrite(self._files, self._unchanged_outputs())

    @contextmanager
    def writing(self) -> Iterator[Path]:
        """A folder to write the outputs in. They take their places only when all are complete."""
        self._create()
        with scratch(self.path) as stage:
            stage.mkdir()
            yield stage
            files = sorted(path.relative_to(stage) for path in stage.rglob("*") if path.is_file())
            earlier = self._unchanged_outputs()
            self._refuse_to_overwrite(files, earlier)
            for file in sorted(earlier, key=lambda file: file != self._files[-1]):
                self._remove(file)
            digests = {file.as_posix(): digest_file(stage / file) for file in files}
            with staged(self.path / self._record_name) as record:
                record.write_text(json.dumps(digests, indent=0))
            for file in sorted(files, key=lambda file: file == self._files[-1]):
                (self.path / file).parent.mkdir(parents=True, exist_ok=True)
                (stage / file).replace(self.path / file)

    def _create(self) -> None:
        first = self.path
        for number in count(2):
            try:
                self.path.mkdir(parents=True, exist_ok=self._is_given)
                return
            except FileExistsError:
                sweep(self.path)
                self.path = first.with_name(f"{first.name}-{number}")

    def _unchanged_outputs(self) -> set[Path]:
        """The files that an earlier run recorded, and that still have the digests it recorded."""
        try:
            record = dict(json.loads((self.path / self._record_name).read_bytes()))
        except (FileNotFoundError, ValueError, TypeError):
            return set()
        inside = (
            Path(name) for name in record if self.path.resolve() in (self.path / name).resolve().parents
        )
        return {
            file
            for file in inside
            if (self.path / file).is_file() and digest_file(self.path / file) == record.get(file.as_posix())
        }

    def _refuse_to_overwrite(self, files: Iterable[Path], earlier: set[Path]) -> None:
        for file in files:
            if (self.path / file).exists() and file not in earlier:
                raise RtefwError(
                    f"{self.path / file} would be overwritten, and is not as an earlier run left it. "
                    "Move it, or choose another folder with --out."
                )

    def _remove(self, file: Path) -> None:
        (self.path / file).unlink()
        with suppress(OSError):  # A folder that holds anything else stays.
            for folder in file.parents[:-1]:
                (self.path / folder).rmdir()
