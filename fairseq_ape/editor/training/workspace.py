"""The hidden folder beside a model in which its training waits to be resumed."""

import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from fairseq_ape.errors import InputError


@contextmanager
def workspace(model: str | Path, run: str) -> Iterator[Path]:
    """A path for this `run` alone. What is stored there stays unless the block succeeds."""
    target = Path(model).resolve()
    root = target.with_name(f".{target.name}.training")
    root.mkdir(parents=True, exist_ok=True)
    root.chmod(0o700)  # It will hold the training text.
    try:
        with FileLock(root / "lock", timeout=0):
            try:
                yield root / run
            except BaseException:
                if list(root.iterdir()) == [root / "lock"]:  # There is nothing to resume.
                    shutil.rmtree(root)
                raise
            (root / run).rename(root / uuid.uuid4().hex)  # Half deleted, it must not look resumable.
    except Timeout:
        raise InputError(f"another process is training {model}") from None
    shutil.rmtree(root)
