"""`rtefw run`, `ablate` and `compare`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import rtefw
from rtefw.cli.authoring import PluginFiles
from rtefw.cli.parallel_options import Jobs, Scheduler
from rtefw.cli.terminal import print_table, showing_progress

if TYPE_CHECKING:
    from rtefw.plugin import Table

Recipe = Annotated[str, Argument(metavar="RECIPE", help="A YAML file, or a name from `rtefw recipes`.")]
Out = Annotated[Path | None, Option(metavar="DIR", help="Where to write. By default, a new folder in runs/.")]
Settings = Annotated[list[str], Option("--set", metavar="KEY=VALUE", help="Change a key of the recipe.")]
With = Annotated[list[str], Option("--with", metavar="PLUGIN", help="Add a feature or a group.")]
Without = Annotated[list[str], Option("--without", metavar="PLUGIN", help="Drop a feature or a group.")]


def run(
    recipe: Recipe,
    out: Out = None,
    settings: Settings = [],
    with_: With = [],
    without: Without = [],
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Train and score a recipe."""
    from rtefw.experiment.report.tables import results_table

    with showing_progress():
        result = rtefw.run(
            recipe, out=out, settings=settings, with_=with_, without=without, jobs=jobs, scheduler=scheduler
        )
    _print(results_table(result.metrics))
    if result.metrics["note"]:
        print(result.metrics["note"])
    print(f"Report: {result.folder / 'report.html'}")


def ablate(
    recipe: Recipe,
    out: Out = None,
    mode: Annotated[
        list[str],
        Option(metavar="MODE", help="leave-one-out, groups or add-one-in. By default, the first two."),
    ] = [],
    only: Annotated[list[str], Option(metavar="PLUGIN", help="Make rows for these features or groups.")] = [],
    base: Annotated[list[str], Option(metavar="PLUGIN", help="What add-one-in starts from.")] = [],
    on: Annotated[
        str | None,
        Option(metavar="DATA", help="Score on `training` data by cross-validation (default) or on `test`."),
    ] = None,
    search: Annotated[
        str | None,
        Option(metavar="WHEN", help="Search hyperparameters `once` (default), or `again` for each row."),
    ] = None,
    metric: Annotated[
        str | None, Option(metavar="NAME", help="The metric to show. The CSV has them all.")
    ] = None,
    settings: Settings = [],
    with_: With = [],
    without: Without = [],
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Measure what each feature of a recipe adds."""
    from rtefw.experiment.report.tables import ablation_method

    flags = {"modes": mode, "only": only, "base": base, "on": on, "search": search, "metric": metric}
    changes = settings + [f"ablation.{key}={json.dumps(value)}" for key, value in flags.items() if value]
    with showing_progress():
        result = rtefw.ablate(
            recipe, out=out, settings=changes, with_=with_, without=without, jobs=jobs, scheduler=scheduler
        )
    for table in result.tables():
        _print(table)
    print(ablation_method(result.recipe))
    print(f"Report: {result.folder / 'ablation.html'}")


def compare(
    first: Annotated[Path, Argument(metavar="RUN_DIR", help="The run to compare with.")],
    second: Annotated[
        Path, Argument(metavar="OTHER", help="Another run, or a table with `id` and `predicted`.")
    ],
    out: Annotated[
        Path | None, Option(metavar="FILE", help="Write the figures to a new CSV file too.")
    ] = None,
) -> None:
    """Test whether two systems differ on the same pairs."""
    from rtefw.experiment.report.tables import comparison_tables
    from rtefw.files.spreadsheet import write_csv

    if out and out.exists():
        raise rtefw.RtefwError(f"{out} would be overwritten. Choose another file with --out.")
    rows = rtefw.compare(first, second)
    for table in comparison_tables(rows):
        _print(table)
    print(f"First: {first}. Second: {second}.")
    if out:
        write_csv(out, list(rows[0]), rows)


def _print(table: "Table") -> None:
    from rtefw.experiment.report.tables import figure_columns, text_of

    print_table(
        table.title, table.header, [list(map(text_of, row)) for row in table.rows], figure_columns(table)
    )
