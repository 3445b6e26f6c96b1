"""The branches of ICU's plural, select and selectordinal arguments, and of Java's choice."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from fairseq_ape.text.findings import Span

MAX_DEPTH = 16  # A message whose arguments nest deeper is not parsed.

_PLURALS = ("plural", "selectordinal")
_PLURAL_SELECTOR = re.compile(r"zero|one|two|few|many|other|=[\d.-]+")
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


def find_fault(source: str, translation: str) -> str | None:
    """What is wrong with the choices of a translation, as a sentence for its translator."""
    wanted, has = arguments(source), arguments(translation)
    if not wanted:
        return "The translation has a plural or a choice that the source lacks." if has else None
    translated = {(argument.name, argument.type): argument for argument in has}
    for argument in wanted:
        twin = translated.get((argument.name, argument.type))
        if twin is None:
            return f"The {argument.type} of {{{argument.name}}} is missing, or its syntax is broken."
        if missing := _required_selectors(argument) - {selector for selector, _ in twin.branches}:
            return f'The {argument.type} of {{{argument.name}}} lacks the branch "{min(missing)}".'
        if argument.type in _PLURALS and not all(_PLURAL_SELECTOR.fullmatch(s) for s, _ in twin.branches):
            return f"The {argument.type} of {{{argument.name}}} has a keyword that is no plural category."
    if "#" in source and "#" not in translation:
        return "The translation lacks the # that stands for the number."
    return None


def _required_selectors(argument: Argument) -> set[str]:
    """Each language has plural categories and limits of its own."""
    selectors = {selector for selector, _ in argument.branches}
    return selectors if argument.type == "select" else selectors & {"other"}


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
