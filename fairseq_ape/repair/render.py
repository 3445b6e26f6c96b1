"""From a draft's words back to raw text. Whatever is not patched stays as it was stored."""

from collections.abc import Iterator

from fairseq_ape.memory.index.corpus import first_prose
from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import is_capitalised, is_code, is_prose, locate, tokenize, with_initial
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.query import Entries, Query
from fairseq_ape.repair.result import Match, Patch, Repair
from fairseq_ape.repair.spacing import Spacing, runs_together, shapes
from fairseq_ape.text.diff import differences


def render(statistics: Statistics, entries: Entries, query: Query, draft: Draft) -> Repair:
    """The draft as patches to the best match, whichever neighbour it was made from."""
    match = Match(*entries[query.match.entry], query.match.score)
    base = query.neighbours[draft.rank]
    _, base_target = entries[base.entry]
    stored = tokenize(match.target)
    words = _with_initial_case(query, stored, draft.words)
    if (starts := _sentence_starts(query.words)) and all(is_capitalised(query.words[at]) for at in starts):
        for at in _sentence_starts(words):
            if draft.origins[at] and not is_code(words[at]) and words[at] not in query.words:
                words[at] = with_initial(words[at], upper=True)
    patches = list(_outer_spaces(query.text, match))
    if words != stored:
        spacing = Spacing(statistics, [match.target, base_target, query.text])
        origins = [origin or ("match" if draft.rank else "form") for origin in draft.origins]
        patches += _patches(match.target, words, origins, spacing)
    patches.sort(key=lambda patch: (patch.start, patch.end))
    text = match.target
    for patch in reversed(patches):
        text = text[: patch.start] + patch.new + text[patch.end :]
    return Repair(query.text, text, match, tuple(patches))


def _with_initial_case(query: Query, stored: list[str], words: list[str]) -> list[str]:
    """The target starts as the translator started it, unless the new source starts in another case."""
    new, old, target = (_initial(text) for text in (query.words, query.match.source, stored))
    upper = is_capitalised(target)
    no_guide = not (old and target) or is_code(old) or is_code(target)
    if new and not is_code(new) and (no_guide or is_capitalised(new) != is_capitalised(old)):
        upper = is_capitalised(new)
    words = list(words)
    if (at := first_prose(words)) is not None:
        if words[at] == with_initial(target, upper=False) and upper == is_capitalised(target):
            words[at] = target
        elif upper and not is_code(words[at]):
            words[at] = with_initial(words[at], upper=True)
    return words


def _sentence_starts(words: list[str]) -> list[int]:
    """The positions of the words that start a second or later sentence."""
    return [at for at in range(1, len(words)) if words[at - 1] in (".", "?", "!") and is_prose(words[at])]


def _initial(words: list[str]) -> str:
    at = first_prose(words)
    return "" if at is None else words[at]


def _patches(text: str, words: list[str], origins: list[str], spacing: Spacing) -> Iterator[Patch]:
    spans = locate(text)
    stored = [text[start:end] for start, end in spans]
    old_kinds, kinds = shapes(stored), shapes(words)

    def gap_before(new: int, *olds: int) -> str:
        """An old gap stays if the words around it keep their shapes."""
        if new in (0, len(words)):
            return ""
        for old in olds:
            if 0 < old < len(stored) and old_kinds[old - 1 : old + 1] == kinds[new - 1 : new + 1]:
                gap = text[spans[old - 1][1] : spans[old][0]]
                if gap or not runs_together(words[new - 1 : new + 1], stored[old - 1 : old + 1]):
                    return gap
        return spacing.between(words[new - 1 : new + 1], kinds[new - 1 : new + 1])

    for gap in differences(stored, words):
        a, b, c, d = gap.old_start, gap.old_end, gap.new_start, gap.new_end
        start = spans[a - 1][1] if a else spans[0][0] if spans else 0
        end = spans[b][0] if b < len(spans) else spans[-1][1] if spans else 0
        new = gap_before(c, a, *([b] if c == d else []))
        for position in range(c, d):
            new += words[position] + gap_before(position + 1, *([b] if position == d - 1 and a < b else []))
        while start < end and new[:1] == text[start] and new[0].isspace():
            start, new = start + 1, new[1:]
        while start < end and new[-1:] == text[end - 1] and new[-1].isspace():
            end, new = end - 1, new[:-1]
        origin = next((name for name in origins[c:d] if name != "form"), "form" if c < d else "deletion")
        yield Patch(start, end, text[start:end], new, origin)


def _outer_spaces(source: str, match: Match) -> Iterator[Patch]:
    """The white space at either end follows the new source, where it differs from the old one's."""
    (new_head, new_tail), (old_head, old_tail), (head, tail) = map(
        _ends, (source, match.source, match.target)
    )
    if new_head not in (old_head, head):
        yield Patch(0, len(head), head, new_head, "form")
    if new_tail not in (old_tail, tail):
        yield Patch(len(match.target) - len(tail), len(match.target), tail, new_tail, "form")


def _ends(text: str) -> tuple[str, str]:
    return text[: len(text) - len(text.lstrip())], text[len(text.rstrip()) :]
