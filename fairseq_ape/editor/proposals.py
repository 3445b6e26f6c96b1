"""The candidates for each segment: the raw MT and its likeliest rivals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from statistics import fmean
from typing import cast

import numpy as np

from fairseq_ape.editor.draft import Draft, Output
from fairseq_ape.editor.model import Model
from fairseq_ape.editor.panel import Panel, Pool
from fairseq_ape.editor.recombination import neighbours
from fairseq_ape.editor.spacing import plain
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.metrics.tokenizers import tokenize
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.ngram import NgramModel
from fairseq_ape.search.batches import in_batches

# A hypothesis further behind the networks' best, in nats, hardly ever wins. Scorers can overturn more.
NEAR, WITHIN_REACH = 3.0, 5.0
# Scorers are far dearer than networks. The first sees so many hypotheses and recombinations, the rest fewer.
HYPOTHESES, RECOMBINATIONS, FINALISTS = 12, 10, 8
BONUS = 0.5  # For each token, where candidates are compared before the tuned weights choose.


def propose(model: Model, drafts: Sequence[Draft]) -> list[list[Hypothesis]]:
    """For each draft the raw MT, then its rivals, each with every network's and scorer's log-probability."""
    native = [draft for draft in drafts if not _foreign(model, draft)]
    found = in_batches(partial(_propose, model), native, list(map(len, native)), model.beam)
    pools = dict(zip(native, found, strict=True))
    return [
        [Hypothesis(text, features, _merit(features)) for text, features in pools[draft].items()]
        if draft in pools
        else [Hypothesis(draft.mt, {}, 0.0)]
        for draft in drafts
    ]


def tabulate(model: Model, drafts: Sequence[Draft], lists: Sequence[Sequence[Hypothesis]]) -> Candidates:
    return Candidates.of(lists, [draft.mt for draft in drafts], model.features)


def _propose(model: Model, drafts: Sequence[Draft]) -> list[Pool]:
    panel = Panel(model, drafts)
    if not model.scorers:
        return panel.search(NEAR)

    def around_the_best(scored: Pool, pool: Pool) -> list[Output]:
        texts = neighbours(plain(_ranked(scored)[0]), map(plain, pool))
        return [tuple(model.vocabulary.encode(text)) for text in texts]

    pools = panel.search(WITHIN_REACH)
    judges = [[_Judge(model, number, draft) for number in range(len(model.scorers))] for draft in drafts]
    chosen = [first(pool, HYPOTHESES) for (first, *_), pool in zip(judges, pools, strict=True)]
    for at, recombined in enumerate(panel.judge(list(map(around_the_best, chosen, pools)))):
        first, *others = judges[at]
        if new := {text: features for text, features in recombined.items() if text not in chosen[at]}:
            chosen[at] |= first(new, RECOMBINATIONS)
        for judge in others:
            chosen[at] = judge(chosen[at], FINALISTS)
    return chosen


@dataclass(frozen=True)
class _Judge:
    """A scorer at work on one segment, which it reads only once and only if it must."""

    model: Model
    number: int
    draft: Draft

    def __call__(self, pool: Pool, count: int) -> Pool:
        """The MT and the `count` best of the pool, with this scorer's log-probability added."""
        if list(pool) == [self.draft.mt]:  # No rival is within reach, so there is nothing to choose.
            return pool
        best = _ranked(pool)[:count]
        texts = [text for text in pool if text in best or text == self.draft.mt]
        scores = zip(texts, self._score(list(map(plain, texts))).tolist(), strict=True)
        return {text: pool[text] | {f"scorer{self.number}": score} for text, score in scores}

    @cached_property
    def _score(self) -> Callable[[Sequence[str]], np.ndarray]:
        return self.model.scorers[self.number].read(plain(self.draft.source), plain(self.draft.mt))


def _ranked(pool: Pool) -> list[str]:
    return sorted(pool, key=lambda text: -_merit(pool[text]))


def _merit(features: dict[str, float]) -> float:
    """Networks and scorers have an equal say."""
    kinds = ([x for name, x in features.items() if name.startswith(kind)] for kind in ("model", "scorer"))
    return fmean([fmean(scores) for scores in kinds if scores]) + BONUS * features["length"]


def _foreign(model: Model, draft: Draft) -> bool:
    """Whether the MT seems to be in another language, of which validation can have said nothing."""
    known = cast(NgramModel, model.language_model.model)
    words = [word for word in tokenize([draft.mt], known.tokenizer)[0].split() if word.isalpha()]
    return len(words) >= 4 and 4 * sum(word in known.ids for word in words) <= len(words)
