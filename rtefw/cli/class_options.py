"""What `rtefw grade` and `rtefw review` have in common."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from inspect import Parameter, Signature, signature
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

import rtefw

if TYPE_CHECKING:
    from rtefw.grading.classroom.class_file import ClassFile

_LIGHT = "Or use --model light, which is less accurate but needs nothing more, not even the network."


@dataclass(frozen=True)
class ClassOptions:
    answers: Annotated[
        Path,
        Argument(
            metavar="ANSWERS", help="A table, or an export of Moodle, Canvas, Google or Microsoft Forms."
        ),
    ]
    key: Annotated[
        Path | None, Option(metavar="FILE", help="The correct answers. Leave it out to get a key to fill in.")
    ] = None
    model: Annotated[
        str | None, Option(metavar="NAME_OR_DIR", help="default, light, or the folder of your own model.")
    ] = None
    marks: Annotated[
        list[str] | None,
        Option(metavar="COLUMN", help="A column of your own marks, to keep and to learn from."),
    ] = None
    export_points: Annotated[
        bool, Option("--export-points", help="Take the export's points as your marks, zeros included.")
    ] = False
    marks_db: Annotated[
        Path | None,
        Option(metavar="FILE", help="The review page's marks, if they are not beside the answers."),
    ] = None
    attempts: Annotated[
        str | None, Option(metavar="last|first|all", help="Which attempt to grade. By default, the last.")
    ] = None
    reader: Annotated[
        str | None, Option(metavar="NAME", help="The reader, where the file is not recognised rightly.")
    ] = None
    sheet: Annotated[str | None, Option(metavar="NAME", help="The sheet that has the answers.")] = None
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="The encoding of a file that is not Unicode, such as cp1250.")
    ] = None
    blanks: Annotated[
        str | None,
        Option(metavar="zero|unseen", help="Whether students skipped or never saw what they did not answer."),
    ] = None

    @property
    def database(self) -> Path:
        from rtefw.grading.classroom.marks import marks_path

        return self.marks_db or marks_path(self.answers)

    def read(self, key_folder: Path = Path()) -> "ClassFile":
        return rtefw.read_class(
            self.answers,
            self.key,
            marks=self.marks or (),
            export_points=self.export_points,
            attempts=self.attempts,
            reader=self.reader,
            sheet=self.sheet,
            encoding=self.encoding,
            blanks=self.blanks,
            key_folder=key_folder,
        )


def taking_a_class(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of `ClassOptions` in place of the command's first parameter, which gets them."""
    shared = signature(ClassOptions).parameters
    _, *own = signature(command).parameters.values()

    @wraps(command)
    def run(**given: Any) -> None:
        options = ClassOptions(**{name: given.pop(name) for name in shared})
        command(options, **given)

    parameters = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in (*shared.values(), *own)]
    vars(run)["__signature__"] = Signature(parameters)
    return run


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
