"""`TranslationMemory`: the pipeline with a memory, and perhaps an engine."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from fairseq_ape.engines import Engine, open_engine
from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.build import build, languages
from fairseq_ape.memory.memory import Memory
from fairseq_ape.memory.snapshot import check_threshold
from fairseq_ape.pipeline.translator import Translator
from fairseq_ape.repair.result import Repair

METHODS = ("learned", "paper")


class TranslationMemory(Memory):
    """Threads may share one. Only the `engine` given here is ever called."""

    def __init__(self, path: str | Path, engine: Engine | str | None = None) -> None:
        super().__init__(path)
        self._translator = Translator(self, engine)
        self.engine = self._translator.engine

    @classmethod
    def build(
        cls,
        path: str | Path,
        pairs: Iterable[Entry | tuple[str, str]],
        langs: tuple[str, str] | None = None,
        engine: Engine | str | None = None,
    ) -> TranslationMemory:
        """Make a memory of (source, target) pairs, or add them to one, and open it."""
        engine = open_engine(engine, languages(path, langs)) if isinstance(engine, str) else engine
        build(path, pairs, langs, engine)
        return cls(path, engine)

    def repair(
        self, sources: Iterable[str], threshold: float = 60, method: str = "learned"
    ) -> Iterator[Repair]:
        """A repair for each source, in order. No answer depends on the other sources."""
        check_threshold(threshold)
        if method not in METHODS:
            raise InputError(f"unknown method {method!r}: use {' or '.join(METHODS)}")
        if method == "paper" and self.engine is None:
            raise InputError("the paper's method needs an engine")
        translator = self._translator.using(threshold=threshold, paper=method == "paper")
        return (translation.to_repair() for translation in translator.translate(sources))
