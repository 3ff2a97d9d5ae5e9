"""A file that another program holds open, as on Windows."""

from pathlib import Path

import pytest

from lrviz import LrvizError
from lrviz.io import files


@pytest.fixture
def held_for(monkeypatch):
    """Makes that many attempts to replace a file fail."""

    def hold(attempts):
        refusals, replace = [PermissionError(13, "Access is denied")] * attempts, Path.replace

        def attempt(draft, target):
            if refusals:
                raise refusals.pop()
            return replace(draft, target)

        monkeypatch.setattr(Path, "replace", attempt)

    monkeypatch.setattr(files, "LOCKS_OPEN_FILES", True)
    monkeypatch.setattr(files, "RETRY_DELAYS", (0, 0, 0))
    return hold


def test_a_file_that_is_soon_let_go_is_written(tmp_path, held_for):
    held_for(3)
    files.write_file(tmp_path / "a.csv", b"new")
    assert (tmp_path / "a.csv").read_bytes() == b"new"


def test_a_file_that_stays_open_is_left_whole(tmp_path, held_for):
    (tmp_path / "a.csv").write_bytes(b"old")
    held_for(4)
    with pytest.raises(LrvizError, match="close it in the other program"):
        files.write_file(tmp_path / "a.csv", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
