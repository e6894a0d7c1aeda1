"""Making sure, before any work starts, that the libraries and data that plugins need are here."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from packaging.requirements import InvalidRequirement, Requirement

from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, Source, registry

_version = cache(version)


def library_versions(plugins: Iterable[Plugin]) -> dict[str, str]:
    """The version of each distribution that the plugins come from or require. One error lists any missing."""
    versions = {name: _version(name) for name in ("rtefw", "numpy", "scipy")}
    missing: dict[str, str] = {}
    for plugin in plugins:
        provider = registry.installed().entry_of(type(plugin))
        if provider.distribution:
            versions[provider.distribution] = provider.version
        for requirement in _requirements(plugin):
            library = str(requirement).partition(";")[0].strip()
            if found := _satisfying_version(requirement):
                versions[requirement.name] = found
            else:
                has_extra = provider.distribution and plugin.extra
                package = f"{provider.distribution}[{plugin.extra}]" if has_extra else library
                advice = (
                    f"The plugin '{plugin.name}' needs {library}. Install it with: pip install \"{package}\""
                )
                missing.setdefault(package, advice)
    if missing:
        raise RtefwError("\n".join(missing.values()))
    return dict(sorted(versions.items()))


def _requirements(plugin: Plugin) -> list[Requirement]:
    """The plugin's `requires` that apply on this platform."""
    try:
        written = list(map(Requirement, plugin.requires))
    except InvalidRequirement as error:
        raise RtefwError(
            f"The plugin '{plugin.name}' requires {plugin.requires}. Write each as pip does: spacy>=3.8."
        ) from error
    return [library for library in written if not library.marker or library.marker.evaluate()]


def _satisfying_version(requirement: Requirement) -> str | None:
    try:
        found = _version(requirement.name)
    except PackageNotFoundError:
        return None
    return found if requirement.specifier.contains(found, prereleases=True) else None


def locate_all(sources: Iterable[Source]) -> None:
    """Find or download every source. One error lists all that are missing."""
    problems = []
    for source in sources:
        try:
            source.locate()
        except RtefwError as error:
            problems.append(str(error))
    if problems:
        raise RtefwError("\n\n".join(dict.fromkeys(problems)))
