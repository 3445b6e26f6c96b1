"""Cut a segment into the sentences that are translated one by one, and the glue between them."""

from typing import NamedTuple

from fairseq_ape.text.sentences import sentences


class Piece(NamedTuple):
    text: str
    translatable: bool


def cut(text: str, dialect: str | None = None) -> list[Piece]:
    """Pieces whose texts join to `text` exactly."""
    parts = sentences(text)
    if len(parts) == 1:
        return [Piece(text, True)]
    pieces = []
    for (part,) in parts:
        pieces += Piece(part.rstrip(), True), Piece(part[len(part.rstrip()) :], False)
    return [piece for piece in pieces if piece.text]
