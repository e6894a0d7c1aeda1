"""A named resource: the places where it may be, and its downloads."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from rtefw import progress
from rtefw.errors import RtefwError
from rtefw.files.archive import unpack_zip
from rtefw.files.atomic import staged
from rtefw.files.digest import digest_file
from rtefw.files.locations import cache_folder, data_folder
from rtefw.plugin.registry import RESOURCE

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str

    def save_in(self, folder: Path) -> Path:
        """Download the file into `folder`. Any failure to get the right bytes is a `ConnectionError`."""
        import requests

        file = folder / self.url.rsplit("/", 1)[-1]
        try:
            with requests.get(self.url, stream=True, timeout=_TIMEOUT_SECONDS) as response:
                response.raise_for_status()
                size = int(response.headers.get("Content-Length", 0)) or None
                with file.open("wb") as stream, progress.task(f"Downloading {file.name}", size) as advance:
                    for block in response.iter_content(2**16):
                        advance(stream.write(block))
        except requests.HTTPError as error:
            raise ConnectionError(error) from error
        except (requests.RequestException, ValueError) as error:
            raise ConnectionError("the server cannot be reached, or the connection broke") from error
        if digest_file(file) != self.sha256.lower():
            raise ConnectionError(f"{file.name} does not have the expected checksum")
        return file


@dataclass(frozen=True, kw_only=True)
class Resource:
    """Data that plugins ask for by name. Wherever it is found, it is a folder."""

    role: ClassVar[str] = RESOURCE

    name: str
    description: str
    """What it is, with its credit and licence."""
    downloads: tuple[Download, ...] = ()
    fetch: Callable[[Path], None] | None = None
    """Fills an empty folder, for a resource whose publisher has a downloader that checks its own files."""
    installed: Callable[[], Path | None] | None = None
    """Finds a copy that a package manager installed."""
    unpack: bool = False
    """Whether a zip must be unpacked before use."""
    advice: str = ""
    """How to obtain it, where its downloads do not say it all."""

    @property
    def cached_at(self) -> Path:
        return cache_folder() / "resources" / self.name

    def find(self) -> Path | None:
        """The copy in `$RTEFW_DATA`, else in the cache, else an installed one. Nothing is downloaded."""
        data = data_folder()
        for folder in [data / self.name, self.cached_at] if data else [self.cached_at]:
            if folder.is_dir() and any(folder.iterdir()):
                return folder
        return self.installed() if self.installed else None

    def locate(self) -> Path:
        """The copy that `find` gives, downloaded first if there is none."""
        if found := self.find():
            return found
        if not self.downloads and not self.fetch:
            raise RtefwError(self._how_to_supply("is not on this machine"))
        try:
            with staged(self.cached_at) as stage:
                stage.mkdir()
                if self.fetch:
                    self.fetch(stage)
                for download in self.downloads:
                    if self._is_packed(file := download.save_in(stage)):
                        unpack_zip(file, stage)
                        file.unlink()
        except ConnectionError as error:
            raise RtefwError(self._how_to_supply(f"could not be downloaded ({error})")) from error
        return self.cached_at

    def add(self, *paths: Path) -> Path:
        """Put copies of local files, or of a folder's contents, in the cache in place of any there."""
        with staged(self.cached_at) as stage:
            stage.mkdir()
            for path in paths:
                if stage.resolve().is_relative_to(path.resolve()):
                    raise RtefwError(f"{path}: this folder holds the cache itself. Name the files to add.")
                if path.is_dir():
                    shutil.copytree(path, stage, dirs_exist_ok=True, copy_function=shutil.copyfile)
                elif not path.is_file():
                    raise RtefwError(f"{path}: no such file or folder. Check the path.")
                elif self._is_packed(path):
                    unpack_zip(path, stage)
                else:
                    shutil.copyfile(path, stage / path.name)
            if not any(file.is_file() for file in stage.rglob("*")):
                raise RtefwError(f"{', '.join(map(str, paths))}: there is no file to add. Check the path.")
        return self.cached_at

    def _is_packed(self, file: Path) -> bool:
        return self.unpack and file.suffix.lower() in (".zip", ".whl")

    def _how_to_supply(self, problem: str) -> str:
        lines = [f"The resource '{self.name}' {problem}."]
        lines += [f"Download {download.url}" for download in self.downloads]
        if self.advice:
            lines.append(self.advice)
        folder = (data_folder() or Path("$RTEFW_DATA")) / self.name
        put = "unpack" if self.unpack else "put"
        lines.append(f"Then run `rtefw resources add {self.name} PATH`, or {put} it in {folder}.")
        return "\n".join(lines)
