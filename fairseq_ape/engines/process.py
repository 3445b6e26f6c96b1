"""Running the programs that engines consist of."""

import os
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from fairseq_ape.engines.errors import EngineError, timed_out
from fairseq_ape.engines.pending import Pending


def run_filter(argv: Sequence[str], text: str, seconds: float, pending: Pending) -> str:
    """Pipe text through a program."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    except OSError as error:
        raise EngineError(f"cannot run {argv[0]}: {error.strerror}") from None

    def kill() -> None:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)  # The group, as engines are often pipelines.

    with process, pending.waiting(kill):
        try:
            output, complaint = process.communicate(text.encode(errors="replace"), seconds)
        except subprocess.TimeoutExpired:
            raise timed_out(seconds) from None
    if process.returncode:
        pending.refuse_closed()
        last_words = " ".join(complaint.decode(errors="replace").split())[-300:]
        raise EngineError(f"exited with status {process.returncode}. {last_words}".strip())
    try:
        return output.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise EngineError("its output is not UTF-8") from None
