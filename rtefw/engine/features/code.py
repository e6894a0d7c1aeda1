"""A digest of the code that a plugin's results depend on."""

import uuid
from pathlib import Path

from rtefw.engine.features.imports import files_behind, files_in, helpers_of
from rtefw.files.digest import digest_path, digest_value
from rtefw.plugin import Learner, Plugin, registry

# The engine's layers that have no part in what is cached. Any other counts, a new one included.
_SHELLS = ("authoring", "cli", "grading", "recipes", "testing", "web")
_FOR_LEARNERS_ONLY = ("experiment",)


def digest_code(plugin: type[Plugin]) -> str:
    """Where no file tells what is running, it is random, so that nothing filed under it is ever reused.

    That is so for a notebook's class, and for code that was edited after its import.
    """
    entry = registry.installed().entry_of(plugin)
    if not entry.distribution and not entry.file:
        return uuid.uuid4().hex
    bases = {base.__module__ for base in plugin.__mro__ if issubclass(base, Plugin)}
    modules = sorted(module for module in bases if not module.startswith("rtefw."))
    files = {file: name for module in modules for file, name in files_behind(module).items()}
    files |= helpers_of(files, plugin.__module__.partition(".")[0], entry.distribution)
    left_out = ("__pycache__", *_SHELLS, *(() if issubclass(plugin, Learner) else _FOR_LEARNERS_ONLY))
    for layer in sorted(Path(__file__).parents[2].iterdir()):
        if layer.name not in left_out:
            files |= files_in(layer)
    if any(map(registry.changed_since_start, files)):
        return uuid.uuid4().hex
    return digest_value([(name, digest_path(file)) for file, name in files.items()])
