"""The best match at 60%, against rapidfuzz's scan of every entry.

The million entries are software-en-es and 16 copies of it. In a copy, each word is replaced, one time in
four, by a word drawn from the running text. That keeps the real lengths and word frequencies.
"""

import random
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from benchmarks.measure import Row, best_time
from fairseq_ape.formats.lines import read_lines
from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.tokens import tokenize


def enlarged(lines: list[str], size: int, seed: int = 0) -> list[str]:
    rng, pool = random.Random(seed), " ".join(lines).split()
    copies = (
        " ".join(rng.choice(pool) if rng.random() < 0.25 else word for word in line.split())
        for line in islice(cycle(lines), size - len(lines))
    )
    return [*lines, *copies]


def measure(data: Path) -> Iterator[Row]:
    sources, queries = (list(read_lines(data / f"tm/software-en-es/{name}.en")) for name in ("memory", "dev"))
    yield from _compare(sources, queries[:300], 20)
    yield from _compare(enlarged(sources, 1_000_000), queries[:60], 50)


def _compare(sources: list[str], queries: list[str], target: float) -> Iterator[Row]:
    corpus = Corpus.empty().extended((source, "") for source in sources)
    lists = [corpus.source.ids[corpus.source.span(entry)].tolist() for entry in range(len(corpus))]
    numbered = [corpus.vocabulary.ids(tokenize(query)).tolist() for query in queries]

    def ours() -> list:
        return [next(iter(corpus.search(tokenize(query), 60)), None) for query in queries]

    answers, seconds = ours(), best_time(ours, 5) / len(queries)
    # rapidfuzz reads strings faster than lists, so it is also given each id as one character.
    for form, convert, goal in (
        ("lists", list, target),
        ("strings", lambda ids: "".join(map(chr, ids)), None),
    ):
        entries, asked, found = list(map(convert, lists)), list(map(convert, numbered)), []

        def scan(entries: list = entries, asked: list = asked, found: list = found) -> None:
            scorer = Levenshtein.normalized_similarity
            found[:] = [
                process.extractOne(each, entries, scorer=scorer, score_cutoff=0.6 - 1e-6) for each in asked
            ]

        peer = best_time(scan, 1) / len(queries)
        if [hit and (hit[2], round(100 * hit[1], 9)) for hit in found] != answers:
            raise AssertionError("the index and the scan disagree")
        work = f"best match, {len(sources):,} entries"
        yield Row(
            work,
            f"{seconds * 1e6:.0f} µs",
            f"rapidfuzz on {form} of ids: {peer * 1e3:.1f} ms",
            peer / seconds,
            goal,
        )
