"""Reading gettext's PO files, an entry at a time, with the lines that each field stands on."""

import codecs
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.dates import parse_iso_date
from fairseq_ape.formats.notes import STAND_IN, TOOL, Note, parse_note
from fairseq_ape.formats.plurals import PluralRule, placeholders
from fairseq_ape.formats.segments import BLANK, Repeats, Segment, Status, is_stub, noted_status
from fairseq_ape.text.languages import CODE
from fairseq_ape.text.syntax import same_markup

CHARSET = re.compile(r"(?<=charset=)[\w.:-]+")
OUR_COMMENT = f"# {TOOL}: "

_ESCAPES = dict(zip('ntrabfv\\"', '\n\t\r\a\b\f\v\\"', strict=True))
_ESCAPED = str.maketrans({character: f"\\{letter}" for letter, character in _ESCAPES.items()})
_FIELD = re.compile(r'(?:(msgctxt|msgid_plural|msgid|msgstr(?:\[\d{1,3}\])?)\s*)?"([^"\\]*(?:\\.[^"\\]*)*)"')
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(.)")
_ORDER = re.compile(r"(msgctxt )?msgid (msgstr|msgid_plural( msgstr\[\d+\])+)")
_FORMAT_FLAG = re.compile(r"(?!no-|impossible-)(?:possible-)?(.+)-format")
_WIDTH_FLAG = re.compile(r"max-length:(\d{1,9})")  # Weblate's
_NOT_PO = re.compile("[\0\x04\ud800-\udfff]")  # gettext ends a string with NUL, and a context with EOT.


@dataclass(slots=True)
class Message:
    """One entry of the file. Lines are counted from 0."""

    comments: dict[int, str] = field(default_factory=dict)
    fields: dict[str, str] = field(default_factory=dict)
    lines: dict[str, range] = field(default_factory=dict)

    @property
    def is_header(self) -> bool:
        return not self.fields["msgid"] and self.fields.keys() == {"msgid", "msgstr"}

    @property
    def flags(self) -> list[str]:
        return [flag for line in self._comments("#,") for flag in line.replace(",", " ").split()]

    @property
    def notes(self) -> list[Note]:
        return list(map(parse_note, self._comments(OUR_COMMENT)))

    @property
    def previous(self) -> dict[str, str]:
        """The fields of the entry whose translation msgmerge has put here, still escaped."""
        fields: dict[str, str] = {}
        keyword = ""
        for found in filter(None, map(_FIELD.fullmatch, self._comments("#|"))):
            keyword = found[1] or keyword
            fields[keyword] = fields.get(keyword, "") + found[2]
        return fields

    def _comments(self, prefix: str) -> list[str]:
        return [line[len(prefix) :].strip() for line in self.comments.values() if line.startswith(prefix)]


@dataclass(frozen=True, eq=False, slots=True)
class PoSegment(Segment):
    rare: bool  # True for a plural form that serves so few numbers that it need not show them

    @property
    def keyword(self) -> str:
        return self.key[-1]

    def accepts(self, text: str, exact: bool = False) -> bool:
        if _NOT_PO.search(text):
            return False
        if exact and self.dialect and not self.rare:  # msgfmt checks these, whoever wrote them.
            wanted, found = (placeholders(each, self.dialect) for each in (self.source, text))
            return same_markup(wanted, found, self.dialect)
        return Segment.accepts(self, text, exact)


class PoReader:
    """Iterates over the segments in a PO file's lines. `encoding` and `revised` are set on the way."""

    def __init__(self, lines: Iterable[bytes], path: str | Path) -> None:
        self.path = path
        self.encoding = "utf-8"
        self.revised: datetime | None = None
        self._lines = iter(lines)
        self._langs: tuple[str | None, str | None] = (None, None)
        self._rule = PluralRule()

    def __iter__(self) -> Iterator[PoSegment]:
        repeats = Repeats()
        for message in self.messages():
            yield from self.segments(message, repeats)

    def messages(self) -> Iterator[Message]:
        message = None
        for message in self._parse():
            if message.is_header:
                header = message.fields["msgstr"]
                self._langs = (_language(header, "X-Source-Language"), _language(header, "(?:X-)?Language"))
                self._rule = PluralRule.of(header)
                revised = re.search("^PO-Revision-Date:(.*)", header, re.MULTILINE)
                self.revised = parse_iso_date(revised[1]) if revised else None
            yield message
        if message is None:
            raise InputError(f"{self.path}: not a PO file: it has no msgid")

    def segments(self, message: Message, repeats: Repeats) -> Iterator[PoSegment]:
        """One for each plural form, and none for the header."""
        if message.is_header:
            return
        fields = message.fields
        flags = message.flags
        all_notes = message.notes
        dialect = _flag_value(_FORMAT_FLAG, flags)
        width = _flag_value(_WIDTH_FLAG, flags)
        for keyword in self._target_keywords(message):
            form = None if keyword == "msgstr" else int(keyword[7:-1])
            part = "" if form is None else f"form {form}"
            source = fields["msgid"]
            if form is not None:
                source = self._rule.source(form, source, fields["msgid_plural"], dialect)
            target = fields.get(keyword, "")
            own_notes = tuple(note._replace(part=part) for note in all_notes if note.part in (part, ""))
            yield PoSegment(
                source,
                target,
                _status(message, source.strip(BLANK), target.strip(BLANK), own_notes),
                locked=target != "" and not target.strip(BLANK),  # A space makes a message vanish.
                key=(fields.get("msgctxt", ""), fields["msgid"], keyword),
                langs=self._langs,
                context=repeats.context(fields.get("msgctxt"), source, form),
                plural=form,
                dialect=dialect,
                max_width=int(width) if width else None,
                part=part,
                notes=own_notes,
                rare=form in self._rule.rare,
            )

    def _target_keywords(self, message: Message) -> list[str]:
        """An untranslated entry may still have its template's two forms. It gets those of the language."""
        keywords = [keyword for keyword in message.fields if keyword.startswith("msgstr")]
        if keywords == ["msgstr"] or not self._rule.count or any(map(message.fields.get, keywords)):
            return keywords
        return [f"msgstr[{form}]" for form in range(self._rule.count)]

    def _parse(self) -> Iterator[Message]:
        message = Message()
        keyword = ""
        strings: dict[str, list[str]] = {}
        for number, line in enumerate(self._decoded()):
            if not line:
                continue
            match = _FIELD.fullmatch(line)
            if keyword.startswith("msgstr") and (not match or match[1] in ("msgctxt", "msgid")):
                yield self._finish(message, strings)
                message = Message()
                keyword = ""
                strings = {}
            if line.startswith("#~"):  # An obsolete entry takes the comments above it along.
                message.comments.clear()
            elif line.startswith("#"):
                message.comments[number] = line
            elif not match or not (keyword := match[1] or keyword):
                raise self._error(
                    number, f"expected msgid, msgstr or a quoted string, but found {line[:40]!r}"
                )
            elif match[1] in strings:
                raise self._error(number, f"a second {keyword} in one entry")
            else:
                strings.setdefault(keyword, []).append(self._unescape(match[2], number))
                message.lines[keyword] = range(
                    number if match[1] else message.lines[keyword].start, number + 1
                )
        if strings:
            yield self._finish(message, strings)

    def _finish(self, message: Message, strings: dict[str, list[str]]) -> Message:
        if not _ORDER.fullmatch(" ".join(strings)):
            first = next(iter(message.lines.values())).start
            needs = "msgid and msgstr, or msgid, msgid_plural and msgstr[n]"
            raise self._error(first, f"an entry needs {needs}, but this has {', '.join(strings)}")
        message.fields = {keyword: "".join(pieces) for keyword, pieces in strings.items()}
        return message

    def _decoded(self) -> Iterator[str]:
        for number, line in enumerate(chain(self._read_charset(), self._lines)):
            try:
                yield line.decode(self.encoding).lstrip("\ufeff").strip(BLANK)
            except UnicodeError:
                cause = f"not {self.encoding} text. Put the file's true charset in its Content-Type header"
                raise self._error(number, cause) from None

    def _read_charset(self) -> list[bytes]:
        """Read on to the end of the header, which names the encoding of the lines above it too."""
        head = []
        messages = 0
        for line in self._lines:
            head.append(line)
            if b"\0" in line:
                raise self._error(0, "gettext allows neither UTF-16 nor binary data. Save the file as UTF-8")
            if b"\rmsgstr" in line:
                raise self._error(0, "lines end in CR alone. gettext needs LF or CRLF")
            messages += line.startswith(b"msgid")
            if messages == 2:
                break
        strings = (line.strip() for line in head if not line.startswith(b"#"))
        text = b"".join(strings).replace(b'""', b"").decode("latin-1")
        declared = CHARSET.search(text) if re.match(r"msgid\s*msgstr", text) else None  # not after a BOM
        if declared and declared[0] != "CHARSET" and not head[0].startswith(codecs.BOM_UTF8):
            try:
                if b"msgid".decode(declared[0]) != "msgid":
                    raise LookupError
            except LookupError, UnicodeError:
                raise InputError(f"{self.path}: gettext has no charset {declared[0]}") from None
            self.encoding = declared[0]
        return head

    def _unescape(self, string: str, number: int) -> str:
        def character(match: re.Match[str]) -> str:
            if match[2]:
                return _ESCAPES[match[2]]
            codes = match[1].split("\\")[1:]
            return bytes(int(c[1:], 16) if c[0] == "x" else int(c, 8) for c in codes).decode(self.encoding)

        try:
            return _ESCAPE.sub(character, string) if "\\" in string else string
        except KeyError, UnicodeError:
            raise self._error(number, "an invalid escape. Write a backslash as \\\\") from None

    def _error(self, number: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {number + 1}: {cause}")


def escape(value: str) -> str:
    return value.translate(_ESCAPED)


def _status(message: Message, source: str, target: str, own_notes: tuple[Note, ...]) -> Status:
    if not target or is_stub(target, source):
        return Status.EMPTY
    if "fuzzy" not in message.flags:
        return Status.CONFIRMED
    if target == source and any(note.topic == STAND_IN for note in own_notes):
        return Status.EMPTY
    if previous := message.previous:
        sources = ("msgid", "msgid_plural")
        same = all(previous.get(name, "") == escape(message.fields.get(name, "")) for name in sources)
        return Status.DRAFT if same else Status.EMPTY
    return noted_status(own_notes, Status.MACHINE)


def _flag_value(pattern: re.Pattern[str], flags: list[str]) -> str | None:
    return next((found[1] for found in map(pattern.fullmatch, flags) if found), None)


def _language(header: str, name: str) -> str | None:
    match = re.search(rf"^{name}: *({CODE}) *$", header, re.MULTILINE)
    return match[1] if match else None
