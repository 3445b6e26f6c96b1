"""Parsing XML that may be huge or hostile. No DTD, external entity or network address is ever opened."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import IO

from lxml import etree
from lxml.etree import _Element as Element

from fairseq_ape.errors import InputError
from fairseq_ape.formats.inputs import open_input

XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

# Trados embeds the whole original document as one text node, past libxml2's usual limit of 10 MB.
# Its limits on entity expansion and on depth (2,048) still hold.
_OPTIONS = {"resolve_entities": "internal", "load_dtd": False, "no_network": True, "huge_tree": True}
_HINTS = {
    etree.ErrorTypes.ERR_NAME_REQUIRED: "In text, write & as &amp; and < as &lt;",
    etree.ErrorTypes.ERR_ENTITYREF_SEMICOL_MISSING: "In text, write & as &amp;",
    etree.ErrorTypes.ERR_UNDECLARED_ENTITY: "Entities from other files are never read",
    etree.ErrorTypes.WAR_UNDECLARED_ENTITY: "Entities from other files are never read",
    etree.ErrorTypes.ERR_INVALID_ENCODING: "The file is not in the encoding that it declares",
}


def parse(data: bytes, path: str | Path, *roots: str) -> Element:
    """The root of a whole document, which must have one of the names `roots`."""
    events = etree.iterparse(BytesIO(data), events=(), **_OPTIONS)
    with _explained(events, path):
        next(events, None)
    _check_root(events.root, path, roots)
    return events.root


def stream(path: str | Path, roots: tuple[str, ...], names: tuple[str, ...]) -> Iterator[Element]:
    """Each element with one of the `names`, in any namespace. It is freed when the next is asked for."""
    with open_input(path) as file:
        yield from stream_from(file, path, roots, names)


def stream_from(
    file: IO[bytes], path: str | Path, roots: tuple[str, ...], names: tuple[str, ...]
) -> Iterator[Element]:
    """`stream`, for a file that is open already."""
    events = etree.iterparse(file, tag=[f"{{*}}{name}" for name in names], **_OPTIONS)
    with _explained(events, path):
        for number, (_, element) in enumerate(events):
            if not number:
                _check_root(element.getroottree().getroot(), path, roots)
            yield element
            element.clear()
            while (parent := element.getparent()) is not None:
                while element.getprevious() is not None:
                    del parent[0]
                element = parent
    _check_root(events.root, path, roots)


def name_of(node: Element) -> str:
    """An element's name without its namespace. Empty for a comment or a processing instruction."""
    return node.tag.rpartition("}")[2] if isinstance(node.tag, str) else ""


def child(element: Element, name: str) -> Element | None:
    return next(element.iterchildren(f"{{*}}{name}"), None)


def escape(text: str) -> str:
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("\r", "&#13;")


def quote(value: str) -> str:
    """An attribute's value with its quotes."""
    return '"{}"'.format(escape(value).replace('"', "&quot;"))


def _check_root(root: Element, path: str | Path, roots: tuple[str, ...]) -> None:
    if name_of(root) not in roots:
        raise InputError(f"{path}: not {' or '.join(roots).upper()}: its root element is <{name_of(root)}>")


@contextmanager
def _explained(events: etree.iterparse, path: str | Path) -> Iterator[None]:
    try:
        yield
    except etree.XMLSyntaxError as error:
        # The exception can describe a later fault than the first, which is the one to mend.
        if not (faults := events.error_log.filter_from_errors()):
            raise InputError(f"{path}: not valid XML: {error.msg}") from None
        first = faults[0]
        cause = ". ".join(filter(None, (first.message.strip(), _HINTS.get(first.type))))
        raise InputError(
            f"{path}, line {first.line}, column {first.column}: not valid XML: {cause}"
        ) from None
