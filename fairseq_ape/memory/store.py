"""The tables of a memory: its entries, their records, and the parts that are derived from them."""

import json
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.database import APPLICATION_ID, FORMAT, Database
from fairseq_ape.memory.records import FIELDS, Claim, Record, from_fields, hash_fields, hash_text, to_fields
from fairseq_ape.text.languages import fits, name_pair

ROWS_READ_TOGETHER = 1000
_DTYPES = {"|b1", "<i2", "<i4", "<i8", "<u8", "<f4"}
_FORMAT_1 = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = 1;
CREATE TABLE entries (
    id INTEGER PRIMARY KEY, source TEXT NOT NULL, target TEXT NOT NULL,
    source_hash INTEGER NOT NULL, target_hash INTEGER NOT NULL, UNIQUE (source_hash, target_hash)
);
CREATE TABLE parts (name TEXT PRIMARY KEY, type TEXT NOT NULL, crc INTEGER NOT NULL, data BLOB NOT NULL);
"""
# Format 1 reads as if each entry had one record that says nothing.
_BLANK_RECORDS = f"""
SELECT id, id AS entry, NULL AS context, NULL AS plural, NULL AS date, NULL AS origin, NULL AS mt,
    NULL AS details, {hash_fields(to_fields(Entry("", "")))} AS hash, 0 AS added FROM entries
"""
_MIGRATION = (
    """CREATE TABLE records (
        id INTEGER PRIMARY KEY, entry INTEGER NOT NULL, context TEXT, plural INTEGER, date INTEGER,
        origin TEXT, mt TEXT, details TEXT, hash INTEGER NOT NULL, added INTEGER NOT NULL
    )""",
    f"INSERT INTO records {_BLANK_RECORDS}",
    "CREATE INDEX records_by_entry ON records (entry, hash)",
    "CREATE INDEX triplets ON records (id) WHERE mt IS NOT NULL",
    f"PRAGMA user_version = {FORMAT}",
)


class MemoryChanged(InputError):
    """A build or a removal has rewritten the memory since it was opened. Open or refresh it again."""


class Store:
    """One generation of a memory, which confirmations only add to. Threads may share one.

    Entries are the distinct pairs of a source and a target, numbered from 0. Parts are arrays or JSON.
    """

    def __init__(self, database: Database) -> None:
        self.database = database
        self.path = database.name
        self._version = database.pragma("data_version")
        self._format = database.pragma("user_version")
        self.about: dict = self._read("about")
        self.langs: tuple[str, str] = (self.about["langs"][0], self.about["langs"][1])
        self.generation: str | None = self.about.get("generation")

    @classmethod
    def open(cls, path: str | Path, langs: tuple[str, str] | None = None) -> Store:
        """A memory in other languages than `langs` is refused."""
        store = cls(Database.open(path))
        if langs and not fits(store.langs, langs):
            raise InputError(f"{path}: the memory is {name_pair(store.langs)}, not {name_pair(langs)}")
        return store

    @classmethod
    def create(cls, database: Database, langs: tuple[str, str]) -> Store:
        """Make the tables in an empty file."""
        database.connection.executescript(_FORMAT_1)
        _write(database, "about", {"langs": langs, "trained_on": 0, "with_engine": False})
        _write(database, "selector", None)
        store = cls(database)
        store.migrate()
        return store

    def close(self) -> None:
        self.database.close()

    @property
    def format(self) -> int:
        self._check_generation()
        return self._format

    def is_current(self) -> bool:
        try:
            if self.database.has_moved:
                return False
            self._check_generation()
        except MemoryChanged:
            return False
        return True

    def __len__(self) -> int:
        return self._ask("SELECT coalesce(max(id), 0) FROM entries")[0][0]

    def __getitem__(self, entry: int) -> tuple[str, str]:
        return self._entries(entry, 1)[0]

    def pairs(self, start: int = 0, end: int | None = None) -> Iterator[tuple[str, str]]:
        """Stream the entries, in the order in which they were first added."""
        end = len(self) if end is None else end
        for first in range(start, end, ROWS_READ_TOGETHER):
            yield from self._entries(first, min(ROWS_READ_TOGETHER, end - first))

    def characters(self) -> int:
        return self._ask("SELECT total(length(source) + length(target)) FROM entries")[0][0]

    def last_record(self) -> int:
        return self._ask(f"SELECT coalesce(max(id), 0) FROM {self._records}")[0][0]

    def records(self, after: int = 0, only_triplets: bool = False) -> Iterator[Record]:
        """Stream the records whose number is above `after`, in order."""
        query = f"""
            SELECT r.id, added, source, target, source_hash, target_hash, hash, {FIELDS}
            FROM {self._records} r LEFT JOIN entries e ON e.id = r.entry
            WHERE r.id > ? {"AND mt IS NOT NULL" if only_triplets else ""} ORDER BY r.id LIMIT ?"""
        while rows := self._ask(query, after, ROWS_READ_TOGETHER):
            for row in rows:
                number, added, source, target = row[:4]
                hashes, fields = row[4:7], row[7:]
                if hashes != (hash_text(str(source)), hash_text(str(target)), hash_fields(fields)):
                    raise self.database.damaged(f"record {number} fails its checksum")
                yield Record(number, from_fields(source, target, fields), added)
            after = rows[-1][0]

    def claims(self, sources: Collection[str], last_record: int) -> dict[str, list[Claim]]:
        """For those of the sources that are stored, their records up to `last_record`, in order."""
        query = f"""
            SELECT source, target_hash, e.id - 1, target, context, plural, date, origin, added
            FROM entries e JOIN {self._records} r ON r.entry = e.id
            WHERE source_hash IN ({", ".join("?" * len(sources))}) AND +r.id <= ? ORDER BY r.id"""
        found = defaultdict(list)
        checked = set()
        for source, target_hash, *values in self._ask(query, *map(hash_text, sources), last_record):
            claim = Claim(*values)
            if claim.entry not in checked and hash_text(str(claim.target)) != target_hash:
                raise self.database.damaged(f"entry {claim.entry + 1} fails its checksum")
            checked.add(claim.entry)
            found[source].append(claim)
        return dict(found)

    def read(self, name: str) -> Any:
        try:
            return self._read(name)
        finally:
            self._check_generation()

    def write(self, name: str, value: Any) -> None:
        _write(self.database, name, value)

    def update_about(self, **changes: Any) -> None:
        self.about = self.about | changes
        self.write("about", self.about)

    def migrate(self) -> None:
        """Bring the tables to the present format, in one transaction."""
        if self.format < FORMAT:
            with self.database.transaction():
                for statement in _MIGRATION:
                    self.database.connection.execute(statement)
            self._format = FORMAT

    def add(self, entry: Entry, added: int, skip_known: bool = False) -> None:
        """Append a record, and its entry if that is new. `skip_known` leaves out a record that is there."""
        execute = self.database.connection.execute
        hashes = hash_text(entry.source), hash_text(entry.target)
        fields = to_fields(entry)
        fields_hash = hash_fields(fields)
        inserted = execute(
            "INSERT OR IGNORE INTO entries VALUES (NULL, ?, ?, ?, ?)", (entry.source, entry.target, *hashes)
        )
        number = inserted.lastrowid
        if not inserted.rowcount:
            [(number,)] = execute("SELECT id FROM entries WHERE source_hash = ? AND target_hash = ?", hashes)
            same = "SELECT 1 FROM records WHERE entry = ? AND hash = ? LIMIT 1"
            if skip_known and execute(same, (number, fields_hash)).fetchall():
                return
        values = number, *fields, fields_hash, added
        execute("INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", values)

    def delete(self, records: Iterable[int]) -> None:
        """Delete records, and the entries that are left with none. The other entries close up."""
        connection = self.database.connection
        connection.executemany("DELETE FROM records WHERE id = ?", ((number,) for number in records))
        connection.execute("DELETE FROM entries WHERE id NOT IN (SELECT entry FROM records)")
        kept = [number for (number,) in connection.execute("SELECT id FROM entries ORDER BY id")]
        moves = [(new, old) for new, old in enumerate(kept, 1) if new != old]
        connection.executemany("UPDATE entries SET id = ? WHERE id = ?", moves)
        connection.executemany("UPDATE records SET entry = ? WHERE entry = ?", moves)

    @property
    def _records(self) -> str:
        return "records" if self._format == FORMAT else f"({_BLANK_RECORDS})"

    def _entries(self, first: int, count: int) -> list[tuple[str, str]]:
        rows = self._ask("SELECT * FROM entries WHERE id > ? AND id <= ? ORDER BY id", first, first + count)
        is_sound = all((hash_text(str(row[1])), hash_text(str(row[2]))) == row[3:] for row in rows)
        if len(rows) != count or not is_sound:
            raise self.database.damaged(f"an entry near number {first + 1} fails its checksum")
        return [row[1:3] for row in rows]

    def _ask(self, query: str, *values: object) -> list:
        """A generation never comes back, so rows are of this one if it still stands after they are read."""
        rows = self.database.ask(query, *values)
        self._check_generation()
        return rows

    def _check_generation(self) -> None:
        version = self.database.pragma("data_version")  # It changes when another connection commits.
        if version == self._version:
            return
        if self._read("about").get("generation") != self.generation:
            raise MemoryChanged(f"{self.path}: another command rewrote the memory meanwhile. Try again")
        self._format = self.database.pragma("user_version")
        self._version = version
        self.database.hold_log()

    def _read(self, name: str) -> Any:
        rows = self.database.ask("SELECT type, crc, data FROM parts WHERE name = ?", name)
        kind, crc, data = rows[0] if rows else ("", 0, b"")
        is_known = isinstance(data, bytes) and kind in (*_DTYPES, "json")
        if not is_known or _checksum(name, kind, data) != crc:
            raise self.database.damaged(f"its {name} fails its checksum")
        return json.loads(zlib.decompress(data)) if kind == "json" else np.frombuffer(bytearray(data), kind)


def _write(database: Database, name: str, value: Any) -> None:
    if isinstance(value, np.ndarray):
        kind, data = value.dtype.str, value.tobytes()
    else:
        kind, data = "json", zlib.compress(json.dumps(value).encode())
    row = name, kind, _checksum(name, kind, data), data
    database.connection.execute("REPLACE INTO parts VALUES (?, ?, ?, ?)", row)


def _checksum(name: str, kind: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(f"{name} {kind}".encode()))
