"""Writing files so that each is whole, old or new, whatever happens."""

import contextlib
import csv
import io
import os
import re
import shutil
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from auditcore.errors import WriteError
from auditcore.text import one_line

_STAGED = ".staged"
_ABANDONED_AFTER = 600  # seconds; a younger file may belong to another export that is running
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
_NUMBER = re.compile(r"-\d+(?:\.\d+)?")


def staging_path(file: Path) -> Path:
    return file.with_name(f".{file.name}.{os.getpid()}{_STAGED}")


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Stage every file before replacing any, and replace all or none. Raises WriteError, naming the file."""
    file = Path()
    try:
        for file, data in contents.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.exists():
                # Fail now, and not halfway, where a program holds the file open. On Windows, one that lets
                # others write it may still not let them replace it.
                file.open("r+b").close()
                file.replace(file)
            _write(staging_path(file), data, like=file)
        _replace(contents)
    except OSError as error:
        raise WriteError(file, error) from None
    finally:
        for each in contents:
            _remove(staging_path(each))
    for folder in {each.parent for each in contents}:
        _tidy(folder)


def write_folder(folder: Path, contents: Mapping[str, bytes]) -> None:
    """A new folder, with all its files or not at all. Raises WriteError."""
    staged = staging_path(folder)
    try:
        staged.mkdir(parents=True, exist_ok=True)
        for name, data in contents.items():
            _write(staged / name, data)
        staged.rename(folder)
    except OSError as error:
        raise WriteError(folder, error) from None
    finally:
        _remove(staged)
    _tidy(folder.parent)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[str]]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    writer.writerows([_inert(one_line(cell)) for cell in row] for row in rows)
    return text.getvalue().encode()


def _inert(cell: str) -> str:
    """A leading apostrophe keeps a spreadsheet from running the cell as a formula."""
    return f"'{cell}" if _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def _write(file: Path, data: bytes, like: Path | None = None) -> None:
    with file.open("wb") as stream:
        with contextlib.suppress(OSError):  # no earlier file, or a disk without permissions
            shutil.copymode(like or file, file)
        stream.write(data)
        stream.flush()
        os.fsync(stream.fileno())


def _replace(files: Iterable[Path]) -> None:
    """Where a program has opened one since it was staged, those before it are put back."""
    replaced: dict[Path, bytes | None] = {}
    for file in files:
        try:
            old = file.read_bytes() if file.exists() else None
            staging_path(file).replace(file)
            replaced[file] = old
        except OSError as error:
            for each, old in replaced.items():
                with contextlib.suppress(OSError):
                    if old is None:
                        each.unlink()
                    else:
                        _write(staging_path(each), old, like=each)
                        staging_path(each).replace(each)
            raise WriteError(file, error) from None


def _remove(path: Path) -> None:
    with contextlib.suppress(OSError):
        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _tidy(folder: Path) -> None:
    """Remove what a killed export left staged."""
    with contextlib.suppress(OSError):
        for left in folder.glob(f".*{_STAGED}"):
            if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                _remove(left)
