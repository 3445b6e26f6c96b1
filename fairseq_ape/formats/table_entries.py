"""The entries in a table: a source and a target in each row, and maybe a context, a date and the MT."""

import re
from collections.abc import Iterator
from datetime import datetime
from functools import cached_property, partial
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.columns import entry_columns
from fairseq_ape.formats.dates import in_utc, parse_iso_date, parse_local_date
from fairseq_ape.formats.entries import EMPTY, NOT_TEXT, OTHER_LANGUAGES, UNFINISHED, Entry, Unit
from fairseq_ape.formats.language_names import language_called
from fairseq_ape.formats.segments import BLANK
from fairseq_ape.formats.table import Layout, NoHeader, Sheet, read_table, text_of
from fairseq_ape.formats.workbook import Cell, NotText
from fairseq_ape.text.languages import fits, same_language

_YES = ("true", "yes", "1", "x", "fuzzy")


class TableEntries:
    """Iterates over the units of a TSV, CSV or XLSX file."""

    def __init__(self, path: str | Path, langs: tuple[str, str], encoding: str, all_targets: bool) -> None:
        self._path = path
        self._langs = langs
        self._encoding = encoding
        self._all_targets = all_targets

    def __iter__(self) -> Iterator[Unit]:
        try:
            for sheet in self._sheets():
                target_lang = sheet.columns["target"].lang or self._title_language(sheet)
                codes = sheet.columns["source"].lang, target_lang
                is_wanted = fits(codes, self._langs)
                for number, cells in sheet.rows:
                    yield codes, self._entry(cells, sheet, number) if is_wanted else OTHER_LANGUAGES
        except NoHeader as error:
            if not error.langs:
                raise
            yield tuple(error.langs), OTHER_LANGUAGES

    def _sheets(self) -> Iterator[Sheet]:
        needs = f"the two columns (source and target, or {self._langs[0]} and {self._langs[1]})"
        layout = Layout(partial(entry_columns, langs=self._langs), needs, self._langs)
        return read_table(self._path, layout, self._encoding)

    def _title_language(self, sheet: Sheet) -> str | None:
        """A workbook often has a sheet for each target language, all with the same header."""
        lang = language_called(sheet.title or "", self._langs)
        return None if lang and same_language(lang, self._langs[0]) else lang

    def _entry(self, cells: dict[str, Cell], sheet: Sheet, number: int) -> Entry | str:
        source, target = cells["source"], cells["target"]
        if isinstance(source, NotText) or isinstance(target, NotText):
            return NOT_TEXT
        if not (source.strip() and target.strip()):
            return EMPTY
        if text_of(cells.get("fuzzy", "")).lower() in _YES and not self._all_targets:
            return UNFINISHED
        mt = cells.get("MT")
        mt = mt.strip(BLANK) if isinstance(mt, str) else ""
        return Entry(
            source.strip(BLANK),
            target.strip(BLANK),
            context=text_of(cells.get("context", "")) or None,
            date=self._date(cells.get("date", ""), sheet, number),
            mt=mt or None,
        )

    def _date(self, cell: Cell, sheet: Sheet, number: int) -> datetime | None:
        """A wrong date would let an old translation win, so one that is unclear is refused."""
        if isinstance(cell, NotText) and isinstance(cell.value, datetime):
            return in_utc(cell.value)
        if not (text := text_of(cell)):
            return None
        dates = _readings(text)
        if len(dates) == 1:
            return dates[0]
        if dates and self._day_first is not None:
            return dates[0] if self._day_first else dates[1]
        cause = "can be read with the day or the month first" if dates else "is not a date"
        raise InputError(
            f"{self._path}, {sheet.place(number)}: {text[:40]!r} {cause}. Write dates as 2024-01-31, "
            f"or rename the column {sheet.columns['date'].heading!r}"
        )

    @cached_property
    def _day_first(self) -> bool | None:
        """The order of day and month, if the dates with a day above 12 agree on one."""
        orders = set()
        for sheet in self._sheets():
            for _, cells in sheet.rows:
                numbers = re.match(r"(\d\d?)[/-](\d\d?)[/-]", text_of(cells.get("date", "")))
                if numbers and max(map(int, numbers.groups())) > 12:
                    orders.add(int(numbers[1]) > 12)
        return orders.pop() if len(orders) == 1 else None


def _readings(text: str) -> list[datetime]:
    """What a date can mean, with the day first and then with the month first. With dots, the day is first."""
    if date := parse_iso_date(text):
        return [date]
    orders = [True] if re.match(r"\d\d?\. ?\d\d?\.", text) else [True, False]
    return list(dict.fromkeys(filter(None, (parse_local_date(text, order) for order in orders))))
