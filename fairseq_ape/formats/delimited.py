"""The rows of a TSV or CSV file, as spreadsheets and scripts save it."""

import csv
import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_ape.errors import InputError

MAX_CELL = 1_000_000  # characters
DELIMITERS = "\t,;|"

_QUOTED_CELL = re.compile(r'(?:(?<=[\t\n])|^)"[^"]*(?:""[^"]*)*"(?=[\t\n])')


def split_header(line: str, delimiter: str) -> list[str]:
    """The cells of a line that may be a header, or none if it cannot be."""
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    except csv.Error:
        return []


def split_rows(
    lines: Iterable[str], header: str, delimiter: str, first: int, path: str | Path
) -> Iterator[tuple[int, list[str]]]:
    """The line number and the cells of each row below a header. `lines` start at line `first`."""
    width = len(split_header(header, delimiter))
    padded = header.count(f"{delimiter} ") == width - 1
    ended = (f"{line}\n" for line in lines)
    if delimiter != "\t":
        yield from _split_quoted(ended, delimiter, padded, first, path)
        return
    # It takes the whole file to tell what its quotes mean, and a pipe can be read only once.
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as copy:
        copy.writelines(ended)
        copy.seek(0)
        quoted = _is_quoted(copy, width)
        copy.seek(0)
        if quoted:
            yield from _split_quoted(copy, delimiter, padded, first, path)
        else:
            yield from enumerate((line[:-1].split("\t") for line in copy), first)


def bad_row(path: str | Path, line: int, cause: object) -> InputError:
    return InputError(f"{path}, line {line}: {cause}. Check this row's quotes and separators")


def _split_quoted(
    lines: Iterable[str], delimiter: str, padded: bool, first: int, path: str | Path
) -> Iterator[tuple[int, list[str]]]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=padded)
    line = first
    try:
        for row in reader:
            yield line, row
            line = first + reader.line_num
    except csv.Error as error:
        raise bad_row(path, line, error) from None


def _is_quoted(lines: Iterable[str], width: int) -> bool:
    """Spreadsheets quote the cells of a TSV file as in CSV. For most scripts a quote is just a character."""
    row: list[str] = []
    quotes = characters = 0
    has_quotes = has_quoted_tab = False
    lines_are_rows = True
    for line in lines:
        lines_are_rows &= line.count("\t") == width - 1 or not line.strip()
        quotes += line.count('"')
        if not quotes:
            continue
        row.append(line)
        characters += len(line)
        if quotes % 2 and characters <= MAX_CELL * width:
            continue
        text = "".join(row)
        if '"' in _QUOTED_CELL.sub("", text):
            return False
        has_quotes = True
        has_quoted_tab |= any("\t" in cell for cell in _QUOTED_CELL.findall(text))
        row.clear()
        quotes = characters = 0
    # Two stray quotes can look like one cell that swallows the rows between them.
    return has_quotes and not row and not (lines_are_rows and has_quoted_tab)
