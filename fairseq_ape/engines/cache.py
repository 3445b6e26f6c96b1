"""Answers kept on disk, so that a run that failed does not pay for them again."""

import hashlib
import json
import logging
import os
import sqlite3
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from fairseq_ape.engines.backend import Request

LIFETIME = 3 * 24 * 3600  # Seconds. It spans a weekend, and a service that has improved is soon asked again.
SALT_BYTES = 16
_SCHEMA = """
    PRAGMA secure_delete = ON;
    CREATE TABLE IF NOT EXISTS answers (key BLOB PRIMARY KEY, answer BLOB, expires REAL);
    CREATE INDEX IF NOT EXISTS by_expiry ON answers (expires);
"""

log = logging.getLogger(__name__)


def cache_folder(name: str) -> Path:
    """A folder in the user's cache, which only that user can read."""
    from platformdirs import user_cache_dir

    folder = Path(os.environ.get("FAIRSEQ_APE_CACHE") or user_cache_dir("fairseq_ape"), name)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


class DiskCache:
    """Holds no readable text: a request is hashed, and its answer is scrambled with the request as the key.

    A cache that cannot be read or written is an empty one.
    """

    def __init__(self, identity: str) -> None:
        self._identity = identity

    def read(self, requests: Sequence[Request]) -> dict[Request, list[str]]:
        known = {}
        with suppress(OSError, sqlite3.Error, ValueError), _transaction() as database:
            for request in requests:
                secret = self._secret(request)
                row = database.execute("SELECT answer FROM answers WHERE key = ?", [_key(secret)]).fetchone()
                if row:
                    salt, scrambled = row[0][:SALT_BYTES], row[0][SALT_BYTES:]
                    known[request] = json.loads(_scramble(scrambled, salt + secret))
        return known

    def write(self, answers: Mapping[Request, list[str]]) -> None:
        rows = []
        for request, hypotheses in answers.items():
            secret = self._secret(request)
            salt = os.urandom(SALT_BYTES)
            scrambled = _scramble(json.dumps(hypotheses).encode(), salt + secret)
            rows.append((_key(secret), salt + scrambled, time.time() + LIFETIME))
        try:
            with _transaction() as database:
                database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?)", rows)
        except (OSError, sqlite3.Error) as error:
            log.debug("The engine's answers are not kept: %s", error)

    def _secret(self, request: Request) -> bytes:
        return json.dumps([self._identity, request]).encode()


@contextmanager
def _transaction() -> Iterator[sqlite3.Connection]:
    """Open the cache, less what has expired. A damaged one is deleted, to start afresh next time."""
    path = cache_folder("engines") / "answers.sqlite"
    path.touch(0o600)
    try:
        with closing(sqlite3.connect(path)) as database, database:
            database.executescript(_SCHEMA)
            database.execute("DELETE FROM answers WHERE expires < ?", [time.time()])
            yield database
    except sqlite3.OperationalError:  # Busy, full or read-only, but sound.
        raise
    except sqlite3.DatabaseError:
        path.unlink()
        raise


def _key(secret: bytes) -> bytes:
    return hashlib.sha256(secret).digest()


def _scramble(data: bytes, secret: bytes) -> bytes:
    """Scrambling twice gives the data back."""
    stream = hashlib.shake_256(secret).digest(len(data))
    return bytes(byte ^ mask for byte, mask in zip(data, stream, strict=True))
