"""What the server offers, with no HTTP in it: views of one `Translator`."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace

from fairseq_ape.engines import EngineError
from fairseq_ape.errors import InputError
from fairseq_ape.pipeline.result import Request, Translation
from fairseq_ape.pipeline.translator import Translator
from fairseq_ape.text.findings import Finding

log = logging.getLogger(__name__)

_ENGINE_FAILED = Finding("engine", "The MT engine failed. The server's log says why.")


class NotLoaded(InputError):
    """The request needs a part that the server was started without."""


@dataclass(frozen=True)
class Service:
    """Only one that `learns` writes to its memory."""

    translator: Translator
    learns: bool = False

    def translate(self, sources: Sequence[str | Request]) -> list[Translation]:
        lacks_mt = any(isinstance(source, str) or source.mt is None for source in sources)
        if lacks_mt and self.translator.memory is None and self.translator.engine is None:
            raise NotLoaded("this server cannot translate. Start it with --memory or --engine")
        return _despite_the_engine(self.translator, sources)

    def edit(self, pairs: Sequence[tuple[str, str]]) -> list[Translation]:
        if self.translator.editor is None:
            raise NotLoaded("this server has no model. Start it with --model")
        requests = (Request(source, mt) for source, mt in pairs)
        return list(self.translator.using(memory=None).translate(requests))

    def repair(self, sources: Sequence[str], threshold: float | None = None) -> list[Translation]:
        if self.translator.memory is None:
            raise NotLoaded("this server has no memory. Start it with --memory")
        translator = self.translator.using(editor=None)
        if threshold is not None:
            translator = translator.using(threshold=threshold)
        return _despite_the_engine(translator, sources)

    def check(self, requests: Sequence[Request]) -> list[Translation]:
        """Each request's MT as it is, with its warnings."""
        return list(self.translator.using(memory=None, editor=None).translate(requests))

    def parts(self) -> list[Service]:
        """Views whose drafts may differ from the best: the memory's, the model's and the engine's own."""
        translator = self.translator
        if translator.engine is None:
            return []
        views = [translator.using(memory=None), translator.using(memory=None, editor=None)]
        return [Service(view) for view in (translator.using(memory_only=True), *views)]

    def confirm(
        self, source: str, target: str, mt: str | None, context: str | None, plural: int | None = None
    ) -> None:
        if not self.learns:
            raise NotLoaded("this server does not learn. Start it with --learn")
        self.translator.confirm(source, target, mt, context=context, plural=plural)

    def warm_up(self) -> None:
        """Use the memory and the model once, so that the first client waits for no compiler."""
        if (memory := self.translator.memory) is not None:
            near = [f"{match.source} 1" for match in memory.matches("a", threshold=0)]
            list(self.translator.using(engine=None, threshold=0).translate(near))
        if self.translator.editor is not None:
            self.edit([("a", "b")])


def _despite_the_engine(translator: Translator, sources: Sequence[str | Request]) -> list[Translation]:
    """If the engine fails, the memory still answers what it can. If that is nothing, the request fails."""
    try:
        return list(translator.translate(sources))
    except EngineError as error:
        translations = list(translator.using(engine=None).translate(sources))
        if not any(each.origin == "memory" for each in translations):
            raise
        log.error("%s", error)
    return [
        replace(each, warnings=(_ENGINE_FAILED,)) if each.origin == "none" else each for each in translations
    ]
