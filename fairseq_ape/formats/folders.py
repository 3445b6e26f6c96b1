"""The files that a command is given, by name or as whole folders."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fairseq_ape.errors import InputError, explain

log = logging.getLogger(__name__)


def files_in(folder: Path, wanted: Callable[[Path], bool]) -> list[Path]:
    """The wanted files at any depth, in order of name. Hidden ones, as under .git, are left out."""
    found = (path for path in sorted(folder.rglob("*")) if path.is_file())
    shown = (path for path in found if not any(part[0] == "." for part in path.relative_to(folder).parts))
    return list(filter(wanted, shown))


class Failures:
    """Lets a command go on after one of several files has failed, and fail at its end."""

    def __init__(self, files: int, fatal: type[Exception] = BrokenPipeError) -> None:
        self.files = files
        self.fatal = fatal  # No file's own fault, so the next would fail too.
        self.count = 0

    @contextmanager
    def tolerated(self) -> Iterator[None]:
        """The work on one file."""
        try:
            yield
        except (InputError, OSError) as error:
            if self.files == 1 or isinstance(error, self.fatal):
                raise
            self.count += 1
            log.error("Skipped %s", explain(error))

    def check(self) -> None:
        if self.count:
            raise InputError(f"{self.count} of {self.files} files were skipped, for the causes above")
