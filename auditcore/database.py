"""What the review's log and the history share: a versioned SQLite file that is never reset."""

import contextlib
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from auditcore.errors import InputError, WriteError
from auditcore.files import staging_path

_WAIT = 2.0  # seconds, for another program's transaction to end
_UNWRITABLE = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_PERM")


def sealed(*row: str | int | None) -> tuple[str | int | None, ...]:
    """A row with a checksum as its last column. SQLite checks its own structure, but not what a row says."""
    return *row, zlib.crc32("\x1f".join(map(str, row)).encode())


def verified(rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """Sealed rows without their checksums. Inside a transaction, a wrong one is reported as damage."""
    for row in rows:
        if sealed(*row[:-1]) != row:
            raise sqlite3.DatabaseError("a row does not match its checksum")
        yield row[:-1]


@dataclass(frozen=True)
class Database:
    file: Path
    application_id: int  # tells a review from a history, and both from anyone else's database
    version: int
    schema: str

    def exists(self) -> bool:
        try:
            self.file.stat()
        except (FileNotFoundError, NotADirectoryError):
            for path in (self.file, *self.file.parents):
                if path.is_symlink() and not path.exists():
                    remedy = "Connect the drive that it leads to, or remove the link"
                    raise InputError(path, "is a link to something that is not there", remedy) from None
            return False
        except OSError as error:
            raise InputError(
                self.file, f"cannot be read ({error.strerror})", "Check its permissions"
            ) from None
        return True

    @contextlib.contextmanager
    def reading(self) -> Iterator[sqlite3.Connection]:
        with self._transaction("BEGIN", writing=False) as connection:
            if connection.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._damaged()
            try:
                yield connection
            except (ValueError, TypeError, KeyError, ArithmeticError):  # a stored value that does not parse
                raise self._damaged() from None

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends."""
        if not self.exists():
            self._create()
        with self._transaction("BEGIN IMMEDIATE", writing=True) as connection:
            yield connection

    @contextlib.contextmanager
    def _transaction(self, begin: str, writing: bool) -> Iterator[sqlite3.Connection]:
        try:
            # A rollback journal, not WAL: a workspace may lie on a network share.
            with contextlib.closing(sqlite3.connect(self.file, _WAIT, isolation_level=None)) as connection:
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute(begin)
                self._check_version(connection)
                yield connection
                connection.execute("COMMIT")
        except (sqlite3.Error, UnicodeDecodeError) as error:  # SQLite's message may quote a damaged schema
            name = getattr(error, "sqlite_errorname", "")
            if name.startswith(("SQLITE_BUSY", "SQLITE_LOCKED")):
                raise InputError(
                    self.file, "is locked by another program", "Close that program and try again"
                ) from None
            if not name.startswith(_UNWRITABLE):
                raise self._damaged() from None
            if writing:
                raise WriteError(self.file, error) from None
            raise InputError(
                self.file, f"cannot be read ({error})", "Check its permissions and the disk"
            ) from None

    def _check_version(self, connection: sqlite3.Connection) -> None:
        if connection.execute("PRAGMA application_id").fetchone() != (self.application_id,):
            raise self._damaged()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version < 1:
            raise self._damaged()
        if version > self.version:
            problem = f"was written by a newer version (format {version}; this one reads {self.version})"
            raise InputError(self.file, problem, "Upgrade expense-review. The file was left as it is")

    def _create(self) -> None:
        """Built aside and moved in whole, so that an empty file always means damage."""
        staged = staging_path(self.file)
        try:
            self.file.parent.mkdir(parents=True, exist_ok=True)
            staged.unlink(missing_ok=True)
            with contextlib.closing(sqlite3.connect(staged)) as connection:
                connection.executescript(
                    f"BEGIN; PRAGMA application_id = {self.application_id}; "
                    f"PRAGMA user_version = {self.version}; {self.schema} COMMIT;"
                )
            try:
                os.link(staged, self.file)  # unlike a rename, this cannot replace a colleague's new file
            except OSError:
                if not self.file.exists():
                    staged.replace(self.file)
        except (OSError, sqlite3.Error) as error:
            raise WriteError(self.file, error) from None
        finally:
            with contextlib.suppress(OSError):
                staged.unlink()

    def _damaged(self) -> InputError:
        remedy = "Restore it from a backup, or move it aside to start again without it. It was left as it is"
        return InputError(self.file, "is damaged, or is not the database that was expected", remedy)
