"""Reading gettext's PO files, an entry at a time, with the lines that each field stands on."""

import codecs
import gettext
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.segments import BLANK, TOOL, Segment, Status
from fairseq_ape.text.languages import CODE

ESCAPES = dict(zip('ntrabfv\\"', '\n\t\r\a\b\f\v\\"', strict=True))
CHARSET = re.compile(r"(?<=charset=)[\w.:-]+")
MATCH_COMMENT = f"# {TOOL}: "

_FIELD = re.compile(r'(?:(msgctxt|msgid_plural|msgid|msgstr(?:\[\d{1,3}\])?)\s*)?"([^"\\]*(?:\\.[^"\\]*)*)"')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(.)")
_ORDER = re.compile(r"(msgctxt )?msgid (msgstr|msgid_plural( msgstr\[\d+\])+)")


@dataclass(slots=True)
class Entry:
    """One message. Lines are counted from 0."""

    comments: dict[int, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, range] = field(default_factory=dict)

    @property
    def is_header(self) -> bool:
        return not self.fields["msgid"] and self.fields.keys() == {"msgid", "msgstr"}

    @property
    def fuzzy(self) -> bool:
        return any(
            line[:2] == "#," and "fuzzy" in re.split(r"[,\s]+", line) for line in self.comments.values()
        )


@dataclass(frozen=True, eq=False, slots=True)
class PoSegment(Segment):
    entry: Entry
    keyword: str  # msgstr, or msgstr[n] for a plural form
    typical: bool  # False for the further plural forms, which have no source of their own

    def accepts(self, text: str) -> bool:
        return "\0" not in text and Segment.accepts(self, text)


class PoReader:
    """Iterates over the segments in a PO file's lines. `header` and `encoding` are set on the way."""

    def __init__(self, lines: Iterable[bytes], path: str | Path) -> None:
        self.path = path
        self.header: Entry | None = None
        self.encoding = "utf-8"
        self._lines = iter(lines)

    def __iter__(self) -> Iterator[PoSegment]:
        langs: tuple[str | None, str | None] = (None, None)
        singular, plural, empty = 0, 1, True
        for entry in self._entries():
            empty = False
            if entry.is_header:
                self.header = entry
                header = entry.fields["msgstr"]
                langs = (_language(header, "X-Source-Language"), _language(header, "(?:X-)?Language"))
                singular, plural = _forms_of_one_and_many(header)
                continue
            for keyword in (keyword for keyword in entry.fields if keyword.startswith("msgstr")):
                form = int(keyword[7:-1]) if "[" in keyword else None
                source = "msgid" if form is None or form == singular != plural else "msgid_plural"
                target = entry.fields[keyword]
                key = (entry.fields.get("msgctxt", ""), entry.fields["msgid"], keyword)
                status = _status(entry) if target.strip(BLANK) else Status.EMPTY
                # A translator types a space to make a message vanish.
                locked = bool(target) and status is Status.EMPTY
                typical = form in (None, singular, plural)
                yield PoSegment(
                    entry.fields[source], target, status, locked, key, langs, entry, keyword, typical
                )
        if empty:
            raise InputError(f"{self.path}: not a PO file: it has no msgid")

    def _entries(self) -> Iterator[Entry]:
        entry, keyword = Entry(), ""
        strings: dict[str, list[str]] = {}
        for number, line in enumerate(self._decoded()):
            if not line:
                continue
            match = _FIELD.fullmatch(line)
            if keyword.startswith("msgstr") and (not match or match[1] in ("msgctxt", "msgid")):
                yield self._finish(entry, strings)
                entry, keyword, strings = Entry(), "", {}
            if line.startswith("#~"):  # An obsolete entry takes the comments above it along.
                entry.comments.clear()
            elif line.startswith("#"):
                entry.comments[number] = line
            elif not match or not (keyword := match[1] or keyword):
                raise self._error(
                    number, f"expected msgid, msgstr or a quoted string, but found {line[:40]!r}"
                )
            elif match[1] in strings:
                raise self._error(number, f"a second {keyword} in one entry")
            else:
                strings.setdefault(keyword, []).append(self._unescape(match[2], number))
                entry.lines[keyword] = range(number if match[1] else entry.lines[keyword].start, number + 1)
        if strings:
            yield self._finish(entry, strings)

    def _finish(self, entry: Entry, strings: dict[str, list[str]]) -> Entry:
        if not _ORDER.fullmatch(" ".join(strings)):
            first = next(iter(entry.lines.values())).start
            needs = "msgid and msgstr, or msgid, msgid_plural and msgstr[n]"
            raise self._error(first, f"an entry needs {needs}, but this has {', '.join(strings)}")
        entry.fields = {keyword: "".join(pieces) for keyword, pieces in strings.items()}
        return entry

    def _decoded(self) -> Iterator[str]:
        for number, line in enumerate(chain(self._read_charset(), self._lines)):
            try:
                yield line.decode(self.encoding).lstrip("\ufeff").strip(BLANK)
            except UnicodeError:
                cause = f"not {self.encoding} text. Put the file's true charset in its Content-Type header"
                raise self._error(number, cause) from None

    def _read_charset(self) -> list[bytes]:
        """Read on to the end of the header, which names the encoding of the lines above it too."""
        head, messages = [], 0
        for line in self._lines:
            head.append(line)
            if b"\0" in line:
                raise self._error(0, "gettext allows neither UTF-16 nor binary data. Save the file as UTF-8")
            if b"\rmsgstr" in line:
                raise self._error(0, "lines end in CR alone. gettext needs LF or CRLF")
            if (messages := messages + line.startswith(b"msgid")) == 2:
                break
        strings = (line.strip() for line in head if not line.startswith(b"#"))
        text = b"".join(strings).replace(b'""', b"").decode("latin-1")
        declared = CHARSET.search(text) if re.match(r"msgid\s*msgstr", text) else None  # not after a BOM
        if declared and declared[0] != "CHARSET" and not head[0].startswith(codecs.BOM_UTF8):
            try:
                if b"msgid".decode(declared[0]) != "msgid":
                    raise LookupError
            except (LookupError, UnicodeError):
                raise InputError(f"{self.path}: gettext has no charset {declared[0]}") from None
            self.encoding = declared[0]
        return head

    def _unescape(self, string: str, number: int) -> str:
        def character(match: re.Match[str]) -> str:
            if match[2]:
                return ESCAPES[match[2]]
            codes = match[1].split("\\")[1:]
            return bytes(int(c[1:], 16) if c[0] == "x" else int(c, 8) for c in codes).decode(self.encoding)

        try:
            return _ESCAPE.sub(character, string) if "\\" in string else string
        except (KeyError, UnicodeError):
            raise self._error(number, "an invalid escape. Write a backslash as \\\\") from None

    def _error(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {number + 1}: {cause}")


def _status(entry: Entry) -> Status:
    if not entry.fuzzy:
        return Status.CONFIRMED
    # msgmerge records the old source of a match under `#|`.
    matched = any(line.startswith(("#|", MATCH_COMMENT)) for line in entry.comments.values())
    return Status.DRAFT if matched else Status.MACHINE


def _language(header: str, name: str) -> str | None:
    match = re.search(rf"^{name}: *({CODE}) *$", header, re.MULTILINE)
    return match[1] if match else None


def _forms_of_one_and_many(header: str) -> tuple[int, int]:
    """The plural forms that translate `msgid` and `msgid_plural`. In Arabic, form 0 is for zero."""
    try:
        form = gettext.c2py(re.findall(r"\bplural *=([^;\n]*)", header)[0])
        return form(1), form(7)
    except (IndexError, ValueError, SyntaxError, ZeroDivisionError):  # A template has no rule yet.
        return 0, 1
