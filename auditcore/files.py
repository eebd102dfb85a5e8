"""Writing files so that each is whole, old or new, whatever happens."""

import contextlib
import os
import shutil
import time
from collections.abc import Mapping
from pathlib import Path

from auditcore.errors import WriteError

_STAGED = ".staged"
_ABANDONED_AFTER = 600  # seconds; a younger file may belong to another export that is running


def staging_path(file: Path) -> Path:
    return file.with_name(f".{file.name}.{os.getpid()}{_STAGED}")


def write_together(contents: Mapping[Path, bytes]) -> None:
    """Stage every file before replacing any. Raises WriteError, naming the file."""
    file = Path()
    try:
        for file, data in contents.items():
            file.parent.mkdir(parents=True, exist_ok=True)
            if file.exists():  # fails now, and not halfway, where a spreadsheet holds the file open
                file.open("r+b").close()
            with staging_path(file).open("wb") as stream:
                with contextlib.suppress(OSError):  # no earlier file, or a disk without permissions
                    shutil.copymode(file, staging_path(file))
                stream.write(data)
                stream.flush()
                os.fsync(stream.fileno())
        for file in contents:
            staging_path(file).replace(file)
    except OSError as error:
        raise WriteError(file, error) from None
    finally:
        for each in contents:
            with contextlib.suppress(OSError):
                staging_path(each).unlink()
    for folder in {each.parent for each in contents}:
        _tidy(folder)


def _tidy(folder: Path) -> None:
    """Remove what a killed export left staged."""
    with contextlib.suppress(OSError):
        for left in folder.glob(f".*{_STAGED}"):
            if time.time() - left.stat().st_mtime > _ABANDONED_AFTER:
                left.unlink()
