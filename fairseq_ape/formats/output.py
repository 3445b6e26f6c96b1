"""Output files that appear whole or not at all."""

import os
import shutil
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from fairseq_ape.errors import InputError


@contextmanager
def open_output(path: str | Path | None) -> Iterator[IO[bytes]]:
    """A binary stream that replaces `path` once the block succeeds. `None` or `-` is standard output."""
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
        return
    if Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with Path(path).open("wb") as stream:
            yield stream
        return
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.part")
    try:
        with draft.open("xb") as stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def refuse_overwrite(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Stop a command whose output is one of its own inputs, or a file in an input folder."""
    if output is None or not Path(output).is_file():
        return
    for path in (Path(name) for name in inputs if name and Path(name).exists()):
        if path.samefile(output) or path.resolve() in Path(output).resolve().parents:
            raise InputError(f"{output}: writing here would overwrite the input {path}. Choose another name")


@contextmanager
def open_folder(path: str | Path) -> Iterator[Path]:
    """An empty folder that takes the place of `path` once the block succeeds."""
    target = Path(path).resolve()
    draft, old = (target.with_name(f".{target.name}.{suffix}") for suffix in ("part", "old"))
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        yield draft
        for file in draft.rglob("*"):
            if file.is_file():
                with file.open("r+b") as stream:
                    os.fsync(stream.fileno())
        if target.exists():
            shutil.rmtree(old, ignore_errors=True)
            target.rename(old)
        draft.rename(target)
        shutil.rmtree(old, ignore_errors=True)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def refuse_folder(
    path: str | Path, mark: str, overwrite: bool, inputs: Iterable[str | Path | None] = ()
) -> None:
    """Stop unless `path` is free, or `overwrite` is set and it holds the file `mark`, as our folders do."""
    if not Path(path).exists() or (Path(path).is_dir() and not any(Path(path).iterdir())):
        return
    if not (Path(path) / mark).exists():
        raise InputError(f"{path} exists, and this command did not make it. Choose another name")
    if not overwrite:
        raise InputError(f"{path} is finished already. Choose another name, or replace it with --overwrite")
    for name in filter(None, inputs):
        if Path(path).resolve() in Path(name).resolve().parents:
            raise InputError(f"replacing {path} would delete the input {name}. Choose another name")
