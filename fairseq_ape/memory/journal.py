"""The two ways to change a memory: append a confirmation, or put a revised copy in its place."""

import time
import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.formats.output import refuse_read_only, replace_file
from fairseq_ape.memory.database import Database, explaining_write_errors, logs_of, take_turn
from fairseq_ape.memory.store import Store

CONFIRMED = "confirmed"  # The origin of a confirmation that names none.
_REVISING = "lock"  # Held for a whole build or removal.
_WRITING = "write"  # Held only while the file itself is changed.


class Journal:
    """Appends confirmations to a memory. Threads may share one."""

    def __init__(self, store: Store) -> None:
        self._name = store.path
        self._file = store.database.file
        self._langs = store.langs
        self._store: Store | None = None

    def append(self, entry: Entry) -> None:
        """The entry is on the disk when this returns."""
        if not (entry.source.strip() and entry.target.strip()):
            raise InputError("a confirmation needs both a source and a target")
        entry = replace(entry, date=entry.date or datetime.now(UTC), origin=entry.origin or CONFIRMED)
        refuse_read_only(self._file)
        with take_turn(self._file, _WRITING), explaining_write_errors(self._name):
            if self._store is None or not self._store.is_current():
                self._store = Store.open(self._file, self._langs)
            store = self._store
            store.migrate()
            store.database.start_log()
            with store.database.transaction():
                store.database.hold_log()
                store.add(entry, time.time_ns())


@contextmanager
def revise(path: str | Path, langs: tuple[str, str] | None = None) -> Iterator[Store]:
    """A private copy of a memory, which takes its place if the block changes it and succeeds.

    A missing memory is made with `langs`. Revisions take turns, but confirmations go on meanwhile.
    """
    file = Path(path).resolve()
    if not file.parent.is_dir() or file.is_dir():
        raise InputError(f"{path}: a memory is one file, in a folder that exists")
    with (
        take_turn(file, _REVISING),
        explaining_write_errors(path),
        replace_file(path, locked=True) as draft_file,
    ):
        if langs and not file.exists():
            with closing(Database(path, draft_file)) as database, _new(database, langs, file) as draft:
                yield draft
        else:
            with closing(Database(path, draft_file)) as database, _copy(database, path, langs) as draft:
                yield draft
            draft_file.unlink()


@contextmanager
def _new(database: Database, langs: tuple[str, str], file: Path) -> Iterator[Store]:
    _make_fast(database)
    draft = Store.create(database, langs)
    yield draft
    draft.update_about(generation=uuid.uuid4().hex)
    for log in logs_of(file):  # SQLite would apply the log of a deleted memory to the new one.
        log.unlink(missing_ok=True)


@contextmanager
def _copy(database: Database, path: str | Path, langs: tuple[str, str] | None) -> Iterator[Store]:
    """The copy goes back through SQLite, in one transaction, since other processes may have the file open."""
    with closing(Store.open(path, langs)) as memory:
        _make_fast(database)
        memory.database.connection.backup(database.connection)
        _make_fast(database)  # The copy has brought the memory's own journal mode.
        draft = Store(database)
        draft.migrate()
        last_copied = draft.last_record()
        yield draft
        if database.connection.total_changes:
            with take_turn(memory.database.file, _WRITING):
                _put_back(draft, memory, last_copied)


def _put_back(draft: Store, memory: Store, last_copied: int) -> None:
    if not memory.is_current():
        raise InputError(f"{memory.path}: was moved or replaced meanwhile. Run this again")
    with draft.database.transaction():
        for record in memory.records(after=last_copied):
            draft.add(record.entry, record.added)
        draft.update_about(generation=uuid.uuid4().hex)
    draft.database.connection.backup(memory.database.connection)
    if not memory.database.empty_log():
        raise InputError(f"{memory.path}: is changed, but keeps its old text until all programs close it")


def _make_fast(database: Database) -> None:
    """A draft need not survive a crash."""
    database.connection.executescript(
        "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF; PRAGMA cache_size = -64000;"
    )
