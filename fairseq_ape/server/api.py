"""The JSON endpoints."""

from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Request
from fastapi.security import HTTPBearer
from pydantic import BaseModel, ConfigDict, Field

from fairseq_ape.repair.result import Repair
from fairseq_ape.server.guard import MAX_SEGMENT_CHARACTERS, MAX_SEGMENTS, check_key
from fairseq_ape.server.service import Service
from fairseq_ape.text.diff import word_diff

Text = Annotated[str, Field(max_length=MAX_SEGMENT_CHARACTERS)]
Diff = Annotated[list[str | tuple[str, str]], Field(description="Shared text, and [old, new] pairs between")]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid")  # A misspelt option must not be ignored.


class Pair(_Request):
    source: Text
    mt: Text


class EditRequest(_Request):
    segments: list[Pair] = Field(max_length=MAX_SEGMENTS)


class SourcesRequest(_Request):
    sources: list[Text] = Field(max_length=MAX_SEGMENTS)


class RepairRequest(SourcesRequest):
    threshold: float | None = Field(None, ge=0, le=100, description="The lowest match score, in percent")


class Edited(BaseModel):
    text: str
    changed: bool
    gain: float = Field(description="By how much the model prefers the text to the MT")
    diff: Diff


class Edits(BaseModel):
    segments: list[Edited]


class Repairs(BaseModel):
    segments: list[Repair]


class Pretranslated(BaseModel):
    text: str
    origin: Literal["memory", "engine", "none"]
    diff: Diff
    repair: Repair | None = Field(description="Where the origin is the memory")


class Pretranslations(BaseModel):
    segments: list[Pretranslated]


async def _authorised(request: Request, _: Annotated[object, Depends(HTTPBearer(auto_error=False))]) -> None:
    check_key(request)


def routes(service: Service) -> APIRouter:
    router = APIRouter(dependencies=[Depends(_authorised)])

    @router.post("/edit")
    def edit(request: EditRequest) -> Edits:
        """Correct machine translation."""
        edits = service.edit([(pair.source, pair.mt) for pair in request.segments])
        return Edits(
            segments=[
                Edited(
                    text=each.text, changed=each.changed, gain=each.gain, diff=word_diff(each.mt, each.text)
                )
                for each in edits
            ]
        )

    @router.post("/repair")
    def repair(request: RepairRequest) -> Repairs:
        """Find each source's best match in the memory, and mend it."""
        return Repairs(segments=service.repair(request.sources, request.threshold))

    @router.post("/pretranslate")
    def pretranslate(request: SourcesRequest) -> Pretranslations:
        """Translate as /translate does, and say where each translation came from."""
        return Pretranslations(
            segments=[
                Pretranslated(
                    text=each.text,
                    origin=each.origin,
                    diff=word_diff(each.draft, each.text),
                    repair=each.repair,
                )
                for each in service.translate(request.sources)
            ]
        )

    return router
