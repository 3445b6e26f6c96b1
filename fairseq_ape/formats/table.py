"""Triplets in a TSV or CSV file with named columns, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from fairseq_ape.errors import InputError
from fairseq_ape.formats.lines import read_lines

HEADER_WITHIN = 20  # lines: reports put a title above it
MAX_CELL = 1_000_000

_NAMES = {
    "source": ("src", "source", "original"),
    "MT": ("mt", "rawmt", "mtoutput", "machinetranslation", "hyp", "hypothesis"),
    "post-edit": ("pe", "postedit", "postedited", "posteditedmt", "postedition", "postediting"),
}
_EITHER = ("target", "tgt", "trg", "translation")  # the MT or the post-edit, whichever has no other column
_QUOTED_CELL = re.compile(r'(?:(?<=[\t\n])|^)"[^"]*(?:""[^"]*)*"(?=[\t\n])')


def read_table(path: str | Path, encoding: str = "utf-8") -> Iterator[tuple[str, str, str]]:
    """The source, MT and post-edit of each row that is not blank."""
    rows_ending_in_lf = list(read_lines(path, encoding))
    # Excel's "CSV (Macintosh)" ends its rows with CR.
    lines = rows_ending_in_lf[0].split("\r") if len(rows_ending_in_lf) == 1 else rows_ending_in_lf
    lines = [f"{line}\n" for line in lines]
    start, delimiter, width, columns = _find_header(lines, path)
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL))
    quoted = delimiter != "\t" or _is_quoted(lines[start:], width)
    body = lines[start + 1 :]
    padded = lines[start].count(f"{delimiter} ") == width - 1
    reader = csv.reader(body, delimiter=delimiter, strict=True, skipinitialspace=padded)
    rows = reader if quoted else (line[:-1].split("\t") for line in body)
    line = start + 2
    try:
        for row in rows:
            if any(cell.strip() for cell in row):
                if len(row) <= max(columns) or any(cell.strip() for cell in row[width:]):
                    raise csv.Error(f"{len(row)} cells where the header has {width}")
                if (
                    len(row) != width or _find_columns(row, path) != columns
                ):  # Joined files repeat the header.
                    yield row[columns[0]], row[columns[1]], row[columns[2]]
            line = start + 2 + reader.line_num if quoted else line + 1
    except csv.Error as error:
        raise InputError(f"{path}, line {line}: {error}. Check this row's quotes and separators") from None


def _find_header(lines: Sequence[str], path: str | Path) -> tuple[int, str, int, tuple[int, ...]]:
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for delimiter in "\t,;|":
            try:
                names = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            except csv.Error:
                continue
            if columns := _find_columns(names, path):
                return number, delimiter, len(names), columns
    wanted = "; ".join(f"{role}: {', '.join(names[:2])}" for role, names in _NAMES.items())
    found = f"The first line is {lines[0].strip()[:100]!r}" if lines else "The file is empty"
    raise InputError(f"{path}: no header row names the three columns ({wanted}). {found}")


def _find_columns(cells: Sequence[str], path: str | Path) -> tuple[int, ...] | None:
    """`Source text`, `Raw MT (de)` and `post_edit` all count."""
    if not any(cell.lstrip()[:3].lower() in ("src", "sou", "ori") for cell in cells):
        return None
    names = [re.sub(r"\([^()]*\)|text|segment|sentence|[\W_]", "", cell.lower()) for cell in cells]
    found = [[index for index, name in enumerate(names) if name in known] for known in _NAMES.values()]
    if found[1] or found[2]:
        either = [index for index, name in enumerate(names) if name in _EITHER]
        found = [found[0], found[1] or either, found[2] or either]
    if not all(found):
        return None
    for role, indices in zip(_NAMES, found, strict=True):
        if len(indices) > 1:
            rivals = " and ".join(repr(cells[index]) for index in indices)
            raise InputError(f"{path}: the columns {rivals} could each be the {role}. Rename one")
    return tuple(indices[0] for indices in found)


def _is_quoted(lines: Sequence[str], width: int) -> bool:
    """Spreadsheets quote the cells of a TSV file as in CSV. For most scripts a quote is just a character."""
    text = "".join(lines)
    if '"' not in text or '"' in _QUOTED_CELL.sub("", text):
        return False
    # Two stray quotes can look like one cell that swallows the rows between them.
    even = all(line.count("\t") == width - 1 for line in lines if line.strip())
    return not (even and any("\t" in cell for cell in _QUOTED_CELL.findall(text)))
