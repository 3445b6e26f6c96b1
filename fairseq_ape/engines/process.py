"""Engines that are programs."""

import os
import re
import shlex
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from fairseq_ape.engines.engine import EngineError, time_limit
from fairseq_ape.errors import InputError

# Many programs end a line at these too, which would put every later translation out of step.
_LINE_BREAKS = re.compile("[\0\r\v\f\x1c-\x1e\x85\u2028\u2029]")


class LineCommand:
    """A program that writes one UTF-8 line for each that it reads. No shell runs it."""

    def __init__(self, command: str, timeout: float | None = None) -> None:
        try:
            self._argv = shlex.split(command)
        except ValueError as error:
            raise InputError(f"engine command:{command}: {error}") from None
        if not self._argv:
            raise InputError("engine command: names no program")
        self._timeout = timeout

    def __call__(self, texts: Sequence[str]) -> list[str]:
        lines = "".join(_LINE_BREAKS.sub(" ", text) + "\n" for text in texts)
        output = run_filter(self._argv, lines, time_limit(self._timeout, len(texts)))
        return output.removesuffix("\n").split("\n") if output else []


def run_filter(argv: Sequence[str], text: str, seconds: float) -> str:
    """Pipe text through a program."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(argv, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True)
    except OSError as error:
        raise EngineError(f"cannot run {argv[0]}: {error.strerror}") from None
    with process:
        try:
            output, complaint = process.communicate(text.encode(errors="replace"), seconds)
        except BaseException as error:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)  # The group, as engines are often pipelines.
            if isinstance(error, subprocess.TimeoutExpired):
                raise EngineError(f"no answer within {seconds:g} seconds (see --engine-timeout)") from None
            raise
    if process.returncode:
        last_words = " ".join(complaint.decode(errors="replace").split())[-300:]
        raise EngineError(f"exited with status {process.returncode}. {last_words}".strip())
    try:
        return output.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise EngineError("its output is not UTF-8") from None
