"""What is in a memory, or in some of its records, by origin."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from fairseq_ape.memory.records import Record
from fairseq_ape.memory.selection import NO_ORIGIN


@dataclass(frozen=True)
class OriginSummary:
    origin: str
    entries: int  # Distinct pairs of a source and a target.
    records: int
    triplets: int
    oldest: str | None  # as in 2024-01-31
    newest: str | None


def summarise(records: Iterable[Record]) -> list[OriginSummary]:
    """The origins in the order of their first record."""
    pairs: dict[str, set[int]] = defaultdict(set)
    days: dict[str, set[str]] = defaultdict(set)
    counts: Counter[str] = Counter()
    triplets: Counter[str] = Counter()
    for record in records:
        entry = record.entry
        origin = entry.origin or NO_ORIGIN
        pairs[origin].add(hash((entry.source, entry.target)))
        counts[origin] += 1
        triplets[origin] += entry.mt is not None
        if entry.date:
            days[origin].add(entry.date.date().isoformat())
    return [
        OriginSummary(
            origin,
            len(pairs[origin]),
            count,
            triplets[origin],
            min(days[origin], default=None),
            max(days[origin], default=None),
        )
        for origin, count in counts.items()
    ]
