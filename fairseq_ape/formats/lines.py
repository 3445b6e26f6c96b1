"""Text files with one segment a line. Only LF and CRLF end a line."""

import codecs
import shutil
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, nullcontext
from io import TextIOWrapper
from pathlib import Path
from typing import IO

from fairseq_ape.errors import InputError
from fairseq_ape.formats.output import open_output

MAX_LINE = 50_000_000  # Characters. A table whose rows end in CR alone is one line.

# Bytes that do not decode become a lone surrogate. NUL is what UTF-16 looks like when read as UTF-8.
codecs.register_error("mark_undecodable", lambda error: ("\udcff", error.end))  # type: ignore[attr-defined]


def read_lines(path: str | Path, encoding: str = "utf-8") -> Iterator[str]:
    """Stream a file's lines without their ends. `-` is standard input."""
    with _open(path) as stream:
        yield from _decode(stream, path, encoding)


def read_parallel(*paths: str | Path, encoding: str = "utf-8") -> Iterator[tuple[str, ...]]:
    """Stream line-aligned files side by side. Encodings and lengths are checked before the first row."""
    if paths.count("-") > 1:
        raise InputError("only one of the files can come from standard input")
    with ExitStack() as stack:
        streams = [_rewindable(stack.enter_context(_open(path)), stack) for path in paths]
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


def _open(path: str | Path) -> "IO[bytes] | nullcontext[IO[bytes]]":
    return nullcontext(sys.stdin.buffer) if path == "-" else Path(path).open("rb")


def _rewindable(stream: IO[bytes], stack: ExitStack) -> IO[bytes]:
    if stream.seekable() and not stream.tell():
        return stream
    copy = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    shutil.copyfileobj(stream, copy)
    copy.seek(0)
    return copy


def _decode(stream: IO[bytes], path: str | Path, encoding: str) -> Iterator[str]:
    text = TextIOWrapper(stream, encoding, errors="mark_undecodable", newline="\n")  # type: ignore[type-var]
    number = 0
    try:
        while line := text.readline(MAX_LINE + 1):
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
            "Name the file's encoding with --encoding, such as cp1252 or utf-16"
        ) from None
    finally:
        if not stream.closed:
            text.detach()
