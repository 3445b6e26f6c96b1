"""The words in which two texts differ."""

import itertools
import re

from rapidfuzz.distance import Indel

# Scripts without spaces change a character at a time.
_TOKEN = re.compile(r"[^\W\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]+|\s+|.", re.DOTALL)
_WORD = re.compile(r"\S+\s*|\s+")


def word_diff(before: str, after: str) -> list[str | tuple[str, str]]:
    """Shared text, and (old, new) pairs between. Either side joins up to its text exactly."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    words = ([word.strip() for word in side] for side in (old, new))
    parts: list[str | tuple[str, str]] = []
    i = j = 0
    for block in Indel.opcodes(*words).as_matching_blocks():
        removed, added = "".join(old[i : block.a]), "".join(new[j : block.b])
        i, j = block.a + block.size, block.b + block.size
        parts += _trim(removed, added)
        if old[block.a : i] == new[block.b : j]:
            parts.append("".join(old[block.a : i]))
        else:  # Only the spacing differs.
            for pair in zip(old[block.a : i], new[block.b : j], strict=True):
                parts += _trim(*pair)
    joined: list[str | tuple[str, str]] = []
    for shared, group in itertools.groupby(filter(any, parts), lambda part: isinstance(part, str)):
        run: list = list(group)
        joined.append("".join(run) if shared else ("".join(a for a, _ in run), "".join(b for _, b in run)))
    return joined


def _trim(before: str, after: str) -> list[str | tuple[str, str]]:
    """Leave shared spaces and punctuation at the ends out of a change."""
    if not before or not after:
        return [(before, after)]
    old, new = _TOKEN.findall(before), _TOKEN.findall(after)
    head = tail = 0
    while head < min(len(old), len(new)) and old[head] == new[head]:
        head += 1
    while head + tail < min(len(old), len(new)) and old[-1 - tail] == new[-1 - tail]:
        tail += 1
    change = "".join(old[head : len(old) - tail]), "".join(new[head : len(new) - tail])
    return ["".join(old[:head]), change, "".join(old[len(old) - tail :])]
