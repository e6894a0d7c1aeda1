"""The options that say where work runs."""

from typing import Annotated

from typer import Option

Jobs = Annotated[int | None, Option(metavar="N", help="The number of cores to use here. By default, all.")]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Send the work, with its texts, to this Dask cluster.")
]
