"""What every command line shares: argument types, logging and exit statuses."""

import argparse
import atexit
import gc
import logging
import math
import os
import re
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from fairseq_ape.errors import InputError, explain
from fairseq_ape.text.languages import CODE


def positive(kind: type) -> Callable[[str], float]:
    """An argparse type for an `int` or `float` above zero."""

    def positive_number(text: str) -> float:
        if not 0 < (value := kind(text)) < math.inf:
            raise argparse.ArgumentTypeError(f"must be above zero, not {text}")
        return value

    return positive_number


def language_pair(text: str) -> tuple[str, str]:
    found = re.fullmatch(f"({CODE}):({CODE})", text)
    if not found or found[1].lower() == found[2].lower():
        raise argparse.ArgumentTypeError(f"expected two language codes, such as en:es, not {text}")
    return found[1], found[2]


def add_encoding(parser: argparse.ArgumentParser) -> None:
    def encoding(name: str) -> str:
        try:
            "".encode(name)
        except LookupError:
            raise argparse.ArgumentTypeError(f"unknown encoding {name}") from None
        return name

    parser.add_argument(
        "--encoding", type=encoding, default="utf-8", help="of the input text files (default: utf-8)"
    )


def follow_parent() -> None:
    """Have this process die when the one that holds its standard input does."""

    def wait() -> None:
        os.read(0, 1)
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()


def execute(parser: argparse.ArgumentParser, argv: Sequence[str] | None = None) -> int:
    """Call the `run` default of the parsed arguments, and return the exit status."""
    if argv is None:
        _own_the_process()
    args = parser.parse_args(argv)
    try:
        with _logging_to_stderr():
            args.run(args)
        sys.stdout.flush()
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (InputError, OSError) as error:
        print(f"{parser.prog}: error: {explain(error)}", file=sys.stderr)
        return 2
    except MemoryError:
        print(f"{parser.prog}: error: out of memory. Split the input", file=sys.stderr)
        return 2
    except KeyboardInterrupt as interruption:
        return 128 + (signal.SIGTERM if isinstance(interruption, _Terminated) else signal.SIGINT)
    return 0


@contextmanager
def _logging_to_stderr() -> Iterator[None]:
    logging.basicConfig(level=logging.WARNING)  # Importing fairseq would otherwise switch on debugging.
    log = logging.getLogger("fairseq_ape")
    log.handlers = [logging.StreamHandler(sys.stderr)]
    log.propagate = False
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.handlers = []
        log.propagate = True
        log.setLevel(logging.NOTSET)


class _Terminated(KeyboardInterrupt):
    """SIGTERM, which cleans up as Ctrl-C does."""


def _interrupt(*_: object) -> None:
    raise _Terminated


def _own_the_process() -> None:
    signal.signal(signal.SIGTERM, _interrupt)
    # Collecting garbage among torch's and numba's objects, as they load and at the end, would take a second.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    warnings.filterwarnings("ignore", "`torch.jit.script` is deprecated")  # fairseq's own use.
