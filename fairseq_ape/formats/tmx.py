"""TMX 1.1 to 1.4 in, TMX 1.4 out."""

import logging
from collections.abc import Iterable
from importlib.metadata import version
from pathlib import Path

from fairseq_ape.formats.inline import TOKEN
from fairseq_ape.formats.output import open_output
from fairseq_ape.formats.segments import TOOL
from fairseq_ape.formats.xml_reader import NOT_XML, XML_LANG, Element, child, escape, quote

log = logging.getLogger(__name__)


def read_variants(unit: Element) -> list[tuple[str, Element]]:
    """The language and `<seg>` of each variant of a `<tu>`. TMX 1.1 has `lang` for `xml:lang`."""
    variants = (
        (tuv.get(XML_LANG) or tuv.get("lang"), child(tuv, "seg")) for tuv in unit.iterchildren("{*}tuv")
    )
    return [(lang, seg) for lang, seg in variants if lang and seg is not None]


def write_tmx(path: str | Path | None, pairs: Iterable[tuple[str, str]], langs: tuple[str, str]) -> int:
    """Write the pairs, whole or not at all, and return how many. `None` is standard output."""
    source_lang, target_lang = (quote(lang.replace("_", "-")) for lang in langs)
    written = skipped = 0
    with open_output(path) as stream:
        stream.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'  <header creationtool="{TOOL}" creationtoolversion="{version("fairseq_ape")}" o-tmf="{TOOL}"'
            f' segtype="sentence" adminlang="en" srclang={source_lang} datatype="unknown"/>\n'
            "  <body>\n".encode()
        )
        for source, target in pairs:
            if NOT_XML.search(source + target):
                skipped += 1
                continue
            written += 1
            stream.write(
                f"    <tu>\n      <tuv xml:lang={source_lang}><seg>{_markup(source)}</seg></tuv>\n"
                f"      <tuv xml:lang={target_lang}><seg>{_markup(target)}</seg></tuv>\n    </tu>\n".encode()
            )
        stream.write(b"  </body>\n</tmx>\n")
    if skipped:
        log.warning("Left out %d pairs with control characters, which XML cannot hold", skipped)
    return written


def _markup(text: str) -> str:
    """Tokens as empty TMX tags. One without its partner was plain text all along."""
    raw = TOKEN.split(text)
    pieces = [escape(piece) for piece in raw]
    unclosed: dict[str, int] = {}
    for index in range(1, len(raw), 2):
        number = raw[index].strip("</gx>")
        if raw[index][1] == "x":
            pieces[index] = f'<ph x="{number}"/>'
        elif raw[index][1] == "g":
            unclosed[number] = index
        elif number in unclosed:
            pieces[unclosed.pop(number)] = f'<bpt i="{index}" x="{number}"/>'
            pieces[index] = f'<ept i="{index}"/>'
    return "".join(pieces)
