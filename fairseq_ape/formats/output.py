"""Output files and folders that appear whole or not at all, and never at the cost of a user's file."""

import gzip
import itertools
import json
import os
import shutil
import stat
import sys
import uuid
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, cast

from fairseq_ape.errors import InputError

FILE_LIST = ".fairseq-ape-files.json"  # in each folder that `open_folder` makes: what it wrote there

# Names the files that a command wrote in a folder, relative to it. None, if that is another kind of folder.
OwnFiles = Callable[[Path], Collection[str]]


@contextmanager
def replace_file(path: str | Path, locked: bool = False) -> Iterator[Path]:
    """An empty draft that durably takes the place of `path`, with its mode, once the block succeeds.

    A block that deletes the draft leaves `path` as it is. A caller that has `locked` all other writers
    out gets the same draft each time, so that it also clears away what a killed run left.
    """
    refuse_read_only(path)
    target = Path(path).resolve()
    unique = "" if locked else f".{uuid.uuid4().hex[:8]}"
    draft = target.with_name(f".{target.name[:100]}{unique}.part")
    try:
        draft.unlink(missing_ok=True)
        draft.touch(exist_ok=False)
        if target.exists():
            shutil.copymode(target, draft)
        yield draft
        if draft.exists():
            _sync(draft)
            draft.replace(target)
            _sync(target.parent)
    except OSError as error:
        if error.filename in (None, str(draft)):
            error.filename = str(path)
        raise
    finally:
        with suppress(OSError):  # which would hide the first error
            draft.unlink()


@contextmanager
def open_output(path: str | Path | None) -> Iterator[IO[bytes]]:
    """A binary stream that replaces `path` once the block succeeds. `None` or `-` is standard output.

    What is written to a name that ends in `.gz` is compressed.
    """
    if path is None or path == "-":
        sys.stdout.flush()
        yield sys.stdout.buffer
    elif Path(path).exists() and not Path(path).is_file():  # A pipe or a device cannot be replaced.
        with Path(path).open("wb") as stream:
            yield stream
    else:
        with replace_file(path) as draft, draft.open("wb") as stream:
            if Path(path).suffix.lower() != ".gz":
                yield stream
                return
            with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) as compressed:
                yield cast(IO[bytes], compressed)


@contextmanager
def open_folder(path: str | Path, own_files: OwnFiles = lambda folder: ()) -> Iterator[Path]:
    """An empty folder that takes the place of `path`, with its mode, once the block succeeds.

    Of the old folder, only the files that we wrote are deleted. All others move into the new one.
    `own_files` is asked about a folder that has no list of ours, as an earlier release left it.
    """
    target = Path(path).resolve()
    draft = target.with_name(f".{target.name}.part")
    _settle(target, own_files)
    refuse_read_only(path)
    shutil.rmtree(draft, ignore_errors=True)
    draft.mkdir(parents=True)
    try:
        if target.is_dir():
            shutil.copymode(target, draft)
        yield draft
        (draft / FILE_LIST).write_text(json.dumps(_files_in(draft)), encoding="utf-8")
        for written in (*draft.rglob("*"), draft):
            _sync(written)
        if target.is_dir():
            target.rename(_set_aside(target))
        draft.rename(target)
        _sync(target.parent)
    finally:
        _settle(target, own_files)
        shutil.rmtree(draft, ignore_errors=True)


def refuse_read_only(path: str | Path) -> None:
    """Stop if `path` is write-protected. Neither a rename nor the root user would heed that."""
    if Path(path).exists() and not (Path(path).stat().st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
        raise InputError(f"{path} is read-only. Choose another name, or allow writing with chmod u+w")


def refuse_overwrite(output: str | Path | None, *inputs: str | Path | None) -> None:
    """Stop a command whose output is read-only, one of its own inputs, or a file in an input folder."""
    if output is None or not Path(output).is_file():
        return
    for path in (Path(name) for name in inputs if name and Path(name).exists()):
        if path.samefile(output) or path.resolve() in Path(output).resolve().parents:
            raise InputError(f"{output}: writing here would overwrite the input {path}. Choose another name")
    refuse_read_only(output)


def refuse_folder(
    path: str | Path, own_files: OwnFiles, overwrite: bool, inputs: Iterable[str | Path | None] = ()
) -> None:
    """Stop unless `path` is free, or `overwrite` is set and this command made it."""
    folder = Path(path).resolve()
    _settle(folder, own_files)
    refuse_read_only(path)
    if not folder.exists() or (folder.is_dir() and not any(folder.iterdir())):
        return
    if not folder.is_dir() or not own_files(folder):
        raise InputError(f"{path} exists, and this command did not make it. Choose another name")
    if not overwrite:
        raise InputError(f"{path} is finished already. Choose another name, or replace it with --overwrite")
    doomed = [folder / name for name in _written(folder, own_files)]
    for name in filter(None, inputs):
        needed = Path(name).resolve()
        if folder in needed.parents and any(file.is_relative_to(needed) for file in doomed):
            raise InputError(f"replacing {path} would delete the input {name}. Choose another name")
    for file in doomed:
        refuse_read_only(file)


def _settle(target: Path, own_files: OwnFiles) -> None:
    """Empty the folder that was set aside into `target`, or put it back if nothing took its place.

    Each step can be repeated, so this also mends whatever state a kill has left.
    """
    old = _set_aside(target)
    if not old.is_dir():
        return
    if not target.exists():
        old.rename(target)
        return
    if (target / FILE_LIST).exists():
        for name in _written(old, own_files):
            (old / name).unlink()
            for parent in Path(name).parents[:-1]:
                with suppress(OSError):  # It is not empty.
                    (old / parent).rmdir()
        (old / FILE_LIST).unlink(missing_ok=True)
    _move_contents(old, target)


def _move_contents(old: Path, target: Path) -> None:
    """Merge `old` into `target`. A file whose name is taken becomes `NAME.kept1`."""
    for path in list(old.iterdir()):
        new = target / path.name
        if path.is_dir() and not path.is_symlink() and new.is_dir():
            _move_contents(path, new)
            continue
        spare = (new.with_name(f"{new.name}.kept{number}") for number in itertools.count(1))
        path.rename(next(name for name in itertools.chain([new], spare) if not os.path.lexists(name)))
    old.rmdir()


def _written(folder: Path, own_files: OwnFiles) -> list[str]:
    """Those of a folder's files that we wrote."""
    if (folder / FILE_LIST).exists():
        listed = set(json.loads((folder / FILE_LIST).read_bytes()))
    else:
        listed = set(own_files(folder))
    return [name for name in _files_in(folder) if name in listed]


def _files_in(folder: Path) -> list[str]:
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def _set_aside(target: Path) -> Path:
    """Where the old folder waits. It is not hidden, so that its owner finds it after a kill."""
    return target.with_name(f"{target.name}.fairseq-ape-old")


def _sync(path: Path) -> None:
    """Wait until a file, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
