"""`rtefw grade`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Option

from rtefw.cli.authoring import PluginFiles
from rtefw.cli.class_options import ClassOptions, load_grader, taking_a_class
from rtefw.cli.parallel_options import Jobs, Scheduler
from rtefw.cli.terminal import showing_progress
from rtefw.errors import RtefwError
from rtefw.files.output import check_output


@taking_a_class
def grade(
    options: ClassOptions,
    out: Annotated[
        Path, Option(metavar="FILE", help="The grades: a name that ends in .csv, .xlsx or .jsonl.")
    ],
    format_: Annotated[
        str | None,
        Option("--format", metavar="moodle|canvas", help="Write totals for that system to import."),
    ] = None,
    assignment: Annotated[
        str | None, Option(metavar="TITLE", help="The gradebook's name for the quiz, for --format.")
    ] = None,
    out_of: Annotated[
        float | None,
        Option(metavar="N", help="The gradebook's scale. By default 100 in Moodle, the quiz's in Canvas."),
    ] = None,
    accept_proposals: Annotated[
        bool, Option("--accept-proposals", help="Write a gradebook although flagged answers are unreviewed.")
    ] = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Grade a class's short answers. To try it: rtefw sample-class"""
    from rtefw.engine.parallel.pool import check_reachable
    from rtefw.grading.classroom.given_marks import PROPOSED
    from rtefw.grading.classroom.grade_file import grade_to_file
    from rtefw.grading.classroom.marks import find_marks
    from rtefw.grading.classroom.output import FORMATS, checked_format, choose_format

    format_ = choose_format(out, format_, out_of)
    database = options.database
    if options.marks_db and not database.exists():
        raise RtefwError(f"{database}: there is no such file of marks. Check the path.")
    check_output(out, filter(None, [options.answers, options.key, database]))
    check_reachable(jobs, scheduler)
    with showing_progress():
        class_file = options.read(key_folder=out.parent)
        saved = find_marks(database, class_file.stream(), look_nearby=not options.marks_db)
    _tell([*class_file.notes, *saved.notes])
    # Another class's marks may fit too. But grades that are read back came from the export that has these.
    if saved.unused_files and FORMATS[format_].gradebook and class_file.export.header.has(PROPOSED):
        raise RtefwError(
            f"{out} would lack your marks in {saved.unused_files[0]}. Add --marks-db with that file or, if "
            "they are another class's, move it to another folder."
        )
    checked_format(out, class_file, format_, out_of)  # Before a model is downloaded.
    with showing_progress():
        notes = grade_to_file(
            out,
            class_file,
            load_grader(options.model),
            format=format_,
            assignment=assignment,
            out_of=out_of,
            accept_proposals=accept_proposals,
            jobs=jobs,
            scheduler=scheduler,
            marking=saved.on if saved.marks else None,
        )
    _tell([f"Wrote {out}.", *notes])


def _tell(lines: Iterable[str]) -> None:
    print(*lines, sep="\n", flush=True)
