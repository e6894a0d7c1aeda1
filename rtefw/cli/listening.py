"""The options of the commands that start a server."""

from typing import Annotated

from typer import Option

LOOPBACK = "127.0.0.1"

Host = Annotated[
    str,
    Option(metavar="ADDRESS", help="Where to listen. Other machines need the token in $RTEFW_TOKEN."),
]
Port = Annotated[int, Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")]
AllowHost = Annotated[
    list[str] | None,
    Option(metavar="NAME", help="Another host name to answer to, such as a proxy's. Needs the token."),
]
