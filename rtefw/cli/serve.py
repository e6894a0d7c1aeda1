"""`rtefw serve`."""

from typing import Annotated

from typer import Option

from rtefw.cli.authoring import PluginFiles
from rtefw.cli.class_options import load_grader
from rtefw.cli.listening import LOOPBACK, AllowHost, Host, Port
from rtefw.cli.terminal import showing_progress


def serve(
    model: Annotated[
        list[str] | None,
        Option(metavar="NAME_OR_DIR", help="A grader: default, light, a folder or NAME=FOLDER. Repeatable."),
    ] = None,
    word_model: Annotated[
        list[str] | None,
        Option(metavar="NAME_OR_DIR", help="A word model. By default wordsim-best, loaded when first used."),
    ] = None,
    max_wait: Annotated[
        float, Option(min=0, metavar="SECONDS", help="Refuse a request that would queue for longer.")
    ] = 30,
    host: Host = LOOPBACK,
    port: Port = 8000,
    allow_host: AllowHost = None,
    _plugin_files: PluginFiles = None,
) -> None:
    """Grade answers and score word pairs over HTTP."""
    from rtefw.engine.words.scorer import DEFAULT_MODEL
    from rtefw.web.listener import listening
    from rtefw.web.service.app import service
    from rtefw.web.service.models import load_listed, scorer_now, scorer_on_first_use, warmed

    with listening(host, port, allow_host or ()) as listener:
        with showing_progress():
            graders = load_listed(model or ["default"], lambda name: warmed(load_grader(name)))
            scorers = load_listed(
                word_model or [DEFAULT_MODEL], scorer_now if word_model else scorer_on_first_use
            )
        print(f"Graders: {', '.join(graders)}. Word models: {', '.join(scorers)}.")
        print(f"The service is at {listener.url} until you press Ctrl+C. Open it for the docs.", flush=True)
        listener.serve(service(listener.access, graders, scorers, max_wait))
