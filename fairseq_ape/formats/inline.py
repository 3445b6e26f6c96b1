"""The inline tags of TMX and XLIFF as short tokens in plain strings.

A pair of tags becomes `<g1>` and `</g1>`, and a lone one `<x2/>`. They are numbered in the source's order,
so a sentence reads the same whichever format, tool or ids it came with.
"""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count

from lxml import etree

from fairseq_ape.formats.xml_reader import Element, name_of
from fairseq_ape.text.syntax import nests

TOKEN = re.compile(r"(</?g\d{1,9}>|<x\d{1,9}/>)")

_STARTS = ("bpt", "bx", "sc")
_ENDS = ("ept", "ex", "ec")
_HALVES = (*_STARTS, *_ENDS, "it")
_NATIVE_CODE = (*_HALVES, "ph", "ut")  # What these hold is the original format's markup, not text.


@dataclass(eq=False, slots=True)
class Code:
    """A tag. `end` is the element that ends it: `node` itself if that wraps text, None for a lone tag."""

    node: Element
    end: Element | None = None
    number: int = 0

    def token(self, closes: bool) -> str:
        return f"<x{self.number}/>" if self.end is None else f"<{'/' * closes}g{self.number}>"


_Part = str | tuple[Code, bool]  # text, or a tag and whether this is its end


@dataclass(frozen=True, slots=True)
class Tagged:
    """A source and its target with tokens, and the tag behind each token."""

    source: str
    target: str
    codes: Mapping[str, Code] = field(default_factory=dict)

    @property
    def pinned(self) -> bool:
        """Whether the tags must keep their order."""
        return any(_pinned(code) for code in self.codes.values())


def keeps_tags(text: str, source: str, target: str, pinned: bool) -> bool:
    """Whether `text` has the old target's tags, or else the source's, once each and well nested."""
    new = TOKEN.findall(text)
    old = TOKEN.findall(target)
    original = TOKEN.findall(source)
    if {*old} <= {*original} and Counter(new) == Counter(original):
        old = original
    if new == old:
        return True
    return not pinned and nests(old) and Counter(new) == Counter(old) and nests(new)


def is_well_formed(text: str) -> bool:
    """Whether each `<g>` in `text` has its end, and no two pairs overlap."""
    unclosed = []
    for token in TOKEN.findall(text):
        if token.startswith("<g"):
            unclosed.append(token[1:])
        elif token.startswith("</") and (not unclosed or unclosed.pop() != token[2:]):
            return False
    return not unclosed


def tokenise(source: Element, target: Element | None, annotations: bool = False) -> Tagged:
    """Read a source and its target. With `annotations`, the target's comments and marks are tokens too."""
    if not len(source) and (target is None or not len(target)):
        return Tagged(source.text or "", "" if target is None else target.text or "")
    sides = _parts(source, False), [] if target is None else _parts(target, annotations)
    originals, copies = (
        [part[0] for part in side if isinstance(part, tuple) and not part[1]] for side in sides
    )
    # Text that looks like a token keeps its number to itself.
    text = " ".join("".join(part for part in side if isinstance(part, str)) for side in sides)
    taken = {int(token.strip("</gx>")) for token in TOKEN.findall(text)}
    numbers = (number for number in count(1) if number not in taken)
    for code in originals:
        code.number = next(numbers)
    _link(originals, copies)
    for code in copies:
        code.number = code.number or next(numbers)
    strings = ("".join(p if isinstance(p, str) else p[0].token(p[1]) for p in side) for side in sides)
    codes = {code.token(closes): code for code in originals + copies for closes in (False, True)}
    return Tagged(next(strings), next(strings), codes)


def _parts(element: Element, annotations: bool) -> list[_Part]:
    parts: list[_Part] = []
    unclosed: dict[tuple[str, str | None], Code] = {}
    for part in _walk(element, annotations):
        if isinstance(part, tuple) and (name := name_of(node := part[0].node)) in _STARTS + _ENDS:
            link = next((node.get(key) for key in ("startRef", "rid", "i", "id") if node.get(key)), None)
            if name in _STARTS:
                unclosed[_ENDS[_STARTS.index(name)], link] = part[0]
            elif start := unclosed.pop((name, link), None):
                start.end, part = node, (start, True)
        parts.append(part)
    return parts


def _walk(element: Element, annotations: bool) -> Iterator[_Part]:
    wrappers: list[Code | None] = []
    walker = etree.iterwalk(element, events=("start", "end", "comment", "pi"))
    for event, node in walker:
        if node is element:
            yield (event == "start" and node.text) or ""
            continue
        name = name_of(node)
        sealed = name == "mrk" and (node.get("mtype") == "protected" or node.get("translate") == "no")
        shown = annotations or sealed or name not in ("mrk", "sm", "em", "")
        if event == "start":
            opaque = sealed or name in _NATIVE_CODE or _is_deleted(node)
            wraps = not opaque and bool(node.text or len(node))
            code = Code(node, node if wraps else None)
            wrappers.append(code if wraps and shown else None)
            if shown:
                yield code, False
            if wraps:
                yield node.text or ""
            else:
                walker.skip_subtree()
            continue
        if event != "end" and shown:
            yield Code(node), False
        elif event == "end" and (wrapper := wrappers.pop()):
            yield wrapper, True
        yield node.tail or ""


def _is_deleted(node: Element) -> bool:
    """Whether this is a tracked deletion of Trados or memoQ."""
    return node.get("mtype") == "x-sdl-deleted" or node.get("{MQXliff}tctype") == "del"


def _link(originals: list[Code], copies: list[Code]) -> None:
    """Give the target's tags the numbers of their sources. Some tools renumber ids, and some have none."""

    def identifier(code: Code) -> str | None:
        return next((code.node.get(key) for key in ("x", "id", "i", "hex") if code.node.get(key)), None)

    keys: list[Callable[[Code], object]] = [
        lambda code: (identifier(code), code.node.text),
        lambda code: code.node.text if code.node.text and name_of(code.node) in _NATIVE_CODE else code,
        identifier,
    ]
    for key in keys:
        linked = {code.number for code in copies}
        waiting: dict[object, deque[Code]] = defaultdict(deque)
        for code in originals:
            if code.number not in linked:
                waiting[code.node.tag, code.end is None, key(code)].append(code)
        for code in copies:
            if not code.number and (queue := waiting.get((code.node.tag, code.end is None, key(code)))):
                code.number = queue.popleft().number


def _pinned(code: Code) -> bool:
    """Half of a pair whose other half is in another segment cannot move, nor can a tag that says so."""
    half = code.end is None and name_of(code.node) in _HALVES
    return half or code.node.get("canReorder") in ("no", "firstNo")
