"""`rtefw sample-class`."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument

from rtefw.errors import RtefwError
from rtefw.files.atomic import staged


def sample_class(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="A new folder for it.")] = Path("sample-class"),
) -> None:
    """Copy a small class and its key, to try `rtefw grade` on."""
    if folder.exists() or folder.is_symlink():
        raise RtefwError(f"{folder} is there already. Name a new folder: rtefw sample-class FOLDER")
    with staged(folder) as stage:
        stage.mkdir()
        for file in (files("rtefw.recipes") / "data" / "sample-class").iterdir():
            (stage / file.name).write_bytes(file.read_bytes())
    answers, key, out = (_typed(folder / name) for name in ("answers.csv", "key.csv", "grades.xlsx"))
    print(f"The sample class is in {folder}. To grade it:")
    print(f"  rtefw grade {answers} --key {key} --model light --out {out}")


def _typed(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)
