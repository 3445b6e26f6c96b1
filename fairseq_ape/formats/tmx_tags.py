"""Texts with tokens as the `<seg>` elements of TMX, with the native tags behind the tokens."""

from collections.abc import Mapping
from copy import deepcopy

from lxml import etree

from fairseq_ape.formats.inline import TOKEN, Code, tokenise
from fairseq_ape.formats.segments import BLANK
from fairseq_ape.formats.xml_reader import Element, escape, name_of, quote

_HOLDS_CODE = ("bpt", "ept", "ph", "it", "ut")
_POSITIONS = {
    **dict.fromkeys(("open", "bpt", "bx", "sc"), "begin"),
    **dict.fromkeys(("close", "ept", "ex", "ec"), "end"),
}


def markup_of(original: Element) -> str:
    """An element of a TMX file, without its namespace and its comments."""
    copy = deepcopy(original)
    etree.strip_tags(copy, etree.Comment, etree.ProcessingInstruction)
    for element in copy.iter():
        element.tag = name_of(element)
    etree.cleanup_namespaces(copy)
    return etree.tostring(copy, encoding="unicode", with_tail=False)


def make_seg(text: str, codes: Mapping[str, Code] | None = None) -> str:
    """`text` with TMX tags for its tokens. They hold the native code of the XLIFF tags in `codes`.

    A token that has no partner, or that `codes` lacks, was plain text all along.
    """
    parts = TOKEN.split(text)
    pieces = [escape(part) for part in parts]
    unclosed: dict[str, int] = {}
    for index in range(1, len(parts), 2):
        token = parts[index]
        if codes is not None and token not in codes:
            continue
        start, end = (codes[token].node, codes[token].end) if codes else (None, None)
        number = token.strip("</gx>")
        if token.startswith("<x"):
            pieces[index] = _lone_tag(number, start)
        elif token.startswith("<g"):
            unclosed[number] = index
        elif number in unclosed:
            opening = f'<bpt i="{number}" x="{number}"{_type(start)}>{_code(start)}</bpt>'
            pieces[unclosed.pop(number)] = opening
            pieces[index] = f'<ept i="{number}">{_code(end, "dataRefEnd")}</ept>'
    return f"<seg>{''.join(pieces)}</seg>"


def read_segs(source: str, target: str) -> tuple[str, str]:
    """The texts that an import of these two `<seg>` elements gives."""
    tagged = tokenise(etree.fromstring(source), etree.fromstring(target))
    return tagged.source.strip(BLANK), tagged.target.strip(BLANK)


def _lone_tag(number: str, node: Element | None) -> str:
    """A placeholder, or half of a pair whose other half is in another segment."""
    position = None if node is None else _POSITIONS.get(node.get("pos") or name_of(node))
    if position:
        return f'<it pos="{position}" x="{number}"{_type(node)}>{_code(node)}</it>'
    return f'<ph x="{number}"{_type(node)}>{_code(node)}</ph>'


def _type(node: Element | None) -> str:
    kind = None if node is None else node.get("ctype") or node.get("type")
    return f" type={quote(kind)}" if kind else ""


def _code(node: Element | None, reference: str = "dataRefStart") -> str:
    """The original format's markup. XLIFF 1.x has it inside a tag, and 2.x in the unit's `<data>`."""
    if node is None:
        return ""
    if name := node.get("dataRef") or node.get(reference):
        records = (data for unit in node.iterancestors("{*}unit") for data in unit.iter("{*}data"))
        return escape(next((data.text or "" for data in records if data.get("id") == name), ""))
    return escape("".join(node.itertext())) if name_of(node) in _HOLDS_CODE else ""
