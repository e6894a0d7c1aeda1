"""A worker's copies of the client's data, each known by its digest."""

from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from rtefw.errors import RtefwError
from rtefw.files.atomic import move, scratch
from rtefw.files.digest import digest_path
from rtefw.files.locations import cache_folder
from rtefw.plugin import Source


class Wanted(BaseException):
    """The work stopped at data that the client has not spoken for. No plugin's `except` may catch this."""

    def __init__(self, source: Source, must_exist: bool) -> None:
        self.source, self.must_exist = source, must_exist


class Consignment(NamedTuple):
    """A source as the client has it."""

    source: Source
    name: str
    digest: str

    @property
    def received_at(self) -> Path:
        return cache_folder() / "received" / self.digest / self.name


class Holdings:
    """Stands in for the worker's own files, so that the work reads what it would read on the client."""

    def __init__(self) -> None:
        self._places: dict[Source, Path | None] = {}
        self._arriving: dict[Consignment, tuple[ExitStack, Path]] = {}

    def is_available(self, source: Source) -> bool:
        if source not in self._places:
            raise Wanted(source, must_exist=False)
        return self._places[source] is not None

    def locate(self, source: Source) -> Path:
        if not (place := self._places.get(source)):
            raise Wanted(source, must_exist=True)
        return place

    def note_absent(self, source: Source) -> None:
        self._places.setdefault(source, None)

    def adopt(self, goods: Consignment) -> bool:
        """Whether the very same data is here already: from an earlier run, installed, or on a shared disk."""
        for source in (Source(str(goods.received_at)), goods.source):
            with suppress(OSError, RtefwError):
                if source.is_available() and digest_path(place := source.locate()) == goods.digest:
                    self._places[goods.source] = place
                    return True
        return False

    def write(self, goods: Consignment, member: str | None, offset: int, data: bytes) -> None:
        """Store a piece of a file: of the consignment itself, or of a member of its folder."""
        file = self._stage(goods) / member if member else self._stage(goods)
        file.parent.mkdir(parents=True, exist_ok=True)
        with file.open("r+b" if file.exists() else "wb") as stream:
            stream.seek(offset)
            stream.write(data)

    def accept(self, goods: Consignment) -> bool:
        """Put what was written in its place, if it is whole."""
        stage = self._stage(goods)
        with self._arriving.pop(goods)[0]:
            if not stage.exists():
                stage.mkdir()
            if not self.adopt(goods) and digest_path(stage) == goods.digest:
                move(stage, goods.received_at)
        return self.adopt(goods)

    def _stage(self, goods: Consignment) -> Path:
        if goods not in self._arriving:
            folder, cleanup = goods.received_at.parent, ExitStack()
            folder.mkdir(0o700, parents=True, exist_ok=True)
            self._arriving[goods] = cleanup, cleanup.enter_context(scratch(folder))
        return self._arriving[goods][1]
