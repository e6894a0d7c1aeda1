"""Calls that can be walked away from. An executor's threads would hold up Ctrl-C and the program's end."""

from collections.abc import Callable
from concurrent.futures import Future
from threading import Thread
from typing import TypeVar

T = TypeVar("T")


def in_background(call: Callable[[], T]) -> Future[T]:
    def fulfil() -> None:
        try:
            future.set_result(call())
        except BaseException as error:
            future.set_exception(error)

    future = Future[T]()
    Thread(target=fulfil, daemon=True).start()
    return future
