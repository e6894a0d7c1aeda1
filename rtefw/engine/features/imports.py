"""The files that a module may run on, found by reading its imports and running none."""

import re
import sys
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

Files = dict[Path, str]
"""Each file, and its name from the top of its package."""

_IMPORT = re.compile(rb"\b(?:from +([\w.]+) +)?import +(\([^)]*\)|(?:\\\r?\n|.)*)")
_CALLED_IMPORT = re.compile(rb"""(?:import_module|__import__)(?:\(\s*["'](\w+))?""")


@cache
def files_in(root: Path) -> Files:
    """The files of a package or module."""
    files = sorted(root.rglob("*")) if root.is_dir() else [root]
    return {
        file: file.relative_to(root.parent).as_posix()
        for file in files
        if file.is_file() and "__pycache__" not in file.parts
    }


def files_of(package: str) -> Files:
    """The files of a top-level package or module, by its name."""
    return {file: place for root in _roots(package) for file, place in files_in(root).items()}


def is_library(package: str) -> bool:
    """Whether it comes with Python or was installed, and so is not edited."""
    return package in sys.stdlib_module_names or all(_holds_libraries(it.parent) for it in _roots(package))


@cache
def files_behind(module: str) -> Files:
    """The files of a module's top-level package, less its other entry points if it imports none of them."""
    name = module.partition(".")[0]
    files = files_of(name)
    points = [it.module for it in metadata.entry_points(group="rtefw") if it.module.startswith(f"{name}.")]
    others = [point.split(".") for point in points if not f"{module}.".startswith(f"{point}.")]
    folders = tuple("/".join(parts) + "/" for parts in others)
    own = {file: place for file, place in files.items() if not place.startswith(folders)}
    source = b"\n".join(file.read_bytes() for file in own if file.suffix == ".py")
    imported = set(re.findall(rb"\w+", b" ".join(map(b" ".join, _IMPORT.findall(source)))))
    is_apart = not _CALLED_IMPORT.search(source) and all(it[-1].encode() not in imported for it in others)
    return own if is_apart else files


def helpers_of(files: Iterable[Path], package: str, distribution: str) -> Files:
    """What the files of a package import, at any depth and time, that is no library and so may be edited."""
    seen, waiting = {"rtefw", package, *sys.stdlib_module_names}, list(files)
    helpers: Files = {}
    while waiting:
        for name in sorted(_imported_by(waiting.pop()) - seen):
            seen.add(name)
            for root in _roots(name):
                if not _holds_libraries(root.parent) or root.name in _installed_by(distribution):
                    helpers |= files_in(root)
                    waiting += files_in(root)
    return helpers


@cache
def _imported_by(file: Path) -> set[str]:
    """The names of the top-level modules."""
    source = file.read_bytes() if file.suffix == ".py" and file.exists() else b""
    named = _CALLED_IMPORT.findall(source)
    for origin, listed in _IMPORT.findall(source):
        named += re.findall(rb"(?:^|[,;])\s*(?:import +)?(\w+)", origin or listed)
    return {name.decode() for name in named if name}


def _roots(name: str) -> Iterator[Path]:
    """The file or the folders of a top-level module, if there is one."""
    if module := sys.modules.get(name):
        folders, file = getattr(module, "__path__", None), getattr(module, "__file__", None)
    elif spec := find_spec(name):
        folders, file = spec.submodule_search_locations, spec.origin
    else:
        return
    yield from map(Path, folders or filter(None, [file]))


@cache
def _holds_libraries(folder: Path) -> bool:
    return folder.name.endswith("-packages") or any(folder.glob("*.dist-info"))


@cache
def _installed_by(distribution: str) -> set[str]:
    """Its top-level files and folders, which an author may install again under the same version."""
    with suppress(metadata.PackageNotFoundError, ValueError):
        return {file.parts[0] for file in metadata.files(distribution) or ()}
    return set()
