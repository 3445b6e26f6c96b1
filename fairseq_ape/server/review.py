"""What the page asks for: a job's open segments, their drafts, and the job with a translator's work in it.

The server keeps nothing between requests. The work stays in the browser.
"""

import re
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

from fastapi import APIRouter, Depends, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from fairseq_ape.errors import InputError
from fairseq_ape.formats.inline import TOKEN, is_well_formed
from fairseq_ape.formats.jobs import Job, Segment, is_job, open_job
from fairseq_ape.formats.plurals import placeholders
from fairseq_ape.formats.segments import Status
from fairseq_ape.pipeline.jobs import width_warnings, write_back
from fairseq_ape.pipeline.result import Origin, Request, Translation
from fairseq_ape.repair.result import Match
from fairseq_ape.server.api import Diff
from fairseq_ape.server.guard import MAX_SEGMENT_CHARACTERS, MAX_SEGMENTS, StrictRequest, Text, require_key
from fairseq_ape.server.service import Service
from fairseq_ape.text.diff import word_diff
from fairseq_ape.text.findings import Finding
from fairseq_ape.text.sentences import sentences
from fairseq_ape.text.syntax import same_markup

MAX_OPEN_SEGMENTS = 20_000
MAX_SUFFIX = 20  # Characters at the end of an upload's name, which tell its format.


class Task(StrictRequest):
    """A segment to review. A `target` that is not MT is a match or someone's draft, which is only checked."""

    source: Text
    target: Text | None = None
    is_mt: bool = True
    context: Text | None = None
    plural: int | None = None
    dialect: Text | None = None
    max_width: int | None = None

    @property
    def request(self) -> Request:
        return Request(self.source, self.target, self.context, self.plural, self.dialect)


class Opened(BaseModel):
    tasks: list[Task]
    finished: int


class Draft(BaseModel):
    """`unchecked` says why the model has not judged the MT."""

    text: str
    origin: Origin
    confidence: float | None
    warnings: list[Finding]
    match: Match | None
    mt: str | None
    source_diff: Diff = []
    unchecked: str | None = None


class Outcome(BaseModel):
    """`text` is the draft's, unless the translator has changed it."""

    text: str
    confirmed: bool
    draft: Draft | None


class Confirmation(StrictRequest):
    task: Task
    text: Text = Field(pattern=r"\S")
    mt: Text | None


def routes(service: Service) -> APIRouter:
    router = APIRouter(prefix="/review", dependencies=[Depends(require_key)])

    @router.post("/open")
    def open_upload(file: UploadFile) -> Opened:
        with _job_in(file, service) as job:
            tasks = list(map(_task, _open_segments(job)))
            return Opened(tasks=tasks, finished=len(job.segments) - len(tasks))

    @router.post("/draft")
    def draft(tasks: Annotated[list[Task], Field(max_length=MAX_SEGMENTS)]) -> list[Draft]:
        made = iter(service.translate([task.request for task in tasks if task.is_mt]))
        checked = iter(service.check([task.request for task in tasks if not task.is_mt]))
        return [_draft(service, task, next(made if task.is_mt else checked)) for task in tasks]

    @router.post("/confirm")
    def confirm(confirmation: Confirmation) -> None:
        """A text that the file could not take is refused now, and not after the memory has learnt it."""
        task, text = confirmation.task, confirmation.text
        if not _fits(task, text):
            raise InputError("the translation must have the source's tags and placeholders")
        if service.learns:
            service.confirm(task.source, text, confirmation.mt, task.context, task.plural)

    @router.post("/save")
    def save(file: UploadFile, outcomes: UploadFile) -> Response:
        """`outcomes` is a JSON list, with one for each of the job's tasks."""
        try:
            work = TypeAdapter(list[Outcome]).validate_json(outcomes.file.read())
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        with _job_in(file, service) as job:
            segments = _open_segments(job)
            if len(work) != len(segments):
                raise InputError(f"the job has {len(segments)} open segments, not {len(work)}")
            for number, (segment, outcome) in enumerate(zip(segments, work, strict=True), 1):
                if not _write(job, segment, outcome):
                    raise InputError(f"segment {number} does not have its source's tags and placeholders")
            job.save(job.path)
            return Response(Path(job.path).read_bytes(), media_type="application/octet-stream")

    return router


@contextmanager
def _job_in(file: UploadFile, service: Service) -> Iterator[Job]:
    """The upload as a job in a private folder. Errors name it as the user does."""
    name = file.filename or "The file"
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "job" + re.sub(r"[^A-Za-z.]", "", name[-MAX_SUFFIX:]))
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        try:
            if not is_job(path):
                raise InputError(f"{name} is no PO or XLIFF file. Paste plain text into the box")
            job = open_job(path, all_targets=True)
            if service.translator.langs:
                job.expect(service.translator.langs)
            yield job
        except InputError as error:
            raise InputError(str(error).replace(str(path), name)) from None


def _open_segments(job: Job) -> list[Segment]:
    segments = [segment for segment in job.segments if not segment.finished]
    if len(segments) > MAX_OPEN_SEGMENTS:
        raise InputError(f"{job.path} has over {MAX_OPEN_SEGMENTS:,} open segments. Split it")
    if any(max(len(each.source), len(each.target)) > MAX_SEGMENT_CHARACTERS for each in segments):
        raise InputError(f"{job.path} has a segment of over {MAX_SEGMENT_CHARACTERS:,} characters")
    return segments


def _task(segment: Segment) -> Task:
    return Task(
        source=segment.source,
        target=segment.target or None,
        is_mt=segment.status is not Status.DRAFT,
        context=segment.context and segment.context[:MAX_SEGMENT_CHARACTERS],
        plural=segment.plural,
        dialect=segment.dialect,
        max_width=segment.max_width,
    )


def _draft(service: Service, task: Task, translation: Translation) -> Draft:
    match = translation.match  # Worth seeing, even where the MT has won.
    draft = Draft(
        text=translation.text,
        origin=translation.origin,
        confidence=translation.confidence if task.is_mt else None,
        warnings=[*translation.warnings, *width_warnings(translation.text, task.max_width)],
        match=match,
        mt=translation.mt if task.is_mt else None,
        source_diff=word_diff(match.source, task.source) if match else [],
    )
    if (editor := service.translator.editor) and task.is_mt and translation.origin == "engine":
        reasons = [editor.why_unchecked(*pair) for pair in sentences(task.source, translation.text)]
        draft.unchecked = next(filter(None, reasons), None)
    return draft


def _fits(task: Task, text: str) -> bool:
    """A plural form for one number may spell it out. Only the file shows which form that is."""
    wanted, found = (TOKEN.findall(each) for each in (task.source, text))
    if sorted(wanted) != sorted(found) or (wanted and not is_well_formed(text)):
        return False
    if task.dialect is None or task.plural is not None:
        return True
    return same_markup(
        placeholders(task.source, task.dialect), placeholders(text, task.dialect), task.dialect
    )


def _write(job: Job, segment: Segment, outcome: Outcome) -> bool:
    """False if the file cannot take what the translator wrote."""
    draft, text = outcome.draft, outcome.text
    if draft and text == draft.text and not outcome.confirmed:
        warnings = tuple(warning for warning in draft.warnings if warning.kind != "width")  # Found anew.
        write_back(job, segment, Translation(segment.source, text, draft.origin, None, warnings, draft.match))
        return True
    return not text.strip() or job.enter(segment, text, outcome.confirmed)
