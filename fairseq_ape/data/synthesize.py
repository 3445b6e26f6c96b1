"""Artificial triplets (section 4.1), and their selection by TER (Junczys-Dowmunt and Grundkiewicz 2016)."""

import itertools
import logging
import marshal
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from itertools import batched
from pathlib import Path

import numpy as np

from fairseq_ape.engines import Engine
from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import open_output
from fairseq_ape.formats.triplets import SIDES, Triplet
from fairseq_ape.metrics.comparison import Settings
from fairseq_ape.metrics.metric import LENGTH
from fairseq_ape.metrics.ter import BY_TYPE, TER

log = logging.getLogger(__name__)

BATCH = 10_000
MAX_TER_GAP = 3  # TER points between the selection's mean and the real data's, past which we warn.


def round_trip(texts: Iterable[str], back: Engine, forward: Engine) -> Iterator[Triplet]:
    """Target-language text is the post-edit. `back` makes it a source, and `forward` makes that the MT."""
    for batch in batched(texts, BATCH):
        yield from from_parallel(zip(back.translate(batch), batch, strict=True), forward)


def from_parallel(pairs: Iterable[tuple[str, str]], engine: Engine | None = None) -> Iterator[Triplet]:
    """The reference is the post-edit. Without an engine it is the MT too, which teaches when not to edit."""
    for batch in batched((pair for pair in pairs if all(map(str.strip, pair))), BATCH):
        sources, references = zip(*batch, strict=True)
        mts = engine.translate(sources) if engine else references
        yield from map(Triplet, sources, mts, references, strict=True)


def select(pool: Iterable[Triplet], real: Sequence[Triplet], count: int, seed: int = 1) -> Iterator[Triplet]:
    """The `count` triplets of the pool that are most like the real ones in length, TER and kinds of edit."""
    if not real:
        raise InputError("there are no real triplets to compare with")
    settings = Settings.suited_to([triplet.pe for triplet in real])
    wanted = _statistics(real, settings)
    # A pool has millions of triplets, so only their counts stay in memory.
    with tempfile.TemporaryFile() as spool:
        tables, sizes = [], []
        for batch in batched(pool, BATCH):
            tables.append(_statistics(batch, settings))
            sizes.append(spool.write(marshal.dumps([(t.src, t.mt, t.pe) for t in batch])))
        if (size := sum(map(len, tables))) < count:
            raise InputError(f"cannot select {count} triplets out of {size}")
        offered = np.concatenate(tables)
        chosen = _nearest(offered, wanted, count, np.random.default_rng(seed))
        ours, theirs, everything = map(_mean_ter, (offered[chosen], wanted, offered))
        means = "Mean TER: %.1f in the selection, %.1f in the real data, %.1f in all %d"
        log.info(means, ours, theirs, everything, size)
        if abs(ours - theirs) > MAX_TER_GAP:
            log.warning("Too few triplets are like the real ones. Select fewer, or make more to select from")
        spool.seek(0)
        rows = itertools.chain.from_iterable(marshal.loads(spool.read(size)) for size in sizes)
        yield from itertools.starmap(Triplet, itertools.compress(rows, chosen))


def write_triplets(prefix: str | Path, triplets: Iterable[Triplet]) -> int:
    """Write `prefix.src`, `.mt` and `.pe`, and return how many lines each has."""
    count = 0
    with ExitStack() as stack:
        streams = {side: stack.enter_context(open_output(f"{prefix}.{side}")) for side in SIDES}
        for batch in batched(triplets, BATCH):
            count += len(batch)
            for side, stream in streams.items():
                stream.writelines(
                    getattr(triplet, side).replace("\n", " ").encode() + b"\n" for triplet in batch
                )
                stream.flush()  # A full disk must show before the first of the three files is replaced.
            log.info("%d triplets", count)
        if not count:
            raise InputError("the input has no text to make triplets from")
    return count


def _statistics(triplets: Sequence[Triplet], settings: Settings) -> np.ndarray:
    """The post-edit's length, and the edits of each type."""
    mts, post_edits = [triplet.mt for triplet in triplets], [triplet.pe for triplet in triplets]
    table = TER.statistics(settings.prepare(mts, "ter"), settings.prepare(post_edits, "ter"))
    return np.column_stack([table[:, LENGTH], table[:, BY_TYPE]]).astype(np.int16)


def _mean_ter(table: np.ndarray) -> float:
    return _coordinates(table)[:, 0].mean()


def _coordinates(table: np.ndarray) -> np.ndarray:
    """Points to measure distance between: TER first, then each type's part of it and the length, damped."""
    length = np.maximum(table[:, :1], 1).astype(np.float32)
    rates = 100 * table[:, 1:].astype(np.float32) / length
    return np.column_stack([rates.sum(1), rates / 2, 10 * np.log(length)])


def _nearest(offered: np.ndarray, wanted: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Flag `count` offered rows: for each of as many wanted ones, its nearest free neighbour."""
    # The counts are small numbers, so even millions of rows fall into few kinds.
    kinds, kind, stock = np.unique(offered, axis=0, return_inverse=True, return_counts=True)
    kind = kind.ravel()
    free = stock.copy()
    points = _coordinates(kinds)
    half_norms = (points**2).sum(1) / 2
    by_ter = wanted[_coordinates(wanted)[:, 0].argsort(kind="stable")]
    even = ((np.arange(count) + 0.5) * len(wanted) / count).astype(int)
    targets, demands = np.unique(by_ter[even], axis=0, return_counts=True)
    goals = _coordinates(targets)
    excess = 0.0
    for target in random.permutation(len(goals)):
        # Where the pool lacks a kind, its neighbours all err one way. Later choices make up for that.
        demand = demands[target]
        goal = goals[target].copy()
        goal[0] -= excess / (demand + count / 100)
        distances = half_norms - points @ goal
        while demand:
            nearest = distances.argmin()
            taken = min(demand, free[nearest])
            free[nearest] -= taken
            demand -= taken
            excess += taken * (points[nearest, 0] - goals[target, 0])
            if not free[nearest]:
                distances[nearest] = half_norms[nearest] = np.inf
    shuffled = random.permutation(len(offered))
    grouped = shuffled[kind[shuffled].argsort(kind="stable")]
    chosen = np.zeros(len(offered), bool)
    chosen[grouped] = np.arange(len(offered)) < np.repeat(stock.cumsum() - free, stock)
    return chosen
