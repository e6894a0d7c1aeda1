"""Digests of code: of a plugin, for its cache keys, and of a package, to compare it between processes."""

import ast
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path

from rtefw.engine.requirements import library_versions
from rtefw.files.digest import digest_file, digest_value
from rtefw.plugin import Learner, Plugin, digest_path, registry

_Files = dict[Path, str]
"""Each file, and its path from the top of its package, which is the same on any machine."""

# The parts of rtefw that shape a plugin's results. The rest counts by rtefw's version, as a library does.
_RTEFW = Path(__file__).parents[2]
_AROUND_EXTRACTORS = ("plugin", "engine/features")
_AROUND_LEARNERS = ("plugin", "engine", "experiment")
_IMPORT_FUNCTIONS = ("import_module", "__import__")
# The recipes lie inside rtefw in a wheel, and beside it in a checkout. Hidden files differ between machines.
_NOT_COMPARED = ("rtefw/recipes/", "/.")

EDITED = "changed on disk since it was loaded"


def digest_plugin(plugin: Plugin) -> str:
    """A digest of everything but its input and its state that a plugin's results depend on."""
    return digest_value(
        [
            (
                part.spec(),
                part.version,
                digest_code(type(part)),
                library_versions([part]),
                [digest_path(source.locate()) for source in part.sources()],
            )
            for part in plugin.parts()
        ]
    )


def digest_code(plugin: type[Plugin]) -> str:
    """A digest of a plugin's file or package, and of the modules that it imports that are no libraries.

    No file shows what a notebook's class runs, or code that was edited after its import. Their digest is
    random, so that nothing cached under it is reused.
    """
    entry = registry.installed().entry_of(plugin)
    if not entry.distribution and not entry.file:
        return uuid.uuid4().hex
    bases = {base.__module__ for base in plugin.__mro__ if issubclass(base, Plugin)}
    files = _files_reached_from({base for base in bases if not base.startswith("rtefw.")}, entry.distribution)
    for folder in _AROUND_LEARNERS if issubclass(plugin, Learner) else _AROUND_EXTRACTORS:
        files |= _files_in(_RTEFW / folder)
    if any(map(registry.changed_since_start, files)):
        return uuid.uuid4().hex
    return _digest_files(files)


def digest_packages(packages: Iterable[str]) -> dict[str, str | None]:
    """Code can be edited without a new version number, which is all that Dask compares."""
    return {f"the code of {package}": _digest_package(package) for package in sorted(packages)}


def is_edited(package: str) -> bool:
    """Whether a new process might import other code than this one has."""
    return any(map(registry.changed_since_start, _compared_files(package)))


@cache
def _digest_package(package: str) -> str | None:
    if is_edited(package):
        return EDITED
    return _digest_files(files)[:12] if (files := _compared_files(package)) else None


def _compared_files(package: str) -> _Files:
    files = (entry for root in _roots(package) for entry in _files_in(root).items())
    return {file: name for file, name in files if not any(part in name for part in _NOT_COMPARED)}


def _digest_files(files: _Files) -> str:
    return digest_value(sorted((name, digest_file(file)) for file, name in files.items()))


def _files_reached_from(modules: set[str], distribution: str) -> _Files:
    """The files of the modules' packages, and of whatever those import that the author may edit."""
    own = {module.partition(".")[0] for module in modules}
    files: _Files = {}
    waiting, seen = set(modules), set()
    while waiting:
        seen.add(module := waiting.pop())
        package = module.partition(".")[0]
        if package == "rtefw" or package in sys.stdlib_module_names:
            continue
        for root in _roots(package):
            if package in own or not _holds_libraries(root.parent) or root.name in _installed(distribution):
                for file, name in _package_files(root, module).items():
                    if file not in files:
                        files[file] = name
                        waiting |= _imported_by(file, name) - seen
    return files


def _package_files(root: Path, module: str) -> _Files:
    """The files of a top-level package, less the subpackages that are entry points beside `module`'s."""
    others = [point for point in _entry_points_in(root.name) if not f"{module}.".startswith(f"{point}.")]
    return _files_in(root, without=tuple(point.replace(".", "/") + "/" for point in others))


def _imported_by(file: Path, name: str) -> set[str]:
    """The modules that a file may import at any time, also from inside a function."""
    return _parse_imports(file, name, digest_file(file)) if file.suffix == ".py" and file.exists() else set()


@cache
def _parse_imports(file: Path, name: str, _digest: str) -> set[str]:
    package, modules = name.split("/")[:-1], set()
    with suppress(SyntaxError, ValueError):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                parents = package[: len(package) + 1 - node.level] if node.level else []
                origin = [*parents, node.module] if node.module else parents
                modules |= {".".join([*origin, alias.name]) for alias in node.names}
            elif isinstance(node, ast.Call) and _name_of(node.func) in _IMPORT_FUNCTIONS:
                # The name may be computed or relative, and so be that of any part of the file's own package.
                modules.update(_entry_points_in(name.partition("/")[0]))
                if node.args and isinstance(node.args[0], ast.Constant):
                    modules.add(str(node.args[0].value))
    return {module for module in modules if module.partition(".")[0]}


def _name_of(function: ast.expr) -> str:
    return function.attr if isinstance(function, ast.Attribute) else getattr(function, "id", "")


def _roots(package: str) -> Iterator[Path]:
    """The file or the folders of a top-level module, found without importing it."""
    if module := sys.modules.get(package):
        folders, file = getattr(module, "__path__", None), getattr(module, "__file__", None)
    elif spec := find_spec(package):
        folders, file = spec.submodule_search_locations, spec.origin
    else:
        return
    yield from map(Path, folders or filter(None, [file]))


@cache
def _files_in(root: Path, without: tuple[str, ...] = ()) -> _Files:
    if without:
        return {file: name for file, name in _files_in(root).items() if not name.startswith(without)}
    return {
        file: file.relative_to(root.parent).as_posix()
        for file in (root.rglob("*") if root.is_dir() else [root])
        if "__pycache__" not in file.parts and file.is_file()
    }


@cache
def _entry_points_in(package: str) -> list[str]:
    modules = (point.module for point in metadata.entry_points(group="rtefw"))
    return [module for module in modules if module.startswith(f"{package}.")]


@cache
def _holds_libraries(folder: Path) -> bool:
    return folder.name.endswith("-packages") or any(folder.glob("*.dist-info"))


@cache
def _installed(distribution: str) -> set[str]:
    """Its top-level files and folders, which an author may install again under the same version."""
    with suppress(metadata.PackageNotFoundError, ValueError):
        return {file.parts[0] for file in metadata.files(distribution) or ()}
    return set()
