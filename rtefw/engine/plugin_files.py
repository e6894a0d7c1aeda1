"""Plugins that are not installed: a class from a script or notebook, or a single file."""

import os
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any, TypeVar

from rtefw.errors import RtefwError
from rtefw.files.digest import digest_value
from rtefw.plugin import Plugin, Resource, registry
from rtefw.plugin.resources.source import describe_missing

Component = TypeVar("Component", bound=type[Plugin] | Resource)


def register(component: Component) -> Component:
    """Make a plugin class or a resource known by its name in this process. It works as a decorator too.

    Registering the name again replaces the definition. Such a plugin's results are computed afresh in
    each run, because it may depend on any variable of the program.
    """
    registry.installed().register(registry.Entry(component))
    return component


def register_file(path: str | os.PathLike[str]) -> None:
    """Run a Python file as `--plugin` does, and register what its hook names, or else its plugin classes.

    A file that is already loaded as part of an installed package is not run again.
    """
    file, known = Path(path).expanduser(), registry.installed()
    if file.is_dir():
        raise RtefwError(f"{file} is a folder. Name a Python file, or install it with: pip install -e {file}")
    if not file.exists():
        raise RtefwError(describe_missing(file))
    # The file may import modules beside it. Its folder goes last on the path, so that they hide no library.
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    installed = known.installed_copy_of(file)
    if installed and registry.changed_since_start(Path(str(installed.__file__))):
        raise RtefwError(f"{file}: it is installed, and was edited after it was loaded. Restart Python.")
    components = _components(installed) if installed else _run(file)
    if not components:
        raise RtefwError(f"{file}: it defines no plugin. Add a subclass of a role, with a `name`.")
    for component in components:
        known.register(registry.Entry(component, file=file.resolve()))


def _run(file: Path) -> list[Any]:
    # A made-up module name, so that a file called numpy.py does not replace numpy.
    module = ModuleType(f"rtefw_file_{digest_value(str(file.resolve()))[:12]}")
    module.__file__ = str(file.resolve())
    sys.modules[module.__name__] = module
    try:
        # Not `import`, whose .pyc cache misses an edit within the same second that keeps the file's size.
        exec(compile(file.read_bytes(), file, "exec"), vars(module))
        return _components(module)
    except (Exception, SystemExit) as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(file)]
        place = f"{file}, line {lines[-1]}" if lines else file
        raise RtefwError(f"{place}: the file failed to load. {type(error).__name__}: {error}") from error


def _components(module: ModuleType) -> list[Any]:
    if hasattr(module, "rtefw_register"):
        return registry.components_of(module)

    def is_own_plugin(value: object) -> bool:
        is_plugin = isinstance(value, type) and issubclass(value, Plugin)
        return is_plugin and value.__module__ == module.__name__ and "name" in vars(value)

    return [value for value in vars(module).values() if is_own_plugin(value) or isinstance(value, Resource)]
