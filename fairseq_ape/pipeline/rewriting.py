"""Giving a translation another spelling of its texts, with its warnings and patches still in their places."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from fairseq_ape.pipeline.result import Translation
from fairseq_ape.repair.result import Match, Patch, Repair
from fairseq_ape.text.diff import differences, word_diff
from fairseq_ape.text.findings import Span


def rewrite(translation: Translation, source: str, text: str) -> Translation:
    warnings = tuple(
        replace(
            warning,
            source_spans=_move(warning.source_spans, translation.source, source),
            target_spans=_move(warning.target_spans, translation.text, text),
        )
        for warning in translation.warnings
    )
    translation = replace(translation, source=source, text=text, warnings=warnings)
    if translation.repair is None:
        return translation
    return with_repair(translation, translation.repair)


def with_repair(translation: Translation, repair: Repair) -> Translation:
    """The translation with a repair whose patches lead from its own match, as stored, to its own text."""
    match, patches = translation.match, repair.patches
    if match and (match, translation.text) != (repair.match, repair.text):
        patches = tuple(_patches(match, translation.text, patches))
    repair = replace(
        repair,
        source=translation.source,
        text=translation.text,
        match=match,
        patches=patches,
        warnings=translation.warnings,
    )
    return replace(translation, repair=repair)


def _patches(match: Match, text: str, known: Sequence[Patch]) -> Iterator[Patch]:
    """Each takes its origin from the known patch that wrote the same words."""
    start = 0
    for part in word_diff(match.target, text):
        old, new = (part, part) if isinstance(part, str) else part
        if old != new:
            origins = (patch.origin for patch in known if {*patch.new.split()} & {*new.split()})
            yield Patch(start, start + len(old), old, new, next(origins, "form" if new else "deletion"))
        start += len(old)


def _move(spans: Iterable[Span], old: str, new: str) -> tuple[Span, ...]:
    """Where spans of one text lie in a slightly different one."""
    gaps = differences(old, new) if spans and old != new else []

    def moved(position: int) -> int:
        shift = sum(gap.new_size - gap.old_size for gap in gaps if gap.old_start < position)
        return min(max(position + shift, 0), len(new))

    return tuple((moved(start), moved(end)) for start, end in spans)
