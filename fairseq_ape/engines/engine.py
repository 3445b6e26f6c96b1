"""What all engines share: protected spans, line breaks, and what may be shown of the memory."""

from collections.abc import Callable, Iterable, Sequence

from fairseq_ape.engines.backend import Backend, Examples, Function, Request
from fairseq_ape.engines.dispatcher import Dispatcher
from fairseq_ape.engines.errors import EngineError
from fairseq_ape.engines.parcels import Packing, Parcel, as_given
from fairseq_ape.text.masking import plain_pair, to_tokens

_Job = tuple[str, tuple[tuple[str, str], ...]]  # A whole text, and its examples.


class Engine:
    """Translates any texts through a backend that sees only distinct, non-blank, single lines.

    A text that the engine could not translate comes back as "". Safe to share between threads.
    """

    def __init__(
        self,
        name: str,
        backend: Backend | Callable[[Sequence[str]], list[list[str]]],
        batch_size: int | None = None,
        *,
        timeout: float | None = None,
        share_memory: bool = False,
    ) -> None:
        self._backend = backend if isinstance(backend, Backend) else Function(backend)
        self._dispatcher = Dispatcher(self._backend, batch_size or self._backend.batch_size, timeout)
        self.name = name
        self.langs = self._backend.langs
        self.takes_examples = self._backend.takes_examples
        self.may_read_memory = share_memory or not self._backend.is_remote

    def translate(self, texts: Iterable[str], examples: Iterable[Examples] | None = None) -> list[str]:
        """The best translation of each text."""
        return [hypotheses[0] for hypotheses in self.hypotheses(texts, examples)]

    def hypotheses(self, texts: Iterable[str], examples: Iterable[Examples] | None = None) -> list[list[str]]:
        """One or more translations of each text, best first. Line breaks and outer spaces stay.

        `examples` has the (source, target) pairs for each text's prompt, nearest first.
        They are dropped unless the engine is an LLM that may read the memory.
        """
        if examples is not None and self.takes_examples and self.may_read_memory:
            jobs = [(text, tuple(map(_masked, pairs))) for text, pairs in zip(texts, examples, strict=True)]
        else:
            jobs = [(text, ()) for text in texts]
        found: dict[_Job, list[str]] = {}
        try:
            for packing in self._backend.packings:
                found |= self._attempt(packing, [job for job in dict.fromkeys(jobs) if job not in found])
        except EngineError as error:
            raise EngineError(f"engine {self.name}: {error}") from None
        return [found.get(job, [""]) for job in jobs]

    def close(self) -> None:
        """Stop child processes and pending requests, from any thread. Their callers get an EngineError."""
        self._backend.pending.close()

    @staticmethod
    def lines(texts: Iterable[str]) -> list[str]:
        """What an n-best list must answer in order to translate these texts."""
        return list(dict.fromkeys(part for text in texts for part in as_given(text).parts()))

    def _attempt(self, packing: Packing, jobs: list[_Job]) -> dict[_Job, list[str]]:
        """The hypotheses for each job, but for those whose protected spans did not come back."""
        parcels = [packing(text) for text, _ in jobs]
        requests = [
            [Request(part, examples) for part in parcel.parts()]
            for parcel, (_, examples) in zip(parcels, jobs, strict=True)
        ]
        answers = self._dispatcher.answers(request for each in requests for request in each)
        found = {}
        for job, parcel, asked in zip(jobs, parcels, requests, strict=True):
            if not all(request in answers for request in asked):
                found[job] = [""]
            elif intact := _unpack(parcel, [answers[request] for request in asked]):
                found[job] = intact
        return found


def _masked(example: tuple[str, str]) -> tuple[str, str]:
    """A stored entry in the form of an LLM's requests: on one line, with tokens and no accelerator."""
    source, target = plain_pair(*(" ".join(side.split()) for side in example))
    tokenised = to_tokens(source)
    return tokenised.text, tokenised.apply(target)


def _unpack(parcel: Parcel, lists: list[list[str]]) -> list[str]:
    """The intact translations: every hypothesis for a text of one part, else the best of each part."""
    choices = [[text] for text in lists[0]] if len(lists) == 1 else [[found[0] for found in lists]]
    return [text for text in map(parcel.unpack, choices) if text is not None]
