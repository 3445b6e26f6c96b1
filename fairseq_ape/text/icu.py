"""The branches of ICU's plural, select and selectordinal arguments, and of Java's choice."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from fairseq_ape.text.findings import Span

MAX_DEPTH = 16  # A message whose arguments nest deeper is not parsed.

_HEAD = re.compile(
    r"\{\s*([\w.]+)\s*,\s*(plural|selectordinal|select|choice)\s*,\s*(?:offset:\s*\d+\s*)?",
)
_SELECTOR = re.compile(r"\s*(=?[\w.-]+)\s*\{")
_LIMIT = re.compile(r"\|?\s*(-?[\d.∞]+\s*[#<≤])")
_END = re.compile(r"\s*\}")
_STOP = re.compile(r"''|'[{}|][^']*'?|[{}|]")  # An apostrophe quotes the syntax that follows it.


@dataclass(slots=True)
class Argument:
    """An argument that chooses a text. Each branch is the span of its text, nested arguments included."""

    name: str
    type: str
    start: int
    end: int = 0
    branches: list[tuple[str, Span]] = field(default_factory=list)

    @property
    def skeleton(self) -> list[Span]:
        """The keywords and braces: all but the branches' texts."""
        edges = [self.start, *(edge for _, span in self.branches for edge in span), self.end]
        return list(pairwise(edges))[::2]


class _Malformed(Exception):
    pass


def has_choices(text: str) -> bool:
    """Whether an argument that chooses a text starts anywhere, be it well formed or not."""
    return _HEAD.search(text) is not None


def arguments(text: str) -> list[Argument]:
    """Every argument that chooses a text, outer before inner. A malformed message has none."""
    found: list[Argument] = []
    position = 0
    try:
        while head := _HEAD.search(text, position):
            position = _read_argument(text, head, found, depth=1)
    except _Malformed:
        return []
    return found


def _read_argument(text: str, head: re.Match[str], found: list[Argument], depth: int) -> int:
    """Add the argument that starts at `head` to `found`, and return its end."""
    if depth > MAX_DEPTH:
        raise _Malformed
    argument = Argument(head[1], head[2], head.start())
    found.append(argument)
    is_choice = argument.type == "choice"
    position = head.end()
    while selector := (_LIMIT if is_choice else _SELECTOR).match(text, position):
        end = _read_branch(text, selector.end(), "|}" if is_choice else "}", found, depth)
        argument.branches.append((selector[1], (selector.end(), end)))
        position = end if is_choice else end + 1
    closing = _END.match(text, position)
    if closing is None or not argument.branches:
        raise _Malformed
    argument.end = closing.end()
    return argument.end


def _read_branch(text: str, position: int, enders: str, found: list[Argument], depth: int) -> int:
    """Return where the branch that starts at `position` ends."""
    open_braces = 0
    while stop := _STOP.search(text, position):
        position = stop.end()
        if stop[0] in enders and not open_braces:
            return stop.start()
        if head := _HEAD.match(text, stop.start()):
            position = _read_argument(text, head, found, depth + 1)
        else:
            open_braces += (stop[0] == "{") - (stop[0] == "}")
    raise _Malformed
