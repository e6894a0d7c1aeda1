"""Work as bytes for another process, and running it there. The bytes are never written to a file."""

import io
import pickle
import sys
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from contextvars import ContextVar
from dataclasses import replace
from functools import cached_property, lru_cache
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from rtefw import progress
from rtefw.engine.features.extraction import Extraction
from rtefw.engine.features.preparation import Preparation
from rtefw.engine.parallel.threads import limit_blas_for_good
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, Reader, Source, State, registry

# cloudpickle has one list, for the whole process, of the modules that it pickles by value.
_by_value_lock = Lock()
_extractions: ContextVar[dict[str, Extraction]] = ContextVar("extractions")


class Pickler:
    """Pickles the work of some plugins, and records the packages and the data that it refers to."""

    def __init__(self, plugins: Iterable[Plugin]) -> None:
        self.packages = {"rtefw"}
        """Those that a worker imports, and must have the same code of."""
        self.sources: set[Source] = set()
        self._by_value: set[str] = set()
        """The modules of plugins that are not installed, whose code is sent."""
        # Readers run on the client alone.
        for kind in {type(plugin) for plugin in plugins if not isinstance(plugin, Reader)}:
            entry, package = registry.installed().entry_of(kind), kind.__module__.partition(".")[0]
            if entry.distribution or (not entry.file and _is_library(package)):
                self.packages.add(package)
            elif kind.__module__ in sys.modules and package not in ("rtefw", "__main__"):
                self._by_value.add(kind.__module__)

    def dumps(self, value: object) -> bytes:
        with _by_value_lock, ExitStack() as stack, io.BytesIO() as buffer:
            for name in self._by_value - cloudpickle.list_registry_pickle_by_value():
                cloudpickle.register_pickle_by_value(sys.modules[name])
                stack.callback(cloudpickle.unregister_pickle_by_value, sys.modules[name])
            try:
                _CloudPickler(buffer, self._reduce).dump(value)
            except RtefwError:
                raise
            except Exception as error:  # Any object may refuse, in its own way.
                raise RtefwError(
                    f"The work cannot be sent to another process ({error}). A plugin that is not installed "
                    "goes with every variable that it reads: open files and connections inside its methods."
                ) from error
            return buffer.getvalue()

    def _reduce(self, value: object) -> Any:
        match value:
            case Plugin():
                return self._reduce_plugin(value)
            case Extraction():
                return _shared_extraction, (value.preparation,)
            case cached_property():
                # Before Python 3.12 it holds a lock, which cannot be pickled.
                return cached_property, (value.func,), {"attrname": value.attrname}
            case Source():
                self.sources.add(value)
            case ModuleType():
                self._record_import(value.__name__)
            # What is defined inside a function cannot be imported, so it is pickled by value.
            case type() | FunctionType() if "<" not in value.__qualname__:
                self._record_import(value.__module__ or "")
        return None

    def _reduce_plugin(self, plugin: Plugin) -> Any:
        """Its options and state, without whatever it has loaded."""
        pinned = replace(plugin, **changes) if (changes := plugin.pinned_options()) else plugin
        options, sources = pinned.options(), pinned.sources()
        self.sources.update(sources)
        paths = [source.location for source in sources if not source.resource]
        path_options = [key for key, value in options.items() if isinstance(value, str) and value in paths]
        return _rebuild_plugin, (type(plugin), options, path_options, vars(plugin).get("_state"))

    def _record_import(self, module: str) -> None:
        package = module.partition(".")[0]
        if module not in self._by_value and package != "__main__" and not _is_library(package):
            self.packages.add(package)


class Session:
    """What a worker keeps between the tasks of one client, so that it loads a model or a parser only once."""

    def __init__(self) -> None:
        self._load_work = lru_cache(maxsize=1)(pickle.loads)
        self._extractions: dict[str, Extraction] = {}

    def run(self, work: bytes, item: bytes) -> Any:
        limit_blas_for_good()
        _extractions.set(self._extractions)
        with progress.hidden():
            return self._load_work(work)(pickle.loads(item))


class _CloudPickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO, reduce: Callable[[object], Any]) -> None:
        super().__init__(file)
        self._reduce = reduce

    def reducer_override(self, value: object) -> Any:
        return self._reduce(value) or super().reducer_override(value)


def _is_library(package: str) -> bool:
    """Whether it comes with Python or lies in `site-packages`, where nobody edits it."""
    file = getattr(sys.modules.get(package), "__file__", None) or ""
    return package not in sys.modules or package in sys.stdlib_module_names or "-packages" in file


def _rebuild_plugin(
    kind: type[Plugin], options: dict[str, Any], path_options: list[str], state: State | None
) -> Plugin:
    plugin = kind(**options | {key: str(Source(options[key]).locate()) for key in path_options})
    return plugin if state is None else plugin.with_state(state)


def _shared_extraction(preparation: Preparation) -> Extraction:
    return _extractions.get().setdefault(repr(preparation), Extraction(preparation))
