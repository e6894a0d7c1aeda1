"""`rtefw grade` and `sample-class`."""

from collections.abc import Iterable
from importlib.resources import files
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from rtefw.cli.authoring import PluginFiles
from rtefw.cli.class_options import (
    Answers,
    Attempts,
    ExportPoints,
    Key,
    MarkColumns,
    MarksFile,
    ModelName,
    ReaderName,
    SheetName,
    load_grader,
)
from rtefw.cli.terminal import showing_progress
from rtefw.errors import RtefwError
from rtefw.files.atomic import staged
from rtefw.files.output import check_output


def grade(
    answers: Answers,
    out: Annotated[
        Path, Option(metavar="FILE", help="The grades: a name that ends in .csv, .xlsx or .jsonl.")
    ],
    key: Key = None,
    model: ModelName = None,
    format_: Annotated[
        str | None,
        Option("--format", metavar="moodle|canvas", help="Write totals for that system to import."),
    ] = None,
    assignment: Annotated[
        str | None, Option(metavar="TITLE", help="The gradebook's name for the quiz, for --format.")
    ] = None,
    marks: MarkColumns = None,
    export_points: ExportPoints = False,
    marks_db: MarksFile = None,
    attempts: Attempts = "last",
    reader: ReaderName = None,
    sheet: SheetName = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Grade a class's short answers. To try it: rtefw sample-class"""
    from rtefw.classroom.batches import graded
    from rtefw.classroom.class_file import read_class
    from rtefw.classroom.marks import MarkStore, marks_path
    from rtefw.classroom.output import choose_format, obstacle, write_grades
    from rtefw.grading.records import Answer

    format_ = choose_format(out, format_)
    database = marks_db or marks_path(answers)
    if marks_db and not marks_db.exists():
        raise RtefwError(f"{marks_db}: there is no such file of marks. Check the path.")
    check_output(out, filter(None, [answers, key, database]))
    with showing_progress():
        class_file = read_class(
            answers,
            key,
            marks=marks or (),
            export_points=export_points,
            attempts=attempts,
            reader=reader,
            sheet=sheet,
            key_folder=out.parent,
        )
        saved = MarkStore(database).lookup(class_file.stream()) if database.exists() else None
    _tell([*class_file.notes, *(saved.notes if saved else [])])
    if reason := obstacle(class_file, format_):
        raise RtefwError(reason)

    def stream() -> Iterable[Answer]:
        return map(saved.on, class_file.stream()) if saved else class_file.stream()

    with showing_progress(), graded(load_grader(model), stream, class_file.size, out) as results:
        notes = write_grades(out, class_file, results, format_, assignment)
    _tell([f"Wrote {out}.", *notes])


def sample_class(
    folder: Annotated[Path, Argument(metavar="[FOLDER]", help="A new folder for it.")] = Path("sample-class"),
) -> None:
    """Copy a small class and its key, to try `rtefw grade` on."""
    if folder.exists() or folder.is_symlink():
        raise RtefwError(f"{folder} is there already. Name a new folder: rtefw sample-class FOLDER")
    with staged(folder) as stage:
        stage.mkdir()
        for file in (files("rtefw.recipes") / "data" / "sample-class").iterdir():
            (stage / file.name).write_bytes(file.read_bytes())
    answers, key, out = (_typed(folder / name) for name in ("answers.csv", "key.csv", "grades.xlsx"))
    print(f"The sample class is in {folder}. To grade it:")
    print(f"  rtefw grade {answers} --key {key} --model light --out {out}")


def _typed(path: Path) -> str:
    return f'"{path}"' if " " in str(path) else str(path)


def _tell(lines: Iterable[str]) -> None:
    print(*lines, sep="\n", flush=True)
