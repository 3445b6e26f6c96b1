"""One-word touch-ups in and around a draft's patches: agreement, and the small words that join phrases."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from fairseq_ape.memory.index.statistics import Statistics
from fairseq_ape.memory.index.tokens import is_capitalised, is_code, with_initial
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.query import Edit
from fairseq_ape.repair.selector.case import Case
from fairseq_ape.repair.selector.table import Table

MAX_DISTANCE = 2  # From a patch, in words.
MAX_SEAMS = 30
MAX_RIVALS = 3  # Of the function words tried in one place, the most fluent.
MIN_SAVING = 0.15
KINDS = INFLECT, SWAP_FUNCTION_WORD, INSERT, DELETE, TRANSPOSE = range(5)
_ORIGINS = {"": 0, "carried": 1, "memory": 2, "engine": 3}


@dataclass(frozen=True)
class TouchUps:
    draft: Draft
    edits: list[Edit]
    features: Table

    def apply(self, savings: np.ndarray, is_harmless: Callable[[Draft], bool]) -> Draft:
        """The draft with the best harmless touch-ups, no two of them side by side."""
        chosen: list[Edit] = []
        for number in np.argsort(-savings, kind="stable")[: np.count_nonzero(savings > MIN_SAVING)]:
            start, end, _ = edit = self.edits[number]
            is_apart = all(end < other[0] or other[1] < start for other in chosen)
            if is_apart and is_harmless(self._with([*chosen, edit])):
                chosen.append(edit)
        return self._with(chosen)

    def _with(self, edits: list[Edit]) -> Draft:
        words, origins = list(self.draft.words), list(self.draft.origins)
        for start, end, new in sorted(edits, reverse=True):
            words[start:end] = new
            origins[start:end] = ["agreement"] * len(new)
        return replace(self.draft, words=words, origins=origins)


def touch_ups(case: Case, draft: Draft) -> TouchUps | None:
    """None if the draft has no seam."""
    distances = _distances_to_patches(draft)
    seams = [at for at, distance in enumerate(distances) if distance <= MAX_DISTANCE][:MAX_SEAMS]
    found = [option for at in seams for option in _options(case.statistics, draft.words, distances, at)]
    if not found:
        return None
    kinds, edits = zip(*found, strict=True)
    expected = case.expect([*draft.words, *(word for _, _, new in edits for word in new)])
    before, after = expected.before_and_after(draft.words, edits)
    change = after.minus(before.rows)

    starts = np.array([start for start, _, _ in edits])
    slots = starts * len(KINDS) + kinds
    order = np.lexsort((-(change["log_probability"] + change["ending_log_probability"]), slots))
    ranks = np.arange(len(order)) - np.searchsorted(slots[order], slots[order])
    kept = order[ranks < MAX_RIVALS]
    origins = np.array([_ORIGINS.get(origin, len(_ORIGINS)) for origin in ["", *draft.origins, ""]])
    positions = starts[kept]
    features = Table.beside(
        change.take(kept).named("change"),
        before.take(kept).named("before"),
        after.take(kept).named("after"),
        Table.of(
            kind=np.array(kinds)[kept],
            fluency_rank=ranks[ranks < MAX_RIVALS],
            distance=np.array(distances)[positions],
            origin_before=origins[positions],
            origin=origins[positions + 1],
            origin_after=origins[positions + 2],
            position=positions,
        ),
    )
    return TouchUps(draft, [edits[number] for number in kept], features)


def _options(
    statistics: Statistics, words: list[str], distances: list[int], at: int
) -> Iterator[tuple[int, Edit]]:
    """Each touch-up at one word, with its kind."""
    word = words[at]
    if distances[at] + distances[at - 1] <= 2 or not distances[at]:
        yield from ((INSERT, (at, at, (other,))) for other in statistics.function_words)
    if word in statistics.function_words:
        others = (other for other in statistics.function_words if other != word)
        yield from ((SWAP_FUNCTION_WORD, (at, at + 1, (other,))) for other in others)
        yield DELETE, (at, at + 1, ())
    elif word.isalpha() and not is_code(word):
        forms = (with_initial(form, is_capitalised(word)) for form in statistics.inflections(word))
        yield from ((INFLECT, (at, at + 1, (form,))) for form in forms if form != word)
    if at + 1 < len(words) and 0 in distances[at : at + 2]:
        following = words[at + 1]
        if word != following and word[0].isalnum() and following[0].isalnum():
            yield TRANSPOSE, (at, at + 2, (following, word))


def _distances_to_patches(draft: Draft) -> list[int]:
    """For each word, 0 if a patch wrote it, 1 if it stands beside a patch, and so on."""
    distances, shift = [MAX_DISTANCE + 1] * len(draft.words), 0
    for patch in sorted(draft.patches, key=lambda patch: (patch.start, patch.end, patch.first)):
        start, end = patch.start + shift, patch.start + shift + len(patch.words)
        shift += len(patch.words) - (patch.end - patch.start)
        if not (patch.origin == "carried" and all(map(is_code, patch.words))):
            for at in range(max(0, start - MAX_DISTANCE), min(len(distances), end + MAX_DISTANCE)):
                distances[at] = min(distances[at], max(0, start - at, at - end + 1))
    return distances
