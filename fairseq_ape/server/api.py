"""The JSON endpoints."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends
from pydantic import BaseModel, Field

from fairseq_ape.pipeline.result import Translation
from fairseq_ape.repair.result import Match, Repair
from fairseq_ape.server.guard import MAX_SEGMENTS, StrictRequest, Text, require_key
from fairseq_ape.server.service import Service
from fairseq_ape.text.diff import word_diff
from fairseq_ape.text.findings import Finding

Diff = Annotated[list[str | tuple[str, str]], Field(description="Shared text, and [old, new] pairs between")]


class Pair(StrictRequest):
    source: Text
    mt: Text


class EditRequest(StrictRequest):
    segments: list[Pair] = Field(max_length=MAX_SEGMENTS)


class SourcesRequest(StrictRequest):
    sources: list[Text] = Field(max_length=MAX_SEGMENTS)


class RepairRequest(SourcesRequest):
    threshold: float | None = Field(None, ge=0, le=100, description="The lowest match score, in percent")


class Confirmation(StrictRequest):
    source: Text = Field(pattern=r"\S")
    target: Text = Field(pattern=r"\S")
    mt: Text | None = Field(None, description="The raw MT, from which corrections are learnt")
    context: Text | None = None


class Confirmations(StrictRequest):
    segments: list[Confirmation] = Field(max_length=MAX_SEGMENTS)


class Confirmed(BaseModel):
    confirmed: int


class Edited(BaseModel):
    text: str
    changed: bool
    gain: float = Field(description="By how much the model prefers the text to the MT")
    diff: Diff
    warnings: list[Finding]


class Edits(BaseModel):
    segments: list[Edited]


class Repairs(BaseModel):
    segments: list[Repair]


class Pretranslated(BaseModel):
    text: str
    origin: Literal["memory", "engine", "none"]
    confidence: float | None = Field(description="The share of words that is expected to need no edit")
    warnings: list[Finding]
    match: Match | None
    mt: str | None = Field(description="The raw MT that the text was made from, for /confirm")
    diff: Diff
    repair: Repair | None = Field(description="Where the origin is the memory")


class Pretranslations(BaseModel):
    segments: list[Pretranslated]


def routes(service: Service) -> APIRouter:
    router = APIRouter(dependencies=[Depends(require_key)])

    @router.post("/edit")
    def edit(request: EditRequest) -> Edits:
        """Correct machine translation."""
        drafts = service.edit([(pair.source, pair.mt) for pair in request.segments])
        return Edits(segments=list(map(_edited, drafts)))

    @router.post("/repair")
    def repair(request: RepairRequest) -> Repairs:
        """Find each source's best match in the memory, and mend it."""
        drafts = service.repair(request.sources, request.threshold)
        return Repairs(segments=[draft.to_repair() for draft in drafts])

    @router.post("/pretranslate")
    def pretranslate(request: SourcesRequest) -> Pretranslations:
        """Translate, and give each draft with its origin, its confidence and its warnings."""
        return Pretranslations(segments=list(map(_pretranslated, service.translate(request.sources))))

    @router.post("/confirm")
    def confirm(request: Confirmation | Confirmations) -> Confirmed:
        """Store one final translation, or several. The next request uses them."""
        segments = request.segments if isinstance(request, Confirmations) else [request]
        for each in segments:
            service.confirm(each.source, each.target, each.mt, each.context)
        return Confirmed(confirmed=len(segments))

    return router


def _edited(draft: Translation) -> Edited:
    return Edited(
        text=draft.text,
        changed=draft.text != draft.mt,
        gain=draft.gain,
        diff=word_diff(draft.mt or "", draft.text),
        warnings=list(draft.warnings),
    )


def _pretranslated(draft: Translation) -> Pretranslated:
    """With no translation, the text is the source. All MT is the engine's here, edited or not."""
    text = draft.text or draft.source
    before = draft.match.target if draft.repair and draft.match else draft.mt
    return Pretranslated(
        text=text,
        origin="memory" if draft.origin == "memory" else "none" if draft.mt is None else "engine",
        confidence=draft.confidence,
        warnings=list(draft.warnings),
        match=draft.match,
        mt=draft.mt,
        diff=word_diff(before or text, text),
        repair=draft.repair,
    )
