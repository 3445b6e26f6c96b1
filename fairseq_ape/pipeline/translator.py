"""`Translator`: a memory, an engine and a model behind one call. Every entrance goes through it."""

import copy
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from fairseq_ape.engines import Engine, open_engine
from fairseq_ape.errors import InputError
from fairseq_ape.formats.entries import Entry
from fairseq_ape.memory.memory import Memory
from fairseq_ape.memory.snapshot import check_threshold
from fairseq_ape.memory.store import MemoryChanged
from fairseq_ape.pipeline.candidates import Drafter
from fairseq_ape.pipeline.experience import Experience
from fairseq_ape.pipeline.quality import Quality
from fairseq_ape.pipeline.result import Request, Translation
from fairseq_ape.pipeline.steps import translate_batch
from fairseq_ape.text.languages import fits, name_pair

if TYPE_CHECKING:
    from fairseq_ape.editor.editor import Editor

FIRST_BATCH = 100  # Each is twice the one before, so that results start early and engines get large batches.
MAX_BATCH = 1000

Langs = tuple[str, str]


class Translator:
    """Each part is optional, and is given by its path or specification, or already open.

    `langs` is needed only by an engine that no other part tells the languages. An engine behind a URL gets
    nothing from the memory unless `share_memory` is set. Threads may share a translator.
    """

    def __init__(
        self,
        memory: Memory | str | Path | None = None,
        engine: Engine | str | None = None,
        model: Editor | str | Path | None = None,
        *,
        langs: Langs | None = None,
        threshold: float = 60,
        share_memory: bool = False,
        engine_timeout: float | None = None,
    ) -> None:
        check_threshold(threshold)
        self.langs = langs
        self._langs_source = "the languages given"
        self.memory = Memory(memory) if isinstance(memory, str | Path) else memory
        if self.memory is not None:
            self._agree(self.memory.langs, f"the memory {self.memory.path}")
        self.editor = _open_editor(model)
        if self.editor is not None:
            self._agree(self.editor.langs, f"the model {self.editor.folder}")
        if isinstance(engine, str):
            engine = open_engine(engine, self.langs, timeout=engine_timeout, share_memory=share_memory)
        self.engine = engine
        if engine is not None:
            self._agree(engine.langs, f"the engine {engine.name}")
        if self.editor is not None and self.langs is not None:
            self.editor.refuse_misfit([], self.langs[1])
        self._drafter = Drafter(
            self.memory, engine, self.editor, Experience(self.memory, self.langs), threshold
        )
        self._confirmations = 0

    def translate(
        self, sources: Iterable[str | Request], mts: Iterable[str | None] | None = None
    ) -> Iterator[Translation]:
        """Stream a translation of each source, in order. `mts` is MT that you already have, one for each."""
        if isinstance(sources, str) or isinstance(mts, str):
            raise TypeError("translate takes a list of segments: for one, write translate([segment])")
        requests = (Request(source) if isinstance(source, str) else source for source in sources)
        return self._stream(requests if mts is None else _with_mts(requests, mts))

    def confirm(
        self,
        source: str,
        target: str,
        mt: str | None = None,
        *,
        context: str | None = None,
        plural: int | None = None,
    ) -> None:
        """Store a translator's final text, durably. With the raw `mt`, their corrections are learnt too."""
        if self.memory is None:
            raise InputError("a confirmation needs a memory. Make one with: fairseq-ape memory build")
        self.memory.confirm(Entry(source, target, context, plural, mt=mt if mt and mt.strip() else None))
        self._confirmations += 1

    def using(self, **changes: Any) -> Translator:
        """A view that shares all that is loaded, with other fields of its `Drafter`, as `engine=None`."""
        view = copy.copy(self)
        view._drafter = replace(self._drafter, **changes)
        return view

    def _stream(self, requests: Iterator[Request]) -> Iterator[Translation]:
        """Translations that were made ahead are made again if the caller confirms a segment meanwhile."""
        drafter = replace(self._drafter, given_quality=Quality())  # Each call may bring another engine's MT.
        waiting: list[Request] = []
        size = FIRST_BATCH
        while waiting := [*waiting, *islice(requests, max(size - len(waiting), 0))]:
            confirmations = self._confirmations
            done = 0
            for translation in _translate_afresh(drafter, waiting[:size]):
                yield translation
                done += 1
                if self._confirmations != confirmations:
                    break
            waiting = waiting[done:]
            size = min(2 * size, MAX_BATCH) if self._confirmations == confirmations else done

    def _agree(self, langs: Langs | None, part: str) -> None:
        if langs is None:
            return
        if self.langs is None:
            self.langs = langs
            self._langs_source = part
        elif not fits(langs, self.langs):
            known = f"{name_pair(self.langs)} as {self._langs_source}"
            raise InputError(f"{part} is {name_pair(langs)}, not {known}")


def _translate_afresh(drafter: Drafter, requests: list[Request]) -> list[Translation]:
    """With the memory as it is now, and once more if another process rewrites it meanwhile."""
    while True:
        with suppress(MemoryChanged):
            return translate_batch(drafter.refreshed(), requests)


def _open_editor(model: Editor | str | Path | None) -> Editor | None:
    if not isinstance(model, str | Path):
        return model
    from fairseq_ape.editor.editor import Editor

    return Editor(model)


def _with_mts(requests: Iterable[Request], mts: Iterable[str | None]) -> Iterator[Request]:
    missing: Any = object()
    for request, mt in zip_longest(requests, mts, fillvalue=missing):
        if request is missing or mt is missing:
            raise InputError("there must be as many machine translations as sources")
        yield replace(request, mt=mt)
