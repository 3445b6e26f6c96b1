"""Changing a few elements of an XML file while every other byte stays.

A serialiser would rewrite quotes, entities, line ends and the declaration, so this splices the file's own
text. lxml's tree says what to change, and expat says where each element stands.
"""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from xml.parsers import expat

from lxml import etree

from fairseq_ape.errors import InputError
from fairseq_ape.formats.xml_reader import Element, escape, name_of, quote

_START_TAG = re.compile(rb"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")
_ATTRIBUTE = re.compile(r"""\s+([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""")
# lxml does not report the byte order, which the copy must keep.
_BYTE_ORDERS = {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be", b"\0<": "utf-16-be"}
_DECLARED = re.compile(rb"""<\?xml[^>]*\sencoding\s*=\s*["']([\w.-]+)""")
_CHUNK = 2**16

Splice = tuple[int, int, str]  # A range of a file's text in UTF-8, and what replaces it.


@dataclass(slots=True)
class _Span:
    start: int
    content_start: int
    content_end: int
    end: int


class XmlFile:
    """A file's text in UTF-8, and the way back to its own encoding."""

    def __init__(self, data: bytes, path: str | Path) -> None:
        self.path = path
        declared = _DECLARED.match(data)
        try:
            name = _BYTE_ORDERS.get(data[:2]) or (declared[1].decode() if declared else "utf-8")
            self._encoding = codecs.lookup(name).name
            self.text = data if self._encoding == "utf-8" else data.decode(self._encoding).encode()
        except (LookupError, UnicodeError) as error:
            raise self._error(error) from None
        first_break = re.search(rb"\r?\n", self.text)
        self.newline = first_break[0].decode() if first_break else "\n"

    def locate(self, names: tuple[str, ...]) -> Iterator[tuple[int, int]]:
        """The start and the end of each element with one of the `names`."""
        return ((span.start, span.end) for span in _locate(self.text, names))

    def set_root_attributes(self, name: str, attributes: Mapping[str, str | None]) -> Splice:
        root = next(_locate(self.text, (name,)))
        tag = self.text[root.start : root.content_start].decode()
        return root.start, root.content_start, with_attributes(tag, attributes)

    def text_as_xml(self, text: str, as_cdata: bool) -> str:
        """A CDATA section holds no character reference, so a text that needs one is escaped instead."""
        encodable = text.encode(self._encoding, "ignore").decode(self._encoding) == text
        if as_cdata and text and encodable and "\r" not in text:
            markup = "<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>"
        else:
            markup = escape(text)
        return markup.replace("\n", self.newline)

    def spliced(self, splices: Iterable[Splice]) -> Iterator[bytes]:
        """The changed file in pieces, checked to be well formed. `splices` come in order."""
        check = expat.ParserCreate("utf-8", " ")
        decoder = codecs.getincrementaldecoder("utf-8")()
        encoder = codecs.getincrementalencoder(self._encoding)("xmlcharrefreplace")
        try:
            for piece in self._pieces(splices):
                check.Parse(piece)
                yield encoder.encode(decoder.decode(piece))
            check.Parse(b"", True)
        except (ValueError, expat.ExpatError) as error:
            raise self._error(error) from None

    def _pieces(self, splices: Iterable[Splice]) -> Iterator[bytes]:
        done = 0
        for start, end, new in chain(splices, [(len(self.text), len(self.text), "")]):
            for offset in range(done, start, _CHUNK):
                yield self.text[offset : min(offset + _CHUNK, start)]
            yield new.encode()
            done = end

    def _error(self, cause: Exception) -> InputError:
        return InputError(f"{self.path}: cannot be written back as it is: {cause}")


class XmlPatch:
    """Changes within one element, which stands at `start:end` in the file."""

    def __init__(self, file: XmlFile, root: Element, start: int, end: int) -> None:
        self.file = file
        self._text = file.text[start:end]
        spans = sorted(_locate(self._text), key=lambda span: span.start)
        elements = list(root.iter(etree.Element))
        if len(spans) != len(elements):
            raise ValueError(f"the unit in line {root.sourceline} takes tags from an entity")
        self._spans = dict(zip(elements, spans, strict=True))
        self._attributes: dict[Element, dict[str, str | None]] = defaultdict(dict)
        self._contents: dict[Element, str] = {}
        self._additions: dict[int, str] = defaultdict(str)
        self._removals: list[Splice] = []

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

    def holds_cdata(self, element: Element) -> bool:
        span = self._spans[element]
        return self._text[span.content_start : span.content_end].lstrip().startswith(b"<![CDATA[")

    def add_after(self, element: Element, markup: str) -> None:
        """Add a sibling, on a line of its own if `element` has one."""
        self._additions[self._spans[element].end] += self._line_start(element) + markup

    def add_before(self, element: Element, markup: str) -> None:
        self._additions[self._spans[element].start] += markup + self._line_start(element)

    def remove(self, element: Element) -> None:
        """Remove an element with its line, which undoes adding it."""
        span = self._spans[element]
        self._removals.append((span.start - len(self._line_start(element)), span.end, ""))

    def result(self) -> str:
        splices = [(offset, offset, new) for offset, new in self._additions.items()] + self._removals
        for element in {*self._attributes, *self._contents}:
            splices += self._rewrite(element, self._attributes[element], self._contents.get(element))
        return self._spliced(0, len(self._text), splices)

    def _line_start(self, element: Element) -> str:
        """The line break and the indentation before an element, if it starts a line."""
        end = self._spans[element].start
        before = self._text[self._text.rfind(b">", 0, end) + 1 : end]
        found = re.search(rb"\r?\n[ \t]*\Z", before)
        return found[0].decode() if found else ""

    def _rewrite(
        self, element: Element, attributes: Mapping[str, str | None], content: str | None
    ) -> list[Splice]:
        span = self._spans[element]
        tag = with_attributes(self.start_tag(element), attributes)
        if content is None:
            return [(span.start, span.content_start, tag)]
        if not tag.endswith("/>"):
            return [(span.start, span.content_end, tag + content)]
        whole = f"{tag[:-2].rstrip()}>{content}</{prefixed(element, name_of(element))}>" if content else tag
        return [(span.start, span.end, whole)]

    def _spliced(self, start: int, end: int, splices: list[Splice]) -> str:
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


def _locate(text: bytes, names: tuple[str, ...] = ()) -> Iterator[_Span]:
    """The offsets in UTF-8 text of all elements, or of those with these `names`, as each one ends."""
    parser = expat.ParserCreate("utf-8")
    parser.UseForeignDTD(True)  # None is read, but a part of a file may then use the file's entities.
    unclosed: list[_Span] = []
    closed: list[_Span] = []

    def start(name: str, attributes: object) -> None:
        if names and name.rpartition(":")[2] not in names:
            return
        if not (tag := _START_TAG.match(text, parser.CurrentByteIndex)):
            raise ValueError(f"<{name}> comes from an entity")
        unclosed.append(_Span(tag.start(), tag.end(), tag.end(), tag.end()))

    def end(name: str) -> None:
        if names and name.rpartition(":")[2] not in names:
            return
        span = unclosed.pop()
        if not text.endswith(b"/>", 0, span.content_start):
            span.content_end = parser.CurrentByteIndex
            span.end = text.index(b">", span.content_end) + 1
        closed.append(span)

    parser.StartElementHandler = start
    parser.EndElementHandler = end
    try:
        for offset in range(0, len(text), _CHUNK):
            parser.Parse(text[offset : offset + _CHUNK], offset + _CHUNK >= len(text))
            yield from closed
            closed.clear()
    finally:  # The handlers and the parser refer to each other.
        parser.StartElementHandler = parser.EndElementHandler = None
