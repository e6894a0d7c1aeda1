"""What `rtefw grade` and `rtefw review` have in common."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import rtefw

Answers = Annotated[
    Path,
    Argument(metavar="ANSWERS", help="A table, or an export of Moodle, Canvas, Google or Microsoft Forms."),
]
Key = Annotated[
    Path | None,
    Option("--key", metavar="FILE", help="The correct answers. Leave it out to get a key to fill in."),
]
ModelName = Annotated[
    str | None,
    Option("--model", metavar="NAME_OR_DIR", help="default, light, or the folder of your own model."),
]
MarkColumns = Annotated[
    list[str] | None,
    Option("--marks", metavar="COLUMN", help="A column of your own marks, to keep and to learn from."),
]
ExportPoints = Annotated[
    bool, Option("--export-points", help="Take the export's points as your marks, zeros included.")
]
Attempts = Annotated[
    str | None,
    Option("--attempts", metavar="last|first|all", help="Which attempt to grade. By default, the last."),
]
ReaderName = Annotated[
    str | None,
    Option("--reader", metavar="NAME", help="The reader, where the file is not recognised rightly."),
]
SheetName = Annotated[str | None, Option("--sheet", metavar="NAME", help="The sheet that has the answers.")]
MarksFile = Annotated[
    Path | None,
    Option("--marks-db", metavar="FILE", help="The review page's marks, if they are not beside the answers."),
]

_LIGHT = "Or use --model light, which is less accurate but needs nothing more, not even the network."


def load_grader(model: str | None) -> "rtefw.Grader":
    """The grader of that model. Where the default one cannot be had, the error names the alternative."""
    if model and model != "default":
        return rtefw.Grader(model)
    try:
        grader = rtefw.Grader()
        grader.grade_text("It is on.", "It is off.")  # Its network is fetched and loaded on first use.
    except rtefw.RtefwError as error:
        raise rtefw.RtefwError(f"{error}\n{_LIGHT}") from error
    return grader
