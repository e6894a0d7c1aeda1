"""The command line. Commands import the engine when they run, so that `--help` is quick."""

import atexit
import gc
import io
import sys
from typing import Annotated

import typer

from rtefw.cli import authoring, experiments, grade, listings, resources, review, sample_class, serve, words
from rtefw.errors import RtefwError

app = typer.Typer(
    no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None
)
for command in (
    grade.grade,
    review.review,
    sample_class.sample_class,
    experiments.run,
    experiments.ablate,
    experiments.compare,
    words.similarity,
    words.neighbors,
    serve.serve,
    listings.plugins,
    listings.recipes,
    authoring.new_plugin,
    authoring.reference,
):
    app.command()(command)
app.add_typer(resources.app, name="resources")


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"rtefw {version('rtefw')}")
        raise typer.Exit


@app.callback()
def _root(
    _version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Judge how two texts relate. Start with: rtefw run quickstart"""


def main() -> None:
    # Imports and tables make many objects and few cycles. Searching them took a sixth of a short command.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A pipe on Windows, or an ASCII locale, cannot take every character.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="rtefw")
    except RtefwError as error:
        sys.exit(f"Error: {error}")
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        sys.exit(
            f"Error: {place}{error.strerror or error}. Check the path, its permissions and the free space."
        )
