"""What a memory knows of each time that an entry was imported or confirmed."""

import hashlib
import json
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import NamedTuple

from fairseq_ape.formats.dates import in_utc
from fairseq_ape.formats.entries import Entry

FIELDS = "context, plural, date, origin, mt, details"


@dataclass(frozen=True, slots=True)
class Record:
    """`number` rises in the order of adding. The records of one build share their `added`."""

    number: int
    entry: Entry
    added: int  # nanoseconds since 1970


class Claim(NamedTuple):
    """As much of a record as decides between the targets of one source."""

    entry: int
    target: str
    context: str | None
    plural: int | None
    date: int | None  # seconds since 1970
    origin: str | None
    added: int


def to_fields(entry: Entry) -> tuple:
    """The values of FIELDS."""
    date = entry.date and in_utc(entry.date)
    details = json.dumps(entry.details, ensure_ascii=False) if entry.details else None
    return entry.context, entry.plural, date and int(date.timestamp()), entry.origin, entry.mt, details


def from_fields(source: str, target: str, fields: tuple) -> Entry:
    context, plural, seconds, origin, mt, details = fields
    date = None if seconds is None else datetime.fromtimestamp(seconds, UTC)
    return Entry(source, target, context, plural, date, origin, mt, json.loads(details or "{}"))


def hash_fields(fields: tuple) -> int:
    return hash_text(ascii(fields))


def hash_text(text: str) -> int:
    digest = hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).digest()
    return int.from_bytes(digest, "big", signed=True)
