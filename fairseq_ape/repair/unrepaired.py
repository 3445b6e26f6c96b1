"""A draft's faults in a translator's terms: the mismatches that are still open, and a warning for each."""

from collections.abc import Sequence

from fairseq_ape.memory.index.tokens import locate
from fairseq_ape.repair.audit import Fault
from fairseq_ape.repair.result import Mismatch
from fairseq_ape.text.diff import Gap
from fairseq_ape.text.findings import Finding, Span


def describe(
    gaps: Sequence[Gap], faults: Sequence[Fault], old_source: str, source: str, text: str, is_match: bool
) -> list[tuple[Mismatch, Finding]]:
    """`gaps` lie between the two sources, and `text` is the draft. Its entry may be the best match or not."""
    if not faults:
        return []
    old_spans, new_spans, text_spans = map(locate, (old_source, source, text))
    described = []
    for number in sorted({fault.gap for fault in faults}):
        gap = gaps[number]
        own = [fault for fault in faults if fault.gap == number]
        olds = _covering(old_spans[gap.old_start : gap.old_end])
        news = _covering(new_spans[gap.new_start : gap.new_end])
        mismatch = Mismatch(_quote(old_source, olds), _quote(source, news))
        positions = sorted({at for fault in own for at in fault.positions if at < len(text_spans)})
        in_text = tuple(text_spans[at] for at in positions)
        described.append(
            (
                mismatch,
                Finding(
                    "unrepaired", _message({fault.kind for fault in own}, mismatch, is_match), news, in_text
                ),
            )
        )
    return described


def _message(kinds: set[str], mismatch: Mismatch, is_match: bool) -> str:
    difference = _difference(mismatch, is_match)
    if kinds == {"wording"}:
        return f"{difference} The memory has no example of the new wording: check its order and sense."
    if "ambiguous" in kinds:
        return f"{difference} That number stands more than once: check that the right one changed."
    if "polarity" in kinds:
        return f"{difference} The translation may say the opposite of the source."
    return f"{difference} The translation may not follow."


def _difference(mismatch: Mismatch, is_match: bool) -> str:
    """Only the best match is shown to the translator, so no other entry's words are named."""
    old, new = mismatch.old, mismatch.new
    if not is_match:
        return (
            f'The draft comes from an entry without "{new}".'
            if new
            else "The draft comes from a longer entry."
        )
    if old and new:
        return f'The source has "{new}" where the match has "{old}".'
    if new:
        return f'The source has "{new}", which the match lacks.'
    return f'The match has "{old}", which the source lacks.'


def _covering(spans: list[Span]) -> tuple[Span, ...]:
    return ((spans[0][0], spans[-1][1]),) if spans else ()


def _quote(text: str, spans: tuple[Span, ...]) -> str:
    return "".join(text[start:end] for start, end in spans)
