"""A hypothesis as a sequence of operations on its MT (Durrani, Schmid and Fraser 2011).

The sequence writes both texts at once: the hypothesis from left to right, and the MT at a cursor.

    keep X      write X to both             gap         leave room in the MT, to come back to
    swap X Y    X to the MT, Y to the other back N      go to the Nth open gap from the right, closing it
    delete X    X to the MT only            forward     go to the MT's right end
    insert Y    Y to the hypothesis only
"""

import bisect
from collections.abc import Iterator, Sequence

from fairseq_ape.metrics.ter import align
from fairseq_ape.metrics.words import Words


def operation_sequences(mts: Sequence[str], hypotheses: Sequence[str]) -> Iterator[list[str]]:
    """The operations for each pair, along its TER alignment."""
    links = align(Words.of(mts), Words.of(hypotheses))[1]
    done = 0
    for mt, hypothesis in zip(mts, hypotheses, strict=True):
        words = hypothesis.split()
        yield _operations(mt.split(), words, links[done : done + len(words)].tolist())
        done += len(words)


def _operations(mt: list[str], hypothesis: list[str], links: list[int]) -> list[str]:
    linked = {*links, len(mt)}
    operations: list[str] = []
    gaps: list[tuple[int, int]] = []
    cursor, end = 0, len(mt)  # The stretch of the MT that is being written. Only the last ends with the MT.
    frontier = 0
    for word, link in zip([*hypothesis, ""], [*links, -1], strict=True):
        while cursor not in linked:  # A deleted word goes with the word before it.
            operations.append(f"delete {mt[cursor]}")
            cursor += 1
        if link < 0:
            operations.append(f"insert {word}")
            continue
        if not cursor <= link < end:
            if end == len(mt):
                frontier = cursor
            elif cursor < end:
                operations.append("gap")
                bisect.insort(gaps, (cursor, end))
            if link >= frontier:
                operations.append("forward")
                cursor, end = frontier, len(mt)
            else:
                gap = bisect.bisect(gaps, (link, len(mt))) - 1
                operations.append(f"back {len(gaps) - gap}")
                cursor, end = gaps.pop(gap)
        if cursor < link:
            operations.append("gap")
            bisect.insort(gaps, (cursor, link))
        operations.append(f"keep {word}" if word == mt[link] else f"swap {mt[link]} {word}")
        cursor = link + 1
    return operations[:-1]  # The empty word was there to write the last deletions.
