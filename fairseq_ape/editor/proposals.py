"""The candidates for each segment: the raw MT, and those of the networks' hypotheses that do no damage."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import numpy as np

from fairseq_ape.editor.model import Model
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
NEAR = 3.0  # A hypothesis further behind its search's best, in nats, hardly ever wins and is dropped.

Output = tuple[int, ...]  # Tokens from left to right, without EOS.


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
    """For each draft the raw MT, then its rivals, each with every network's log-probability."""
    lists: list[list[Hypothesis]] = [[] for _ in drafts]
    for batch in by_length(list(map(len, drafts)), model.beam):
        for at, hypotheses in zip(batch, _propose(model, [drafts[at] for at in batch]), strict=True):
            lists[at] = hypotheses
    return lists


def tabulate(model: Model, drafts: Sequence[Draft], lists: Sequence[Sequence[Hypothesis]]) -> Candidates:
    return Candidates.of(lists, [draft.mt for draft in drafts], model.features)


class _Direction:
    """The members that read one way, at work on one batch."""

    def __init__(self, model: Model, right_to_left: bool, drafts: Sequence[Draft]) -> None:
        self.numbers = [
            at for at, member in enumerate(model.members) if member.right_to_left == right_to_left
        ]
        self.order = slice(None, None, -1 if right_to_left else 1)
        rows = [join(draft.source_tokens[self.order], draft.mt_tokens[self.order]) for draft in drafts]
        self.ensemble = Ensemble.reading([model.members[at].network for at in self.numbers], pad(rows))
        search = BeamSearch([1 / len(self.numbers)] * len(self.numbers), model.beam)
        self.scores: list[dict[Output, np.ndarray]] = [
            {tuple(found.tokens[:-1].tolist()[self.order]): found.scores() for found in hypotheses}
            for hypotheses in search(self.ensemble, list(map(len, rows)))
        ]

    def score(self, wanted: Sequence[Sequence[Output]]) -> None:
        """Add the scores that the search did not give."""
        missing = [
            (at, output)
            for at, outputs in enumerate(wanted)
            for output in outputs
            if output not in self.scores[at]
        ]
        if missing:
            outputs = [(*output[self.order], EOS) for _, output in missing]
            for (at, output), found in zip(
                missing, force(self.ensemble, outputs, [at for at, _ in missing]), strict=True
            ):
                self.scores[at][output] = found.scores()


def _propose(model: Model, drafts: Sequence[Draft]) -> list[list[Hypothesis]]:
    directions = [
        _Direction(model, way, drafts) for way in sorted({member.right_to_left for member in model.members})
    ]
    texts: list[dict[Output, str]] = []
    for at, draft in enumerate(drafts):
        outputs = {draft.mt: draft.mt_tokens}
        for direction in () if _foreign(model, draft) else directions:
            floor = -math.inf
            for output, scores in sorted(direction.scores[at].items(), key=lambda entry: -entry[1].mean()):
                if scores.mean() >= floor and (text := _harmless(model.vocabulary, draft, output)):
                    floor = max(floor, scores.mean() - NEAR)
                    outputs.setdefault(text, output)
        texts.append({output: text for text, output in outputs.items()})
    for direction in directions:
        direction.score(list(map(list, texts)))

    def hypothesis(at: int, output: Output, text: str) -> Hypothesis:
        scores = {
            f"model{number}": float(score)
            for direction in directions
            for number, score in zip(direction.numbers, direction.scores[at][output], strict=True)
        }
        return Hypothesis(text, scores | {"length": len(output)}, sum(scores.values()) / len(scores))

    return [[hypothesis(at, *entry) for entry in outputs.items()] for at, outputs in enumerate(texts)]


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
