"""The candidates for each segment: the raw MT, and those of the networks' hypotheses that do no damage."""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import cast

from fairseq_ape.editor.model import Model
from fairseq_ape.editor.recombination import neighbours
from fairseq_ape.editor.spacing import plain, respace
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.formats.protected import survives
from fairseq_ape.metrics.tokenizers import tokenize
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.vocabulary import EOS, Vocabulary
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.ngram import NgramModel
from fairseq_ape.search.batches import by_length
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble
from fairseq_ape.search.forced import force

MAX_LENGTH = 300  # Subwords in a source or an MT. Longer segments are neither learnt from nor edited.
# A hypothesis further behind the networks' best, in nats, hardly ever wins. Scorers can overturn more.
NEAR, WITHIN_REACH = 3.0, 5.0
SLACK = 1.0  # A prefix may fall this much further behind, and still catch up.
ROUNDS = 12, 10, 8  # Candidates for the first scorer, their recombinations for it, and finalists for all.
BONUS = 0.5  # For each token, where candidates are compared before the tuned weights choose.

Output = tuple[int, ...]  # Tokens from left to right, without EOS.
Pool = dict[str, dict[str, float]]  # A segment's candidates, the MT first, with their features so far.


@dataclass(frozen=True)
class Draft:
    """A segment that the networks can read."""

    source: str
    mt: str
    source_tokens: Output
    mt_tokens: Output

    @classmethod
    def of(cls, vocabulary: Vocabulary, source: str, mt: str) -> "Draft | None":
        """None if a side is blank or too long."""
        if max(len(source), len(mt)) > 20 * MAX_LENGTH:
            return None
        tokens = [tuple(vocabulary.encode(plain(text))) for text in (source, mt)]
        return cls(source, mt, *tokens) if all(0 < len(side) <= MAX_LENGTH for side in tokens) else None

    def __len__(self) -> int:
        return len(self.source_tokens) + len(self.mt_tokens) + 2


def propose(model: Model, drafts: Sequence[Draft]) -> list[list[Hypothesis]]:
    """For each draft the raw MT, then its rivals, each with every network's and scorer's log-probability."""
    lists = [[Hypothesis(draft.mt, {}, 0.0)] for draft in drafts]
    native = [at for at, draft in enumerate(drafts) if not _foreign(model, draft)]
    for numbers in by_length([len(drafts[at]) for at in native], model.beam):
        batch = [native[number] for number in numbers]
        for at, pool in zip(batch, _propose(model, [drafts[at] for at in batch]), strict=True):
            lists[at] = [Hypothesis(text, features, _merit(features)) for text, features in pool.items()]
    return lists


def tabulate(model: Model, drafts: Sequence[Draft], lists: Sequence[Sequence[Hypothesis]]) -> Candidates:
    return Candidates.of(lists, [draft.mt for draft in drafts], model.features)


class _Direction:
    """The members that read one way, at work on one batch."""

    def __init__(self, model: Model, right_to_left: bool, drafts: Sequence[Draft]) -> None:
        numbers = [at for at, member in enumerate(model.members) if member.right_to_left == right_to_left]
        self.names, self.order = [f"model{at}" for at in numbers], -1 if right_to_left else 1
        rows = [join(draft.source_tokens[:: self.order], draft.mt_tokens[:: self.order]) for draft in drafts]
        self.ensemble = Ensemble.reading([model.members[at].network for at in numbers], pad(rows))
        near, weights = WITHIN_REACH if model.scorers else NEAR, [1 / len(numbers)] * len(numbers)
        search = BeamSearch(weights, model.beam, length_penalty=0, margin=near + SLACK)
        self.scores: list[dict[Output, list[float]]] = []
        self.found: list[list[Output]] = []
        for hypotheses in search(self.ensemble, list(map(len, rows))):
            scores = {
                tuple(each.tokens[:-1][:: self.order].tolist()): each.scores().tolist() for each in hypotheses
            }
            best = max(map(fmean, scores.values()))
            self.scores.append(scores)
            self.found.append([output for output in scores if fmean(scores[output]) >= best - near])

    def score(self, wanted: Sequence[Iterable[Output]]) -> None:
        """Add the scores that the search did not give."""
        missing = [
            (at, each) for at, outputs in enumerate(wanted) for each in outputs if each not in self.scores[at]
        ]
        if missing:
            outputs, sentences = (
                [(*each[:: self.order], EOS) for _, each in missing],
                [at for at, _ in missing],
            )
            for (at, output), found in zip(missing, force(self.ensemble, outputs, sentences), strict=True):
                self.scores[at][output] = found.scores().tolist()


def _propose(model: Model, drafts: Sequence[Draft]) -> list[Pool]:
    ways = sorted({member.right_to_left for member in model.members})
    directions = [_Direction(model, way, drafts) for way in ways]

    def pools_of(candidates: Sequence[Iterable[Output]]) -> list[Pool]:
        kept = []
        for draft, outputs in zip(drafts, candidates, strict=True):
            kept.append({draft.mt: draft.mt_tokens})
            for output in dict.fromkeys(outputs):
                if text := _harmless(model.vocabulary, draft, output):
                    kept[-1].setdefault(text, output)
        for direction in directions:
            direction.score([outputs.values() for outputs in kept])
        return [
            {text: features(at, each) for text, each in outputs.items()} for at, outputs in enumerate(kept)
        ]

    def features(at: int, output: Output) -> dict[str, float]:
        scores = (zip(each.names, each.scores[at][output], strict=True) for each in directions)
        return dict(itertools.chain(*scores), length=len(output))

    pools = pools_of(
        [itertools.chain(*found) for found in zip(*(each.found for each in directions), strict=True)]
    )
    if not model.scorers:
        return pools

    # The scorers are far dearer than the networks, so they see only the likeliest candidates.
    chosen = [_scored(model, 0, *pair, ROUNDS[0]) for pair in zip(drafts, pools, strict=True)]
    recombined = pools_of(
        [
            [
                tuple(model.vocabulary.encode(text))
                for text in neighbours(plain(_ranked(few)[0]), map(plain, pool))
            ]
            for few, pool in zip(chosen, pools, strict=True)
        ]
    )
    for at, draft in enumerate(drafts):
        if new := {text: each for text, each in recombined[at].items() if text not in chosen[at]}:
            chosen[at] |= _scored(model, 0, draft, new, ROUNDS[1])
        for number in range(1, len(model.scorers)):
            chosen[at] = _scored(model, number, draft, chosen[at], ROUNDS[2])
    return chosen


def _scored(model: Model, number: int, draft: Draft, pool: Pool, count: int) -> Pool:
    """The MT and the `count` best of the pool, with one more scorer's log-probability."""
    if list(pool) == [draft.mt]:  # No rival is within reach, so there is nothing to choose.
        return pool
    best = _ranked(pool)[:count]
    texts = [text for text in pool if text in best or text == draft.mt]
    scores = (
        model.scorers[number].score(plain(draft.source), plain(draft.mt), list(map(plain, texts))).tolist()
    )
    return {text: pool[text] | {f"scorer{number}": score} for text, score in zip(texts, scores, strict=True)}


def _ranked(pool: Pool) -> list[str]:
    return sorted(pool, key=lambda text: -_merit(pool[text]))


def _merit(features: dict[str, float]) -> float:
    """Networks and scorers have an equal say."""
    kinds = (
        [score for name, score in features.items() if name.startswith(kind)] for kind in ("model", "scorer")
    )
    return fmean([fmean(scores) for scores in kinds if scores]) + BONUS * features["length"]


def _foreign(model: Model, draft: Draft) -> bool:
    """Whether the MT seems to be in another language, of which validation can have said nothing."""
    known = cast(NgramModel, model.language_model.model)
    words = [word for word in tokenize([draft.mt], known.tokenizer)[0].split() if word.isalpha()]
    return len(words) >= 4 and 4 * sum(word in known.ids for word in words) <= len(words)


def _harmless(vocabulary: Vocabulary, draft: Draft, output: Output) -> str | None:
    """The output as text, unless it damages a protected span or a character that the networks do not know."""
    if not (text := plain(vocabulary.decode(output))):
        return None
    had, has = (Counter(vocabulary.strange(side)) for side in (plain(draft.mt), text))
    if had != has and not had <= has <= had | Counter(vocabulary.strange(draft.source)):
        return None
    text = respace(text, draft.mt)
    return text if survives(draft.source, draft.mt, text) else None
