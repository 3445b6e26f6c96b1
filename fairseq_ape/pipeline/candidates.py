"""The candidates for masked sentences, from the memory, the engine, the model and earlier corrections."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import batched
from typing import TYPE_CHECKING

from fairseq_ape.engines import Engine
from fairseq_ape.pipeline.checks import Checks
from fairseq_ape.pipeline.choice import choose, is_unbeatable
from fairseq_ape.pipeline.experience import Experience
from fairseq_ape.pipeline.quality import Quality
from fairseq_ape.pipeline.result import Origin, Request, Translation
from fairseq_ape.pipeline.rewriting import with_repair
from fairseq_ape.pipeline.tags import repair_with_pairs
from fairseq_ape.repair.result import Match, Repair
from fairseq_ape.text.findings import Finding
from fairseq_ape.text.syntax import has_words, syntax_findings

if TYPE_CHECKING:
    from fairseq_ape.editor.editor import Editor
    from fairseq_ape.memory.memory import Memory
    from fairseq_ape.memory.snapshot import Snapshot

EDITED_TOGETHER = 1000  # Sentences that the model sorts by length.
EXAMPLES = 3  # Matches in an LLM's prompt.
LOWEST_EXAMPLE_SCORE = 40
VARIANT_CONFIDENCE = 0.9  # Of a match that was exact but for its capitals or its last mark.


@dataclass(frozen=True)
class Drafter:
    """The loaded parts, and how they are used.

    `paper` repairs with the engine's patches alone, and then prefers any repair that passes the checks.
    With `memory_only` no MT is a candidate, and with `mt_only` no repair is. `given_quality` is that of the
    MT that the user brings. `snapshot` is the memory as of `refreshed`.
    """

    memory: Memory | None
    engine: Engine | None
    editor: Editor | None
    experience: Experience
    threshold: float = 60
    paper: bool = False
    memory_only: bool = False
    mt_only: bool = False
    given_quality: Quality = field(default_factory=Quality)
    snapshot: Snapshot | None = None

    @cached_property
    def checks(self) -> Checks:
        return self.experience.checks(None if self.snapshot is None else self.snapshot.statistics)

    def refreshed(self) -> Drafter:
        """A drafter for one batch, with the memory as it is now."""
        if self.memory is None:
            return self
        snapshot = self.memory.refresh()
        self.experience.refresh()
        return replace(self, snapshot=snapshot)

    def exact(self, request: Request) -> Translation | None:
        """Only its syntax is checked, since a person has vouched for its meaning."""
        if self.snapshot is None:
            return None
        if not (found := self.snapshot.exact(request.source, request.context, request.plural)):
            return None
        warnings = syntax_findings(request.source, found.text, request.dialect)
        if found.rivals:
            rivals = ", ".join(f'"{rival}"' for rival in found.rivals)
            warnings.append(Finding("conflict", f"The memory also translates this source as {rivals}."))
        match = found.match
        confidence = 1.0 if match.score == 100 else VARIANT_CONFIDENCE
        translation = Translation(request.source, found.text, "memory", confidence, tuple(warnings), match)
        return with_repair(translation, Repair(request.source, match.target, match, confidence=confidence))

    def draft(self, requests: Sequence[Request]) -> list[Translation]:
        """The best candidate for each. The engine and the model are asked only where they could win."""
        best = dict(zip(requests, self._from_memory(requests), strict=True))
        for request, draft in best.items():
            self.judge_given_mt(request, draft)
        doubtful = {request: draft for request, draft in best.items() if self.needs_mt(request, draft)}
        for request, mt in zip(doubtful, self._from_mt(doubtful), strict=True):
            best[request] = replace(choose([mt, best[request]]), match=best[request].match)
        return [best[request] for request in requests]

    def judge_given_mt(self, request: Request, draft: Translation) -> None:
        """The user's MT is as good as it agrees with the memory's drafts."""
        if request.mt is not None and not self.memory_only:
            _judge(self.given_quality, request.mt, draft)

    def raw_mt(self, request: Request, mt: str) -> Translation:
        is_given = request.mt is not None
        if not (is_given or mt.strip()):
            return Translation(request.source)
        confidence = self.experience.mt_confidence(self.editor, self._quality(is_given))
        warnings = tuple(self.checks(request.source, mt))
        return Translation(request.source, mt, "engine", confidence, warnings, mt=mt, mt_is_given=is_given)

    def needs_mt(self, request: Request, draft: Translation) -> bool:
        """Whether there is MT to be had that could beat the draft."""
        if self.memory_only:
            return False
        if request.mt is None and (self.engine is None or draft.origin == "source"):
            return False
        if draft.origin != "memory" or draft.failures:
            return True
        if self.paper or draft.confidence == 1:  # An exact match ends the search.
            return False
        if request.mt is None and self.engine and self.engine.may_read_memory:
            self.experience.try_out(self.engine)
        quality = self._quality(request.mt is not None)
        if self.editor:
            return not is_unbeatable(draft, self.experience.edited_confidence(self.editor, quality))
        return not is_unbeatable(draft, self.experience.mt_confidence(None, quality))

    def _quality(self, is_given: bool) -> Quality:
        return self.given_quality if is_given or not self.engine else self.experience.quality_of(self.engine)

    def _from_memory(self, requests: Sequence[Request]) -> list[Translation]:
        """A repaired match, or else a copy of a source that has no words, or else nothing."""
        if self.mt_only:
            return [Translation(request.source) for request in requests]
        drafts = [self._without_match(request) for request in requests]
        if self.snapshot is None:
            return drafts
        sources = [draft.source for draft in drafts if draft.origin == "none" and draft.source.strip()]
        if self.paper:
            repaired = self._repair(sources)
        else:
            repaired = repair_with_pairs(self._repair, self.snapshot.statistics, sources)
        return [repaired.get(draft.source, draft) if draft.origin == "none" else draft for draft in drafts]

    def _repair(self, sources: Sequence[str]) -> dict[str, Translation]:
        """A draft for each source that has a near match."""
        assert self.snapshot is not None
        queries = {
            source: query for source in sources if (query := self.snapshot.near(source, self.threshold))
        }
        if not queries:
            return {}
        engine = self.engine if self.engine and (self.engine.may_read_memory or self.paper) else None
        repairs = self.snapshot.repairer(engine, self.paper).repair(list(queries.values()))
        return {
            source: self._repaired(repair, Match(*self.snapshot[query.match.entry], query.match.score))
            for (source, query), repair in zip(queries.items(), repairs, strict=True)
        }

    def _without_match(self, request: Request) -> Translation:
        if request.mt is not None or has_words(request.source) or not request.source.strip():
            return Translation(request.source)
        return Translation(request.source, request.source, "source", 1.0)

    def _repaired(self, repair: Repair, stored: Match) -> Translation:
        warnings = tuple(self.checks(repair.source, repair.text, repair))
        return with_repair(
            Translation(repair.source, repair.text, "memory", repair.confidence, warnings, stored), repair
        )

    def _from_mt(self, rivals: Mapping[Request, Translation]) -> list[Translation]:
        """The best MT for each request. An engine that may not be tried out is judged by its `rivals`."""
        asked = [request for request in rivals if request.mt is None]
        answers = dict(zip(asked, self._ask_engine([request.source for request in asked]), strict=True))
        if self.engine and not self.engine.may_read_memory:
            for request, answer in answers.items():
                _judge(self.experience.quality_of(self.engine), answer, rivals[request])
        drafts = [self.raw_mt(request, answers.get(request, request.mt or "")) for request in rivals]
        if self.editor:
            drafts = [draft for chunk in batched(drafts, EDITED_TOGETHER) for draft in self._post_edit(chunk)]
        if self.snapshot is None or not drafts:
            return drafts
        corrections = self.experience.corrections
        return [
            self._edited(draft, corrections.apply(draft.source, draft.text), "corrections")
            for draft in drafts
        ]

    def _ask_engine(self, sources: Sequence[str]) -> list[str]:
        if self.engine is None or not sources:
            return []
        examples = None
        if self.snapshot is not None and self.engine.takes_examples and self.engine.may_read_memory:
            matches = (self.snapshot.matches(source, LOWEST_EXAMPLE_SCORE, EXAMPLES) for source in sources)
            examples = [[(match.source, match.target) for match in nearest] for nearest in matches]
        return self.engine.translate(sources, examples)

    def _post_edit(self, drafts: Sequence[Translation]) -> list[Translation]:
        assert self.editor
        edits = self.editor.edit_sentences([(draft.source, draft.text) for draft in drafts])
        edited = []
        for draft, edit in zip(drafts, edits, strict=True):
            confidence = self.experience.edited_confidence(self.editor, self._quality(draft.mt_is_given))
            draft = replace(draft, too_long=edit.too_long)
            edited.append(self._edited(draft, edit.text, "model", edit.gain, confidence))
        return edited

    def _edited(
        self,
        draft: Translation,
        text: str,
        origin: Origin,
        gain: float = 0.0,
        confidence: float | None = None,
    ) -> Translation:
        """The draft with an edit, unless that fails a check which the draft passes."""
        if text == draft.text:
            return draft
        edited = replace(
            draft,
            text=text,
            origin=origin,
            confidence=confidence or draft.confidence,
            warnings=tuple(self.checks(draft.source, text)),
            gain=draft.gain + gain,
        )
        return edited if edited.failures <= draft.failures else draft


def _judge(quality: Quality, mt: str, draft: Translation) -> None:
    if draft.origin == "memory" and draft.confidence:
        quality.add(mt, draft.text, draft.confidence)
