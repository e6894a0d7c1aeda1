"""A file at a pinned address, checked against its checksum."""

from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from rtefw import progress

_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class Download:
    url: str
    sha256: str

    def save_in(self, folder: Path) -> Path:
        """Download the file into `folder`. Any failure to get the right bytes is a `ConnectionError`."""
        import pooch
        import requests

        name = self.url.rsplit("/", 1)[-1]
        pooch.get_logger().setLevel("WARNING")
        try:
            with _Bar(f"Downloading {name}") as bar:
                downloader = pooch.HTTPDownloader(progressbar=bar, timeout=_TIMEOUT_SECONDS, chunk_size=2**16)
                return Path(
                    pooch.retrieve(self.url, f"sha256:{self.sha256}", name, folder, downloader=downloader)
                )
        except requests.HTTPError as error:
            raise ConnectionError(error) from error
        except requests.RequestException as error:
            raise ConnectionError("the server cannot be reached, or the connection broke") from error
        except ValueError as error:
            raise ConnectionError(f"{name} does not have the expected checksum") from error


class _Bar(ExitStack):
    """A progress task with the interface of tqdm that pooch expects. pooch sets `total` before it updates."""

    def __init__(self, description: str) -> None:
        super().__init__()
        self.total = 0
        self._description = description
        self._advance: progress.Advance | None = None

    def update(self, amount: int) -> None:
        if self._advance is None:
            self._advance = self.enter_context(progress.task(self._description, self.total or None))
        self._advance(amount)

    def reset(self) -> None:
        """pooch resets a finished bar only to fill it again."""
        self._advance = lambda _amount: None
