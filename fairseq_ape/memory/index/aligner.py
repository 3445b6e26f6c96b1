"""Word alignment: two hidden Markov models, one a direction, trained to agree (Liang et al. 2006).

The jump distribution is fixed and has geometric tails, so a sentence pair costs I x J steps, not I x I x J.
What earlier entries have taught enters as prior counts, so new entries are aligned without the old ones.
"""

from collections.abc import Sequence

import numpy as np
from numba import njit

from fairseq_ape.memory.index.lexicon import Lexicon, PooledLexicon
from fairseq_ape.memory.index.text import Text
from fairseq_ape.memory.index.word_ids import MARKUP, NUMBER, WordIds
from fairseq_ape.progress import Progress

ITERATIONS = 5
MAX_CELLS = 20_000_000  # Word pairs trained together, which bounds the working memory.
NULL = 0.15
STAY = 0.06
NEXT = 0.45
FORWARD = 0.15
BACKWARD = 0.08
DECAY = 0.55
ANYWHERE = 0.002
SAME_WORD = 20.0
SAME_STEM = 4.0
OTHER_LITERAL = 0.05
LINK = 0.35


def align(
    source: Text,
    target: Text,
    vocabulary: WordIds,
    new: np.ndarray,
    visible: np.ndarray,
    lexicons: Sequence[tuple[WordIds, Lexicon]] = (),
) -> None:
    """Fill in the links of the entries that `new` marks.

    Only those that `visible` marks teach anything, and so do the `lexicons` of other entries.
    """
    stems = vocabulary.stems
    known = visible & ~new
    cells = (source.lengths.astype(np.int64) + 1) * (target.lengths + 1)
    for chosen, iterations in ((new & visible, ITERATIONS), (new & ~visible, 0)):
        entries = np.flatnonzero(chosen)
        batch_of = np.cumsum(cells[entries]) // MAX_CELLS
        batches = np.split(entries, np.flatnonzero(np.diff(batch_of)) + 1) if len(entries) else []
        with Progress("Aligning words", len(batches)) as progress:
            for batch in progress.track(batches):
                own = vocabulary, Lexicon.of(source, target, stems, known)
                prior = PooledLexicon([own, *lexicons], vocabulary.words)
                _align_batch(source, target, stems, batch, prior, iterations)
                known[batch] = visible[batch]


def _align_batch(
    source: Text, target: Text, stems: np.ndarray, entries: np.ndarray, prior: PooledLexicon, iterations: int
) -> None:
    cells, pairs, counts = _number_pairs(source, target, stems, entries)
    sources, targets = pairs >> 32, pairs & 0xFFFFFFFF
    prior_counts = prior.look_up(sources, targets)
    totals = []
    sides = (source, prior.source_totals, prior.source_size), (target, prior.target_totals, prior.target_size)
    for side, earlier, earlier_size in sides:
        chosen = np.zeros(len(side.lengths), bool)
        chosen[entries] = iterations > 0
        own = np.bincount(stems[side.ids[side.spread(chosen)]], minlength=len(stems))
        total = earlier + own
        total[0] = (earlier_size + own.sum()) * NULL  # The null word's share of the text.
        totals.append(total + 1)
    counts *= iterations > 0
    for _ in range(iterations + 1):
        smoothed = counts + prior_counts + 0.002
        chances = np.stack([smoothed / totals[0][sources], smoothed / totals[1][targets]], axis=1)
        counts = _expect(source, target, stems, entries, cells, chances.astype(np.float32))


@njit(cache=True)
def _number_pairs(
    source: Text, target: Text, stems: np.ndarray, entries: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Number the stem pairs that share an entry, with the boundary as the null word, and count them."""
    size = 0
    for e in entries:
        size += (source.starts[e + 1] - source.starts[e]) * (target.starts[e + 1] - target.starts[e])
    cells, pairs, counts = np.empty(size, np.int32), np.empty(size, np.int64), np.zeros(size, np.float32)
    numbers, at = {0: 0}, 0
    pairs[0] = 0
    for e in entries:
        left = source.ids[source.starts[e] - 1 : source.starts[e + 1] - 1]
        right = target.ids[target.starts[e] - 1 : target.starts[e + 1] - 1]
        for f in left:
            for t in right:
                pair = np.int64(stems[f]) << 32 | stems[t]
                number = numbers.setdefault(pair, len(numbers))
                cells[at], pairs[number] = number, pair
                counts[number] += 1 / max(len(left), len(right))
                at += 1
    return cells, pairs[: len(numbers)].copy(), counts[: len(numbers)].copy()


@njit(cache=True, fastmath=True)
def _expect(
    source: Text, target: Text, stems: np.ndarray, entries: np.ndarray, cells: np.ndarray, chances: np.ndarray
) -> np.ndarray:
    """The expected count of each pair. The likeliest links are written into the texts."""
    counts, at = np.zeros(len(chances), np.float32), 0
    for e in entries:
        s, t = source.starts[e] - 1, target.starts[e] - 1
        n, m = source.starts[e + 1] - 1 - s, target.starts[e + 1] - 1 - t
        cell = cells[at : at + n * m].reshape(n, m)
        at += n * m
        if n == 1 or m == 1:
            continue
        direct, inverse = np.empty((m, n)), np.empty((n, m))
        for i in range(n):
            for j in range(m):
                f, w, bonus = source.ids[s + i], target.ids[t + j], 1.0
                if f == w:
                    bonus = SAME_WORD
                elif stems[f] == stems[w]:
                    bonus = OTHER_LITERAL if stems[f] in (NUMBER, MARKUP) else SAME_STEM
                direct[j, i], inverse[i, j] = bonus * chances[cell[i, j], 0], bonus * chances[cell[i, j], 1]
        _posteriors(direct)
        _posteriors(inverse)
        best_of_target = np.full(m, LINK)
        target.links[t : t + m] = -1
        for j in range(1, m):
            counts[cell[0, j]] += direct[j, 0]
        for i in range(1, n):
            counts[cell[i, 0]] += inverse[i, 0]
            best, source.links[s + i] = LINK, -1
            for j in range(1, m):
                agreed = np.sqrt(direct[j, i] * inverse[i, j])
                counts[cell[i, j]] += agreed
                if agreed > best:
                    best, source.links[s + i] = agreed, j - 1
                if agreed > best_of_target[j]:
                    best_of_target[j], target.links[t + j] = agreed, i - 1
    return counts


@njit(cache=True, fastmath=True)
def _posteriors(table: np.ndarray) -> None:
    """Forward-backward, in place: from p(word j | state i) to p(state i | word j). State 0 is null.

    A word that goes to null leaves the position where it was.
    """
    words, states = table.shape
    at, moved = np.zeros((words, states)), np.empty((words, states))
    at[0, 0] = 1
    for j in range(1, words):
        _jump(at[j - 1], moved[j], 1)
        moved[j, 0], total = 0, 0.0
        for i in range(states):
            at[j, i] = moved[j, i] * table[j, i] + at[j - 1, i] * NULL * table[j, 0]
            total += at[j, i]
        for i in range(states):
            at[j, i] /= total
    rest, emitted, back = np.empty(states), np.zeros(states), np.empty(states)
    for i in range(states):
        rest[i] = ANYWHERE + DECAY ** (states - i)
    for j in range(words - 1, 0, -1):
        null, stayed, total = NULL * table[j, 0], 0.0, 0.0
        for i in range(states):
            stayed += at[j - 1, i] * null * rest[i]
            emitted[i] = table[j, i] * rest[i] if i else 0.0
            table[j, i] = moved[j, i] * emitted[i]
            total += table[j, i]
        table[j, 0] = stayed
        _jump(emitted, back, -1)
        for i in range(states):
            table[j, i] /= total + stayed
            rest[i] = (back[i] + null * rest[i]) / (total + stayed)


@njit(cache=True, fastmath=True)
def _jump(mass: np.ndarray, out: np.ndarray, step: int) -> None:
    """Spread probability mass by the jump distribution or, with a step of -1, by its mirror image."""
    size = len(mass)
    start = 0 if step == 1 else size - 1
    floor, tail, previous = ANYWHERE * mass.sum(), 0.0, 0.0
    for k in range(size):
        i = start + k * step
        out[i] = floor + STAY * mass[i] + NEXT * previous + FORWARD * tail
        tail, previous = tail * DECAY + previous, mass[i]
    tail = 0.0
    for k in range(size - 1, -1, -1):
        i = start + k * step
        out[i] += BACKWARD * tail
        tail = tail * DECAY + mass[i]
