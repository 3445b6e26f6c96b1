"""Tokens in Apertium's stream format.

A numbered superblank, `[3]`, stays where it is. A word-bound blank, `[[0-1]]red[[/]]`, moves with its words:
this one stands for the pair of tags that are spans 0 and 1.
"""

import re
from collections import defaultdict

from fairseq_ape.engines.parcels import TOKEN

# Apertium's own syntax is hidden too, since a backslash does not hold at every stage.
_OPAQUE = re.compile(rf"({TOKEN.pattern}|[][\\^$/@<>{{}}~*#+\0\uffff])")
_AROUND_WORDS = re.compile(r"<g(\d+)>(?=(?:<g\d+>)*\w(?:.*\w)?(?:</g\d+>)*</g\1>)")
_SUPERBLANK = re.compile(r"\[(\d+)\]")
_BOUND = re.compile(r"\[\[([\d; -]+)\]\](.*?)\[\[/\]\]")


def to_stream(text: str) -> tuple[str, list[str]]:
    """The text with blanks, and the span behind each number."""
    first, *rest = _OPAQUE.split(text)
    spans, stretches = rest[::2], rest[1::2]
    position = {span: number for number, span in enumerate(spans)}
    closers = {position[f"<g{name}>"]: position[f"</g{name}>"] for name in _AROUND_WORDS.findall(text)}
    bound: dict[int, str] = {}  # The label of each open pair, by the span that closes it.
    stream = [first]
    for number, stretch in enumerate(stretches):
        if number in closers:
            bound[closers[number]] = f"{number}-{closers[number]}"
        elif not bound.pop(number, None):
            stream.append(f"[{number}]")
        if bound and (words := stretch.strip()):
            stretch = stretch.replace(words, f"[[{'; '.join(bound.values())}]]{words}[[/]]", 1)
        stream.append(stretch)
    return "".join(stream), spans


def from_stream(stream: str, spans: list[str]) -> str:
    text = re.sub("  +", " ", _unbind(stream))  # A word that has no translation leaves its space behind.
    return _SUPERBLANK.sub(lambda found: spans[int(found[1])], text)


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
