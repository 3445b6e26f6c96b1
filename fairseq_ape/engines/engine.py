"""What all engines share: batches, a cache, and the check that no translation is out of step."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence

from fairseq_ape.errors import InputError

Backend = Callable[[Sequence[str]], list[list[str]]]
CACHE_SIZE = 200_000


class EngineError(InputError):
    """An engine died, hung or gave an answer that does not fit the question."""


class Engine:
    """Translates any texts through a backend that sees only distinct, non-blank, single lines.

    Safe to share between threads: one of them at a time calls the backend.
    """

    def __init__(self, name: str, backend: Backend, batch_size: int = 1000) -> None:
        self.name = name
        self._backend = backend
        self._batch_size = batch_size
        self._cache: OrderedDict[str, list[str]] = OrderedDict()
        self._lock = threading.Lock()

    def translate(self, texts: Iterable[str]) -> list[str]:
        """The best translation of each text."""
        return [hypotheses[0] for hypotheses in self.hypotheses(texts)]

    def hypotheses(self, texts: Iterable[str]) -> list[list[str]]:
        """One or more translations of each text, best first. Line breaks and outer spaces stay."""
        texts = list(texts)
        with self._lock:
            known = self._look_up(self.lines(texts))

        def of_line(line: str) -> list[str]:
            core = line.strip()
            return [line.replace(core, text, 1) for text in known[core]] if core else [line]

        return [
            ["\n".join(of_line(line)[0] for line in text.split("\n"))] if "\n" in text else of_line(text)
            for text in texts
        ]

    @staticmethod
    def lines(texts: Iterable[str]) -> list[str]:
        """What a backend is asked in order to translate these texts."""
        lines = (line.strip() for text in texts for line in text.split("\n"))
        return list(dict.fromkeys(filter(None, lines)))

    def _look_up(self, lines: list[str]) -> dict[str, list[str]]:
        known = {line: self._cache[line] for line in lines if line in self._cache}
        missing = [line for line in lines if line not in known]
        for start in range(0, len(missing), self._batch_size):
            batch = missing[start : start + self._batch_size]
            try:
                answers = self._backend(batch)
                if len(answers) != len(batch):
                    raise EngineError(f"returned {len(answers)} translations for {len(batch)} segments")
            except EngineError as error:
                raise EngineError(f"engine {self.name}: {error}") from None
            for line, answer in zip(batch, answers, strict=True):
                known[line] = self._cache[line] = [text.strip() for text in answer]
        while len(self._cache) > CACHE_SIZE:
            self._cache.popitem(last=False)
        return known


def one_best(translate: Callable[[Sequence[str]], list[str]]) -> Backend:
    return lambda texts: [[text] for text in translate(texts)]


def time_limit(timeout: float | None, segments: int) -> float:
    """The seconds allowed for a batch: by default a minute to start, and a quarter of a second each."""
    return 60 + segments / 4 if timeout is None else timeout
