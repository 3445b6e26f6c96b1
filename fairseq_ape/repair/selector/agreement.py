"""One-word touch-ups in and around a draft's patches: agreement, and the small words that join phrases."""

from dataclasses import dataclass, replace

import numpy as np

from fairseq_ape.memory.index.tokens import is_capitalised, is_code, with_initial
from fairseq_ape.repair.candidates import Draft
from fairseq_ape.repair.query import Words
from fairseq_ape.repair.selector.features import Case, columns
from fairseq_ape.repair.selector.span_features import PROFILE

REACH = 2
MAX_SEAMS = 30
KEPT = 3  # Of the function words tried in one place, the most fluent.
LEAST_SAVING = 0.15
FEATURES = 3 * len(PROFILE) + 7
INFLECT, SWAP_FUNCTION_WORD, INSERT, DELETE, TRANSPOSE = range(5)
_FLUENCY = columns("log_probability", "ending_log_probability")


@dataclass(frozen=True)
class TouchUps:
    draft: Draft
    edits: list[tuple[int, int, Words]]
    features: np.ndarray

    def apply(self, savings: np.ndarray) -> Draft:
        """The draft with the best touch-ups, no two of them side by side."""
        chosen: list[tuple[int, int, Words]] = []
        for number in np.argsort(-savings, kind="stable")[: np.count_nonzero(savings > LEAST_SAVING)]:
            start, end, _ = edit = self.edits[number]
            if all(end < other[0] or other[1] < start for other in chosen):
                chosen.append(edit)
        words, origins = list(self.draft.words), list(self.draft.origins)
        for start, end, new in sorted(chosen, reverse=True):
            words[start:end], origins[start:end] = new, ["agreement"] * len(new)
        return replace(self.draft, words=words, origins=origins)


def touch_ups(case: Case, draft: Draft) -> TouchUps | None:
    """None if the draft has no seam."""
    words, statistics = draft.words, case.statistics
    distances = _distances_to_patches(draft)
    found: list[tuple[int, int, Words, int]] = []
    for at in [at for at, distance in enumerate(distances) if distance <= REACH][:MAX_SEAMS]:
        word = words[at]
        if distances[at] + distances[at - 1] <= 2 or not distances[at]:
            found += [(at, at, (other,), INSERT) for other in statistics.function_words]
        if word in statistics.function_words:
            found += [
                (at, at + 1, (other,), SWAP_FUNCTION_WORD)
                for other in statistics.function_words
                if other != word
            ]
            found.append((at, at + 1, (), DELETE))
        elif word.isalpha() and not is_code(word):
            forms = (with_initial(form, is_capitalised(word)) for form in statistics.inflections(word))
            found += [(at, at + 1, (form,), INFLECT) for form in forms if form != word]
        pair = words[at : at + 2]
        if (
            len(pair) == 2
            and min(distances[at : at + 2]) == 0
            and all(w[0].isalnum() for w in pair)
            and pair[0] != pair[1]
        ):
            found.append((at, at + 2, (pair[1], pair[0]), TRANSPOSE))
    if not found:
        return None
    edits = [edit[:3] for edit in found]
    expected = case.expect([*words, *(word for _, _, new in edits for word in new)])
    before, after = expected.before_and_after(words, edits)
    change = after - before
    start, kind = np.array([(edit[0], edit[3]) for edit in found]).T

    slot = start * 5 + kind
    order = np.lexsort((-change[:, _FLUENCY].sum(axis=1), slot))
    place = np.arange(len(order)) - np.searchsorted(slot[order], slot[order])
    kept, place = order[place < KEPT], place[place < KEPT]
    origins = ["", *draft.origins, ""]
    kinds = {"": 0, "carried": 1, "memory": 2, "engine": 3}
    around = np.array([kinds.get(origin, 4) for origin in origins])
    start = start[kept]
    context = [
        kind[kept],
        place,
        np.array(distances)[start],
        around[start],
        around[start + 1],
        around[start + 2],
        start,
    ]
    features = np.column_stack([change[kept], before[kept], after[kept], *context]).astype(np.float32)
    return TouchUps(draft, [edits[number] for number in kept], features)


def _distances_to_patches(draft: Draft) -> list[int]:
    """For each word, 0 if a patch wrote it, 1 if it stands beside a patch, and so on."""
    distances, shift = [REACH + 1] * len(draft.words), 0
    for patch in sorted(draft.patches, key=lambda patch: (patch.start, patch.end, patch.first)):
        start, end = patch.start + shift, patch.start + shift + len(patch.words)
        shift += len(patch.words) - (patch.end - patch.start)
        if not (patch.origin == "carried" and all(map(is_code, patch.words))):
            for at in range(max(0, start - REACH), min(len(distances), end + REACH)):
                distances[at] = min(distances[at], max(0, start - at, at - end + 1))
    return distances
