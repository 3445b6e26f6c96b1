"""Writing targets into XLIFF, marked for review as each dialect does it, with notes for the translator."""

from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from fairseq_ape.errors import InputError
from fairseq_ape.formats.base_job import Change, Job, is_finished, revised_notes
from fairseq_ape.formats.inline import TOKEN, keeps_tags
from fairseq_ape.formats.notes import TOOL, Note
from fairseq_ape.formats.segments import Repeats, Status
from fairseq_ape.formats.xliff import (
    UNITS,
    Place,
    TaggedSegment,
    XliffSegment,
    our_matches,
    our_notes,
    read_unit,
    sentences,
)
from fairseq_ape.formats.xliff_states import MACHINE_ORIGINS, MEMOQ, PHRASE
from fairseq_ape.formats.xml_patch import Splice, XmlFile, XmlPatch, prefixed, with_attributes
from fairseq_ape.formats.xml_reader import NOT_XML, XML_SPACE, Element, child, escape, name_of, stream_from

NEW_TAGS = "The stored translation has tags that this source lacks. Check them."

_BEFORE_EXTENSIONS = ("source", "seg-source", "target", "context-group", "count-group", "note", "alt-trans")
_Attributes = dict[str, str | None]
_Draft = tuple[XliffSegment, Change]
_FINISHED: _Attributes = {"state": "translated", "state-qualifier": None}


class XliffJob(Job[TaggedSegment]):
    _lacks_target_language = False  # which XLIFF 2 requires as soon as there is a target

    def _read(self) -> Iterator[tuple[int, TaggedSegment]]:
        repeats = Repeats()
        for number, unit in enumerate(self._stream_units()):
            ancestors = list(unit.iterancestors())
            if any(name_of(each) in UNITS for each in ancestors):
                raise InputError(f"{self.path}, line {unit.sourceline}: a unit stands inside another")
            root = ancestors[-1]
            self._lacks_target_language = bool(root.get("srcLang")) and not root.get("trgLang")
            for segment in read_unit(unit, repeats, annotations=True):
                yield number, segment.detached()

    def _render(self) -> Iterator[bytes]:
        file = XmlFile(self._original, self.path)
        return file.spliced(self._splices(file))

    def _stream_units(self) -> Iterator[Element]:
        return stream_from(BytesIO(self._original), self.path, ("xliff",), UNITS)

    def _splices(self, file: XmlFile) -> Iterator[Splice]:
        if self._lacks_target_language and self.langs[1]:
            yield file.set_root_attributes("xliff", {"trgLang": self.langs[1].replace("_", "-")})
        units = zip(self._changed_units(), self._stream_units(), file.locate(UNITS), strict=False)
        for changes, unit, (start, end) in units:
            if changes:
                patch = XmlPatch(file, unit, start, end)
                _edit_unit(patch, unit, changes)
                yield start, end, patch.result()


def _edit_unit(patch: XmlPatch, unit: Element, changes: dict[str, Change]) -> None:
    segments = list(read_unit(unit, annotations=True))
    drafts = []
    for segment in segments:
        change = changes.get(segment.part)
        if change and change.text:
            if segment.new_tags(change.text):
                changes[segment.part] = replace(change, warnings=(*change.warnings, NEW_TAGS))
            drafts.append((segment, change))
    notes = revised_notes(segments, changes, shared_mark=segments[0].place.record is None)
    if name_of(unit) == "unit":
        for draft in drafts:
            _write_target(patch, draft[0].place.record, [draft], draft[1].confirmed)
        _write_notes_2(patch, unit, notes)
        return
    if drafts:
        _write_target(patch, unit, drafts, is_finished(segments, changes))
    emptied = [segment for segment in segments if segment.part in changes and not segment.target]
    outdated = {segment.place.mid for segment in (*emptied, *(segment for segment, _ in drafts))}
    matches = [each for each in our_matches(unit) if each.get("mid", each.get("extradata")) in outdated]
    _write_notes_1(patch, unit, notes, matches)


def _write_target(patch: XmlPatch, parent: Element, drafts: list[_Draft], finished: bool) -> None:
    """Set the `<target>` of a 1.2 unit, in which several sentences may have changed, or of a 2.x segment."""
    target, segmented = child(parent, "target"), child(parent, "seg-source")
    source = child(parent, "source") if segmented is None else segmented
    assert source is not None
    markups = {segment.place: _markup(patch, segment, change.text or "") for segment, change in drafts}
    first = drafts[0][0].place
    content: str | None = None
    if first.mid is None:
        content = markups[first]
    elif first.target is None:  # A new target repeats the source's sentence marks.
        new = {place.source: markup for place, markup in markups.items()}
        content = patch.content_with(source, {mark: new.get(mark, "") for mark in sentences(source).values()})
    else:
        for place, markup in markups.items():
            patch.set_content(place.target, markup)

    attributes: _Attributes = {}
    suggestions = []
    for segment, change in drafts:
        place = segment.place
        is_own = change.status is not Status.MACHINE
        marks = (
            _translators_marks(place, change.confirmed) if is_own else _review_marks(place, change.percent)
        )
        if marks:
            patch.set_attributes(place.unit if place.record is None else place.record, marks)
        else:
            attributes = _FINISHED if finished else _review_state(segment, change)
            if change.percent is not None:
                suggestions.append(_alt_trans(patch, segment, change))

    if target is None:
        attributes = {"xml:space": source.get(XML_SPACE), **attributes}
        patch.add_after(source, _element(source, "target", attributes, content or ""))
    else:
        patch.set_attributes(target, attributes)
        if content is not None:
            patch.set_content(target, content)
    for suggestion in suggestions:
        patch.add_after(source if target is None else target, suggestion)


def _markup(patch: XmlPatch, segment: XliffSegment, text: str) -> str:
    """`text` as XML, with its tags and CDATA sections spelt as the file spells them."""
    place = segment.place
    as_cdata = patch.holds_cdata(place.target if segment.target else place.source)
    new_tags = segment.new_tags(text)
    pieces = []
    for piece in TOKEN.split(text):
        closes = piece.startswith("</")
        if piece in new_tags:
            pieces.append(_plain_tag(segment, piece))
        elif not (code := segment.tagged.codes.get(piece)):
            pieces.append(patch.file.text_as_xml(piece, as_cdata))
        elif code.end is code.node:
            pieces.append(patch.end_tag(code.node) if closes else patch.start_tag(code.node))
        else:
            pieces.append(patch.whole(code.end if closes else code.node))
    return "".join(pieces)


def _plain_tag(segment: XliffSegment, token: str) -> str:
    """A tag for a token that only the stored translation has."""
    place = segment.place
    paired, lone = ("pc", "ph") if name_of(place.unit) == "unit" else ("g", "x")
    if token.startswith("</"):
        return f"</{prefixed(place.source, paired)}>"
    tag = f"<{prefixed(place.source, lone)}/>" if "x" in token else f"<{prefixed(place.source, paired)}>"
    return with_attributes(tag, {"id": f"{TOOL}-{segment.key[-1]}-{token.strip('</gx>')}"})


def _translators_marks(place: Place, confirmed: bool) -> _Attributes:
    """As `_review_marks`, for a translator's own text."""
    prefixes = _prefixes(place)
    if name_of(place.unit) == "unit":
        return {"state": "translated" if confirmed else "initial", "subState": None}
    if place.record is not None:
        conf = "Translated" if confirmed else "Draft"
        return {"conf": conf, "origin": "interactive", "origin-system": None, "percent": None}
    if mq := prefixes.get(MEMOQ):
        return {f"{mq}:status": "ManuallyConfirmed" if confirmed else "PartiallyEdited"}
    if m := prefixes.get(PHRASE):
        return {f"{m}:confirmed": "1" if confirmed else "0", f"{m}:level-edited": "true"}
    return {}


def _prefixes(place: Place) -> dict[str, str]:
    return {name: prefix for prefix, name in place.unit.nsmap.items() if prefix}


def _review_marks(place: Place, percent: int | None) -> _Attributes:
    """A draft's state as XLIFF 2, Trados, memoQ or Phrase keep it. Plain 1.2 keeps it on the target."""
    score = None if percent is None else str(percent)
    origin = "tm" if score else "mt"
    prefixes = _prefixes(place)
    marks: _Attributes = {}
    if name_of(place.unit) == "unit":
        # CAT tools open the next state, "translated", as confirmed.
        marks = {"state": "initial", "subState": f"{TOOL}:match-{score}" if score else f"{TOOL}:mt"}
    elif place.record is not None:
        marks = {"conf": "Draft"}
        if score or place.record.get("origin") not in MACHINE_ORIGINS:  # An engine keeps its credit.
            marks |= {"origin": origin, "origin-system": TOOL, "percent": score, "text-match": None}
    elif mq := prefixes.get(MEMOQ):
        marks = {f"{mq}:status": "PreTranslated" if score else "MachineTranslated", f"{mq}:percent": score}
    elif m := prefixes.get(PHRASE):
        marks = {f"{m}:confirmed": "0", f"{m}:trans-origin": origin, f"{m}:score": str((percent or 0) / 100)}
        if place.unit.get(f"{{{PHRASE}}}level-edited"):
            marks[f"{m}:level-edited"] = "false"
    return marks


def _review_state(segment: XliffSegment, change: Change) -> _Attributes:
    state: _Attributes = {"state": "needs-review-translation"}
    if segment.part:  # A qualifier would speak for all the sentences of the unit.
        return state
    if change.status is Status.DRAFT:
        return state | {"state-qualifier": None}
    if change.percent is None:
        return state | {"state-qualifier": "mt-suggestion"}
    return state | {"state-qualifier": "exact-match" if change.percent == 100 else "fuzzy-match"}


def _alt_trans(patch: XmlPatch, segment: XliffSegment, change: Change) -> str:
    """The match, as a CAT tool shows it beside the segment."""
    place = segment.place
    sides = (
        {"source": change.match[0], "target": change.match[1]} if change.match else {"target": change.text}
    )
    content = ""
    for name, text in sides.items():
        text = NOT_XML.sub("", text or "")
        if not keeps_tags(text, segment.source, "", segment.pinned):
            text = TOKEN.sub("", text)
        content += _element(place.unit, name, {}, _markup(patch, segment, text))
    # The schema lets `mid` refer only to a sentence that stands in no tag.
    link = "mid" if name_of(place.source.getparent()) == "seg-source" else "extradata"
    attributes = {link: place.mid, "match-quality": f"{change.percent}%", "origin": TOOL}
    return _element(place.unit, "alt-trans", attributes, content)


def _write_notes_1(patch: XmlPatch, unit: Element, notes: list[Note], matches: list[Element]) -> None:
    """Replace our notes, below those of others, and drop the outdated `matches`."""
    outdated = [*our_notes(unit), *matches]
    for element in outdated:
        patch.remove(element)
    last = [each for each in unit if name_of(each) in _BEFORE_EXTENSIONS and each not in outdated][-1]
    for note in notes:
        patch.add_after(last, _element(unit, "note", {"from": TOOL}, escape(str(note))))


def _write_notes_2(patch: XmlPatch, unit: Element, notes: list[Note]) -> None:
    """A unit has at most one `<notes>`, which cannot be empty and comes before its data and segments."""
    new = [_element(unit, "note", {"category": TOOL}, escape(str(note))) for note in notes]
    outdated = our_notes(unit)
    group = child(unit, "notes")
    others = [] if group is None else [each for each in group.iterchildren("{*}note") if each not in outdated]
    if others:
        for element in outdated:
            patch.remove(element)
        for markup in new:
            patch.add_after(others[-1], markup)
        return
    if group is not None:
        patch.remove(group)
    if new:
        following = next(unit.iterchildren("{*}originalData", "{*}segment", "{*}ignorable"))
        patch.add_before(following, _element(unit, "notes", {}, "".join(new)))


def _element(sibling: Element, name: str, attributes: _Attributes, content: str) -> str:
    name = prefixed(sibling, name)
    return f"{with_attributes(f'<{name}>', attributes)}{content}</{name}>"
