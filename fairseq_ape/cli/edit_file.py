"""Post-editing whole files: aligned lines, or a job."""

import logging
from collections.abc import Callable, Iterable, Iterator

from fairseq_ape.editor.encoded_segment import MAX_LENGTH
from fairseq_ape.editor.post_editor import Edit, PostEditor
from fairseq_ape.formats.lines import read_parallel, write_lines
from fairseq_ape.formats.output import refuse_overwrite

log = logging.getLogger(__name__)

Watch = Callable[[str, str], None]


def edit_lines(
    model: str,
    source: str,
    mt: str,
    output: str | None,
    *,
    encoding: str = "utf-8",
    watch: Watch | None = None,
) -> None:
    """`watch` is shown the old and the new text of each edit."""
    refuse_overwrite(output, model, source, mt)
    pairs = ((source, mt) for source, mt in read_parallel(source, mt, encoding=encoding))
    write_lines(output, (edit.text for edit in _edits(model, pairs, watch)))


def edit_job(
    model: str, path: str, output: str | None, *, all_targets: bool = False, watch: Watch | None = None
) -> None:
    from fairseq_ape.formats.jobs import open_job

    refuse_overwrite(output, model, path)
    job = open_job(path, all_targets)
    segments = [segment for segment in job.segments if segment.target]
    edits = _edits(model, ((segment.source, segment.target) for segment in segments), watch)
    refused = sum(
        edit.changed and not job.update(segment, edit.text)
        for edit, segment in zip(edits, segments, strict=True)
    )
    job.save(output)
    if refused:
        log.info("%d of these edits were dropped, because the file's tags could not take them", refused)
    if job.withheld:
        log.info(
            "Left alone %d targets that are not marked as MT. --all-targets edits them too", job.withheld
        )


def _edits(model: str, pairs: Iterable[tuple[str, str]], watch: Watch | None) -> Iterator[Edit]:
    editor = PostEditor(model)
    segments = changed = too_long = 0
    for edit in editor.edit_all(pairs):
        segments, changed, too_long = segments + 1, changed + edit.changed, too_long + edit.too_long
        if watch and edit.changed:
            watch(edit.mt, edit.text)
        yield edit
    log.info("Edited %d of %d segments", changed, segments)
    if too_long:
        log.info("Passed %d through unchanged for having over %d subwords", too_long, MAX_LENGTH)
    if not editor.model.weights:
        log.info("This model changes nothing: it showed no gain on its validation data")
