"""Whose text an XLIFF target is, by the states of the standard, Trados, memoQ and Phrase."""

from dataclasses import dataclass
from datetime import datetime

from fairseq_ape.formats.dates import parse_iso_date, parse_local_date, parse_unix_time
from fairseq_ape.formats.inline import TOKEN
from fairseq_ape.formats.notes import TOOL
from fairseq_ape.formats.segments import BLANK, Status, is_stub
from fairseq_ape.formats.xml_reader import Element

MEMOQ = "MQXliff"
PHRASE = "http://www.memsource.com/mxlf/2.0"
TRADOS = "http://sdl.com/FileTypes/SdlXliff/1.0"

MACHINE_ORIGINS = {
    *("mt-suggestion", "leveraged-mt", f"{TOOL}:mt"),
    *("mt", "nmt", "adaptive-mt", "automatic-translation"),
}
_OTHER_ORIGINS = {
    *("exact-match", "fuzzy-match", "id-match", "leveraged-tm", "leveraged-glossary"),
    *("leveraged-inherited", "leveraged-repository", "tm-suggestion", f"{TOOL}:match"),
    *("tm", "interactive", "auto-propagated", "auto-aligned", "document-match"),
    *("PreTranslated", "PartiallyEdited", "Edited", "AssembledFromFragments"),
}
_APPROVED = {
    *("final", "signed-off", "reviewed"),
    *("ApprovedTranslation", "ApprovedSignOff"),
    *("Reviewer1Confirmed", "Reviewer2Confirmed", "Proofread"),
}
_CONFIRMED = {*_APPROVED, "translated", "Translated", "ManuallyConfirmed", "Confirmed"}
_NOT_STARTED = {"new", "initial", "Unspecified", "NotStarted"}


@dataclass(frozen=True, slots=True)
class Marks:
    """What a tool has recorded about a target."""

    state: str | None
    origin: str | None
    held: bool = False

    @property
    def locked(self) -> bool:
        return self.held or self.state in _APPROVED or self.rejected

    @property
    def rejected(self) -> bool:
        """Each dialect has its own words for it: `Rejected`, `RejectedSignOff`, `rejected-grammar`."""
        return self.state not in _CONFIRMED and "rejected" in f"{self.state} {self.origin}".lower()

    def status(self, source: str, target: str, name: str) -> Status:
        """A tool that confirms a target may leave its origin as it was, so the state comes first."""
        if _is_blank(source, target) or is_stub(target, source, name) or self.state == "needs-translation":
            return Status.EMPTY
        if self.state in _CONFIRMED:
            return Status.CONFIRMED
        if self.rejected:
            return Status.REJECTED
        if self.origin in _OTHER_ORIGINS:
            return Status.DRAFT
        if self.origin in MACHINE_ORIGINS:
            return Status.MACHINE
        if target == source and (self.state in _NOT_STARTED or self.origin == "source"):
            return Status.EMPTY
        return Status.MACHINE if self.state else Status.UNMARKED


def unit_marks(unit: Element, target: Element | None) -> Marks:
    """The marks of a 1.2 unit."""
    state = None if target is None else target.get("state")
    origin = None if target is None else target.get("state-qualifier")
    held = state in _APPROVED
    if status := unit.get(f"{{{MEMOQ}}}status"):
        return Marks(status, status, held)
    if step := unit.get(f"{{{PHRASE}}}confirmed"):  # the workflow step in which it was confirmed
        edited = unit.get(f"{{{PHRASE}}}level-edited") == "true"
        is_mt = unit.get(f"{{{PHRASE}}}trans-origin", "").lower() == "mt" and not edited
        return Marks(
            "Draft" if step in ("0", "false") else "Confirmed", "mt" if is_mt else "interactive", held
        )
    if unit.get("approved") == "yes" and state is None:
        state = "final"
    return Marks(state, origin, held)


def last_change(unit: Element, record: Element | None) -> datetime | None:
    """When a target was last changed. The standard has no place for that, so each tool has its own."""
    if stamp := unit.get(f"{{{MEMOQ}}}lastchangedtimestamp"):
        return parse_iso_date(stamp)
    if milliseconds := unit.get(f"{{{PHRASE}}}modified-at"):
        return parse_unix_time(milliseconds)
    value = None if record is None else record.find("{*}value[@key='modified_on']")
    return None if value is None else parse_local_date(value.text or "", day_first=False)


def has_lock(element: Element) -> bool:
    """Each tool has its own `locked` attribute."""
    return any(
        key.rpartition("}")[2] == "locked" and value.lower() not in ("false", "no", "0", "")
        for key, value in element.items()
    )


def _is_blank(source: str, target: str) -> bool:
    """Some tools put the source's tags into an empty target."""
    if TOKEN.sub("", target).strip(BLANK):
        return False
    has_words = bool(TOKEN.sub("", source).strip(BLANK))
    return not target or (has_words and {*TOKEN.findall(target)} <= {*TOKEN.findall(source)})
