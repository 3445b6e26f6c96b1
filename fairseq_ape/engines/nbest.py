"""Translations made beforehand: every hypothesis of an n-best list."""

from collections.abc import Iterable, Sequence

from fairseq_ape.engines.engine import Engine, EngineError
from fairseq_ape.formats.nbest import read_nbest

_HOW = "It must translate what `python -m fairseq_ape.fmr segments` writes for this memory, input and options"


class NbestEngine(Engine):
    """An n-best list numbers its sentences and need not quote them, so `bind` must say what they were."""

    def __init__(self, path: str) -> None:
        super().__init__(f"nbest:{path}", self._answer)
        self._lists = [list(dict.fromkeys(entry.text for entry in entries)) for entries in read_nbest(path)]
        self._answers: dict[str, list[str]] = {}

    def bind(self, texts: Iterable[str]) -> None:
        lines = self.lines(texts)
        if len(lines) != len(self._lists):
            raise EngineError(
                f"engine {self.name}: holds {len(self._lists)} segments, but {len(lines)} are needed. {_HOW}"
            )
        if self._answers and list(self._answers) != lines:
            raise EngineError(f"engine {self.name}: was already used for another input. {_HOW}")
        self._answers = dict(zip(lines, self._lists, strict=True))

    def _answer(self, texts: Sequence[str]) -> list[list[str]]:
        if missing := [text for text in texts if text not in self._answers]:
            raise EngineError(f"has no translation of {missing[0]!r}. {_HOW}")
        return [self._answers[text] for text in texts]
