"""`rtefw review`."""

from threading import Thread
from typing import Annotated

from typer import Option

from rtefw.cli.authoring import PluginFiles
from rtefw.cli.class_options import ClassOptions, load_grader, taking_a_class
from rtefw.cli.listening import LOOPBACK, AllowHost, Host, Port
from rtefw.cli.terminal import showing_progress


@taking_a_class
def review(
    options: ClassOptions,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the page's address.")] = False,
    host: Host = LOOPBACK,
    port: Port = 8765,
    allow_host: AllowHost = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Check and mark a class's answers in your browser."""
    import webbrowser

    from rtefw.web.listener import listening
    from rtefw.web.review.app import review_app
    from rtefw.web.review.session import start_review

    with listening(host, port, allow_host or ()) as listener:
        with showing_progress():
            class_file = options.read()
            grader = load_grader(options.model)
            session = start_review(class_file, grader, options.database, look_nearby=not options.marks_db)
        print(*session.notes, f"Your marks are saved in {options.database} as you give them.", sep="\n")
        print(f"The page is at {listener.url} until you press Ctrl+C here.", flush=True)
        if not no_browser:
            # With some browsers, `open` returns only when they close.
            Thread(target=webbrowser.open, args=[listener.url], daemon=True).start()
        listener.serve(review_app(session, listener.access))
