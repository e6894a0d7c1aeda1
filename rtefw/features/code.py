"""A digest of the code that a plugin's results depend on."""

import re
import sys
from functools import cache
from importlib.metadata import entry_points
from pathlib import Path

from rtefw import registry
from rtefw.files.digest import digest_path, digest_value
from rtefw.plugin import Learner, Plugin

# The engine's layers that have no part in what is cached. Any other counts, a new one included.
_SHELLS = (
    "authoring",
    "classroom",
    "cli",
    "grading",
    "recipe",
    "recipes",
    "report",
    "testing",
    "web",
    "words",
)
_FOR_LEARNERS_ONLY = ("evaluation", "experiment", "model")
_IMPORT = re.compile(rb"\b(?:from +[\w.]+ +)?import +(?:\([^)]*\)|(?:\\\r?\n|.)*)")
_COMPUTED_IMPORT = re.compile(rb"import_module|__import__")


def digest_code(plugin: type[Plugin]) -> str | None:
    """None where no file tells what is running: for a notebook's class, or code edited since its import."""
    entry = registry.installed().entry_of(plugin)
    if not entry.distribution and not entry.file:
        return None
    left_out = ("__pycache__", *_SHELLS, *(() if issubclass(plugin, Learner) else _FOR_LEARNERS_ONLY))
    layers = [path for path in sorted(Path(__file__).parents[1].iterdir()) if path.name not in left_out]
    packages = [_files_in(path) for path in (*layers, *entry.helpers)]
    modules = {base.__module__ for base in plugin.__mro__ if issubclass(base, Plugin)}
    packages += [_files_behind(module) for module in sorted(modules) if not module.startswith("rtefw.")]
    files = {file: name for package in packages for file, name in package.items()}
    if any(map(registry.changed_since_start, files)):
        return None
    return digest_value([(name, digest_path(file)) for file, name in files.items()])


@cache
def _files_behind(module: str) -> dict[Path, str]:
    """The files of a module's top-level package, less its other entry points if it imports none of them."""
    name = module.partition(".")[0]
    package = sys.modules[name]
    roots = getattr(package, "__path__", None) or filter(None, [getattr(package, "__file__", None)])
    files = {file: place for root in roots for file, place in _files_in(Path(root)).items()}
    points = [point.module for point in entry_points(group="rtefw") if point.module.startswith(f"{name}.")]
    others = [point.split(".") for point in points if not f"{module}.".startswith(f"{point}.")]
    folders = tuple("/".join(parts) + "/" for parts in others)
    own = {file: place for file, place in files.items() if not place.startswith(folders)}
    source = b"\n".join(file.read_bytes() for file in own if file.suffix == ".py")
    imported = set(re.findall(rb"\w+", b" ".join(_IMPORT.findall(source))))
    is_apart = not _COMPUTED_IMPORT.search(source) and all(it[-1].encode() not in imported for it in others)
    return own if is_apart else files


@cache
def _files_in(root: Path) -> dict[Path, str]:
    """Each file of a package or module, and its name from there."""
    files = sorted(root.rglob("*")) if root.is_dir() else [root]
    return {
        file: file.relative_to(root.parent).as_posix()
        for file in files
        if file.is_file() and "__pycache__" not in file.parts
    }
