"""BLEU (Papineni et al. 2002) with sacrebleu's results, fast enough for whole n-best lists."""

import numpy as np
from numba import njit

from fairseq_ape.metrics.metric import LENGTH, Metric
from fairseq_ape.metrics.words import Words, segment

ORDER = 4
# Columns of the statistics, after the reference's length: matched and total n-grams of each order.
MATCHED = slice(1, 1 + ORDER)
TOTAL = slice(1 + ORDER, 1 + 2 * ORDER)


@njit(cache=True, nogil=True)
def _count_matches(hyps: tuple, references: tuple) -> np.ndarray:
    """Clipped matches. Bit `n` of a word's flags stands for the (n + 1)-gram that starts there."""
    table = np.zeros((len(hyps[1]), ORDER), np.int64)
    for row in range(len(table)):
        hyp = segment(hyps, row)
        matched = np.zeros(len(hyp), np.int64)
        for refs in references:
            ref = segment(refs, row)
            used = np.zeros(len(ref), np.int64)
            for i, word in enumerate(hyp):
                flags = 0
                for j in range(len(ref)):
                    if ref[j] == word:
                        longest = min(ORDER, len(hyp) - i, len(ref) - j)
                        run = 1
                        while run < longest and hyp[i + run] == ref[j + run]:
                            run += 1
                        fresh = (1 << run) - 1 & ~flags & ~used[j]
                        flags |= fresh
                        used[j] |= fresh
                matched[i] |= flags
        for i in range(len(hyp)):
            for n in range(ORDER):
                table[row, n] += matched[i] >> n & 1
    return table


def _statistics(hypotheses: Words, *references: Words) -> np.ndarray:
    length = hypotheses.lengths
    lengths = np.sort([words.lengths for words in references], axis=0)  # The shorter wins a tie.
    closest = lengths[np.abs(lengths - length).argmin(0), np.arange(len(length))]
    matched = _count_matches(hypotheses.arrays, tuple(words.arrays for words in references))
    totals = np.maximum(length[:, None] - np.arange(ORDER), 0)
    return np.column_stack([closest, matched, totals]).astype(float)


def _score(sums: np.ndarray) -> np.ndarray:
    matched, total = sums[..., MATCHED], sums[..., TOTAL]
    defined = (matched[..., 0] > 0) & (total[..., -1] > 0)
    if not matched.all():  # mteval's smoothing: each order without a match counts half of the one before.
        matched = np.where(matched > 0, matched, 0.5 ** np.cumsum(matched == 0, axis=-1))
    total = np.maximum(total, 1)
    brevity = np.exp(np.minimum(0, 1 - sums[..., LENGTH] / total[..., 0]))
    return 100 * defined * brevity * (matched / total).prod(-1) ** (1 / ORDER)


BLEU = Metric("bleu", _statistics, _score, higher_is_better=True)
