"""Writing targets into a PO file, drafts flagged as fuzzy. Only the lines of the changed entries differ."""

import codecs
import logging
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from io import BytesIO
from itertools import islice

from fairseq_ape.formats.base_job import Change, Job, is_finished, revised_notes
from fairseq_ape.formats.notes import STAND_IN, Note
from fairseq_ape.formats.po import CHARSET, OUR_COMMENT, Message, PoReader, PoSegment, escape
from fairseq_ape.formats.segments import Repeats, Status

log = logging.getLogger(__name__)

_WIDTH = 79  # as gettext's own tools wrap


class _Edits:
    """Changes to the lines of one entry."""

    def __init__(self, message: Message) -> None:
        self.message = message
        self.replaced: dict[int, list[str]] = {}
        self.above: dict[int, list[str]] = defaultdict(list)

    def set_targets(self, values: dict[str, str | None]) -> None:
        """Give the entry exactly these `msgstr` fields. None leaves one as it is."""
        places = {name: lines for name, lines in self.message.lines.items() if name.startswith("msgstr")}
        for keyword, lines in places.items():
            if values.get(keyword, "") is not None:
                self.replaced.update({number: [] for number in lines})
        last = next(reversed(places.values()))
        for keyword, value in values.items():
            if value is not None:
                self.replaced[places.get(keyword, last).start] += _field(keyword, value)

    def set_notes(self, lines: Iterable[str]) -> None:
        """gettext puts a translator's comments above those from the code, the flags and the old source."""
        self._drop_comments(OUR_COMMENT)
        self.above[self._first_line("#.", "#:", "#,", "#|")] += [OUR_COMMENT + line for line in lines]

    def mark_for_review(self) -> None:
        self._drop_comments("#|")  # which was the source of the old target
        if "fuzzy" in self.message.flags:
            return
        flag_lines = [number for number, line in self.message.comments.items() if line.startswith("#,")]
        if flag_lines:  # gettext heeds only the last line of flags.
            flags = self.message.comments[flag_lines[-1]][2:].strip()
            self.replaced[flag_lines[-1]] = [f"#, fuzzy, {flags}".rstrip(", ")]
        else:
            self.above[self._first_line("#|")].append("#, fuzzy")

    def mark_as_finished(self) -> None:
        self._drop_comments("#|")
        for number, line in self.message.comments.items():
            flags = [flag.strip() for flag in line[2:].split(",")]
            if line.startswith("#,") and "fuzzy" in flags:
                others = ", ".join(flag for flag in flags if flag not in ("fuzzy", ""))
                self.replaced[number] = [f"#, {others}"] if others else []

    def _drop_comments(self, prefix: str) -> None:
        comments = self.message.comments.items()
        self.replaced.update({number: [] for number, line in comments if line.startswith(prefix)})

    def _first_line(self, *prefixes: str) -> int:
        """The first comment of these kinds, or else the first field."""
        numbers = (number for number, line in self.message.comments.items() if line.startswith(prefixes))
        return next(numbers, next(iter(self.message.lines.values())).start)


class PoJob(Job[PoSegment]):
    def _read(self) -> Iterator[tuple[int, PoSegment]]:
        self._reader = PoReader(BytesIO(self._original), self.path)
        repeats = Repeats()
        for number, message in enumerate(self._reader.messages()):
            for segment in self._reader.segments(message, repeats):
                yield number, segment

    def _render(self) -> Iterator[bytes]:
        encoding = self._encoding_for_targets()
        lines = BytesIO(self._original)
        if self._original.startswith(codecs.BOM_UTF8):
            yield lines.read(len(codecs.BOM_UTF8))
        newline = "\r\n" if re.match(rb"[^\n]*\r\n", self._original) else "\n"

        def copy(count: int | None) -> Iterator[bytes]:
            if encoding == self._reader.encoding:
                return islice(lines, count)
            return (line.decode(self._reader.encoding).encode() for line in islice(lines, count))

        def encode(new: list[str], final_break: bool = True) -> bytes:
            text = "".join(line + newline for line in new)
            # A note alone is no reason to change the file's charset.
            return (text if final_break else text.removesuffix(newline)).encode(encoding, "backslashreplace")

        done = 0
        for edits in self._edits(encoding):
            for number in sorted({*edits.above, *edits.replaced}):
                yield from copy(number - done)
                done = number
                yield encode(edits.above[number])
                if number in edits.replaced:
                    yield encode(edits.replaced[number], final_break=next(lines).endswith(b"\n"))
                    done += 1
        yield from copy(None)

    def _encoding_for_targets(self) -> str:
        encoding = self._reader.encoding
        try:
            for change in self._changes.values():
                (change.text or "").encode(encoding)
        except UnicodeError:
            log.warning("%s: saved as UTF-8, since %s cannot hold the new targets", self.path, encoding)
            return "utf-8"
        return encoding

    def _edits(self, encoding: str) -> Iterator[_Edits]:
        reader = PoReader(BytesIO(self._original), self.path)
        for changes, message in zip(self._changed_units(), reader.messages(), strict=False):
            if changes:
                yield _edit_message(message, list(reader.segments(message, Repeats())), changes)
            elif message.is_header:
                header = message.fields["msgstr"]
                if encoding != reader.encoding or "charset=CHARSET" in header:
                    edits = _Edits(message)
                    edits.set_targets({"msgstr": CHARSET.sub("UTF-8", header, count=1)})
                    yield edits


def _edit_message(message: Message, segments: list[PoSegment], changes: dict[str, Change]) -> _Edits:
    edits = _Edits(message)
    notes = revised_notes(segments, changes, shared_mark=True)
    if not any(change.text for change in changes.values()):
        edits.set_notes(map(str, notes))
        return edits
    values: dict[str, str | None] = {}
    for segment in segments:
        change = changes.get(segment.part)
        values[segment.keyword] = change.text if change else None
        if segment.status is Status.EMPTY and not segment.locked and not values[segment.keyword]:
            # A program would show nothing for an empty plural form, and msgfmt refuses it.
            values[segment.keyword] = segment.padded_source
            stand_in = Note(STAND_IN, segment.part, "the source stands in")
            notes += [] if stand_in in notes else [stand_in]
    edits.set_notes(map(str, notes))
    edits.set_targets(values)
    if is_finished(segments, changes):
        edits.mark_as_finished()
    else:
        edits.mark_for_review()
    return edits


def _field(keyword: str, value: str) -> list[str]:
    whole = f'{keyword} "{escape(value)}"'
    if len(whole) <= _WIDTH and "\n" not in value[:-1]:
        return [whole]
    rows = [""]
    for word in re.findall(r"[^ \n]+ *\n?| +\n?|\n", value):
        escaped = escape(word)
        if rows[-1] and len(rows[-1]) + len(escaped) + 2 > _WIDTH:
            rows.append("")
        rows[-1] += escaped
        if word.endswith("\n"):
            rows.append("")
    return [f'{keyword} ""', *(f'"{row}"' for row in rows if row)]
