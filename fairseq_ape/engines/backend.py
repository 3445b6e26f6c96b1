"""What one kind of engine must provide. `Engine` does the rest, alike for all."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fairseq_ape.engines.parcels import Packing, as_given
from fairseq_ape.engines.pending import Pending
from fairseq_ape.errors import InputError

Examples = Sequence[tuple[str, str]]


@dataclass(frozen=True)
class Options:
    """What a backend is opened with. `argument` is what follows the colon in `spec`."""

    spec: str
    argument: str
    langs: tuple[str, str] | None
    timeout: float | None
    lines: Callable[[], Iterable[str]] | None

    def required_langs(self) -> tuple[str, str]:
        if self.langs is None:
            raise InputError("name the two languages, such as --langs en:es")
        return self.langs


class Request(NamedTuple):
    """One non-blank line, and the (source, target) pairs to show an LLM before it."""

    text: str
    examples: tuple[tuple[str, str], ...] = ()


class Backend:
    """A subclass overrides `translate`, or else `answer`, and the settings in which it differs."""

    batch_size = 1000
    workers = 1  # How many batches may run at once.
    langs: tuple[str, str] | None = None  # The pair that the specification itself states.
    is_remote = False
    takes_examples = False
    identity: str | None = None  # All else that affects an answer. With it, answers are kept on disk.
    packings: Sequence[Packing] = (as_given,)  # Tried in turn, until a text's protected spans come back.

    def __init__(self) -> None:
        self.pending = Pending()

    @staticmethod
    def name_of(spec: str) -> str:
        """What messages call the engine."""
        return spec

    def answer(self, requests: Sequence[Request]) -> list[list[str]]:
        """The hypotheses for each request, best first."""
        return [[text] for text in self.translate([request.text for request in requests])]

    def translate(self, texts: Sequence[str]) -> list[str]:
        """One translation of each text, or "" where there is none."""
        raise NotImplementedError


class Function(Backend):
    """A function from raw lines to their hypotheses."""

    def __init__(self, function: Callable[[Sequence[str]], list[list[str]]]) -> None:
        super().__init__()
        self._function = function

    def answer(self, requests: Sequence[Request]) -> list[list[str]]:
        return self._function([request.text for request in requests])


def time_limit(timeout: float | None, segments: int) -> float:
    """The seconds allowed for a batch: by default a minute to start, and a quarter of a second each."""
    return 60 + segments / 4 if timeout is None else timeout
