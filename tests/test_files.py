import os
from pathlib import Path

import pytest

from auditcore.errors import WriteError
from auditcore.files import write_folder, write_together


@pytest.mark.parametrize("is_opened_late", [False, True])
def test_a_file_that_may_be_written_but_not_replaced_keeps_the_others_as_they_were(
    tmp_path, monkeypatch, is_opened_late
):
    """As on Windows, while a program holds it open."""
    first, new, held = (tmp_path / name for name in ("first", "new", "held"))
    write_together({first: b"old", held: b"old"})
    replace = Path.replace

    def refusing(source, target):
        if target == held and not (is_opened_late and source == held):
            raise PermissionError(13, "Access is denied")
        return replace(source, target)

    monkeypatch.setattr(Path, "replace", refusing)
    with pytest.raises(WriteError, match="held: could not be written"):
        write_together(dict.fromkeys((first, new, held), b"new"))
    assert {file.name: file.read_bytes() for file in tmp_path.iterdir()} == {"first": b"old", "held": b"old"}


@pytest.mark.skipif(os.name != "nt", reason="only Windows refuses to replace an open file")
def test_a_file_that_is_open_on_windows_keeps_the_other_as_it_was(tmp_path):
    first, held = tmp_path / "first", tmp_path / "held"
    write_together({first: b"old", held: b"old"})
    with held.open("rb"), pytest.raises(WriteError, match="held"):
        write_together({first: b"new", held: b"new"})
    assert (first.read_bytes(), held.read_bytes()) == (b"old", b"old")


def test_a_folder_is_never_written_over(tmp_path):
    write_folder(tmp_path / "run-1", {"a": b"old"})
    with pytest.raises(WriteError):
        write_folder(tmp_path / "run-1", {"a": b"new"})
    assert [file.read_bytes() for file in tmp_path.glob("*/a")] == [b"old"]
