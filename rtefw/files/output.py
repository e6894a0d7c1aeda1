"""Checks on a file that is about to be written."""

import os
from collections.abc import Iterable
from pathlib import Path

from rtefw.errors import RtefwError


def check_output(out: Path, inputs: Iterable[Path]) -> None:
    """Refuse, before any work, what would lose data or fail at the end."""
    # A folder that `staged` is yet to make may hide an input, as in `new/../answers.csv`.
    target = Path(os.path.realpath(out))
    for path in inputs:
        if target == path.resolve() or (target.exists() and path.exists() and target.samefile(path)):
            raise RtefwError(f"{out}: this would overwrite {path}, which is an input. Choose another name.")
    if target.exists() and not target.is_file():
        raise RtefwError(f"{out}: this is not an ordinary file. Name a file, such as results.csv.")
    folder = next(it for it in target.parents if it.exists())
    if not (folder.is_dir() and os.access(folder, os.W_OK)):
        raise RtefwError(f"{out}: {folder} is not a folder that you can write in. Choose another.")
