"""`rtefw resources`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Typer

from rtefw.cli.authoring import PluginFiles
from rtefw.cli.terminal import print_table, showing_progress

app = Typer(rich_markup_mode=None)


@app.callback(invoke_without_command=True)
def _root(context: Context, _plugin_files: PluginFiles = None) -> None:
    """List, fetch and add corpora, lexicons and models."""
    if context.invoked_subcommand is None:
        list_all()


@app.command("list")
def list_all(_plugin_files: PluginFiles = None) -> None:
    """Show each resource, and where it is on this machine."""
    from rtefw.plugin import registry

    resources = [entry.component for entry in registry.installed().entries(registry.RESOURCE).values()]
    rows = [
        [resource.name, str(resource.find() or "not here"), resource.description] for resource in resources
    ]
    print_table("Resources", ["Name", "Place", "Description"], sorted(rows))


@app.command()
def fetch(
    names: Annotated[list[str], Argument(metavar="NAME...")], _plugin_files: PluginFiles = None
) -> None:
    """Download resources that are not on this machine yet."""
    from rtefw.engine.requirements import locate_all
    from rtefw.plugin import Source, registry

    sources = [Source(registry.installed().find(name, registry.RESOURCE).component.name) for name in names]
    with showing_progress():
        locate_all(sources)
    for source in sources:
        print(f"{source}: {source.locate()}")


@app.command()
def add(
    name: str, paths: Annotated[list[Path], Argument(metavar="PATH...")], _plugin_files: PluginFiles = None
) -> None:
    """Copy a resource into the cache from local files or a folder."""
    from rtefw.plugin import registry

    resource = registry.installed().find(name, registry.RESOURCE).component
    print(f"{name}: {resource.add(*paths)}")
    if resource.find() != resource.cached_at:
        print(f"The copy in {resource.find()} still comes first.")
