"""Discovery of plugins and resources through pluggy and the `rtefw` entry-point group."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

import pluggy

from rtefw.errors import RtefwError, suggest

ROLES = ("reader", "analyzer", "extractor", "similarity", "learner")
RESOURCE = "resource"

hookimpl = pluggy.HookimplMarker("rtefw")
Register = Callable[..., None]


class Hooks:
    @pluggy.HookspecMarker("rtefw")
    def rtefw_register(self, register: Register) -> None:
        """Call `register` with any number of plugin classes and `Resource` objects."""


@dataclass(frozen=True)
class Entry:
    """A plugin class or a resource, and the distribution that provides it."""

    component: Any
    distribution: str
    version: str


class Registry:
    """What the given entry points provide. One that fails is recorded and spoils no other."""

    def __init__(self, points: Iterable[EntryPoint]) -> None:
        self._entries: dict[tuple[bool, str], list[Entry]] = defaultdict(list)
        self.failures: list[str] = []
        loaded: list[object] = []
        for point in sorted(points, key=lambda point: (point.name, point.value)):
            try:
                provider = point.load()
                if provider not in loaded:
                    loaded.append(provider)
                    self._add(_components_of(provider), point)
            except (Exception, SystemExit) as error:
                cause = f"{type(error).__name__}: {error}"
                self.failures.append(f"The plugin '{point.name}' ({point.value}) failed to load: {cause}")

    def _add(self, components: list[Any], point: EntryPoint) -> None:
        distribution, version = (point.dist.name, point.dist.version) if point.dist else (point.name, "")
        for component in components:
            claims = self._entries[component.role == RESOURCE, component.name]
            if all(claim.component != component for claim in claims):
                claims.append(Entry(component, distribution, version))

    def entries(self, *roles: str) -> dict[str, Entry]:
        """The components with one of these roles, by name, in order of registration."""
        found = (claims[0] for claims in self._entries.values())
        return {entry.component.name: entry for entry in found if entry.component.role in roles}

    def find(self, name: str, *roles: str) -> Entry:
        """The component of this name, which must have one of these roles."""
        wanted = "plugin" if roles == ROLES else " or ".join(roles)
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


def _components_of(provider: object) -> list[Any]:
    # A manager for each provider keeps a bad hook from outliving its provider's failure.
    manager = pluggy.PluginManager("rtefw")
    manager.add_hookspecs(Hooks)
    manager.register(provider() if isinstance(provider, type) else provider)
    manager.check_pending()
    if not manager.hook.rtefw_register.get_hookimpls():
        raise RtefwError("it has no function `rtefw_register` marked with @hookimpl")
    components: list[Any] = []
    manager.hook.rtefw_register(register=lambda *more: components.extend(more))
    for component in components:
        role = getattr(component, "role", None)
        is_plugin_class = role in ROLES and isinstance(component, type)
        if not (is_plugin_class or role == RESOURCE) or not isinstance(getattr(component, "name", None), str):
            raise RtefwError(f"{component!r} is neither a plugin class with a `name` nor a Resource")
    return components


def _describe_clash(name: str, claims: list[Entry]) -> str:
    providers = " and ".join(claim.distribution for claim in claims)
    return f"'{name}' is registered by both {providers}. Rename or uninstall one of them."
