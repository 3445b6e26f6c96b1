"""Writing targets into a PO file, flagged as fuzzy. Only the lines of the changed entries differ."""

import logging
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from io import BytesIO

from fairseq_ape.formats.po import CHARSET, ESCAPES, MATCH_COMMENT, Entry, PoReader, PoSegment
from fairseq_ape.formats.segments import Change, Job, Status

log = logging.getLogger(__name__)

_WIDTH = 79  # as gettext's own tools wrap
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in ESCAPES.items()})


class PoJob(Job[PoSegment]):
    def _read(self) -> Iterator[PoSegment]:
        self._reader = PoReader(BytesIO(self._original), self.path)
        segments = list(self._reader)
        if any(segment.entry.fuzzy for segment in segments):
            return iter(segments)
        # Where nothing is flagged, a missing flag does not tell a person's work from MT.
        return (replace(each, status=Status.UNMARKED) if each.finished else each for each in segments)

    def _render(self, changes: dict[PoSegment, Change]) -> bytes:
        encoding = self._reader.encoding
        text = self._original.decode(encoding)
        bom = "\ufeff" * text.startswith("\ufeff")
        lines = text.removeprefix(bom).split("\n")
        carriage_return = "\r" * lines[0].endswith("\r")
        new: dict[int, list[str]] = {}  # what replaces a line
        above: dict[int, list[str]] = defaultdict(list)

        def set_field(entry: Entry, keyword: str, value: str) -> None:
            new.update({number: [] for number in entry.lines[keyword]})
            new[entry.lines[keyword].start] = _field(keyword, value)

        percents: dict[int, tuple[Entry, list[int]]] = {}
        for segment, change in changes.items():
            set_field(segment.entry, segment.keyword, change.text)
            scores = percents.setdefault(id(segment.entry), (segment.entry, []))[1]
            scores += [] if change.percent is None else [change.percent]
        for entry, scores in percents.values():
            _flag(entry, min(scores, default=None), new, above)

        header = self._reader.header
        try:
            "".join(change.text for change in changes.values()).encode(encoding)
        except UnicodeError:
            log.warning("%s: saved as UTF-8, since %s cannot hold the new targets", self.path, encoding)
            encoding = "utf-8"
        if header and (encoding != self._reader.encoding or "charset=CHARSET" in header.fields["msgstr"]):
            set_field(header, "msgstr", CHARSET.sub("UTF-8", header.fields["msgstr"], count=1))

        output = []
        for number, line in enumerate(lines):
            output += [each + carriage_return for each in above.get(number, ())]
            output += [each + carriage_return for each in new[number]] if number in new else [line]
        if len(lines) - 1 in new:  # The file has no final line break.
            output[-1] = output[-1].removesuffix("\r")
        return (bom + "\n".join(output)).encode(encoding)


def _flag(entry: Entry, percent: int | None, new: dict[int, list[str]], above: dict[int, list[str]]) -> None:
    """Comments go in gettext's order: the translator's, those from the code, flags, the previous source."""
    first_field = next(iter(entry.lines.values())).start

    def first(*prefixes: str) -> int:
        return next((number for number, line in entry.comments.items() if line[:2] in prefixes), first_field)

    new.update({number: [] for number, line in entry.comments.items() if line.startswith(MATCH_COMMENT)})
    if percent is not None:
        above[first("#.", "#:", "#,", "#|")].append(f"{MATCH_COMMENT}{percent}% match")
    if entry.fuzzy:
        return
    flags = [number for number, line in entry.comments.items() if line.startswith("#,")]
    if flags:  # gettext heeds only the last line of flags.
        new[flags[-1]] = [f"#, fuzzy, {entry.comments[flags[-1]][2:].strip()}".rstrip(", ")]
    else:
        above[first("#|")].append("#, fuzzy")


def _field(keyword: str, value: str) -> list[str]:
    whole = f'{keyword} "{value.translate(_ESCAPED)}"'
    if len(whole) <= _WIDTH and "\n" not in value[:-1]:
        return [whole]
    rows = [""]
    for word in re.findall(r"[^ \n]+ *\n?| +\n?|\n", value):
        escaped = word.translate(_ESCAPED)
        if rows[-1] and len(rows[-1]) + len(escaped) + 2 > _WIDTH:
            rows.append("")
        rows[-1] += escaped
        if word.endswith("\n"):
            rows.append("")
    return [f'{keyword} ""', *(f'"{row}"' for row in rows if row)]
