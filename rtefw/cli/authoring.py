"""`rtefw new-plugin` and `rtefw reference`, and the option `--plugin` of the other commands."""

from pathlib import Path
from typing import Annotated

from typer import Option


def _register_files(files: list[Path] | None) -> None:
    for file in files or ():
        from rtefw.authoring.loose import register_file

        register_file(file)


PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE.py", callback=_register_files, help="Run a file and use its plugins."),
]
"""The files are loaded while the command line is read, so a command only has to declare this."""
