"""What must be the same in two processes for them to give the same results."""

import sys
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from importlib.util import find_spec
from pathlib import Path

from rtefw.files.digest import digest_path, digest_value
from rtefw.plugin import registry

Environment = Mapping[str, str]
"""The version of Python and of each library, and the digest of each package's code."""

_PYTHON, _CODE = "Python", "the code of "
_MISSING, _EDITED = "missing", "changed on disk since it was loaded"


def environment_of(libraries: Iterable[str], packages: Iterable[str]) -> Environment:
    return described([_PYTHON, *sorted(libraries), *(_CODE + name for name in sorted(packages))])


def described(names: Iterable[str]) -> Environment:
    return {name: _describe(name) for name in names}


def differences(ours: Environment, theirs: Environment) -> list[str]:
    """A phrase for each. Code is spoken of only where versions do not explain it."""
    differing = [name for name, it in ours.items() if theirs[name] != it or it == _EDITED]
    versions = [name for name in differing if not name.startswith(_CODE)]
    return [f"{name} is {theirs[name]} there and {ours[name]} here" for name in versions or differing]


@cache
def _describe(name: str) -> str:
    if name == _PYTHON:
        return f"{sys.version_info.major}.{sys.version_info.minor}"
    if name.startswith(_CODE):
        return _digest_package(name.removeprefix(_CODE))
    try:
        # The builds of torch for CPUs and for GPUs differ only after the plus.
        return version(name).partition("+")[0]
    except PackageNotFoundError:
        return _MISSING


def _files_of(package: str) -> dict[Path, str]:
    spec = find_spec(package)
    roots = map(Path, spec.submodule_search_locations or [str(spec.origin)]) if spec else []
    return {
        file: file.relative_to(root.parent).as_posix()
        for root in roots
        for file in [root, *root.rglob("*")]
        if file.is_file()
    }


def _digest_package(name: str) -> str:
    # The recipes lie inside rtefw in a wheel, and beside it in a checkout.
    files = {
        file: place
        for file, place in _files_of(name).items()
        if not place.startswith("rtefw/recipes/") and "/." not in place and "__pycache__" not in place
    }
    if any(map(registry.changed_since_start, files)):
        return _EDITED
    contents = sorted((place, digest_path(file)) for file, place in files.items())
    return digest_value(contents)[:12] if files else _MISSING
