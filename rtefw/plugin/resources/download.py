"""A file at a pinned address, checked against its checksum."""

from dataclasses import dataclass
from pathlib import Path

from rtefw import progress
from rtefw.files.digest import digest_file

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
