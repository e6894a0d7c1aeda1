"""`rtefw grade`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from rtefw.cli import class_options as shared
from rtefw.cli.authoring import PluginFiles
from rtefw.cli.terminal import showing_progress
from rtefw.errors import RtefwError
from rtefw.files.output import check_output


def grade(
    answers: shared.Answers,
    out: Annotated[
        Path, Option(metavar="FILE", help="The grades: a name that ends in .csv, .xlsx or .jsonl.")
    ],
    key: shared.Key = None,
    model: shared.ModelName = None,
    format_: Annotated[
        str | None,
        Option("--format", metavar="moodle|canvas", help="Write totals for that system to import."),
    ] = None,
    assignment: Annotated[
        str | None, Option(metavar="TITLE", help="The gradebook's name for the quiz, for --format.")
    ] = None,
    marks: shared.MarkColumns = None,
    export_points: shared.ExportPoints = False,
    marks_db: shared.MarksFile = None,
    attempts: shared.Attempts = None,
    reader: shared.ReaderName = None,
    sheet: shared.SheetName = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Grade a class's short answers. To try it: rtefw sample-class"""
    from rtefw.classroom.batches import graded
    from rtefw.classroom.class_file import read_class
    from rtefw.classroom.marks import MarkStore, marks_elsewhere, marks_path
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
    others = () if marks_db else marks_elsewhere(database, class_file.questions)
    _tell([*class_file.notes, *(saved.notes if saved else []), *others])
    if reason := obstacle(class_file, format_):
        raise RtefwError(reason)

    def stream() -> Iterable[Answer]:
        return map(saved.on, class_file.stream()) if saved else class_file.stream()

    with showing_progress(), graded(shared.load_grader(model), stream, class_file.size, out) as results:
        notes = write_grades(out, class_file, results, format_, assignment)
    _tell([f"Wrote {out}.", *notes])


def _tell(lines: Iterable[str]) -> None:
    print(*lines, sep="\n", flush=True)
