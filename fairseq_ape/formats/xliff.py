"""Reading XLIFF 1.x and 2.x, and the states that Trados (SDLXLIFF) and memoQ (MQXLIFF) add to 1.2."""

from collections.abc import Iterator
from dataclasses import dataclass

from fairseq_ape.formats.inline import TOKEN, Tagged, tokenise
from fairseq_ape.formats.segments import BLANK, TOOL, Segment, Status
from fairseq_ape.formats.xml_reader import NOT_XML, XML_LANG, Element, child, name_of

UNITS = ("trans-unit", "unit")
MEMOQ = "MQXliff"

_APPROVED = {
    *("final", "signed-off", "reviewed"),
    *("ApprovedTranslation", "ApprovedSignOff"),
    *("Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"),
}
_CONFIRMED = {*_APPROVED, "Translated", "ManuallyConfirmed", "Confirmed"}
_NOT_STARTED = {"new", "needs-translation", "initial", "Unspecified", "NotStarted"}
_NO_CLAIM = {None, "translated"}  # Engines write "translated" too.
MACHINE_ORIGINS = {
    "mt-suggestion",
    "leveraged-mt",
    "mt",
    "nmt",
    "adaptive-mt",
    "automatic-translation",
    f"{TOOL}:mt",
}
_NOT_MACHINE = {
    *("exact-match", "fuzzy-match", "id-match", "leveraged-tm", "leveraged-glossary"),
    *("leveraged-inherited", "leveraged-repository", "tm-suggestion", f"{TOOL}:match"),
    *("tm", "interactive", "auto-propagated", "auto-aligned", "document-match"),
    *("PreTranslated", "PartiallyEdited", "AssembledFromFragments"),
}


@dataclass(frozen=True, slots=True)
class Place:
    """Where a segment stands in the tree."""

    unit: Element
    source: Element
    target: Element | None
    mid: str | None = None  # of its <mrk>, where a 1.2 unit is split into sentences
    record: Element | None = None  # its <segment> in 2.x, or its <sdl:seg>


@dataclass(frozen=True, eq=False, slots=True)
class XliffSegment(Segment):
    place: Place
    tagged: Tagged

    def accepts(self, text: str) -> bool:
        return not NOT_XML.search(text) and self.tagged.fits(text) and Segment.accepts(self, text)


def read_unit(unit: Element, annotations: bool = False) -> Iterator[XliffSegment]:
    """The segments of a `<trans-unit>` or a `<unit>`."""
    lineage = [unit, *unit.iterancestors()]
    file = next((each for each in lineage if name_of(each) == "file"), lineage[-1])
    translate = next((each.get("translate") for each in lineage if each.get("translate")), "yes")
    locked = (
        translate == "no"
        or unit.get("approved") == "yes"
        or unit.get("restype") == "x-gettext-domain-header"
        or _has_lock(unit)
    )
    for number, (place, state, origin, held) in enumerate(
        _read_2(unit) if name_of(unit) == "unit" else _read_1(unit)
    ):
        tagged = tokenise(place.source, place.target, annotations)
        yield XliffSegment(
            tagged.source,
            tagged.target,
            _status(tagged, state, origin),
            locked or held or state in _APPROVED,
            (unit.get("id", ""), place.mid or str(number)),
            (
                file.get("source-language") or lineage[-1].get("srcLang") or place.source.get(XML_LANG),
                file.get("target-language") or lineage[-1].get("trgLang") or _lang(place.target),
            ),
            place,
            tagged,
        )


def sentences(element: Element | None) -> dict[str, Element]:
    """The sentence marks in a 1.2 `<seg-source>` or `<target>`, by id."""
    marks = () if element is None else element.iter("{*}mrk")
    return {mark.get("mid", ""): mark for mark in marks if mark.get("mtype") == "seg"}


_Found = tuple[Place, str | None, str | None, bool]  # with its state, its origin and whether it is locked


def _read_1(unit: Element) -> Iterator[_Found]:
    source, target = child(unit, "source"), child(unit, "target")
    if source is None:
        return
    state, origin = (None, None) if target is None else (target.get("state"), target.get("state-qualifier"))
    approved = state in _APPROVED
    if status := unit.get(f"{{{MEMOQ}}}status"):
        state = origin = status
    elif unit.get("approved") == "yes" and state in _NO_CLAIM:
        state = "final"
    matches = {each.get("mid") for each in unit.iterchildren("{*}alt-trans") if each.get("origin") == TOOL}
    sources, targets = sentences(child(unit, "seg-source")), sentences(target)
    blank = target is None or not (len(target) or (target.text or "").strip(BLANK))
    if not sources or not (targets or blank):
        yield Place(unit, source, target), state, origin, approved
        return
    records = {record.get("id"): record for record in unit.iterfind("{*}seg-defs/{*}seg")}
    for mid, mark in sources.items():
        record = records.get(mid.replace("_x0020_", " "), records.get(mid))  # as Trados names split segments
        place = Place(unit, mark, targets.get(mid), mid, record)
        held = approved or not (blank or mid in targets)
        if record is None:
            yield place, state, "tm" if mid in matches else origin, held
        else:
            yield place, record.get("conf", "Unspecified"), record.get("origin"), held or _has_lock(record)


def _read_2(unit: Element) -> Iterator[_Found]:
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
            yield Place(unit, source, child(part, "target"), None, part), part.get("state"), origin, held


def _status(tagged: Tagged, state: str | None, origin: str | None) -> Status:
    source, target = tagged.source.strip(BLANK), tagged.target.strip(BLANK)
    words = [TOKEN.sub("", text).strip(BLANK) for text in (source, target)]
    # Some tools put the source's tags into an empty target.
    if not target or (words[0] and not words[1] and {*TOKEN.findall(target)} <= {*TOKEN.findall(source)}):
        return Status.EMPTY
    if state in _CONFIRMED:
        return Status.CONFIRMED
    if origin in _NOT_MACHINE:
        return Status.CONFIRMED if state == "translated" else Status.DRAFT
    if origin in MACHINE_ORIGINS:
        return Status.MACHINE
    if target == source and (state in _NOT_STARTED or origin == "source"):
        return Status.EMPTY
    return Status.UNMARKED if state in _NO_CLAIM else Status.MACHINE


def _has_lock(element: Element) -> bool:
    """Each tool has its own `locked` attribute."""
    return any(
        key.rpartition("}")[2] == "locked" and value.lower() not in ("false", "no", "0", "")
        for key, value in element.items()
    )


def _lang(element: Element | None) -> str | None:
    return None if element is None else element.get(XML_LANG)
