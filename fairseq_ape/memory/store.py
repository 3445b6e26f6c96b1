"""A memory on disk: one SQLite file, which is replaced whole and never changed in place.

So a reader needs no lock and keeps a consistent view, and a writer that dies leaves the old file as it was.
"""

import hashlib
import json
import shutil
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock

from fairseq_ape.errors import InputError

FORMAT = 1
APPLICATION_ID = 0x41504554  # "APET"
_DTYPES = {"|b1", "<i2", "<i4", "<i8", "<u8", "<f4"}
_SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, target TEXT NOT NULL,
    source_hash INTEGER NOT NULL, target_hash INTEGER NOT NULL, UNIQUE (source_hash, target_hash)
);
CREATE TABLE parts (name TEXT PRIMARY KEY, type TEXT NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL);
"""


class Store:
    """Entries, numbered from 0, and named parts: arrays or JSON. Threads may share one."""

    def __init__(self, path: str | Path, connection: sqlite3.Connection) -> None:
        self.path = path
        self._connection = connection
        self._lock = threading.Lock()

    @classmethod
    def open(cls, path: str | Path) -> "Store":
        if not Path(path).is_file():
            raise InputError(f"{path}: no such memory. Make one with: fairseq-ape memory build")
        with Path(path).open("rb") as stream:
            header = stream.read(100)
        if (
            not header.startswith(b"SQLite format 3\0")
            or int.from_bytes(header[68:72], "big") != APPLICATION_ID
        ):
            raise InputError(
                f"{path}: not a memory, or a damaged one. Make one with: fairseq-ape memory build"
            )
        if (version := int.from_bytes(header[60:64], "big")) > FORMAT:
            raise InputError(
                f"{path}: the memory has format {version}, newer than {FORMAT}. Upgrade fairseq_ape"
            )
        address = f"{Path(path).resolve().as_uri()}?mode=ro&immutable=1"
        return cls(path, sqlite3.connect(address, uri=True, check_same_thread=False))

    def close(self) -> None:
        self._connection.close()

    def __len__(self) -> int:
        return self._ask("SELECT coalesce(max(id), 0) FROM entries")[0][0]

    def __getitem__(self, entry: int) -> tuple[str, str]:
        return self._entries(entry, 1)[0]

    def pairs(self, start: int = 0) -> Iterator[tuple[str, str]]:
        """Stream the entries, in the order in which they were added."""
        total = len(self)
        for first in range(start, total, 1000):
            yield from self._entries(first, min(1000, total - first))

    def characters(self) -> int:
        return self._ask("SELECT total(length(source) + length(target)) FROM entries")[0][0]

    def find(self, source: str) -> int | None:
        """The first entry with just this source."""
        [(number,)] = self._ask("SELECT min(id) FROM entries WHERE source_hash = ?", _hash(source))
        return number - 1 if number and self[number - 1][0] == source else None

    def read(self, name: str) -> Any:
        rows = self._ask("SELECT type, crc, data FROM parts WHERE name = ?", name)
        kind, crc, data = rows[0] if rows else (None, None, None)
        if (
            not isinstance(data, bytes)
            or kind not in (*_DTYPES, "json")
            or _checksum(name, kind, data) != crc
        ):
            raise self._damaged(f"its {name} fails its checksum")
        return json.loads(zlib.decompress(data)) if kind == "json" else np.frombuffer(bytearray(data), kind)

    def write(self, name: str, value: Any) -> None:
        if isinstance(value, np.ndarray):
            kind, data = value.dtype.str, value.tobytes()
        else:
            kind, data = "json", zlib.compress(json.dumps(value).encode())
        self._connection.execute(
            "REPLACE INTO parts VALUES (?, ?, ?, ?)", (name, kind, _checksum(name, kind, data), data)
        )

    def add(self, pairs: Iterable[tuple[str, str]]) -> None:
        """Append the pairs that are not there yet."""
        rows = ((source, target, _hash(source), _hash(target)) for source, target in pairs)
        self._connection.executemany("INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?)", rows)

    def _entries(self, first: int, count: int) -> list[tuple[str, str]]:
        rows = self._ask("SELECT * FROM entries WHERE id > ? AND id <= ? ORDER BY id", first, first + count)
        if len(rows) != count or any(
            [_hash(str(text)) for text in row[1:3]] != list(row[3:]) for row in rows
        ):
            raise self._damaged(f"an entry near number {first + 1} fails its checksum")
        return [row[1:3] for row in rows]

    def _ask(self, query: str, *values: object) -> list:
        try:
            with self._lock:
                return self._connection.execute(query, values).fetchall()
        except (sqlite3.DatabaseError, UnicodeDecodeError) as error:
            raise self._damaged(str(error)[:100]) from None

    def _damaged(self, cause: str) -> InputError:
        return InputError(f"{self.path}: the memory is damaged ({cause}). Restore it, or build a new one")


@contextmanager
def revise(path: str | Path) -> Iterator[Store]:
    """A private copy of a memory, which takes its place if the block changes it and succeeds.

    Writers take turns, so each starts from what the last one left.
    """
    target = Path(path).resolve()
    if not target.parent.is_dir() or target.is_dir():
        raise InputError(f"{path}: a memory is one file, in a folder that exists")
    draft = target.with_name(f".{target.name}.part")  # The same name each time, so a killed run leaves one.
    with FileLock(target.with_name(f".{target.name}.lock")):
        try:
            draft.unlink(missing_ok=True)
            if exists := target.exists():
                Store.open(path).close()
                draft.touch(0o600)
                shutil.copy(target, draft)
            with closing(sqlite3.connect(draft)) as connection:
                connection.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -64000;")
                connection.executescript("" if exists else _SCHEMA)
                yield Store(path, connection)
                connection.commit()
                changed = connection.total_changes
            if changed:
                draft.replace(target)
        except sqlite3.DatabaseError as error:
            raise InputError(f"{path}: cannot be written ({error}). It is as it was") from None
        except OSError as error:
            if error.filename is None or str(draft) in (str(error.filename), str(error.filename2)):
                error.filename = str(path)
            raise
        finally:
            draft.unlink(missing_ok=True)


def _checksum(name: str, kind: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(f"{name} {kind}".encode()))


def _hash(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
