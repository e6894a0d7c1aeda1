"""Running an application on a real port for the length of a test."""

from contextlib import contextmanager
from threading import Thread


@contextmanager
def served(make_app, port=0):
    """The URL of `make_app(access)` on loopback."""
    from rtefw.web.listener import listening

    with listening("127.0.0.1", port) as listener:
        server = listener.server(make_app(listener.access))
        thread = Thread(target=server.run, args=([listener.socket],))
        thread.start()
        try:
            yield listener.url
        finally:
            server.should_exit = True
            thread.join()
