"""A job's segments as requests, and their translations written back for review."""

from fairseq_ape.formats.jobs import Job, Segment
from fairseq_ape.pipeline.result import Request, Translation
from fairseq_ape.text.findings import Finding


def request_for(segment: Segment) -> Request:
    return Request(segment.source, segment.target or None, segment.context, segment.plural, segment.dialect)


def width_warnings(text: str, max_width: int | None) -> list[Finding]:
    if not max_width or len(text) <= max_width:
        return []
    message = f"The translation has {len(text)} characters, but only {max_width} fit."
    return [Finding("width", message, target_spans=((max_width, len(text)),))]


def write_back(job: Job, segment: Segment, translation: Translation) -> bool:
    """Set a segment's target and warnings. False if its tags or placeholders cannot take the draft."""
    text = translation.text
    warnings = [each.message for each in (*translation.warnings, *width_warnings(text, segment.max_width))]
    if translation.origin == "none" or text == segment.target:
        job.warn(segment, warnings)
        return True
    if translation.origin == "memory" and (match := translation.match):
        entry = match.source, match.target
        is_exact = entry == (segment.source, text)
        is_written = job.update(segment, text, match.score, match=entry, warnings=warnings, exact=is_exact)
    else:
        is_written = job.update(segment, text, warnings=warnings)
    if not is_written:
        job.warn(segment, [f"This draft would break the tags or placeholders, so it is not used: {text}"])
    return is_written
