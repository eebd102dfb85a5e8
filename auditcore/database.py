"""What the review's log and the history share: a versioned SQLite file that is never reset."""

import contextlib
import datetime
import os
import shutil
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from auditcore.errors import InputError, WriteError
from auditcore.files import staging_path

_UNWRITABLE = ("SQLITE_FULL", "SQLITE_READONLY", "SQLITE_IOERR", "SQLITE_CANTOPEN", "SQLITE_PERM")


def now() -> str:
    return datetime.datetime.now().astimezone().isoformat(timespec="seconds")


def sealed(*row: str | int | None) -> tuple[str | int | None, ...]:
    """A row with a checksum as its last column. SQLite checks its own structure, but not what a row says."""
    return *row, zlib.crc32("\x1f".join(map(str, row)).encode())


def verified(rows: Iterable[tuple[Any, ...]]) -> Iterator[tuple[Any, ...]]:
    """Sealed rows without their checksums. Inside a transaction, a wrong one is reported as damage."""
    for row in rows:
        if sealed(*row[:-1]) != row:
            raise sqlite3.DatabaseError("a row does not match its checksum")
        yield row[:-1]


@dataclass
class Database:
    file: Path
    application_id: int  # tells a review from a history, and both from anyone else's database
    version: int
    schema: str
    # Brings the tables of an older format up to date. The first write does so, after making a backup.
    migrate: Callable[[sqlite3.Connection], None] | None = None
    wait_to_read: float = 2  # seconds, for another program's transaction to end
    wait_to_write: float = 2
    _migrated: tuple[int, sqlite3.Connection] | None = None  # an older file's time, and its copy in memory
    _writers: dict[int, sqlite3.Connection] = field(default_factory=dict)  # by thread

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
        """Changes nothing: a file of an older format is read through a migrated copy."""
        with self._transaction(writing=False) as connection:
            if self._version(connection) == self.version or self.migrate is None:
                yield connection
                return
            changed = self.file.stat().st_mtime_ns
            if self._migrated is None or self._migrated[0] != changed:
                copy = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
                weakref.finalize(self, copy.close)
                connection.backup(copy)
                self.migrate(copy)
                self._migrated = changed, copy
            yield self._migrated[1]

    @contextlib.contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """One transaction, on disk when the block ends. Others may read meanwhile, but not write."""
        if not self.exists():
            self._create()
        with self._transaction(writing=True) as connection:
            if (version := self._version(connection)) < self.version:
                if self.migrate:
                    self._back_up(version)
                    self.migrate(connection)
                connection.execute(f"PRAGMA user_version = {self.version}")
                connection.execute("COMMIT")
                connection.execute("BEGIN IMMEDIATE")
            yield connection

    @contextlib.contextmanager
    def _transaction(self, writing: bool) -> Iterator[sqlite3.Connection]:
        if joined := self._writers.get(threading.get_ident()):  # part of a transaction that is under way
            yield joined
            return
        wait = self.wait_to_write if writing else self.wait_to_read
        try:
            # A rollback journal, not WAL: a workspace may lie on a network share.
            connection = sqlite3.connect(self.file, timeout=wait, isolation_level=None)
            with contextlib.closing(connection):
                connection.execute("PRAGMA synchronous = EXTRA")
                connection.execute("PRAGMA cell_size_check = ON")
                connection.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
                if writing:
                    self._writers[threading.get_ident()] = connection
                try:
                    yield connection
                finally:
                    self._writers.pop(threading.get_ident(), None)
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

    def _version(self, connection: sqlite3.Connection) -> int:
        if connection.execute("PRAGMA application_id").fetchone() != (self.application_id,):
            raise self._damaged()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
        if version < 1:
            raise self._damaged()
        if version > self.version:
            problem = f"was written by a newer version (format {version}; this one reads {self.version})"
            raise InputError(self.file, problem, "Upgrade expense-review. The file was left as it is")
        return int(version)

    def _back_up(self, version: int) -> None:
        backup = self.file.with_name(f"{self.file.name}.format-{version}.bak")
        # Through SQLite, since closing the file by any other means would give up the lock on it.
        with _staged(backup) as staged:
            with (
                contextlib.closing(sqlite3.connect(self.file)) as source,
                contextlib.closing(sqlite3.connect(staged)) as target,
            ):
                source.backup(target)
            shutil.copymode(self.file, staged)
            staged.replace(backup)

    def _create(self) -> None:
        """Built aside and moved in whole, so that an empty file always means damage."""
        with _staged(self.file) as staged:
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

    def _damaged(self) -> InputError:
        remedy = "Restore it from a backup, or move it aside to start again without it. It was left as it is"
        return InputError(self.file, "is damaged, or is not the database that was expected", remedy)


@contextlib.contextmanager
def _staged(file: Path) -> Iterator[Path]:
    staged = staging_path(file)
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        staged.unlink(missing_ok=True)
        staged.touch()  # SQLite's own files ignore a umask that lets colleagues write
        yield staged
    except (OSError, sqlite3.Error) as error:
        raise WriteError(file, error) from None
    finally:
        with contextlib.suppress(OSError):
            staged.unlink()
