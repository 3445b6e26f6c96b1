"""Any program that translates lines."""

import re
import shlex
from collections.abc import Sequence

from fairseq_ape.engines.backend import Backend, Options, time_limit
from fairseq_ape.engines.parcels import WITHOUT_MARKUP, as_raw_if_safe
from fairseq_ape.engines.process import run_filter
from fairseq_ape.errors import InputError

# Many programs end a line at these too, which would put every later translation out of step.
_LINE_BREAKS = re.compile("[\0\r\v\f\x1c-\x1e\x85\u2028\u2029]")


class LineCommand(Backend):
    """A program that writes one UTF-8 line for each that it reads. No shell runs it."""

    batch_size = 20_000
    packings = (as_raw_if_safe, *WITHOUT_MARKUP)  # It may well know markup better than stand-ins.

    def __init__(self, options: Options) -> None:
        super().__init__()
        try:
            self._argv = shlex.split(options.argument)
        except ValueError as error:
            raise InputError(str(error)) from None
        if not self._argv:
            raise InputError("names no program")
        self._timeout = options.timeout

    def translate(self, texts: Sequence[str]) -> list[str]:
        lines = "".join(_LINE_BREAKS.sub(" ", text) + "\n" for text in texts)
        output = run_filter(self._argv, lines, time_limit(self._timeout, len(texts)), self.pending)
        return output.removesuffix("\n").split("\n") if output else []
