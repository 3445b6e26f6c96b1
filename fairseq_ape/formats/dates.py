"""The dates of entries, as translation tools and spreadsheets write them. Without a zone, a time is UTC."""

import re
from datetime import UTC, datetime
from functools import lru_cache

from dateutil import parser

FIRST_YEAR = 1971  # Tools write the year 1 or 1970 for "never".


@lru_cache(maxsize=256)
def parse_iso_date(text: str | None) -> datetime | None:
    """`2024-01-31`, TMX's `20240131T120000Z` or gettext's `2024-01-31 12:00+0100`. None for anything else."""
    if not text:
        return None
    text = re.sub(r"(?<=\d) ?(?:GMT|UTC)?([+-])(\d)$", r"\g<1>0\2", text.strip()) if ":" in text else text
    try:
        return in_utc(parser.isoparse(re.sub(r" ?(?:GMT|UTC)| (?=[+-])", "", text.strip())))
    except ValueError, OverflowError:
        return None


def parse_local_date(text: str, day_first: bool) -> datetime | None:
    """A date such as `31.01.2024 12:00`, `1/31/24` or `31-Jan-24`. None if it is none, or lacks its year."""
    year_first = bool(re.match(r"\s*\d{4}", text))
    try:
        return in_utc(parser.parse(text, default=datetime.min, dayfirst=day_first and not year_first))
    except ValueError, OverflowError:
        return None


def parse_unix_time(milliseconds: str) -> datetime | None:
    if not re.fullmatch(r"\d{1,13}", milliseconds):
        return None
    return in_utc(datetime.fromtimestamp(int(milliseconds) // 1000, UTC))


def in_utc(date: datetime) -> datetime | None:
    """The same time in UTC, or None for one that stands for "never"."""
    if date.year < FIRST_YEAR:
        return None
    return date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
