"""Finding a recipe's file: by path, or by name among those that ship with rtefw."""

from importlib.resources import files
from pathlib import Path

from rtefw.engine.recipe import yaml_text
from rtefw.engine.recipe.tree import Node, Place
from rtefw.errors import RtefwError, suggest
from rtefw.files.text import decode
from rtefw.plugin.resources.source import describe_missing, written_path

MOST_BYTES = 2**17


def shipped_recipes() -> dict[str, Path]:
    paths = Path(str(files("rtefw.recipes"))).glob("*.yaml")
    return dict(sorted((path.stem, path) for path in paths))


def find_recipe(name: str, folder: Path) -> Path:
    path = written_path(name, folder)
    if path.is_file():
        return path
    shipped = shipped_recipes()
    if name in shipped:
        return shipped[name]
    if path.is_dir():
        raise RtefwError(f"{path} is a folder. Name a YAML file, or a recipe from `rtefw recipes`.")
    if path.suffix in (".yaml", ".yml") or len(Path(name).parts) > 1:
        raise RtefwError(describe_missing(path))
    raise RtefwError(f"no recipe or file is named '{name}'. {suggest(name, shipped)}")


def read_recipe(path: Path) -> Node:
    if path.stat().st_size > MOST_BYTES:
        raise RtefwError(
            f"{path}: a recipe is a YAML file of at most 128 KiB. Check that this is the right file."
        )
    return yaml_text.parse(decode(path.read_bytes(), path), Place(str(path), folder=path.parent))
