"""`rtefw plugins` and `rtefw recipes`."""

from typing import Annotated

from typer import Argument

from rtefw.cli.authoring import PluginFiles
from rtefw.cli.terminal import print_table


def plugins(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Show one, or list a group.")] = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """List the installed plugins."""
    from rtefw.plugin import registry
    from rtefw.plugin.base import description, summary

    known = registry.installed()
    group = None if name in known.entries(*registry.ROLES) else known.groups().get(name or "")
    if name and not group:
        from rtefw.engine.reference import option_rows

        entry = known.find(name, *registry.ROLES)
        plugin = entry.component
        groups = f"; groups: {', '.join(plugin.groups)}" if plugin.groups else ""
        print(f"{name} ({plugin.role} from {entry.provider}{groups})\n")
        print(description(plugin), end="\n\n")
        if options := option_rows(plugin):
            print_table("Options", ["Name", "Type", "Default", "Meaning"], options)
        return
    for role in registry.ROLES:
        classes = [entry.component for entry in known.entries(role).values()]
        chosen = [plugin for plugin in classes if not group or plugin.name in group]
        rows = [[plugin.name, ", ".join(plugin.groups), summary(plugin)] for plugin in chosen]
        if rows:
            print_table(role.title(), ["Name", "Groups", "Summary"], rows)
    for problem in known.problems():
        print(problem)


def recipes(
    name: Annotated[str | None, Argument(metavar="[NAME]", help="Print one.")] = None,
) -> None:
    """List the recipes that ship with rtefw."""
    from pathlib import Path

    from rtefw.engine.recipe.yaml_text import find_recipe, read_recipe, shipped_recipes
    from rtefw.files.text import decode

    if name:
        path = find_recipe(name, Path())
        print(decode(path.read_bytes(), path), end="")
        return
    rows = [[name, read_recipe(path).value["description"].value] for name, path in shipped_recipes().items()]
    print_table("Recipes", ["Name", "Description"], rows)
