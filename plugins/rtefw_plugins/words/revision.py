"""A cheap test of whether a file has changed."""

from pathlib import Path


def revision(*files: Path) -> str:
    """A text that differs once any of the files has been written to or replaced."""
    statuses = (file.stat() for file in files)
    return " ".join(f"{it.st_ino}:{it.st_size}:{it.st_mtime_ns}:{it.st_ctime_ns}" for it in statuses)
