"""Training examples: a source, its machine translation and the post-edit."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from fairseq_ape.formats.lines import read_parallel

SIDES = ("src", "mt", "pe")


@dataclass(frozen=True, slots=True)
class Triplet:
    src: str
    mt: str
    pe: str


def read_triplets(name: str | Path, encoding: str = "utf-8") -> Iterator[Triplet]:
    """Stream the triplets in `name.src`, `name.mt` and `name.pe`."""
    for row in read_parallel(*(f"{name}.{side}" for side in SIDES), encoding=encoding):
        yield Triplet(*row)
