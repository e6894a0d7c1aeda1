"""Runs the benchmarks of speed, and prints their tables in Markdown."""

import argparse
import os
import platform
import sys
import textwrap
import traceback
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from matrix import commands, models
from programs import LIMITS, PEERS, Program
from selection import Selection
from timing import print_header, print_row, timed

Step = Callable[[Path], None]
"""Prints its figures. It is given an empty folder."""


class Section(NamedTuple):
    title: str
    header: tuple[str, ...]
    steps: dict[str, Step]


def sections(selection: Selection) -> list[Section]:
    def programs(kind: str, listed: list[Program], show: Callable[..., None]) -> dict[str, Step]:
        return {
            name: partial(show, program, selection.is_full)
            for program in listed
            if selection.has(name := f"{kind}/{program.name}", by_default=bool(program.usual))
        }

    by_model = {
        f"models/{subject.job.name}/{subject.model}/{subject.language}": partial(
            models.print_rows, subject, selection
        )
        for subject in models.SUBJECTS
        if any(subject.sizes(interface, selection) for interface in models.INTERFACES)
    }
    by_command = {
        name: partial(commands.print_command, command)
        for command in commands.COMMANDS
        if selection.has(name := f"commands/{command.name}", by_default=command.by_default)
    }
    if selection.has(name := "commands/review/light/english"):
        by_command[name] = commands.print_review
    return [
        Section("Beside peers", ("Job", "rtefw", "Peer", "Ratio", "Notes"), programs("peers", PEERS, _rows)),
        Section("Models", models.HEADER, by_model),
        Section("Other commands", commands.HEADER, by_command),
        Section("Growth", (), programs("limits", LIMITS, _block)),
    ]


def _rows(program: Program, is_full: bool, _folder: Path) -> None:
    if reason := program.needs.unmet():
        print_row(program.name, f"Skipped: {reason}")
    else:
        print(program.output(is_full), end="", flush=True)


def _block(program: Program, is_full: bool, _folder: Path) -> None:
    output = f"Skipped: {reason}\n" if (reason := program.needs.unmet()) else program.output(is_full)
    script, *arguments = program.line(is_full).split()
    command = " ".join([f"python benchmarks/{script}.py", *arguments])
    print(textwrap.indent(f"$ {command}\n{output}", "    "))


def run(chosen: list[Section]) -> list[str]:
    """The names of the steps that failed."""
    failed = []
    for title, header, steps in chosen:
        print(f"\n### {title}\n", flush=True)
        if header:
            print_header(*header)
        for name, step in steps.items():
            with TemporaryDirectory() as folder:
                try:
                    step(Path(folder))
                except Exception:  # The other steps' figures are still wanted.
                    traceback.print_exc()
                    failed.append(name)
    return failed


def main() -> None:
    parser = argparse.ArgumentParser("python benchmarks", description=__doc__)
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="Parts of names: peers, cilin, light/http/one."
    )
    parser.add_argument("--full", action="store_true", help="Add the long ones, which take hours in all.")
    parser.add_argument("--list", action="store_true", help="Only list the names.")
    options = parser.parse_args()
    for name in options.names:
        if not any(section.steps for section in sections(Selection([name], options.full))):
            parser.error(f"nothing is named {name}, or it needs --full. See --list --full.")
    chosen = [section for section in sections(Selection(options.names, options.full)) if section.steps]
    if options.list:
        print(*(name for section in chosen for name in section.steps), sep="\n")
        return
    for variable in ("RTEFW_DATA", "RTEFW_CACHE"):
        # The programs run in other folders.
        if place := os.environ.get(variable):
            os.environ[variable] = str(Path(place).expanduser().resolve())
    machine = f"{os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"
    print(f"`{' '.join([parser.prog, *sys.argv[1:]])}` on {machine}:")
    seconds, failed = timed(partial(run, chosen))
    print(f"\nIn all: {seconds / 60:.1f} minutes.", flush=True)
    if failed:
        sys.exit(f"Failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
