import zipfile
from pathlib import Path

import pytest

from rtefw.plugin import RtefwError, members


def write_zip(path, files):
    with zipfile.ZipFile(path, "w") as file:
        for name, content in files.items():
            file.writestr(name, content)
    return Path(path)


def listing(path):
    return [(str(member), member.read_bytes()) for member in members(Path(path))]


def test_a_folder_gives_its_files_and_those_of_its_zips_in_order():
    Path("data/b").mkdir(parents=True)
    Path("data/b/one.txt").write_text("1")
    write_zip("data/a.ZIP", {"z.txt": "z", "inner/": "", "inner/y.txt": "y"})
    assert listing("data") == [
        ("data/a.ZIP/inner/y.txt", b"y"),
        ("data/a.ZIP/z.txt", b"z"),
        ("data/b/one.txt", b"1"),
    ]


def test_what_systems_leave_behind_is_skipped():
    Path(".data").mkdir()
    for name in [".DS_Store", "~$marks.xlsx"]:
        Path(".data", name).touch()
    write_zip(".data/a.zip", {"__MACOSX/x.txt": "", ".git/x": "", "x.txt": "x"})
    assert listing(".data") == [(".data/a.zip/x.txt", b"x")]


def test_a_zip_made_with_backslashes_has_folders():
    write_zip("a.zip", {"train\\": "", "train\\x.txt": "x"})
    assert listing("a.zip") == [("a.zip/train/x.txt", b"x")]


@pytest.mark.parametrize("damage", [lambda data: data[:40], lambda data: data.replace(b"hello", b"jello")])
def test_a_damaged_zip_is_named(damage):
    path = write_zip("a.zip", {"x.txt": "hello"})
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(RtefwError, match=r"a\.zip: the zip cannot be read"):
        listing(path)


def test_a_missing_file_is_named():
    with pytest.raises(RtefwError, match=r"gone\.txt: the file cannot be read"):
        listing("gone.txt")
