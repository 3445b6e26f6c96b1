"""Changing a few elements of an XML file while every other byte stays.

A serialiser would rewrite quotes, entities, line ends and the declaration, so this splices the file's own
text. lxml's tree says what to change, and expat says where each element stands.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

from lxml import etree

from fairseq_ape.errors import InputError
from fairseq_ape.formats.xml_reader import Element, name_of, quote

_START_TAG = re.compile(rb"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
# lxml does not report the byte order, which the copy must keep.
_BYTE_ORDERS = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}


@dataclass(slots=True)
class _Span:
    start: int
    content_start: int
    content_end: int
    end: int


class XmlPatch:
    def __init__(self, data: bytes, root: Element, path: str | Path) -> None:
        declared = "utf-8" if data.startswith(codecs.BOM_UTF8) else root.getroottree().docinfo.encoding
        self._encoding = _BYTE_ORDERS.get(data[:2], declared or "utf-8")
        try:
            self._text = data.decode(self._encoding).encode()
            self._spans = dict(zip(root.iter(etree.Element), _locate(self._text), strict=True))
        except (LookupError, ValueError, expat.ExpatError) as error:
            raise InputError(f"{path}: cannot be written back as it is: {error}") from None
        first_break = re.search(rb"\r?\n", self._text)
        self.newline = first_break[0].decode() if first_break else "\n"
        self._attributes: dict[Element, dict[str, str | None]] = defaultdict(dict)
        self._contents: dict[Element, str] = {}
        self._additions: dict[Element, str] = defaultdict(str)

    def whole(self, node: Element) -> str:
        if not name_of(node):
            return etree.tostring(node, encoding=str, with_tail=False)
        return self._slice(self._spans[node].start, self._spans[node].end)

    def start_tag(self, element: Element) -> str:
        return self._slice(self._spans[element].start, self._spans[element].content_start)

    def end_tag(self, element: Element) -> str:
        return self._slice(self._spans[element].content_end, self._spans[element].end)

    def content_with(self, element: Element, contents: Mapping[Element, str]) -> str:
        """A copy of an element's content, in which some descendants have new content."""
        span = self._spans[element]
        splices = [
            splice for each, content in contents.items() for splice in self._rewrite(each, {}, content)
        ]
        return self._spliced(span.content_start, span.content_end, splices)

    def set_attributes(self, element: Element, attributes: Mapping[str, str | None]) -> None:
        """Names are as the file spells them, prefix included. None removes an attribute."""
        self._attributes[element].update(attributes)

    def set_content(self, element: Element, markup: str) -> None:
        self._contents[element] = markup

    def add_after(self, element: Element, markup: str) -> None:
        """Add a sibling, on a line of its own if `element` has one."""
        previous = element.getprevious()
        before = (element.getparent().text if previous is None else previous.tail) or ""
        _, line_break, indent = before.rpartition("\n")
        self._additions[element] += (
            self.newline + indent if line_break and before.isspace() else ""
        ) + markup

    def result(self) -> bytes:
        splices = [
            (self._spans[each].end, self._spans[each].end, new) for each, new in self._additions.items()
        ]
        for element in {*self._attributes, *self._contents}:
            splices += self._rewrite(element, self._attributes[element], self._contents.get(element))
        return self._spliced(0, len(self._text), splices).encode(self._encoding, "xmlcharrefreplace")

    def _rewrite(
        self, element: Element, attributes: Mapping[str, str | None], content: str | None
    ) -> list[tuple[int, int, str]]:
        span, tag = self._spans[element], with_attributes(self.start_tag(element), attributes)
        if content is None:
            return [(span.start, span.content_start, tag)]
        if not tag.endswith("/>"):
            return [(span.start, span.content_end, tag + content)]
        whole = f"{tag[:-2].rstrip()}>{content}</{prefixed(element, name_of(element))}>" if content else tag
        return [(span.start, span.end, whole)]

    def _spliced(self, start: int, end: int, splices: list[tuple[int, int, str]]) -> str:
        pieces: list[str] = []
        for cut, resume, new in sorted(splices):
            pieces += self._slice(start, cut), new
            start = resume
        return "".join(pieces) + self._slice(start, end)

    def _slice(self, start: int, end: int) -> str:
        return self._text[start:end].decode()


def prefixed(sibling: Element, name: str) -> str:
    """`name` in the namespace of `sibling`."""
    return f"{sibling.prefix}:{name}" if sibling.prefix else name


def with_attributes(tag: str, attributes: Mapping[str, str | None]) -> str:
    """A start tag with attributes replaced in place, added at its end, or (for None) removed."""
    new = {name: "" if value is None else f" {name}={quote(value)}" for name, value in attributes.items()}
    tag = _ATTRIBUTE.sub(lambda old: new.pop(old[1], old[0]), tag)
    end = len(tag[:-1].removesuffix("/").rstrip())
    return tag[:end] + "".join(new.values()) + tag[end:]


def _locate(text: bytes) -> list[_Span]:
    """Every element's offsets in UTF-8 text, in document order."""
    parser = expat.ParserCreate("utf-8")
    spans: list[_Span] = []
    unclosed: list[_Span] = []

    def start(name: str, attributes: object) -> None:
        if not (tag := _START_TAG.match(text, parser.CurrentByteIndex)):
            raise ValueError(f"<{name}> comes from an entity")
        spans.append(_Span(tag.start(), tag.end(), tag.end(), tag.end()))
        unclosed.append(spans[-1])

    def end(name: str) -> None:
        span = unclosed.pop()
        if not text.endswith(b"/>", 0, span.content_start):
            span.content_end = parser.CurrentByteIndex
            span.end = text.index(b">", span.content_end) + 1

    parser.StartElementHandler, parser.EndElementHandler = start, end
    parser.Parse(text, True)
    return spans
