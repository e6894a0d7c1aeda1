"""What must be the same in two processes for them to give the same results."""

from collections.abc import Iterable, Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rtefw.files.digest import digest_value
from rtefw.plugin import digest_path, registry

_EDITED = "changed on disk since it was loaded"


def describe_differences(here: Mapping[str, str | None], there: Mapping[str, str | None]) -> list[str]:
    """A phrase for each version or digest of `here` that is not the same `there`."""
    # The builds of torch for CPUs and for GPUs differ only after the plus.
    return [
        f"{name} is {there.get(name) or 'missing'} there and {ours or 'missing'} here"
        for name, ours in here.items()
        if ours == _EDITED or str(ours).partition("+")[0] != str(there.get(name)).partition("+")[0]
    ]


def code_digests(packages: Iterable[str]) -> dict[str, str | None]:
    """Code can be edited without a new version number, which is all that Dask compares."""
    return {f"the code of {package}": _digest_code(package) for package in sorted(packages)}


def is_edited(package: str) -> bool:
    """Whether a new process might import other code than this one has."""
    return any(map(registry.changed_since_start, _files_of(package).values()))


@cache
def _digest_code(package: str) -> str | None:
    if is_edited(package):
        return _EDITED
    digests = sorted((name, digest_path(file)) for name, file in _files_of(package).items())
    return digest_value(digests)[:12] if digests else None


def _files_of(package: str) -> dict[str, Path]:
    spec = find_spec(package)
    roots = map(Path, spec.submodule_search_locations or [str(spec.origin)]) if spec else []
    files = {
        file.relative_to(root.parent).as_posix(): file for root in roots for file in [root, *root.rglob("*")]
    }
    # The recipes lie inside rtefw in a wheel, and beside it in a checkout.
    left_out = ("rtefw/recipes/", "/__pycache__/", "/.")
    return {
        name: file for name, file in files.items() if file.is_file() and not any(map(name.count, left_out))
    }
