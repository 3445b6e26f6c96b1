"""Make a memory, or add to one."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

from fairseq_ape.engines import Engine
from fairseq_ape.engines.nbest import NbestEngine
from fairseq_ape.errors import InputError
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.store import Store, revise
from fairseq_ape.memory.stored_index import load_statistics, save_statistics
from fairseq_ape.text.languages import fits, name_pair

log = logging.getLogger(__name__)

MAX_CHARACTERS = 600_000_000  # Of all sources and targets together.
GROWTH = 1.2  # The selector is trained again once the memory has grown by this factor.


def build(
    path: str | Path,
    pairs: Iterable[tuple[str, str]],
    langs: tuple[str, str] | None = None,
    engine: Engine | None = None,
    *,
    retrain: bool = False,
) -> int:
    """Add the pairs that the memory lacks, and return how many. On any failure, it stays as it was."""
    if isinstance(engine, NbestEngine):
        raise InputError(f"engine {engine.name}: an n-best list serves only `repair`. Build without it")
    with revise(path) as store:
        before, langs = len(store), languages(path, langs)
        about: dict = (
            store.read("about") if before else {"langs": langs, "trained_on": 0, "with_engine": False}
        )
        store.add(_usable(pairs, path))
        total = len(store)
        if not total:
            raise InputError(f"{path}: no entry with both a source and a target was given")
        log.info("%s: %d new entries, %d in all", path, total - before, total)
        statistics = _index(store, before) if total > before else None
        if retrain or total >= GROWTH * about["trained_on"] or (engine and not about["with_engine"]):
            if about["with_engine"] and not engine and not retrain:
                log.info("The selector was trained with an engine and is kept. Give --engine to renew it")
            else:
                _train(store, statistics or load_statistics(store), engine, about)
    return total - before


def languages(path: str | Path, wanted: tuple[str, str] | None) -> tuple[str, str]:
    """The languages to read for a memory, which may be new. They must be its own."""
    if not Path(path).exists():
        if wanted is None:
            raise InputError(f"{path}: a new memory needs its languages, such as --langs en:es")
        return wanted
    with closing(Store.open(path)) as store:
        source, target = store.read("about")["langs"]
    if wanted and not fits((source, target), wanted):
        raise InputError(f"{path}: the memory is {source}:{target}, not {name_pair(wanted)}")
    return wanted or (source, target)


def _usable(pairs: Iterable[tuple[str, str]], path: str | Path) -> Iterator[tuple[str, str]]:
    characters = 0
    for source, target in pairs:
        characters += len(source) + len(target)
        _check_size(characters, path)
        if source.strip() and target.strip():
            yield source, target


def _check_size(characters: int, path: str | Path) -> None:
    if characters > MAX_CHARACTERS:
        raise InputError(f"{path}: a memory holds at most {MAX_CHARACTERS:,} characters. Split it")


def _index(store: Store, before: int) -> Statistics:
    _check_size(store.characters(), store.path)
    corpus = load_statistics(store).corpus if before else Corpus.empty()
    statistics = Statistics.gather(corpus.extended(store.pairs(before)))
    save_statistics(store, statistics)
    return statistics


def _train(store: Store, statistics: Statistics, engine: Engine | None, about: dict) -> None:
    from fairseq_ape.repair.selector.training import train

    log.info("Training the selector")
    selector = train(statistics, store, engine)
    store.write("selector", selector and selector.to_json())
    store.write("about", about | {"trained_on": len(store), "with_engine": bool(engine and selector)})
