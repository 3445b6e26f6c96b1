"""The rows of an XLSX workbook, a sheet at a time."""

import warnings
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import IO, Any

from fairseq_ape.errors import InputError

MAX_ROWS = 1_048_576  # Excel's own limit
MAX_COLUMNS = 1000  # Those to the right are not looked at.
MAX_BYTES = 1000 * 2**20  # unpacked
MAX_RATIO = 200  # of unpacked to packed bytes. Sheets of real text have less than 20.
SMALL_BYTES = 20 * 2**20  # Up to here, any ratio is harmless.


@dataclass(frozen=True, slots=True)
class NotText:
    """A cell that Excel has made a number, a date or an error. What was typed into it is lost."""

    value: object


Cell = str | NotText


def read_sheets(path: str | Path) -> Iterator[tuple[str, Iterator[list[Cell]]]]:
    """The title and the rows of each sheet that is not hidden. A formula gives its saved result."""
    warnings.filterwarnings("ignore", module="openpyxl")  # They say what saving the workbook would lose.
    with Path(path).open("rb") as file, ExitStack() as stack:
        with _explained(path):
            _refuse_bomb(file, path)
            book = stack.enter_context(closing(_load(file, results=False)))
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _rows(sheet, file, path)


def _rows(sheet: Any, file: IO[bytes], path: str | Path) -> Iterator[list[Cell]]:
    """The results of formulas take a second reading, which starts only if there is one."""
    results = _results(file, sheet.title)
    results_read = 0
    with _explained(path):
        sheet.reset_dimensions()  # Some programs state too few rows.
        for number, row in zip(count(1), sheet.iter_rows()):
            if number > MAX_ROWS:
                raise InputError(f"{path}: a sheet can have at most {MAX_ROWS:,} rows")
            cells = row[:MAX_COLUMNS]
            if all(cell.data_type != "f" for cell in cells):
                yield [_content(cell) for cell in cells]
                continue
            saved = next(islice(results, number - results_read - 1, None))
            results_read = number
            yield [
                NotText(cell.value) if cell.data_type == "f" and _is_unsaved(result) else _content(result)
                for cell, result in zip(cells, saved, strict=False)
            ]


def _results(file: IO[bytes], title: str) -> Iterator[tuple]:
    with closing(_load(file, results=True)) as book:
        book[title].reset_dimensions()
        yield from book[title].iter_rows()


def _is_unsaved(result: Any) -> bool:
    """Whether a formula lacks its result, as in a file from a script. An empty string is a result."""
    return result.value is None and result.data_type != "str"


def _content(cell: Any) -> Cell:
    if cell.value is None:
        return ""
    if cell.data_type == "s":
        from openpyxl.utils.escape import unescape

        # Excel writes a carriage return as _x000D_, and can write a character as two surrogates.
        return unescape(cell.value).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    if type(cell.value) is int and cell.number_format in ("General", "0", "@"):
        return str(cell.value)
    return NotText(cell.value)


def _load(file: IO[bytes], results: bool) -> Any:
    import openpyxl

    return openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)


def _refuse_bomb(file: IO[bytes], path: str | Path) -> None:
    """Trust the stated sizes: Python's zipfile never unpacks more than they say."""
    with zipfile.ZipFile(file) as archive:
        unpacked = sum(part.file_size for part in archive.infolist())
    limit = min(MAX_BYTES, max(SMALL_BYTES, MAX_RATIO * Path(path).stat().st_size))
    if unpacked > limit:
        raise InputError(
            f"{path}: unpacks to {unpacked >> 20:,} MB, over the limit of {limit >> 20:,} MB for a workbook "
            "of its size. Save the sheet as CSV (UTF-8)"
        )


@contextmanager
def _explained(path: str | Path) -> Iterator[None]:
    """openpyxl has no error of its own for a damaged file: it raises whatever it runs into."""
    try:
        yield
    except InputError, MemoryError:
        raise
    except Exception as error:
        raise InputError(
            f"{path}: not an XLSX workbook, or one that is damaged or has a password ({str(error)[:100]})"
        ) from None
