"""A model's networks at work on one batch. Each direction searches, and all score what any has found."""

from collections.abc import Iterable, Sequence
from itertools import chain
from statistics import fmean

from fairseq_ape.editor.encoded_segment import EncodedSegment, Output
from fairseq_ape.editor.guards import Guard
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.vocabulary import EOS
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble
from fairseq_ape.search.forced import force
from fairseq_ape.text.spacing import plain

SLACK = 1.0  # A prefix may fall this many nats further behind than a hypothesis, and still catch up.

Pool = dict[str, dict[str, float]]  # A segment's candidates, the MT first, with their features so far.


class BatchDecoder:
    def __init__(self, model: Model, segments: Sequence[EncodedSegment]) -> None:
        self.model = model
        self.segments = segments
        ways = sorted({member.right_to_left for member in model.members})
        self.directions = [_Direction(model, way, segments) for way in ways]

    def search(self, max_lag: float) -> list[Pool]:
        """The hypotheses that are at most `max_lag` nats behind their search's best."""
        found = [direction.search(self.model.beam, max_lag) for direction in self.directions]
        return self.judge([chain(*lists) for lists in zip(*found, strict=True)])

    def judge(self, candidates: Sequence[Iterable[Output]], any_words: bool = False) -> list[Pool]:
        """For each segment its MT, and those of its candidates that do no damage."""
        kept = [{segment.mt: segment.mt_tokens} for segment in self.segments]
        for segment, outputs, texts in zip(self.segments, candidates, kept, strict=True):
            guard = Guard(self.model, segment)
            for output in dict.fromkeys(outputs):
                text = plain(self.model.vocabulary.decode(output))
                if (
                    text
                    and text not in texts
                    and guard.is_safe(text)
                    and (any_words or guard.knows_the_words(text))
                ):
                    texts[text] = output
        for direction in self.directions:
            direction.score([texts.values() for texts in kept])
        return [
            {text: self._features(at, each) for text, each in texts.items()} for at, texts in enumerate(kept)
        ]

    def _features(self, at: int, output: Output) -> dict[str, float]:
        scores = (zip(each.names, each.scores[at][output], strict=True) for each in self.directions)
        return dict(chain(*scores), length=len(output))


class _Direction:
    """The members that read one way, with the scores that they have given so far."""

    def __init__(self, model: Model, right_to_left: bool, segments: Sequence[EncodedSegment]) -> None:
        numbers = [at for at, member in enumerate(model.members) if member.right_to_left == right_to_left]
        self.names = [f"model{at}" for at in numbers]
        self.order = -1 if right_to_left else 1  # The step of a slice.
        self.rows = [
            join(each.source_tokens[:: self.order], each.mt_tokens[:: self.order]) for each in segments
        ]
        self.ensemble = Ensemble.reading([model.members[at].network for at in numbers], pad(self.rows))
        self.scores: list[dict[Output, list[float]]] = [{} for _ in segments]

    def search(self, beam: int, max_lag: float) -> list[list[Output]]:
        weights = [1 / len(self.names)] * len(self.names)
        search = BeamSearch(weights, beam, length_penalty=0, margin=max_lag + SLACK)
        beams = search(self.ensemble, list(map(len, self.rows)))
        found = []
        for scores, hypotheses in zip(self.scores, beams, strict=True):
            for each in hypotheses:
                without_eos = each.tokens[:-1]
                scores[tuple(without_eos[:: self.order].tolist())] = each.scores().tolist()
            floor = max(map(fmean, scores.values()), default=0) - max_lag
            found.append([output for output in scores if fmean(scores[output]) >= floor])
        return found

    def score(self, wanted: Sequence[Iterable[Output]]) -> None:
        """Score those of each segment's outputs that this direction has not found itself."""
        missing = [(at, each) for at, row in enumerate(wanted) for each in row if each not in self.scores[at]]
        if missing:
            outputs = [(*output[:: self.order], EOS) for _, output in missing]
            forced = force(self.ensemble, outputs, [at for at, _ in missing])
            for (at, output), found in zip(missing, forced, strict=True):
                self.scores[at][output] = found.scores().tolist()
