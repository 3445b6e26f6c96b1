"""Tables with named columns: TSV, CSV, and the sheets of an XLSX workbook."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.columns import Column, name_columns
from fairseq_ape.formats.delimited import DELIMITERS, bad_row, split_header, split_rows
from fairseq_ape.formats.inputs import suffix_of
from fairseq_ape.formats.lines import read_lines
from fairseq_ape.formats.workbook import Cell, NotText, read_sheets

log = logging.getLogger(__name__)

HEADER_WITHIN = 20  # rows: reports put a title above it
WORKBOOKS = (".xlsx", ".xlsm")
TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS)
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods", ".numbers")

Columns = dict[str, Column]  # by role
_Rows = Iterator[tuple[int, Sequence[Cell]]]  # with their numbers


@dataclass(frozen=True)
class Layout:
    """The columns that a reader needs."""

    choose: Callable[[Sequence[Column]], Columns | None]
    needs: str  # in words, for a message
    langs: tuple[str, ...] = ()  # in which a column's language may be named

    def find(self, row: Sequence[Cell]) -> Columns | None:
        return self.choose(self.name(row))

    def name(self, row: Sequence[Cell]) -> list[Column]:
        return name_columns([cell if isinstance(cell, str) else "" for cell in row], self.langs)


@dataclass(frozen=True)
class Sheet:
    """The rows below a header that are not blank, each with its number and its cells by role."""

    title: str | None  # None for a text file
    columns: Columns
    rows: Iterator[tuple[int, dict[str, Cell]]]

    def place(self, number: int) -> str:
        return f"line {number}" if self.title is None else f"sheet {self.title!r}, row {number}"


class NoHeader(InputError):
    """No row names the needed columns. `langs` are those of a header for other languages, if there is one."""

    def __init__(self, path: str | Path, layout: Layout, rows: Sequence[Sequence[Cell]], first: str) -> None:
        found = f"The first row is {first[:100]!r}" if first else "The file is empty"
        super().__init__(f"{path}: no header row names {layout.needs}. {found}")
        stated = ([column.lang for column in layout.name(row) if column.lang] for row in rows)
        self.langs = next((langs for langs in stated if len(langs) > 1), [])


def is_table(path: Path) -> bool:
    """Whether a file of a folder is a table, and not the lock that Excel keeps beside an open one."""
    return suffix_of(path) in (*TABLES, *OTHER_WORKBOOKS) and not path.name.startswith("~$")


def read_table(path: str | Path, layout: Layout, encoding: str = "utf-8") -> Iterator[Sheet]:
    """A text file's one sheet, or those sheets of a workbook that have the columns."""
    if suffix_of(path) in OTHER_WORKBOOKS:
        raise InputError(f"{path}: save the workbook as XLSX, or the sheet as CSV (UTF-8)")
    if suffix_of(path) in WORKBOOKS:
        yield from _read_workbook(path, layout)
    else:
        yield _read_text(path, layout, encoding)


def _read_text(path: str | Path, layout: Layout, encoding: str) -> Sheet:
    lines = read_lines(path, encoding)
    head = list(islice(lines, HEADER_WITHIN))
    seen = []
    for number, line in enumerate(head, 1):
        for delimiter in DELIMITERS:
            header = split_header(line, delimiter)
            if columns := _find(layout, header, path):
                rows = split_rows(chain(head[number:], lines), line, delimiter, number + 1, path)
                whole_rows = _refuse_ragged(rows, len(header), columns, path)
                return Sheet(None, columns, _by_role(whole_rows, columns))
            seen.append(header)
    raise NoHeader(path, layout, seen, next(filter(None, map(str.strip, head)), ""))


def _read_workbook(path: str | Path, layout: Layout) -> Iterator[Sheet]:
    seen: list[Sequence[Cell]] = []
    skipped = []
    sheets = 0
    for title, all_rows in read_sheets(path):
        rows = enumerate(all_rows, 1)
        filled = (row for _, row in islice(rows, HEADER_WITHIN) if not _is_blank(row))
        already_seen = len(seen)
        for row in filled:
            if columns := _find(layout, row, f"{path}, sheet {title!r}"):
                sheets += 1
                yield Sheet(title, columns, _by_role(rows, columns))
                break
            seen.append(row)
        else:
            skipped += [title] if len(seen) > already_seen else []
    if not sheets:
        raise NoHeader(path, layout, seen, ", ".join(map(text_of, seen[0])) if seen else "")
    for title in skipped:
        log.warning("%s: skipped the sheet %r, where no header row names %s", path, title, layout.needs)


def text_of(cell: Cell) -> str:
    return str(cell.value) if isinstance(cell, NotText) else cell.strip()


def _find(layout: Layout, row: Sequence[Cell], place: str | Path) -> Columns | None:
    try:
        return layout.find(row)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _refuse_ragged(rows: _Rows, width: int, columns: Columns, path: str | Path) -> _Rows:
    """A row with too few or too many cells has its texts in the wrong columns."""
    needed = 1 + max(column.index for column in columns.values())
    for number, row in rows:
        if not _is_blank(row) and (len(row) < needed or not _is_blank(row[width:])):
            raise bad_row(path, number, f"{len(row)} cells where the header has {width}")
        yield number, row


def _by_role(rows: _Rows, columns: Columns) -> Iterator[tuple[int, dict[str, Cell]]]:
    for number, row in rows:
        cells = {role: row[each.index] if each.index < len(row) else "" for role, each in columns.items()}
        # Files that were joined repeat their header.
        is_header = all(text_of(cells[role]) == column.heading for role, column in columns.items())
        if not (is_header or _is_blank(row)):
            yield number, cells


def _is_blank(row: Sequence[Cell]) -> bool:
    return not any(map(text_of, row))
