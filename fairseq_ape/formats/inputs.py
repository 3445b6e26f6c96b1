"""Opening an input file, compressed or not, and telling a bilingual file from plain text."""

import gzip
import re
import sys
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Literal, cast

from fairseq_ape.errors import InputError

HEAD_SIZE = 65_536  # A file shows its kind within so many bytes, even below a licence.

Kind = Literal["po", "xliff", "tmx"]

_GZIP_MAGIC = b"\x1f\x8b"
_XML_ROOT = re.compile(
    r"(?:\s|<\?[^>]*>|<!--(?:(?!-->).)*-->|<!DOCTYPE[^>\[]*(?:\[[^\]]*\]\s*)?>)*<(?:[\w.-]+:)?(xliff|tmx)[\s>]",
    re.DOTALL,
)
_PO_START = re.compile(r'(?:\s|#[^\r\n]*[\r\n])*msg(?:id|ctxt) +"')
_PO_TARGET = re.compile(r'[\r\n]msgstr(?:\[0\])? +"')


@contextmanager
def open_input(path: str | Path) -> Iterator[IO[bytes]]:
    """A file's bytes, unpacked if it is compressed with gzip. `-` is standard input."""
    with open_raw(path) as raw, unpacked(raw, path) as stream:
        yield stream


def open_raw(path: str | Path) -> IO[bytes] | nullcontext[IO[bytes]]:
    return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")


@contextmanager
def unpacked(raw: IO[bytes], path: str | Path) -> Iterator[IO[bytes]]:
    if not peek(raw).startswith(_GZIP_MAGIC):
        yield raw
        return
    try:
        with gzip.GzipFile(fileobj=raw, mode="rb") as stream:
            yield cast(IO[bytes], stream)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path}: the gzip file is damaged or cut short ({error})") from None


def peek(stream: IO[bytes]) -> bytes:
    """The next few bytes, which stay in the stream."""
    if hasattr(stream, "peek"):
        return stream.peek(8)
    start = stream.tell()
    head = stream.read(8)
    stream.seek(start)
    return head


def suffix_of(path: str | Path) -> str:
    """A name's suffix in lower case, before any `.gz`."""
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def kind_of(path: str | Path) -> Kind | None:
    """The format that a file's name gives. For `.xml`, its root element decides."""
    suffix = suffix_of(path)
    if suffix in (".po", ".pot"):
        return "po"
    if suffix.endswith(("xlf", "xliff")):
        return "xliff"
    if suffix == ".tmx":
        return "tmx"
    if suffix != ".xml" or not Path(path).is_file():
        return None
    with open_input(path) as stream:
        head = stream.read(HEAD_SIZE)
    # The markup is ASCII, so this drops a byte-order mark and UTF-16's second bytes and needs no more.
    return kind_of_text(head.replace(b"\0", b"").decode("ascii", "ignore"))


def kind_of_text(head: str) -> Kind | None:
    """The format of a file that starts with `head`."""
    if root := _XML_ROOT.match(head):
        return cast(Kind, root[1])
    return "po" if _PO_START.match(head) and _PO_TARGET.search(head) else None
