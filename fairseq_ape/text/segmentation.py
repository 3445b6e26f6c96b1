"""Cut a segment into the sentences that are translated one by one, and the glue between them."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from fairseq_ape.text.brackets import pair_brackets
from fairseq_ape.text.findings import Span
from fairseq_ape.text.scanner import Protected, pair_up, replace_spans, scan
from fairseq_ape.text.sentences import sentence_starts

_WALL = "\f"  # In an outline, the syntax that no sentence runs through.

# These need no closing tag. Without one, the others are words in angle brackets, as in "DROP <table>".
_LONE_BLOCKS = frozenset("p li dt dd tr td th hr meta".split())  # noqa: SIM905
_BLOCKS = re.compile(
    r"address|article|aside|blockquote|body|caption|dd|details|dialog|div|dl|dt|fieldset|figcaption|figure"
    r"|footer|form|h[1-6]|head|header|html|legend|li|main|nav|ol|optgroup|option|p|para|section|select|summary"
    r"|table|tbody|td|tfoot|th|thead|title|tr|ul"
)
_BLOCK_CODE = re.compile(
    rf"<(?:script|style|pre|link\s[^>]*\brel=|!doctype|\?xml|{_BLOCKS.pattern})\b|```", re.I
)
_CONTROLS = ("a", "button", "label")  # Side by side, as in a menu, these are no sentence.
_BREAK = re.compile(r"\f|\n[^\S\n]*(?=\n)|(?:\n|^)[^\S\n]*(?:[-*•]|\d{1,2}[.)])[^\S\n](?=[^\W\d_])")
_LETTER = re.compile(r"[^\W\d_]")


class Piece(NamedTuple):
    text: str
    translatable: bool


def cut(text: str, dialect: str | None = None) -> list[Piece]:
    """Pieces whose texts join to `text` exactly. No piece holds half of a pair of tags or brackets."""
    spans = scan(text, dialect)
    pairs = pair_up(spans)
    outline = _outline(text, spans, pairs) if spans else text
    starts = sentence_starts(outline)
    if not (spans or starts or "\n" in text):
        return [Piece(text, True)]
    sentences = list(_sentences(outline, starts))
    wrappers = [(spans[first].start, spans[last].end) for first, last in pairs.items()]
    bonds = [span for span in wrappers if _is_inside(span[0], sentences) or _is_inside(span[1], sentences)]
    bonds += _bracket_bonds(outline)
    prose = replace_spans(text, ((span, " " * len(span.text)) for span in spans))
    wordy = [span for span in _merge(sentences + bonds) if _LETTER.search(prose, *span)]
    if len(wordy) == 1 and not (text[: wordy[0][0]] + text[wordy[0][1] :]).strip():
        return [Piece(text, True)]
    edges = [0, *(edge for span in wordy for edge in span), len(text)]
    pieces = (Piece(text[start:end], number % 2 == 1) for number, (start, end) in enumerate(pairwise(edges)))
    return [piece for piece in pieces if piece.text]


def _outline(text: str, spans: list[Protected], pairs: dict[int, int]) -> str:
    """The text as the sentence detector should see it: each span is a wall, a space or a word."""
    paired = {*pairs, *pairs.values()}
    fillers = [_filler(span, position in paired) for position, span in enumerate(spans)]
    for position, (span, following) in enumerate(pairwise(spans)):
        controls = (
            span.closes and not following.closes and span.name in _CONTROLS and following.name in _CONTROLS
        )
        if controls and not text[span.end : following.start].strip():
            fillers[position] = _WALL * len(span.text)
    return replace_spans(text, zip(spans, fillers, strict=True))


def _filler(span: Protected, is_paired: bool) -> str:
    size = len(span.text)
    is_block = span.name in _LONE_BLOCKS or (_BLOCKS.fullmatch(span.name) and (is_paired or span.closes))
    if span.kind == "icu" or is_block or (span.kind == "code" and _BLOCK_CODE.match(span.text)):
        return _WALL * size
    if span.name == "br":
        return "\n".ljust(size)
    if is_paired or span.text.startswith("<!--"):
        return " " * size
    # Code can start a sentence. A placeholder also follows an abbreviation, as in "min. %d".
    return ("X" if span.kind == "code" else "x") * size


def _sentences(outline: str, starts: list[int]) -> Iterator[Span]:
    """The spans between the breaks, without the white space at their ends."""
    breaks = [found.span() for found in _BREAK.finditer(outline)] + [(start, start) for start in starts]
    position = 0
    for start, end in [*sorted(breaks), (len(outline), len(outline))]:
        sentence = outline[position:start]
        if sentence.strip():
            yield start - len(sentence.lstrip()), position + len(sentence.rstrip())
        position = max(position, end)


def _is_inside(position: int, sentences: list[Span]) -> bool:
    """Whether a sentence has words on both sides of `position`."""
    before = bisect_left(sentences, (position, position)) - 1
    return before >= 0 and position < sentences[before][1]


def _bracket_bonds(outline: str) -> Iterator[Span]:
    """The pairs of quotes and brackets. One that is left open does not reach past its block."""
    position = 0
    for block in outline.split(_WALL):
        if block:
            yield from ((position + start, position + end) for start, end in pair_brackets(block).pairs)
        position += len(block) + 1


def _merge(spans: Iterable[Span]) -> list[Span]:
    """Join the spans that overlap."""
    merged: list[Span] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            merged[-1] = merged[-1][0], max(end, merged[-1][1])
        else:
            merged.append((start, end))
    return merged
