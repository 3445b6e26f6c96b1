"""Tokens in Apertium's stream format.

A numbered superblank, `[3]`, stays where it is. A word-bound blank, `[[0-1]]red[[/]]`, moves with its words:
this one stands for the pair of tags or quotes that are spans 0 and 1.
"""

import re
from collections import defaultdict
from itertools import pairwise

from fairseq_ape.text.brackets import is_quote, pair_brackets
from fairseq_ape.text.findings import Span
from fairseq_ape.text.masking import TOKEN

MAX_DEPTH = 8  # Pairs that nest deeper stay where they are.

# Apertium's own syntax is hidden too, since a backslash does not hold at every stage. So is padding.
_OPAQUE = re.compile(rf"{TOKEN.pattern}|\*+|(?<= ) +|[][\\^$/@<>{{}}~#+\0\uffff]")
_SUPERBLANK = re.compile(r"\[(\d+)\]( ?)")
_BOUND = re.compile(r"\[\[([\d; -]+)\]\](.*?)\[\[/\]\]")


def to_stream(text: str) -> tuple[str, list[str]]:
    """The text with blanks, and the span behind each number."""
    opaque = list(_OPAQUE.finditer(text))
    quotes = _quote_pairs(text)  # Hidden, or the 'm of 'msgid' would be read as that of I'm.
    pairs = _around_words(text, _tag_pairs(opaque) + quotes)
    places = sorted([*(found.span() for found in opaque), *(mark for pair in quotes for mark in pair)])
    numbers = {place: number for number, place in enumerate(places)}
    edges = [0, *(edge for place in places for edge in place), len(text)]
    first, *stretches = [text[start:end] for start, end in pairwise(edges)][::2]

    bound: dict[Span, str] = {}  # The label of each open pair, by the place that closes it.
    stream = [first]
    for place, stretch in zip(places, stretches, strict=True):
        if place in pairs and len(bound) < MAX_DEPTH:
            bound[pairs[place]] = f"{numbers[place]}-{numbers[pairs[place]]}"
        elif not bound.pop(place, None):
            stream.append(f"[{numbers[place]}]")
        if bound and (words := stretch.strip()):
            stretch = stretch.replace(words, f"[[{'; '.join(bound.values())}]]{words}[[/]]", 1)
        stream.append(stretch)
    return "".join(stream), [text[start:end] for start, end in places]


def from_stream(stream: str, spans: list[str]) -> str:
    """A word that has no translation leaves its space behind, which is dropped."""

    def restore(found: re.Match[str]) -> str:
        span = spans[int(found[1])]
        return span if span.isspace() else span + found[2]

    return _SUPERBLANK.sub(restore, re.sub("  +", " ", _unbind(stream)))


def _tag_pairs(opaque: list[re.Match[str]]) -> list[tuple[Span, Span]]:
    """The pairs of tokens, and of Markdown's stars."""
    pairs = []
    unclosed: dict[str, Span] = {}
    for found in opaque:
        name = found[0].replace("/", "")
        if name in unclosed:
            pairs.append((unclosed.pop(name), found.span()))
        elif name.startswith(("<g", "*")):
            unclosed[name] = found.span()
    return pairs


def _quote_pairs(text: str) -> list[tuple[Span, Span]]:
    quoted = (span for span in pair_brackets(text).pairs if is_quote(text[span[0]]))
    return [((start, start + 1), (end - 1, end)) for start, end in quoted]


def _around_words(text: str, pairs: list[tuple[Span, Span]]) -> dict[Span, Span]:
    """The pairs that have a word, or another such pair, just inside both ends."""
    kept = {}
    starts: set[int] = set()
    ends: set[int] = set()
    for opener, closer in sorted(pairs, reverse=True):  # Inner pairs first.
        start, end = opener[1], closer[0]
        if (text[start].isalnum() or start in starts) and (text[end - 1].isalnum() or end in ends):
            kept[opener] = closer
            starts.add(opener[0])
            ends.add(closer[1])
    return kept


def _unbind(stream: str) -> str:
    """Put each pair, as superblanks, before the first and after the last word that is bound to it."""
    first, *rest = _BOUND.split(stream)
    labels, words, gaps = rest[::3], rest[1::3], rest[2::3]
    places = defaultdict(list)
    for place, label in enumerate(labels):
        for opener, closer in re.findall(r"(\d+)-(\d+)", label):
            places[int(opener), int(closer)].append(place)
    for (opener, closer), found in sorted(places.items(), reverse=True):  # Inner pairs first.
        words[found[0]] = f"[{opener}]{words[found[0]]}"
        words[found[-1]] += f"[{closer}]"
    return first + "".join(word + gap for word, gap in zip(words, gaps, strict=True))
