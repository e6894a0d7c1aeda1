"""Making sure, before any work starts, that the libraries and data that plugins need are here."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import PackageNotFoundError, version

from packaging.requirements import Requirement

from rtefw import registry
from rtefw.errors import RtefwError
from rtefw.plugin import Plugin, Source

_version = cache(version)


def library_versions(plugins: Iterable[Plugin]) -> dict[str, str]:
    """The version of each distribution that the plugins come from or compute with."""
    versions = {name: _version(name) for name in ("rtefw", "numpy", "scipy")}
    missing: dict[str, str] = {}
    for plugin in plugins:
        provider = registry.installed().entry_of(type(plugin))
        if provider.distribution:
            versions[provider.distribution] = provider.version
        for library in plugin.requires:
            requirement = Requirement(library)
            if found := _fitting_version(requirement):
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


def _fitting_version(requirement: Requirement) -> str | None:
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
