"""An open memory, which takes confirmations and follows those of other processes."""

import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.build import build
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.journal import Journal
from fairseq_ape.memory.records import Record
from fairseq_ape.memory.snapshot import Snapshot
from fairseq_ape.memory.store import MemoryChanged, Store
from fairseq_ape.repair.result import Match


class Memory:
    """Threads may share one. Each question is put to the memory as it is now."""

    def __init__(self, path: str | Path) -> None:
        self.path = path
        self._file = Path(path).resolve()
        self._lock = threading.Lock()
        self._snapshot = _load(path)
        self._journal = Journal(self._snapshot.store)
        self.langs = self._snapshot.store.langs

    @classmethod
    def create(cls, path: str | Path, langs: tuple[str, str]) -> Memory:
        """Make an empty memory, and open it."""
        if Path(path).exists():
            raise InputError(f"{path} exists already. Choose another name")
        build(path, [], langs)
        return cls(path)

    def confirm(self, entry: Entry) -> None:
        """Store a translator's final text. It is on the disk when this returns."""
        self._journal.append(entry)

    def refresh(self) -> Snapshot:
        """The memory with all that any process has confirmed, added or removed so far."""
        with self._lock:
            with suppress(MemoryChanged):
                if not self._snapshot.store.database.has_moved:
                    self._snapshot = self._snapshot.caught_up()
                    return self._snapshot
            self._snapshot = _load(self._file, self.langs)
            return self._snapshot

    @property
    def generation(self) -> str | None:
        """As of the last `refresh`. It changes when entries or records are removed or renumbered."""
        return self._snapshot.store.generation

    def triplets(self, after: int = 0) -> list[Record]:
        """The records that have an `mt` and a number above `after`, in order."""
        return self._ask(lambda snapshot: list(snapshot.store.records(after, only_triplets=True)))

    @property
    def statistics(self) -> Statistics:
        return self.refresh().statistics

    def __len__(self) -> int:
        return len(self.refresh())

    def __getitem__(self, entry: int) -> tuple[str, str]:
        """An entry's source and target, as stored."""
        return self._ask(lambda snapshot: snapshot[entry])

    def matches(self, source: str, threshold: float = 60, k: int = 1) -> list[Match]:
        """The k entries with the best fuzzy-match scores, unrepaired. Of tied entries, the newer wins."""
        return self._ask(lambda snapshot: snapshot.matches(source, threshold, k))

    def _ask[T](self, question: Callable[[Snapshot], T]) -> T:
        while True:
            with suppress(MemoryChanged):
                return question(self.refresh())


def _load(path: str | Path, langs: tuple[str, str] | None = None) -> Snapshot:
    while True:
        with suppress(MemoryChanged):
            return Snapshot.load(Store.open(path, langs))
