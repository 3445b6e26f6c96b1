"""The SQLite file of a memory: opening it, taking turns to write it, and leaving it as one file again."""

import os
import sqlite3
import struct
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from filelock import FileLock

from fairseq_ape.errors import InputError

FORMAT = 2
APPLICATION_ID = 0x41504554  # "APET"
BUSY_SECONDS = 600  # The longest wait for a build that is being put in place.
LOCK_POLL_SECONDS = 0.002
_SHARED_LOCK_BYTES = (2**30 + 2, 510)  # Their start and number, in SQLite's lock-byte page.
_HOW_TO_MAKE = "Make one with: fairseq-ape memory build"


class Database:
    """One connection, which threads may share. `name` is the memory's path as the user gave it."""

    def __init__(self, name: str | Path, file: Path, options: str = "mode=rw") -> None:
        self.name = name
        self.file = file
        self._identity = _identity_of(file)
        self._lock = threading.RLock()
        self.connection = sqlite3.connect(
            f"{file.as_uri()}?{options}",
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
            uri=True,
        )
        self._handles = ExitStack()
        self._holds_log = False
        self.close = weakref.finalize(
            self, _close, self.connection, self._lock, self._handles, file, self._identity
        )

    @classmethod
    def open(cls, path: str | Path) -> Database:
        file = Path(path).resolve()
        if not file.is_file():
            raise InputError(f"{path}: no such memory. {_HOW_TO_MAKE}")
        if not os.access(file, os.R_OK):
            raise InputError(f"{path}: you have no permission to read it")
        try:
            database = cls._connect(path, file)
        except sqlite3.OperationalError as error:
            raise InputError(f"{path}: cannot be read ({error})") from None
        except sqlite3.DatabaseError, UnicodeDecodeError:
            database = None
        if database is None or database.pragma("application_id") != APPLICATION_ID:
            raise InputError(f"{path}: not a memory, or a damaged one. {_HOW_TO_MAKE}")
        if (version := database.pragma("user_version")) > FORMAT:
            raise InputError(
                f"{path}: the memory has format {version}, newer than {FORMAT}. Upgrade fairseq_ape"
            )
        database.hold_log()
        return database

    @classmethod
    def _connect(cls, path: str | Path, file: Path) -> Database:
        """A file that was left with its log on needs room beside it, even to be read."""
        with suppress(sqlite3.OperationalError):
            return cls(path, file)._tried()
        if not os.access(file.parent, os.W_OK) and not any(log.exists() for log in logs_of(file)):
            return cls(path, file, "mode=ro&immutable=1")._tried()
        with closing(cls(path, file)) as sole:  # The disk is full, and a sole user needs no room.
            sole.connection.executescript(
                "PRAGMA busy_timeout = 0; PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = OFF;"
            )
        return cls(path, file)._tried()

    def _tried(self) -> Database:
        try:
            self.connection.execute("PRAGMA application_id").fetchall()
        except sqlite3.DatabaseError:
            self.close()
            raise
        return self

    @property
    def has_moved(self) -> bool:
        """Whether the file was deleted, or another has taken its name."""
        return _identity_of(self.file) != self._identity

    def ask(self, query: str, *values: object) -> list:
        try:
            with self._lock:
                return self.connection.execute(query, values).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self.damaged(str(error)[:100]) from None

    def pragma(self, name: str) -> Any:
        return self.ask(f"PRAGMA {name}")[0][0]

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self._lock, self.connection:
            self.connection.execute("BEGIN IMMEDIATE")
            yield

    def start_log(self) -> None:
        """Commit through a write-ahead log, which needs one flush of the disk where a journal needs four."""
        self.connection.execute("PRAGMA synchronous = EXTRA")
        self.connection.execute("PRAGMA fullfsync = ON")  # On macOS, nothing less reaches the disk.
        with suppress(sqlite3.OperationalError):  # Without the log, a commit is slower but as safe.
            self.connection.execute("PRAGMA journal_mode = WAL").fetchall()

    def hold_log(self) -> None:
        """If the write-ahead log is on, keep others from turning it off until this is closed."""
        with self._lock:
            if not self._holds_log and self.pragma("journal_mode") == "wal" and not self.has_moved:
                _hold_shared_lock(self.file, self._handles)
                self._holds_log = True

    def empty_log(self) -> bool:
        """Move the write-ahead log into the file, and empty it. False if a reader prevents it."""
        [(is_blocked, _, _)] = self.connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()
        return not is_blocked

    def damaged(self, cause: str) -> InputError:
        return InputError(f"{self.name}: the memory is damaged ({cause}). Restore it, or build a new one")


def logs_of(file: Path) -> list[Path]:
    """The files in which SQLite keeps changes that are not yet whole in `file`."""
    return [file.with_name(file.name + suffix) for suffix in ("-wal", "-journal")]


def take_turn(file: Path, name: str) -> AbstractContextManager:
    """Wait until no other thread or process holds the file's lock of this name."""
    return FileLock(file.with_name(f".{file.name}.{name}")).acquire(poll_interval=LOCK_POLL_SECONDS)


@contextmanager
def explaining_write_errors(path: str | Path) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        raise InputError(f"{path}: cannot be written ({error}). It is as it was") from None
    except UnicodeEncodeError as error:
        raise InputError(f"{path}: cannot store {error.object!r:.80}, which is not valid Unicode") from None


def _identity_of(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def _hold_shared_lock(file: Path, handles: ExitStack) -> None:
    """Double SQLite's shared lock with one that belongs to a handle, where the system has those.

    A process loses SQLite's own when it closes any handle on the file, as after copying it. Another process
    would then take itself for the last user, and delete the log under this one.
    """
    if sys.platform == "linux":
        import fcntl

        lock = struct.pack("hhqqi0q", fcntl.F_RDLCK, os.SEEK_SET, *_SHARED_LOCK_BYTES, 0)  # a struct flock
        with suppress(OSError):
            fcntl.fcntl(handles.enter_context(file.open("rb")), fcntl.F_OFD_SETLK, lock)


def _close(
    connection: sqlite3.Connection,
    lock: AbstractContextManager,
    handles: ExitStack,
    file: Path,
    identity: object,
) -> None:
    """The last to close a memory turns its log off, so that the file can be copied and read anywhere."""
    with lock, closing(connection), suppress(sqlite3.DatabaseError, UnicodeDecodeError):
        handles.close()
        connection.execute("PRAGMA busy_timeout = 0")
        is_in_place = _identity_of(file) == identity
        if is_in_place and connection.execute("PRAGMA application_id").fetchall() == [(APPLICATION_ID,)]:
            connection.execute("PRAGMA journal_mode = DELETE").fetchall()
