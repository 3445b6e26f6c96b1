"""Translations made beforehand: every hypothesis of an n-best list."""

from collections.abc import Sequence
from functools import cached_property

from fairseq_ape.engines.backend import Backend, Options, Request
from fairseq_ape.engines.engine import Engine
from fairseq_ape.engines.errors import EngineError
from fairseq_ape.errors import InputError
from fairseq_ape.formats.nbest import read_nbest

_HOW = "It must translate what `python -m fairseq_ape.fmr segments` writes for this memory, input and options"


class NbestList(Backend):
    """A list numbers its sentences and need not quote them, so `lines` must say what they were.

    It is called at the first request, by when its owner has the engine and the input.
    """

    def __init__(self, options: Options) -> None:
        super().__init__()
        if options.lines is None:
            raise InputError("an n-best list serves only `repair`, for one input")
        self._lines = options.lines
        lists = read_nbest(options.argument)
        self._lists = [list(dict.fromkeys(entry.text for entry in entries)) for entries in lists]

    def answer(self, requests: Sequence[Request]) -> list[list[str]]:
        return [self._answers.get(request.text, []) for request in requests]

    @cached_property
    def _answers(self) -> dict[str, list[str]]:
        lines = Engine.lines(self._lines())
        if len(lines) != len(self._lists):
            raise EngineError(f"holds {len(self._lists)} segments, but {len(lines)} are needed. {_HOW}")
        return dict(zip(lines, self._lists, strict=True))
