"""What all plugins have in common: a name, options and, once fitted, a state."""

import dataclasses
import inspect
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self, TypeVar, dataclass_transform

from rtefw.errors import RtefwError
from rtefw.files.state import State
from rtefw.plugin.exhibits import Exhibit
from rtefw.plugin.resources.source import Source

T = TypeVar("T")

NAME = r"[a-z][a-z0-9]*(-[a-z0-9]+)*"
"""The form of a plugin's name."""


def option(default: T, description: str, **bounds: float) -> T:
    """Declare a plugin's option, as in `letters: int = option(7, "The shortest long word.", ge=1)`.

    The bounds are `gt`, `ge`, `lt` and `le`, which for a tuple apply to each item, and `min_length`.
    """
    return dataclasses.field(default=default, metadata={"description": description, **bounds})


@dataclass_transform(frozen_default=True, kw_only_default=True)
class Plugin:
    """The base of all roles. Every subclass is a frozen dataclass whose fields are its options.

    An option may be a number, string, bool, `Literal`, `Source` or another plugin, or a tuple of these.
    The first line of the docstring is the summary in `rtefw plugins`.
    """

    __dataclass_fields__: ClassVar[dict[str, dataclasses.Field[Any]]]

    role: ClassVar[str]
    name: ClassVar[str]
    """What a recipe calls it: lower-case words and hyphens."""
    version: ClassVar[int] = 1
    """Raise it when the values change in meaning. A model saved with another version is refused."""
    groups: ClassVar[tuple[str, ...]] = ()
    """Names that select this plugin along with others, such as `strings`."""
    requires: ClassVar[tuple[str, ...]] = ()
    """What it imports on first use, as pip names it (`spacy>=3.8`). The versions are in its cache key."""
    extra: ClassVar[str] = ""
    """The extra of the plugin's package that installs what it `requires`."""
    tolerance: ClassVar[float] = 1e-9
    """How far a row's values may move with the other rows of its batch, as a network's do with padding."""

    def __init_subclass__(cls) -> None:
        dataclasses.dataclass(frozen=True, kw_only=True)(cls)

    @property
    def state(self) -> State:
        """What `fit` returned."""
        if "_state" not in vars(self):
            raise RtefwError(
                f"'{self.name}' is not fitted. An extractor that learns must set `learns_from`. To fit one "
                "yourself, use `plugin.with_state(plugin.fit(...))`."
            )
        return vars(self)["_state"]

    def with_state(self, state: State) -> Self:
        """A copy that is fitted: its `state` is this one."""
        fitted = dataclasses.replace(self)
        vars(fitted)["_state"] = state
        return fitted

    def exhibits(self) -> list[Exhibit]:
        """Tables and curves of what this fitted plugin learned, for the report."""
        return []

    def options(self) -> dict[str, Any]:
        """The value of each option, by its name."""
        return {field.name: getattr(self, field.name) for field in dataclasses.fields(self)}

    def options_unlike(self, other: Self) -> dict[str, Any]:
        """The options that differ from those of `other`. For a nested plugin, a dict of its own that do."""
        theirs = other.options()
        return {
            key: value.options_unlike(theirs[key]) if isinstance(value, Plugin) else value
            for key, value in self.options().items()
            if value != theirs[key]
        }

    def with_options(self, options: Mapping[str, Any]) -> Self:
        """An unfitted copy with the options that `options_unlike` gave. Lists become tuples again."""

        def restored(own: object, value: Any) -> object:
            if isinstance(own, Plugin):
                return own.with_options(value)
            return tuple(value) if isinstance(value, list) else value

        changes = {key: restored(getattr(self, key), value) for key, value in options.items()}
        return dataclasses.replace(self, **changes)

    def spec(self) -> dict[str, Any]:
        """The plugin as a recipe writes it, with every option."""
        return {"name": self.name} | {key: plain(value) for key, value in self.options().items()}

    def parts(self) -> Iterator["Plugin"]:
        """This plugin and every plugin nested in its options."""
        yield self
        for value in self._option_values():
            if isinstance(value, Plugin):
                yield from value.parts()

    def sources(self) -> list[Source]:
        """The data that this plugin itself reads: by default, every option that holds a `Source`."""
        return [value for value in self._option_values() if isinstance(value, Source)]

    def pinned_options(self) -> dict[str, Any]:
        """Options to change before it is sent to a cluster, such as a model's name to that model's path."""
        return {}

    def _option_values(self) -> Iterator[object]:
        for value in self.options().values():
            yield from value if isinstance(value, tuple) else [value]


def description(plugin: type[Plugin]) -> str:
    text = inspect.cleandoc(plugin.__doc__ or "")
    # A dataclass without a docstring is given its signature as one.
    return "" if text.startswith(f"{plugin.__name__}(") else text


def summary(plugin: type[Plugin]) -> str:
    return description(plugin).partition("\n")[0]


def plain(value: object) -> Any:
    """The value of an option as a recipe writes it."""
    match value:
        case Plugin():
            return value.spec()
        case Source():
            return value.location
        case tuple():
            return [plain(item) for item in value]
        case dict():
            return {key: plain(item) for key, item in value.items()}
        case _ if dataclasses.is_dataclass(value):
            return {field.name: plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
        case _:
            return value
