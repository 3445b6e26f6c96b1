"""Reading the units of XLIFF 1.x and 2.x as segments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from functools import lru_cache

from fairseq_ape.formats.inline import TOKEN, Tagged, is_well_formed, keeps_tags, tokenise
from fairseq_ape.formats.notes import DRAFT, TOOL, parse_note
from fairseq_ape.formats.segments import BLANK, Repeats, Segment, Status, noted_status
from fairseq_ape.formats.xliff_states import MEMOQ, PHRASE, TRADOS, Marks, has_lock, unit_marks
from fairseq_ape.formats.xml_reader import NOT_XML, XML_LANG, XML_SPACE, Element, child, name_of

UNITS = ("trans-unit", "unit")

_SIZE_RESTRICTION = "{urn:oasis:names:tc:xliff:sizerestriction:2.0}sizeRestriction"
_LINE_BREAK = re.compile(r"(?<=\S)[ \t]*\n([ \t]*)(?=(\S))")


@dataclass(frozen=True, slots=True)
class Place:
    """Where a segment stands in the tree."""

    unit: Element
    source: Element
    target: Element | None
    mid: str | None = None  # of its <mrk>, where a 1.2 unit is split into sentences
    record: Element | None = None  # its <segment> in 2.x, or its <sdl:seg>


@dataclass(frozen=True, eq=False, slots=True)
class TaggedSegment(Segment):
    pinned: bool  # Its tags must keep their order.
    listed: bool  # Its tool keeps a list of the tags, and knows no others.

    def accepts(self, text: str, exact: bool = False) -> bool:
        if NOT_XML.search(text):
            return False
        if keeps_tags(text, self.padded_source, self.padded_target if self.target else "", self.pinned):
            return Segment.accepts(self, text, exact)
        return exact and is_well_formed(text) and not (self.listed and self.new_tags(text))

    def new_tags(self, text: str) -> set[str]:
        """The tags in `text` that this segment does not have."""
        return {*TOKEN.findall(text)} - {*TOKEN.findall(self.padded_source + self.padded_target)}


@dataclass(frozen=True, eq=False, slots=True)
class XliffSegment(TaggedSegment):
    """A segment with its elements, which last only as long as its unit is being read."""

    place: Place
    tagged: Tagged

    def detached(self) -> TaggedSegment:
        return TaggedSegment(**{name: getattr(self, name) for name in _DETACHED_FIELDS})


_DETACHED_FIELDS = [each.name for each in fields(TaggedSegment)]


def read_unit(
    unit: Element, repeats: Repeats | None = None, annotations: bool = False
) -> Iterator[XliffSegment]:
    """The segments of a `<trans-unit>` or a `<unit>`. Give the same `repeats` for all units of a file."""
    repeats = repeats or Repeats()
    lineage = [unit, *unit.iterancestors()]
    locked = (
        _inherited(lineage, "translate") == "no"
        or unit.get("approved") == "yes"
        or unit.get("restype") == "x-gettext-domain-header"
        or has_lock(unit)
    )
    namespaces = unit.nsmap.values()
    id_ = unit.get("id", "")
    # An id with a digit is a serial number or a hash, which says nothing about another job's unit.
    name = unit.get("resname") or unit.get("name") or ("" if re.search(r"\d", id_) else id_)
    all_notes = [parse_note(note.text or "") for note in our_notes(unit)]
    found = list(_read_2(unit) if name_of(unit) == "unit" else _read_1(unit))
    for number, (place, marks) in enumerate(found):
        tagged = tokenise(place.source, place.target, annotations)
        source, target = tagged.source, tagged.target
        # Trados never says so, but its line breaks are those of the document.
        if "\n" in source + target and TRADOS not in namespaces and not _preserves_space(place):
            source, target = _unwrap(source), _unwrap(target)
        part = f"sentence {number + 1}" if len(found) > 1 else ""
        own_notes = tuple(note for note in all_notes if note.part == part)
        status = marks.status(source.strip(BLANK), target.strip(BLANK), name or id_)
        is_noted = (part and place.record is None) or any(note.topic == DRAFT for note in own_notes)
        if is_noted and status in (Status.MACHINE, Status.DRAFT):
            status = noted_status(own_notes, status)
        yield XliffSegment(
            source,
            target,
            status,
            locked=locked or marks.locked,
            key=(id_, place.mid or str(number)),
            langs=_langs(lineage, place),
            context=repeats.context(name or None, source, id_=id_),
            max_width=_max_width(lineage),
            part=part,
            notes=own_notes,
            pinned=tagged.pinned,
            listed=any(tool in namespaces for tool in (TRADOS, MEMOQ, PHRASE)),
            place=place,
            tagged=tagged,
        )


def sentences(element: Element | None) -> dict[str, Element]:
    """The sentence marks in a 1.2 `<seg-source>` or `<target>`, by id."""
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


def our_notes(unit: Element) -> list[Element]:
    return [note for note in unit.iter("{*}note") if TOOL in (note.get("from"), note.get("category"))]


def our_matches(unit: Element) -> list[Element]:
    return [each for each in unit.iterchildren("{*}alt-trans") if each.get("origin") == TOOL]


def _read_1(unit: Element) -> Iterator[tuple[Place, Marks]]:
    source, target = child(unit, "source"), child(unit, "target")
    if source is None:
        return
    marks = unit_marks(unit, target)
    sources, targets = sentences(child(unit, "seg-source")), sentences(target)
    blank = target is None or not (len(target) or (target.text or "").strip(BLANK))
    if not sources or not (targets or blank):
        yield Place(unit, source, target), marks
        return
    matched = {each.get("mid") for each in our_matches(unit)}
    records = {record.get("id"): record for record in unit.iterfind("{*}seg-defs/{*}seg")}
    for mid, mark in sources.items():
        record = records.get(mid.replace("_x0020_", " "), records.get(mid))  # as Trados names split segments
        place = Place(unit, mark, targets.get(mid), mid, record)
        held = marks.held or not (blank or mid in targets)
        if record is None:
            yield place, replace(marks, origin="tm" if mid in matched else marks.origin, held=held)
        else:
            yield (
                place,
                Marks(record.get("conf", "Unspecified"), record.get("origin"), held or has_lock(record)),
            )


def _read_2(unit: Element) -> Iterator[tuple[Place, Marks]]:
    spans: dict[str | None, str] = {}  # <sm translate="no"/> holds until its <em/>, across segments.
    for part in unit.iterchildren("{*}segment", "{*}ignorable"):
        if (source := child(part, "source")) is None:
            continue
        held = next(reversed(spans.values()), "yes") == "no"
        for mark in source.iter("{*}sm", "{*}em"):
            if name_of(mark) == "em":
                spans.pop(mark.get("startRef"), None)
            elif mark.get("translate"):
                spans[mark.get("id")] = mark.get("translate")
                held |= mark.get("translate") == "no"
        if name_of(part) == "segment":
            origin = part.get("subState", "").rstrip("0123456789").removesuffix("-")
            yield (
                Place(unit, source, child(part, "target"), None, part),
                Marks(part.get("state"), origin, held),
            )


def _inherited(lineage: list[Element], attribute: str) -> str | None:
    for element in lineage:
        if value := element.get(attribute):
            return value
    return None


def _preserves_space(place: Place) -> bool:
    sides = (side for side in (place.source, place.target) if side is not None)
    return any(_inherited([side, *side.iterancestors()], XML_SPACE) == "preserve" for side in sides)


def _unwrap(text: str) -> str:
    """Join the lines that an editor has wrapped: those that are indented, or go on in lower case."""
    return _LINE_BREAK.sub(lambda found: " " if found[1] or found[2].islower() else found[0], text)


def _max_width(lineage: list[Element]) -> int | None:
    """XLIFF 1.2 counts pixels unless it says otherwise, and 2.x gives a maximum or `minimum,maximum`."""
    if _inherited(lineage, "size-unit") == "char":
        width = _inherited(lineage, "maxwidth") or ""
    else:
        width = lineage[0].get(_SIZE_RESTRICTION, "").rpartition(",")[2]
    return int(width) if re.fullmatch(r"\d{1,9}", width) else None


def _langs(lineage: list[Element], place: Place) -> tuple[str | None, str | None]:
    root = lineage[-1]
    source = _inherited(lineage, "source-language") or root.get("srcLang") or place.source.get(XML_LANG)
    target = _inherited(lineage, "target-language") or root.get("trgLang")
    if not target and place.target is not None:
        target = place.target.get(XML_LANG)
    return _shared((source, target))


@lru_cache(maxsize=16)
def _shared(langs: tuple[str | None, str | None]) -> tuple[str | None, str | None]:
    """One copy of a pair, for a job's million segments."""
    return langs
