"""What the server offers, with no HTTP in it."""

import logging
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from fairseq_ape.engines import Engine, open_engine
from fairseq_ape.errors import InputError
from fairseq_ape.repair.result import Repair
from fairseq_ape.text.languages import fits, name_pair, shortest_code
from fairseq_ape.text.syntax import same_markup

if TYPE_CHECKING:
    from fairseq_ape.editor.post_editor import Edit, PostEditor
    from fairseq_ape.memory.translation_memory import TranslationMemory

log = logging.getLogger(__name__)


class NotLoaded(InputError):
    """The request needs a part that the server was started without."""


@dataclass(frozen=True)
class Translation:
    text: str
    origin: Literal["memory", "engine", "none"]
    draft: str  # the match's own target, or the engine's raw output
    repair: Repair | None = None


@dataclass(frozen=True)
class Service:
    editor: "PostEditor | None" = None
    memory: "TranslationMemory | None" = None
    engine: Engine | None = None
    langs: tuple[str, str] | None = None
    threshold: float = 60

    def edit(self, pairs: Sequence[tuple[str, str]]) -> "list[Edit]":
        if self.editor is None:
            raise NotLoaded("this server has no model. Start it with --model")
        return list(self.editor.edit_all(pairs))

    def repair(self, sources: Sequence[str], threshold: float | None = None) -> list[Repair]:
        if self.memory is None:
            raise NotLoaded("this server has no memory. Start it with --memory")
        return list(self.memory.repair(sources, self.threshold if threshold is None else threshold))

    def translate(self, sources: Sequence[str]) -> list[Translation]:
        """A repaired match where there is one, else the engine's output post-edited, else the source."""
        if self.memory is None and self.engine is None:
            raise NotLoaded("this server cannot translate. Start it with --memory or --engine")
        wanted = [source for source in dict.fromkeys(sources) if source.strip()]
        done: dict[str, Translation] = {}
        if self.memory is not None:
            for source, repair in zip(wanted, self.repair(wanted), strict=True):
                if repair.match and same_markup(source, repair.text):
                    done[source] = Translation(repair.text, "memory", repair.match.target, repair)
        if self.engine is not None and (rest := [source for source in wanted if source not in done]):
            drafts = texts = self.engine.translate(rest)
            if self.editor is not None:
                texts = [edit.text for edit in self.edit(list(zip(rest, drafts, strict=True)))]
            for source, text, draft in zip(rest, texts, drafts, strict=True):
                done[source] = Translation(text, "engine", draft)
        return [done.get(source) or Translation(source, "none", source) for source in sources]


def load_service(
    model: str | None = None,
    memory: str | None = None,
    engine: str | None = None,
    *,
    langs: tuple[str, str] | None = None,
    threshold: float = 60,
    engine_timeout: float | None = None,
) -> Service:
    """Load each part that is named, and use it once, so that the first client waits for no compiler."""
    if engine and engine.startswith("nbest:"):
        raise InputError("an n-best file cannot translate new text, so it cannot be a server's engine")
    entries = _load_memory(memory) if memory else None
    if entries is not None and langs and not fits(entries.langs, langs):
        raise InputError(f"{memory}: the memory is {name_pair(entries.langs)}, not {name_pair(langs)}")
    langs = langs or (_languages_of(engine or "") if entries is None else entries.langs)
    translator = open_engine(engine, langs, timeout=engine_timeout) if engine else None
    if entries is not None:
        entries.engine = translator
    if engine and not langs:
        log.warning("/languages is empty, which some clients refuse. Name the languages with --langs")
    return Service(_load_editor(model) if model else None, entries, translator, langs, threshold)


def _load_memory(path: str) -> "TranslationMemory":
    from fairseq_ape.memory.translation_memory import TranslationMemory

    memory = TranslationMemory(path)
    list(memory.repair([f"{match.source} 1" for match in memory.matches("a", threshold=0)], threshold=0))
    return memory


def _load_editor(folder: str) -> "PostEditor":
    from fairseq_ape.editor.post_editor import PostEditor

    editor = PostEditor(folder)
    editor.edit("a", "b")
    return editor


def _languages_of(engine: str) -> tuple[str, str] | None:
    """en:es for `apertium:eng-spa`."""
    if not (pair := re.match(r"apertium:([a-z]+)[^-]*-([a-z]+)", engine)):
        return None
    return shortest_code(pair[1]), shortest_code(pair[2])
