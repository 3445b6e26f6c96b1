"""Text files with one segment a line. LF and CRLF end a line, and so does CR in a file of no other lines."""

import codecs
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from io import TextIOWrapper
from pathlib import Path
from typing import IO

from fairseq_ape.errors import InputError
from fairseq_ape.formats.inputs import HEAD_SIZE, kind_of_text, open_raw, peek, unpacked
from fairseq_ape.formats.output import open_output

MAX_LINE = 50_000_000  # Characters. A file whose lines end in CR alone is read as one line.

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_ARCHIVES = {
    b"PK\x03\x04": "a ZIP archive or an Office document",
    b"\xd0\xcf\x11\xe0": "an Office document",
    b"BZh91AY": "compressed with bzip2",
    b"\xfd7zXZ": "compressed with xz",
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
}
_PROPER_USE = {
    "po": "Only a command that takes jobs reads it, by a name that ends in .po",
    "xliff": "Only a command that takes jobs reads it, by a name that ends in .xlf",
    "tmx": "Import it with `fairseq-ape memory build`",
}

# Bytes that do not decode become a lone surrogate. NUL is what UTF-16 looks like when read as UTF-8.
codecs.register_error("mark_undecodable", lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Stream a file's lines without their ends. `-` is standard input."""
    with open_raw(path) as stream:
        yield from _decode(stream, path, encoding)


def read_parallel(*paths: str | Path, encoding: str = "utf-8") -> Iterator[tuple[str, ...]]:
    """Stream line-aligned files side by side. Encodings and lengths are checked before the first row."""
    if paths.count("-") > 1:
        raise InputError("only one of the files can come from standard input")
    with ExitStack() as stack:
        streams = [_rewindable(stack.enter_context(open_raw(path)), stack) for path in paths]
        files = list(zip(streams, paths, strict=True))
        counts = [sum(1 for _ in _decode(stream, path, encoding)) for stream, path in files]
        for path, count in zip(paths, counts, strict=True):
            if count != counts[0]:
                raise InputError(
                    f"{paths[0]} has {counts[0]} lines but {path} has {count}: they must match line by line"
                )
        for stream in streams:
            stream.seek(0)
        yield from zip(*(_decode(stream, path, encoding) for stream, path in files), strict=True)


def write_lines(path: str | Path | None, lines: Iterable[str]) -> None:
    """Write UTF-8 lines, whole or not at all. `None` or `-` is standard output."""
    with open_output(path) as stream:
        stream.writelines(f"{line}\n".encode() for line in lines)


def _rewindable(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    if stream.seekable() and not stream.tell():
        return stream
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _decode(raw: IO[bytes], path: str | Path, encoding: str) -> Iterator[str]:
    with unpacked(raw, path) as stream:
        head = peek(stream)
        for magic, kind in _ARCHIVES.items():
            if head.startswith(magic):
                raise InputError(f"{path}: this is {kind}, not text. Unpack it, or save it as text")
        if head.startswith(_UTF16_MARKS) and codecs.lookup(encoding).name == "utf-8":
            encoding = "utf-16"  # which the file states, as Excel's "Unicode text" does
        text = TextIOWrapper(stream, encoding, errors="mark_undecodable", newline="\n")  # type: ignore[type-var]
        try:
            yield from _refuse_bilingual(_checked(_split(text), path, encoding), path)
        finally:
            if not stream.closed:
                text.detach()


def _split(text: IO[str]) -> Iterator[str]:
    """Lines with their ends. A CR among lines that end in LF is part of its segment."""
    line = text.readline(MAX_LINE + 1)
    body = line.removesuffix("\n").removesuffix("\r")
    if "\r" in body and len(line) <= MAX_LINE:
        following = text.readline(MAX_LINE + 1)
        yield from (line, following) if following else body.split("\r")
    elif line:
        yield line
    while line := text.readline(MAX_LINE + 1):
        yield line


def _checked(lines: Iterator[str], path: str | Path, encoding: str) -> Iterator[str]:
    number = 0
    try:
        for line in lines:
            if len(line) > MAX_LINE:
                raise InputError(f"{path}, line {number + 1}: over the limit of {MAX_LINE:,} characters")
            if "\0" in line or "\udcff" in line:
                raise UnicodeError
            number += 1
            # A byte-order mark starts any line where files were concatenated.
            yield line.removeprefix("\ufeff").removesuffix("\n").removesuffix("\r")
    except UnicodeError:
        raise InputError(
            f"{path}, line {number + 1}: not {encoding} text. "
            "Name the file's encoding with --encoding, such as cp1252 or utf-16-le"
        ) from None


def _refuse_bilingual(lines: Iterator[str], path: str | Path) -> Iterator[str]:
    """Stop at the line which shows that this is PO, XLIFF or TMX. Reading ahead would stall a pipe."""
    head = ""
    for line in lines:
        head += f"{line[:HEAD_SIZE]}\n"
        if any(word in line for word in ("msgstr", "xliff", "tmx")) and (kind := kind_of_text(head)):
            raise InputError(f"{path}: this is {kind.upper()}, not one segment a line. {_PROPER_USE[kind]}")
        yield line
        if len(head) > HEAD_SIZE:
            break
    yield from lines
