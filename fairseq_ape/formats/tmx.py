"""TMX 1.1 to 1.4 in, TMX 1.4 out.

What a `<tu>` holds beyond an entry's own fields goes into its `details`, under "unit", "source" and "target".
Each may have "attributes", the markup of its "notes" and properties, and a "seg" with native tags.
"""

import logging
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fairseq_ape.formats.dates import parse_iso_date
from fairseq_ape.formats.entries import EMPTY, OTHER_LANGUAGES, Entry, Unit
from fairseq_ape.formats.inline import TOKEN, tokenise
from fairseq_ape.formats.notes import TOOL
from fairseq_ape.formats.output import open_output
from fairseq_ape.formats.segments import BLANK
from fairseq_ape.formats.tmx_tags import make_seg, markup_of, read_segs
from fairseq_ape.formats.xml_reader import NOT_XML, XML_LANG, Element, child, escape, name_of, quote
from fairseq_ape.text.languages import choose_pair

log = logging.getLogger(__name__)

# The properties for an entry's own fields. The first is translate-toolkit's.
_CONTEXT = "x-context"
_PLURAL = f"x-{TOOL}-plural"
_ORIGIN = f"x-{TOOL}-origin"
_MT = f"x-{TOOL}-mt"

_Part = dict[str, Any]  # the details of a <tu> or a <tuv>


def read_tu(unit: Element, langs: tuple[str, str]) -> Unit:
    """The entry that a `<tu>` has in `langs`. TMX 1.1 has `lang` for `xml:lang`."""
    variants = [tuv for tuv in unit.iterchildren("{*}tuv") if child(tuv, "seg") is not None]
    codes = tuple(tuv.get(XML_LANG) or tuv.get("lang") or "" for tuv in variants)
    if not (chosen := choose_pair(codes, langs)):
        return codes, OTHER_LANGUAGES
    source_tuv, target_tuv = (variants[index] for index in chosen)
    source_seg, target_seg = (next(tuv.iterchildren("{*}seg")) for tuv in (source_tuv, target_tuv))
    tagged = tokenise(source_seg, target_seg)
    source, target = tagged.source.strip(BLANK), tagged.target.strip(BLANK)
    if not (source and target):
        return codes, EMPTY

    own = _take_own_properties(unit)
    details = {"unit": _read_part(unit), "source": _read_part(source_tuv), "target": _read_part(target_tuv)}
    if TOKEN.search(source + target):
        details["source"]["seg"] = markup_of(source_seg)
        details["target"]["seg"] = markup_of(target_seg)
    plural = own.get(_PLURAL, "")
    return codes, Entry(
        source,
        target,
        context=own.get(_CONTEXT),
        plural=int(plural) if plural.isdecimal() and len(plural) <= 3 else None,
        date=_last_change(details.values()),
        origin=own.get(_ORIGIN),
        mt=own.get(_MT),
        details={name: part for name, part in details.items() if part},
    )


def write_tmx(path: str | Path | None, entries: Iterable[Entry], langs: tuple[str, str]) -> int:
    """Write the entries, whole or not at all, and return how many. `None` is standard output."""
    codes = [lang.replace("_", "-") for lang in langs]
    written = 0
    skipped = 0
    with open_output(path) as stream:
        stream.write(
            '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
            f'  <header creationtool="{TOOL}" creationtoolversion="{version("fairseq_ape")}" o-tmf="{TOOL}"'
            f' segtype="sentence" adminlang="en" srclang={quote(codes[0])} datatype="unknown"/>\n'
            "  <body>\n".encode()
        )
        for entry in entries:
            markup = _make_tu(entry, codes)
            if NOT_XML.search(markup):
                skipped += 1
            else:
                written += 1
                stream.write(markup.encode())
        stream.write(b"  </body>\n</tmx>\n")
    if skipped:
        log.warning("Left out %d entries with control characters, which XML cannot hold", skipped)
    return written


def _take_own_properties(unit: Element) -> dict[str, str]:
    """Remove the properties that are fields of an entry, and return them."""
    own = {}
    for prop in unit.findall("{*}prop"):
        kind = prop.get("type", "")
        if kind in (_CONTEXT, _PLURAL, _ORIGIN, _MT) and kind not in own:
            own[kind] = prop.text or ""
            unit.remove(prop)
    return own


def _read_part(element: Element) -> _Part:
    """An export states its own languages, and TMX has no other attributes in a namespace."""
    attributes = {
        name: value for name, value in element.items() if name not in ("lang", "srclang") and "{" not in name
    }
    notes = [markup_of(each) for each in element if name_of(each) in ("note", "prop")]
    return {key: value for key, value in (("attributes", attributes), ("notes", notes)) if value}


def _last_change(parts: Iterable[_Part]) -> datetime | None:
    """Some tools date a unit, and others its variants."""
    attributes = (part.get("attributes", {}) for part in parts)
    dates = (parse_iso_date(each.get(name)) for each in attributes for name in ("changedate", "creationdate"))
    return max(filter(None, dates), default=None)


def _make_tu(entry: Entry, codes: list[str]) -> str:
    unit, source, target = (entry.details.get(name, {}) for name in ("unit", "source", "target"))
    attributes = dict(unit.get("attributes", {}))
    if entry.date and entry.date != _last_change((unit, source, target)):
        attributes["changedate"] = entry.date.astimezone(UTC).strftime("%Y%m%dT%H%M%SZ")
    own = {_CONTEXT: entry.context, _PLURAL: entry.plural, _ORIGIN: entry.origin, _MT: entry.mt}
    lines = [
        f"<prop type={quote(kind)}>{escape(str(value))}</prop>"
        for kind, value in own.items()
        if value is not None
    ]
    lines += unit.get("notes", [])
    for code, part, seg in zip(codes, (source, target), _segs(entry, source, target), strict=True):
        start = _start_tag("tuv", {"xml:lang": code, **part.get("attributes", {})})
        lines.append(f"{start}{''.join(part.get('notes', []))}{seg}</tuv>")
    content = "".join(f"      {line}\n" for line in lines)
    return f"    {_start_tag('tu', attributes)}\n{content}    </tu>\n"


def _segs(entry: Entry, source: _Part, target: _Part) -> tuple[str, str]:
    """The segments with their native tags, unless the entry's text has changed since they were read."""
    if "seg" in source and read_segs(source["seg"], target["seg"]) == (entry.source, entry.target):
        return source["seg"], target["seg"]
    return make_seg(entry.source), make_seg(entry.target)


def _start_tag(name: str, attributes: Mapping[str, str]) -> str:
    return f"<{name}" + "".join(f" {key}={quote(value)}" for key, value in attributes.items()) + ">"
