"""Cutting a request into its sentences, and joining their translations."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from fairseq_ape.pipeline.result import Origin, Request, Translation
from fairseq_ape.pipeline.rewriting import with_repair
from fairseq_ape.repair.result import Match, Repair
from fairseq_ape.text.findings import Finding, Span
from fairseq_ape.text.segmentation import cut
from fairseq_ape.text.sentences import sentences

# Where a script without spaces was translated into one with them, its sentences would touch.
_SENTENCE_END = re.compile(r"""[.!?]["')]*\Z""")


def cut_request(request: Request) -> list[Request | str]:
    """Its sentences, and the text between them that stays. MT that the user has is cut in the same places."""
    pieces: list[Request | str]
    if request.mt is None:
        pieces = [
            replace(request, source=piece.text) if piece.translatable else piece.text
            for piece in cut(request.source, request.dialect)
        ]
    else:
        pairs = sentences(request.source, request.mt)
        pieces = [replace(request, source=source, mt=mt) for source, mt in pairs]
    return pieces


def join(source: str, pieces: Sequence[Translation | str]) -> Translation:
    """The translation of a whole, whose origin is that of its least certain sentence."""
    drafts = [piece for piece in pieces if isinstance(piece, Translation)]
    if not drafts:
        return Translation(source, source, "source", 1.0)
    origins = [draft.origin for draft in drafts if draft.origin != "none"]
    if len(origins) < len(drafts) and {*origins} <= {"source"}:
        return Translation(source)
    parts = list(_spaced(map(_as_part, pieces)))
    whole = Translation(
        source,
        "".join(part.text for part in parts),
        _overall_origin(origins),
        _mean_confidence(drafts),
        tuple(_warnings(parts)),
        mt=_raw_mt(parts),
        mt_is_given=any(draft.mt_is_given for draft in drafts) and _only_given_mt_fails(drafts),
        gain=sum(draft.gain for draft in drafts),
        too_long=all(draft.too_long for draft in drafts),
    )
    return _with_joined_repair(whole, parts) if whole.origin == "memory" else whole


def _as_part(piece: Translation | str) -> Translation:
    """A sentence that has no translation stands in the whole as its source, with a warning."""
    if isinstance(piece, str):
        return Translation(piece, piece, "source")
    if piece.origin != "none":
        return piece
    spans = ((0, len(piece.source)),)
    warning = Finding("untranslated", f'"{piece.source.strip()}" is not translated.', spans, spans)
    return replace(piece, text=piece.source, warnings=(warning,))


def _spaced(parts: Iterable[Translation]) -> Iterator[Translation]:
    previous = None
    for part in parts:
        is_sentence = part.origin != "source"
        if previous and is_sentence and _SENTENCE_END.search(previous.text) and not part.text[:1].isspace():
            yield Translation("", " ", "source")
        yield part
        previous = part if is_sentence else None


def _overall_origin(origins: Sequence[Origin]) -> Origin:
    """Text in which the model or the corrections have changed some of the MT is theirs."""
    editors = [origin for origin in origins if origin in ("corrections", "model")]
    return max(editors or origins, key=get_args(Origin).index)


def _mean_confidence(drafts: Sequence[Translation]) -> float | None:
    confidences = [0.0 if draft.origin == "none" else draft.confidence for draft in drafts]
    if None in confidences:
        return None
    return _weighted_mean([confidence or 0.0 for confidence in confidences], drafts)


def _weighted_mean(values: Sequence[float], drafts: Sequence[Translation]) -> float:
    return round(float(np.average(values, weights=[len(draft.source) for draft in drafts])), 3)


def _raw_mt(parts: Sequence[Translation]) -> str | None:
    if all(part.mt is None for part in parts):
        return None
    return "".join(part.text if part.mt is None else part.mt for part in parts)


def _only_given_mt_fails(drafts: Sequence[Translation]) -> bool:
    return all(draft.mt_is_given or not draft.failures for draft in drafts)


def _warnings(parts: Sequence[Translation]) -> Iterator[Finding]:
    source_start = target_start = 0
    for part in parts:
        for warning in part.warnings:
            yield replace(
                warning,
                source_spans=_shift(warning.source_spans, source_start),
                target_spans=_shift(warning.target_spans, target_start),
            )
        source_start += len(part.source)
        target_start += len(part.text)


def _shift(spans: Iterable[Span], offset: int) -> tuple[Span, ...]:
    return tuple((start + offset, end + offset) for start, end in spans)


def _with_joined_repair(whole: Translation, parts: Sequence[Translation]) -> Translation:
    """The sentences' matches, joined, stand for the match of the whole."""
    matches = [part.match or _stand_in_match(part) for part in parts]
    match = Match(
        "".join(match.source for match in matches),
        "".join(match.target for match in matches),
        _weighted_mean([match.score for match in matches], parts),
    )
    repairs = [part.repair for part in parts if part.repair]
    repair = Repair(
        whole.source,
        whole.text,
        patches=tuple(patch for repair in repairs for patch in repair.patches),
        unrepaired=tuple(mismatch for repair in repairs for mismatch in repair.unrepaired),
        confidence=whole.confidence or 0.0,
    )
    return with_repair(replace(whole, match=match), repair)


def _stand_in_match(part: Translation) -> Match:
    return Match("", "", 0.0) if part.origin == "none" else Match(part.source, part.text, 100.0)
