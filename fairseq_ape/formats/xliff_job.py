"""Writing targets into XLIFF, marked for review as each dialect does it."""

from collections import defaultdict
from collections.abc import Iterator

from fairseq_ape.formats.inline import TOKEN
from fairseq_ape.formats.segments import TOOL, Change, Job
from fairseq_ape.formats.xliff import MACHINE_ORIGINS, MEMOQ, UNITS, Place, XliffSegment, read_unit, sentences
from fairseq_ape.formats.xml_patch import XmlPatch, prefixed, with_attributes
from fairseq_ape.formats.xml_reader import Element, child, escape, name_of, parse

_XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
_Attributes = dict[str, str | None]


class XliffJob(Job[XliffSegment]):
    def _read(self) -> Iterator[XliffSegment]:
        self._root = parse(self._original, self.path, "xliff")
        for unit in self._root.iter(*(f"{{*}}{name}" for name in UNITS)):
            yield from read_unit(unit, annotations=True)

    def _render(self, changes: dict[XliffSegment, Change]) -> bytes:
        patch = XmlPatch(self._original, self._root, self.path)
        by_parent: dict[Element, list[tuple[Place, str, int | None]]] = defaultdict(list)
        for segment, change in changes.items():
            place = segment.place
            parent = place.record if name_of(place.unit) == "unit" else place.unit
            by_parent[parent].append((place, _markup(patch, segment, change.text), change.percent))
        for parent, edits in by_parent.items():
            _write(patch, parent, edits)
        # XLIFF 2 requires the target language as soon as there is a target.
        if self._root.get("srcLang") and not self._root.get("trgLang") and self.langs[1]:
            patch.set_attributes(self._root, {"trgLang": self.langs[1].replace("_", "-")})
        result = patch.result()
        parse(result, f"{self.path} with the new targets", "xliff")
        return result


def _markup(patch: XmlPatch, segment: XliffSegment, text: str) -> str:
    """`text` as XML, with each token spelt as the file spells its tag."""
    pieces = []
    for piece in TOKEN.split(text):
        if not (code := segment.tagged.codes.get(piece)):
            pieces.append(escape(piece).replace("\n", patch.newline))
        elif code.end is code.node:
            pieces.append(patch.end_tag(code.node) if piece[1] == "/" else patch.start_tag(code.node))
        else:
            pieces.append(patch.whole(code.end if piece[1] == "/" else code.node))
    return "".join(pieces)


def _write(patch: XmlPatch, parent: Element, edits: list[tuple[Place, str, int | None]]) -> None:
    """Set the `<target>` of a 1.2 unit, in which several sentences may have changed, or of a 2.x segment."""
    target, segmented = child(parent, "target"), child(parent, "seg-source")
    source = child(parent, "source") if segmented is None else segmented
    assert source is not None
    content: str | None = None
    if edits[0][0].mid is None:
        content = edits[0][1]
    elif edits[0][0].target is None:  # A new target repeats the source's sentence marks.
        new = {place.source: markup for place, markup, _ in edits}
        content = patch.content_with(source, {mark: new.get(mark, "") for mark in sentences(source).values()})
    else:
        for place, markup, _ in edits:
            patch.set_content(place.target, markup)

    attributes: _Attributes = {}
    suggestions = []
    for place, markup, percent in edits:
        if _mark_record(patch, place, percent):
            continue
        attributes = _review_state(place, percent)
        if percent is not None:
            score = {"mid": place.mid, "match-quality": f"{percent}%", "origin": TOOL}
            suggestions.append(_element(source, "alt-trans", score, _element(source, "target", {}, markup)))

    if target is None:
        attributes = {"xml:space": source.get(_XML_SPACE), **attributes}
        patch.add_after(source, _element(source, "target", attributes, content or ""))
    else:
        patch.set_attributes(target, attributes)
        if content is not None:
            patch.set_content(target, content)
    for suggestion in suggestions:
        patch.add_after(source if target is None else target, suggestion)


def _mark_record(patch: XmlPatch, place: Place, percent: int | None) -> bool:
    """Mark a segment where XLIFF 2, Trados or memoQ keep its state. False for plain 1.2."""
    score = None if percent is None else str(percent)
    if name_of(place.unit) == "unit":
        # CAT tools open the next state, "translated", as confirmed.
        detail = f"{TOOL}:match-{score}" if score else f"{TOOL}:mt"
        patch.set_attributes(place.record, {"state": "initial", "subState": detail})
    elif place.record is not None:
        origin = {
            "origin": "tm" if score else "mt",
            "origin-system": TOOL,
            "percent": score,
            "text-match": None,
        }
        from_engine = not score and place.record.get("origin") in MACHINE_ORIGINS  # which keeps its credit
        patch.set_attributes(place.record, {"conf": "Draft", **({} if from_engine else origin)})
    elif mq := next((prefix for prefix, name in place.unit.nsmap.items() if name == MEMOQ), None):
        status = "PreTranslated" if score else "MachineTranslated"
        patch.set_attributes(place.unit, {f"{mq}:status": status, f"{mq}:percent": score})
    else:
        return False
    return True


def _review_state(place: Place, percent: int | None) -> _Attributes:
    qualifier = "mt-suggestion" if percent is None else "exact-match" if percent == 100 else "fuzzy-match"
    # A qualifier would speak for all the sentences of a unit, so those leave it as it is.
    return {
        "state": "needs-review-translation",
        **({"state-qualifier": qualifier} if place.mid is None else {}),
    }


def _element(sibling: Element, name: str, attributes: _Attributes, content: str) -> str:
    name = prefixed(sibling, name)
    return f"{with_attributes(f'<{name}>', attributes)}{content}</{name}>"
