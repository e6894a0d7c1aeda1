"""The folder that results go to. It only ever replaces what rtefw itself wrote there."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from rtefw.errors import RtefwError
from rtefw.files.atomic import move, remove, scratch

_SIGNATURE = "# Written by rtefw, along with:"


class ResultsFolder:
    def __init__(
        self, out: str | os.PathLike[str] | None, default_name: str, recipe_file: str, outputs: Sequence[str]
    ) -> None:
        """Checks at once that `outputs` can be written. The first of them is put in place last."""
        self._given = None if out is None else Path(out)
        self._recipe_file, self._outputs = recipe_file, outputs
        self.path = self._given or Path("runs", default_name)
        parent = self._given or self.path.parent
        nearest = next(folder for folder in (parent, *parent.parents) if folder.exists())
        if not nearest.is_dir() or not os.access(nearest, os.W_OK):
            raise RtefwError(
                f"{nearest}: this is not a folder that can be written to. Choose another with --out."
            )
        if self._given:
            self._earlier_outputs()

    @contextmanager
    def writing(self, resolved_recipe: str) -> Iterator[Path]:
        """A folder to write the outputs in. They take their places only when all are complete."""
        self._create()
        with scratch(self.path) as stage:
            stage.mkdir()
            yield stage
            signature = " ".join([_SIGNATURE, *self._outputs])
            (stage / self._recipe_file).write_text(f"{signature}\n{resolved_recipe}", encoding="utf-8")
            for name in self._earlier_outputs():
                remove(self.path / name)
            for name in [self._recipe_file, *reversed(self._outputs)]:
                move(stage / name, self.path / name)

    def _create(self) -> None:
        if self._given:
            self.path.mkdir(parents=True, exist_ok=True)
            return
        first = self.path
        for number in count(2):
            try:
                self.path.mkdir(parents=True)
                return
            except FileExistsError:
                self.path = first.with_name(f"{first.name}-{number}")

    def _earlier_outputs(self) -> list[str]:
        """What an earlier run left here. Anything else that is in the way is an error."""
        present = [entry.name for entry in self.path.iterdir()] if self.path.is_dir() else []
        recipe = self.path / self._recipe_file
        first_line = (
            recipe.read_bytes().partition(b"\n")[0].decode(errors="replace") if recipe.is_file() else ""
        )
        ours = first_line.removeprefix(_SIGNATURE).split() if first_line.startswith(_SIGNATURE) else []
        for name in [*self._outputs, *([] if ours else [self._recipe_file])]:
            if name in present and name not in ours:
                raise RtefwError(
                    f"{self.path / name} would be overwritten. Choose another folder with --out."
                )
        return [name for name in ours if name in present]
