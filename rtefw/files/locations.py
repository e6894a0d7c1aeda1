"""The folders that the environment chooses."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    """`$RTEFW_CACHE`, or the platform's cache folder for rtefw."""
    return _from_environment("RTEFW_CACHE") or user_cache_path("rtefw", appauthor=False)


def data_folder() -> Path | None:
    """`$RTEFW_DATA`, which holds a folder for each resource that the user supplies."""
    return _from_environment("RTEFW_DATA")


def _from_environment(variable: str) -> Path | None:
    value = os.environ.get(variable)
    return Path(value).expanduser().resolve() if value else None
