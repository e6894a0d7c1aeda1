import hashlib
from pathlib import Path

from rtefw.files import digest


def test_a_large_file_is_read_once_and_again_when_it_or_its_note_changes(monkeypatch):
    monkeypatch.setattr(digest, "_REMEMBERED_FROM_BYTES", 4)
    path = Path("vectors")
    for content in (b"first", b"and second"):
        path.write_bytes(content)
        assert digest.digest_path(path) == hashlib.sha256(content).hexdigest()
    with monkeypatch.context() as patch:
        patch.setattr(digest, "_digest_file", None)
        assert digest.digest_path(path) == hashlib.sha256(content).hexdigest()
    for note in Path("cache/digests").iterdir():
        note.write_bytes(b"\xff")
    assert digest.digest_path(path) == hashlib.sha256(content).hexdigest()
