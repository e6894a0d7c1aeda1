"""Language models that come as Python packages."""

from importlib.util import find_spec
from pathlib import Path


def installed_package(name: str) -> Path | None:
    """The folder of a package, found without importing it."""
    package = find_spec(name)
    return Path(package.origin).parent if package and package.origin else None
