"""Discovery of plugins and resources through pluggy and the `rtefw` entry-point group."""

import sys
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import pluggy

from rtefw.errors import RtefwError, suggest

ROLES = ("reader", "analyzer", "extractor", "similarity", "check", "learner", "scorer")
RESOURCE = "resource"

hookimpl = pluggy.HookimplMarker("rtefw")
Register = Callable[..., None]

# Every plugin imports this module, so no plugin was loaded before this time.
_STARTED = time.time()


class Hooks:
    @pluggy.HookspecMarker("rtefw")
    def rtefw_register(self, register: Register) -> None:
        """Call `register` with any number of plugin classes and `Resource` objects."""


@dataclass(frozen=True)
class Entry:
    """A plugin class or a resource, and what provides it: a distribution, a file, or else Python code."""

    component: Any
    distribution: str = ""
    version: str = ""
    direct_url: str = ""
    """The installer's JSON record of a distribution that came from no index (PEP 610)."""
    file: Path | None = None

    @property
    def provider(self) -> str:
        return f"{self.distribution} {self.version}".strip() or str(self.file or "Python code")


class Registry:
    """What the given entry points provide. One that fails to load is recorded, and the others still load."""

    def __init__(self, points: Iterable[EntryPoint]) -> None:
        # By (whether it is a resource, name): a plugin and a resource may share a name.
        self._entries: dict[tuple[bool, str], list[Entry]] = defaultdict(list)
        self.failures: list[str] = []
        self._packages: set[str] = set()
        loaded: list[object] = []
        for point in sorted(points, key=lambda point: (point.name, point.value)):
            try:
                provider = point.load()
                if provider not in loaded:
                    loaded.append(provider)
                    self._add(components_of(provider), point)
            except (Exception, SystemExit) as error:
                cause = f"{type(error).__name__}: {error}"
                self.failures.append(f"The plugin '{point.name}' ({point.value}) failed to load: {cause}")

    def _add(self, components: list[Any], point: EntryPoint) -> None:
        distribution, version = (point.dist.name, point.dist.version) if point.dist else (point.name, "")
        direct_url = (point.dist and point.dist.read_text("direct_url.json")) or ""
        modules = [point.module, *(plugin.__module__ for plugin in components if isinstance(plugin, type))]
        self._packages.update(module.partition(".")[0] for module in modules)
        for component in components:
            claims = self._entries[component.role == RESOURCE, component.name]
            if all(claim.component != component for claim in claims):
                claims.append(Entry(component, distribution, version, direct_url))

    def register(self, entry: Entry) -> None:
        """Add a component from a file or from Python, replacing any earlier one from the same origin."""
        try:
            component = _checked(entry.component)
        except RtefwError as error:
            raise RtefwError(f"{entry.provider}: {error}.") from error
        key = component.role == RESOURCE, component.name
        for claim in self._entries.get(key, []):
            if claim.distribution and claim.component == component:
                return
            if claim.distribution or _are_from_different_files(claim, entry):
                reinstall = f", or install {claim.distribution} again if this is an edited copy of it"
                raise RtefwError(
                    f"{entry.provider}: the name '{component.name}' is taken by {claim.provider}. "
                    f"Choose another `name`{reinstall if claim.distribution else ''}."
                )
        self._entries[key] = [entry]

    def installed_copy_of(self, file: Path) -> ModuleType | None:
        """The imported module of an installed plugin that is this very file, or has the same bytes."""
        source = file.read_bytes()
        for name, module in list(sys.modules.items()):
            if name.partition(".")[0] in self._packages:
                path = Path(getattr(module, "__file__", None) or "")
                if path.is_file() and path.read_bytes() == source:
                    return module
        return None

    def entry_of(self, plugin: Any) -> Entry:
        """The entry of this plugin class. An unregistered class gets one without a distribution or file."""
        claims = self._entries.get((False, plugin.name), [])
        return next((claim for claim in claims if claim.component is plugin), Entry(plugin))

    def entries(self, *roles: str) -> dict[str, Entry]:
        """The components with one of these roles, by name, in order of registration."""
        found = (claims[0] for claims in self._entries.values())
        return {entry.component.name: entry for entry in found if entry.component.role in roles}

    def find(self, name: str, *roles: str) -> Entry:
        """The component of this name, which must have one of these roles."""
        wanted = "plugin" if roles == ROLES else " or ".join(filter(None, [", ".join(roles[:-1]), roles[-1]]))
        claims = self._entries.get((RESOURCE in roles, name))
        if not claims:
            unknown = f"no {wanted} is named '{name}'. {suggest(name, self.entries(*roles))}"
            raise RtefwError("\n".join([unknown, *self.failures]))
        if len(claims) > 1:
            raise RtefwError(_describe_clash(name, claims))
        if (role := claims[0].component.role) not in roles:
            raise RtefwError(
                f"'{name}' has the role {role}, not {wanted}. {suggest('', self.entries(*roles))}"
            )
        return claims[0]

    def groups(self) -> dict[str, list[str]]:
        """The names of the plugins in each group."""
        members = defaultdict(list)
        for name, entry in self.entries(*ROLES).items():
            for group in entry.component.groups:
                members[group].append(name)
        return dict(members)

    def problems(self) -> list[str]:
        """The entry points that failed, and the names that were registered twice."""
        clashes = [(name, claims) for (_, name), claims in self._entries.items() if len(claims) > 1]
        return [*self.failures, *(_describe_clash(name, claims) for name, claims in clashes)]


@cache
def installed() -> Registry:
    """The registry of everything installed in this environment."""
    return Registry(entry_points(group="rtefw"))


def roles_accepted_as(role: str) -> tuple[str, ...]:
    """A check can serve as a feature, and an extractor that makes remarks as a check."""
    return ("extractor", "similarity", "check") if role in ("extractor", "check") else (role,)


def changed_since_start(file: Path) -> bool:
    """Whether a file may differ from what this process imported from it."""
    return not file.exists() or _STARTED < file.stat().st_mtime <= time.time()


def components_of(provider: object) -> list[Any]:
    """What the hook of a module or class registers."""
    # pluggy keeps a faulty hook after refusing it, so each provider gets a manager of its own.
    manager = pluggy.PluginManager("rtefw")
    manager.add_hookspecs(Hooks)
    manager.register(provider() if isinstance(provider, type) else provider)
    manager.check_pending()
    if not manager.hook.rtefw_register.get_hookimpls():
        raise RtefwError("it has no function `rtefw_register` marked with @hookimpl")
    components: list[Any] = []
    manager.hook.rtefw_register(register=lambda *more: components.extend(more))
    return list(map(_checked, components))


def _checked(component: Any) -> Any:
    role = getattr(component, "role", None)
    is_plugin_class = role in ROLES and isinstance(component, type)
    if not (is_plugin_class or role == RESOURCE) or not isinstance(getattr(component, "name", None), str):
        raise RtefwError(f"{component!r} is neither a plugin class with a `name` nor a Resource")
    if unimplemented := sorted(getattr(component, "__abstractmethods__", ())):
        raise RtefwError(f"the {role} '{component.name}' needs the method `{unimplemented[0]}`")
    if is_plugin_class:
        _check_declarations(component)
    return component


def _check_declarations(plugin: Any) -> None:
    """Refuse a string for a tuple, as in `("mine")` without its comma: it would be read letter by letter."""
    examples = {"groups": "mine", "requires": "spacy>=3.8"}
    for key, example in (examples | ({"predicts": "labels"} if plugin.role == "learner" else {})).items():
        if not isinstance(getattr(plugin, key, None), tuple | list):
            raise RtefwError(
                f"the {plugin.role} '{plugin.name}' needs a tuple for `{key}`, such as (\"{example}\",)"
            )


def _are_from_different_files(first: Entry, second: Entry) -> bool:
    """False where one file's hook registers a class that it imports from the other file."""
    if not (first.file and second.file) or first.file == second.file:
        return False
    if not isinstance(first.component, type):
        return True
    modules = (sys.modules.get(entry.component.__module__) for entry in (first, second))
    return len({Path(getattr(module, "__file__", "")).resolve() for module in modules}) > 1


def _describe_clash(name: str, claims: list[Entry]) -> str:
    providers = " and ".join(claim.distribution for claim in claims)
    return f"'{name}' is registered by both {providers}. Rename or uninstall one of them."
