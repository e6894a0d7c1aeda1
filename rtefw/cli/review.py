"""`rtefw review`."""

from threading import Thread
from typing import Annotated

from typer import Option

from rtefw.cli import class_options as shared
from rtefw.cli.authoring import PluginFiles
from rtefw.cli.listening import LOOPBACK, AllowHost, Host, Port
from rtefw.cli.terminal import showing_progress


def review(
    answers: shared.Answers,
    key: shared.Key = None,
    model: shared.ModelName = None,
    marks: shared.MarkColumns = None,
    export_points: shared.ExportPoints = False,
    marks_db: shared.MarksFile = None,
    attempts: shared.Attempts = None,
    reader: shared.ReaderName = None,
    sheet: shared.SheetName = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    host: Host = LOOPBACK,
    port: Port = 8765,
    allow_host: AllowHost = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Check and mark a class's answers in your browser."""
    import webbrowser

    from rtefw.classroom.class_file import read_class
    from rtefw.classroom.marks import MarkStore, marks_elsewhere, marks_path
    from rtefw.web.listener import listening
    from rtefw.web.review.app import review_app
    from rtefw.web.review.desk import Desk

    with listening(host, port, allow_host or ()) as listener:
        with showing_progress():
            class_file = read_class(
                answers,
                key,
                marks=marks or (),
                export_points=export_points,
                attempts=attempts,
                reader=reader,
                sheet=sheet,
            )
            grader = shared.load_grader(model)
            store = MarkStore(marks_db or marks_path(answers))
            desk = Desk(class_file, grader, store)
        others = () if marks_db else marks_elsewhere(store.path, class_file.questions)
        print(*desk.notes, *others, f"Your marks are saved in {store.path} as you give them.", sep="\n")
        print(f"The page is at {listener.url} until you press Ctrl+C here.", flush=True)
        if not no_browser:
            # With some browsers, `open` returns only when they close.
            Thread(target=webbrowser.open, args=[listener.url], daemon=True).start()
        listener.serve(review_app(desk, listener.access))
