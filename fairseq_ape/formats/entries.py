"""The entries of a translation memory, as files bring them in and take them out."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any


@dataclass(frozen=True, slots=True)
class Entry:
    """A finished translation, and what is known of it. Tags stand in the text as tokens such as `<x1/>`."""

    source: str
    target: str
    context: str | None = None  # gettext's msgctxt, or the name of a unit
    plural: int | None = None  # the number of the plural form, as in msgstr[2]
    date: datetime | None = None  # of the last change, with its time zone
    origin: str | None = None  # the file or the client that it came from
    mt: str | None = None  # the machine translation that `target` corrects
    # TMX attributes, properties, notes and native tags, as JSON can hold them. Only the formats look inside.
    details: dict[str, Any] = field(default_factory=dict, hash=False)


# What a reader finds in a file: the languages that a unit states, and its entry or why it gives none.
Unit = tuple[tuple[str | None, ...], Entry | str]
OTHER_LANGUAGES = "in other languages"
EMPTY = "untranslated"
UNFINISHED = "not marked as reviewed (--all-targets adds them)"
REJECTED = "rejected"
NOT_TEXT = "with a number, a date or an error in place of text"
