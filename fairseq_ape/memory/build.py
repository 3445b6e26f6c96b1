"""Make a memory, or add to one."""

import logging
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.journal import revise
from fairseq_ape.memory.live_index import IndexedTexts, grow
from fairseq_ape.memory.store import Store
from fairseq_ape.memory.stored_index import has_plain_index, load_statistics, save_statistics

log = logging.getLogger(__name__)

MAX_CHARACTERS = 600_000_000  # Of all sources and targets together.
GROWTH = 1.2  # The selector is trained again once the memory has grown by this factor.


class TooLarge(InputError):
    def __init__(self, path: str | Path) -> None:
        super().__init__(f"{path}: a memory holds at most {MAX_CHARACTERS:,} characters. Split it")


class Importer:
    """Adds files to the draft of a memory."""

    def __init__(self, draft: Store) -> None:
        self._draft = draft
        self._before = len(draft)
        self._characters = 0
        self._added = time.time_ns()

    def __len__(self) -> int:
        return len(self._draft)

    @property
    def new_entries(self) -> int:
        return len(self) - self._before

    def add(self, entries: Iterable[Entry | tuple[str, str]]) -> None:
        """Add the entries of one file, or none of them if reading it fails."""
        with self._draft.database.transaction():
            for given in entries:
                entry = given if isinstance(given, Entry) else Entry(*given)
                self._characters += len(entry.source) + len(entry.target)
                if self._characters > MAX_CHARACTERS:
                    raise TooLarge(self._draft.path)
                if entry.source.strip() and entry.target.strip():
                    self._draft.add(entry, self._added, skip_known=True)


def build(
    path: str | Path,
    entries: Iterable[Entry | tuple[str, str]],
    langs: tuple[str, str] | None = None,
    engine: Engine | None = None,
) -> int:
    """Add the entries that the memory lacks, and return how many. On any failure, it stays as it was."""
    with importing(path, langs, engine) as importer:
        importer.add(entries)
        return importer.new_entries


@contextmanager
def importing(
    path: str | Path, langs: tuple[str, str] | None, engine: Engine | None = None, retrain: bool = False
) -> Iterator[Importer]:
    """If the block succeeds, what it added is indexed with the confirmations so far, and is put in place."""
    if engine and not engine.may_read_memory:
        log.info(
            "%s gets no stored text, so the selector learns without it (see --share-memory)", engine.name
        )
        engine = None
    with revise(path, languages(path, langs)) as draft:
        importer = Importer(draft)
        yield importer
        log.info("%s: %d new entries, %d in all", path, importer.new_entries, len(draft))
        if draft.characters() > MAX_CHARACTERS:
            raise TooLarge(path)
        statistics = _index(draft)
        if len(draft) and _needs_training(draft, engine, retrain):
            _train(draft, statistics, engine)


def languages(path: str | Path, wanted: tuple[str, str] | None) -> tuple[str, str]:
    """The languages to read for a memory, which may be new. They must be its own."""
    if not Path(path).exists():
        if wanted is None:
            raise InputError(f"{path}: a new memory needs its languages, such as --langs en:es")
        return wanted
    with closing(Store.open(path, wanted)) as store:
        return wanted or store.langs


def index_afresh(draft: Store) -> Statistics:
    return _extend_index(draft, Corpus.empty())


def _index(draft: Store) -> Statistics:
    if not has_plain_index(draft):
        return index_afresh(draft)
    statistics = load_statistics(draft)
    return statistics if statistics.size == len(draft) else _extend_index(draft, statistics.corpus)


def _extend_index(draft: Store, corpus: Corpus) -> Statistics:
    statistics = grow(corpus, IndexedTexts(draft), 0, len(draft))
    save_statistics(draft, statistics)
    return statistics


def _needs_training(draft: Store, engine: Engine | None, retrain: bool) -> bool:
    had_engine = draft.about["with_engine"]
    if retrain or (engine and not had_engine):
        return True
    has_grown = len(draft) >= GROWTH * draft.about["trained_on"]
    if has_grown and had_engine and not engine:
        log.info("The selector was trained with an engine and is kept. Give --engine to renew it")
        return False
    return has_grown


def _train(draft: Store, statistics: Statistics, engine: Engine | None) -> None:
    from fairseq_ape.repair.selector.training import train

    log.info("Training the selector")
    selector = train(statistics, IndexedTexts(draft), engine)
    draft.write("selector", selector and selector.to_json())
    draft.update_about(trained_on=len(draft), with_engine=bool(engine and selector))
