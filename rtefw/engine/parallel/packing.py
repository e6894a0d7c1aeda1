"""Work as bytes for another process. They are never written to a file."""

import io
import sys
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from rtefw.engine.features.extraction import Extraction
from rtefw.engine.features.preparation import Preparation
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, Source, State, registry

extractions: ContextVar[dict[Hashable, Extraction]] = ContextVar("extractions")
"""Those that a worker has made for this client, so that it loads a parser and analyses a text only once."""

# cloudpickle has one list, for the whole process, of the modules whose code it sends.
_turn = Lock()


class Packer:
    """Notes what the packed values need: the packages that they import and the data that they name."""

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        self.packages = {"rtefw"}
        self.sources: set[Source] = set()
        self._loose: set[str] = set()
        """The modules of plugins that are not installed. Their code goes along."""
        for kind in set(map(type, plugins)):
            self._note(kind)

    def pack(self, value: object) -> bytes:
        buffer = io.BytesIO()
        try:
            with self._sending_code():
                _Pickler(buffer, self._reduce).dump(value)
        except RtefwError:
            raise
        except Exception as error:  # Any object may refuse, in its own way.
            raise RtefwError(
                f"The work cannot be sent to another process ({error}). A plugin that is not installed goes "
                "with every variable that it reads: open files and connections inside its methods."
            ) from error
        return buffer.getvalue()

    def _note(self, plugin: type[Plugin]) -> None:
        entry, package = registry.installed().entry_of(plugin), plugin.__module__.partition(".")[0]
        if package == "__main__":
            return
        if entry.distribution or (not entry.file and is_library(package)):
            self.packages.add(package)
        elif plugin.__module__ in sys.modules and package != "rtefw":
            self._loose.add(plugin.__module__)

    @contextmanager
    def _sending_code(self) -> Iterator[None]:
        with _turn:
            modules = [sys.modules[it] for it in self._loose - cloudpickle.list_registry_pickle_by_value()]
            for module in modules:
                cloudpickle.register_pickle_by_value(module)
            try:
                yield
            finally:
                for module in modules:
                    cloudpickle.unregister_pickle_by_value(module)

    def _reduce(self, value: object) -> Any:
        match value:
            case Plugin():
                return self._reduce_plugin(value)
            case Extraction():
                return _extraction, (value.preparation,)
            case cached_property():
                # Before Python 3.12 it holds a lock.
                return _cached_property, (value.func, value.attrname)
            case Source():
                self.sources.add(value)
            case ModuleType():
                self._note_import(value.__name__)
            # What is nested in a function cannot be imported, and travels as code.
            case type() | FunctionType() if "<" not in value.__qualname__:
                self._note_import(value.__module__ or "")
        return None

    def _reduce_plugin(self, plugin: Plugin) -> Any:
        """Its options and state, without whatever it has loaded."""
        pinned = replace(plugin, **changes) if (changes := plugin.pinned_options()) else plugin
        options, sources = pinned.options(), pinned.sources()
        self.sources.update(sources)
        paths = [source.location for source in sources if not source.resource]
        as_text = [key for key, value in options.items() if isinstance(value, str) and value in paths]
        return _plugin, (type(plugin), options, as_text, vars(plugin).get("_state"))

    def _note_import(self, module: str) -> None:
        package = module.partition(".")[0]
        is_known = module in self._loose or package in (*self.packages, "__main__")
        if not is_known and package in sys.modules and not is_library(package):
            self.packages.add(package)


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, reduce: Callable[[object], Any]) -> None:
        super().__init__(file)
        self._reduce = reduce

    def reducer_override(self, value: object) -> Any:
        return self._reduce(value) or super().reducer_override(value)


def is_library(package: str) -> bool:
    file = getattr(sys.modules.get(package), "__file__", None)
    return not file or package in sys.stdlib_module_names or "-packages" in file


def _plugin(kind: type[Plugin], options: dict[str, Any], paths: list[str], state: State | None) -> Plugin:
    plugin = kind(**options | {key: str(Source(options[key]).locate()) for key in paths})
    return plugin if state is None else plugin.with_state(state)


def _extraction(preparation: Preparation) -> Extraction:
    return extractions.get({}).setdefault(repr(preparation), Extraction(preparation))


def _cached_property(function: Callable[[Any], Any], name: str) -> object:
    made = cached_property(function)
    made.attrname = name
    return made
