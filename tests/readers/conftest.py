import zipfile
from pathlib import Path

import pytest


@pytest.fixture
def folder():
    """Write texts, by relative path, into the folder `data`."""

    def write(files):
        for name, text in files.items():
            Path("data", name).parent.mkdir(parents=True, exist_ok=True)
            Path("data", name).write_bytes(text.encode())
        return Path("data")

    return write


@pytest.fixture(params=["folder", "zip"])
def source(request, folder):
    """Write texts, by relative path, as a folder and then as a zip."""

    def write_zip(files):
        with zipfile.ZipFile("data.zip", "w") as archive:
            for name, text in files.items():
                archive.writestr(name, text)
        return Path("data.zip")

    return folder if request.param == "folder" else write_zip
