"""`rtefw new-plugin` and `rtefw reference`, and the option `--plugin` of the other commands."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def _register_files(files: list[Path] | None) -> None:
    for file in files or ():
        from rtefw.engine.plugin_files import register_file

        register_file(file)


PluginFiles = Annotated[
    list[Path] | None,
    Option("--plugin", metavar="FILE.py", callback=_register_files, help="Run a file and use its plugins."),
]
"""The files are loaded while the command line is read, so a command only has to declare this."""


def new_plugin(
    name: Annotated[str, Argument(metavar="NAME", help="Lower-case words and hyphens, such as rare-words.")],
    role: Annotated[
        str,
        Option(
            "--role",
            metavar="ROLE",
            help="extractor, similarity, check, analyzer, reader, learner or scorer.",
        ),
    ] = "extractor",
    out: Annotated[Path | None, Option(metavar="DIR", help="A new folder. By default, NAME.")] = None,
) -> None:
    """Write a plugin's package, with a test and an example of its use."""
    from rtefw.authoring.scaffold import write_package

    folder = out or Path(name)
    print(f"Wrote {folder}: {', '.join(write_package(name, role, folder))}. Next:\n")
    # pip takes a bare name for a package on its index.
    path = folder.as_posix() if folder.is_absolute() else f"./{folder.as_posix()}"
    run = ["rtefw", "run", f"{path}/recipe.yaml"]
    grade = ["rtefw", "grade", f"{path}/answers.csv", "--key", f"{path}/key.csv", "--out", "grades.csv"]
    for command in (["pip", "install", "-e", path], grade if role == "scorer" else run):
        print(f"    {shlex.join(command)}")


def reference(
    out: Annotated[Path, Option(metavar="DIR", help="The folder to write in.")] = Path(),
    package: Annotated[
        list[str] | None, Option(metavar="NAME", help="Cover only this package's plugins.")
    ] = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Write the JSON Schema of recipes, and the plugins' reference page."""
    from rtefw.authoring.manual import write_manual

    for path in write_manual(out, package or ()):
        print(f"Wrote {path}")
