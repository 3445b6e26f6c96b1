"""The candidates for each segment: the raw MT and its likeliest rivals."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean

from fairseq_ape.editor.decoding import BatchDecoder, Pool
from fairseq_ape.editor.encoded_segment import EncodedSegment, Output
from fairseq_ape.editor.fit import is_familiar
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.editor.pretrained.writing import write
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.search.batches import in_batches

# In nats. A hypothesis further behind the networks' best hardly ever wins. Scorers can overturn more.
MAX_LAG = 3.0
MAX_LAG_WITH_SCORERS = 5.0
FINALISTS = 4  # Of the networks' hypotheses. Scorers are far dearer than networks.
TOKEN_BONUS = 0.5  # Where candidates are compared before the tuned weights choose.


def propose(model: Model, segments: Sequence[EncodedSegment]) -> list[list[Hypothesis]]:
    """For each segment the raw MT, then its rivals, with every network's and scorer's log-probability."""
    familiar = [segment for segment in segments if is_familiar(model, segment.source, segment.mt)]
    found = in_batches(partial(_propose, model), familiar, list(map(len, familiar)), model.beam)
    pools = dict(zip(familiar, found, strict=True))
    return [
        _as_hypotheses(pools[each]) if each in pools else [Hypothesis(each.mt, {}, 0.0)] for each in segments
    ]


def tabulate(
    model: Model, segments: Sequence[EncodedSegment], lists: Sequence[Sequence[Hypothesis]]
) -> Candidates:
    return Candidates.of(lists, [segment.mt for segment in segments], model.features)


def _propose(model: Model, segments: Sequence[EncodedSegment]) -> list[Pool]:
    decoder = BatchDecoder(model, segments)
    return _with_scorers(model, decoder) if model.scorers else decoder.search(MAX_LAG)


def _with_scorers(model: Model, decoder: BatchDecoder) -> list[Pool]:
    """The last scorer adds hypotheses of its own to the networks' best, and everyone scores them all."""
    pools = decoder.search(MAX_LAG_WITH_SCORERS)
    unclear = [at for at, pool in enumerate(pools) if len(pool) > 1]  # In the others, the MT has no rival.
    inputs = [(decoder.segments[at].source, decoder.segments[at].mt) for at in unclear]
    encoded = [[scorer.read(*pair) for pair in inputs] for scorer in model.scorers]
    written: list[list[Output]] = [[] for _ in pools]
    for at, texts in zip(unclear, write(model.scorers[-1], inputs, encoded[-1]), strict=True):
        written[at] = [tuple(model.vocabulary.encode(text)) for text in texts]
    # A pretrained model knows far more words than the training data shows.
    for at, own in enumerate(decoder.judge(written, any_words=True)):
        ranked = sorted(pools[at].items(), key=lambda entry: -_merit(entry[1]))
        pools[at] = own | dict(ranked[:FINALISTS])
    for number, scorer in enumerate(model.scorers):
        for at, states in zip(unclear, encoded[number], strict=True):
            scores = scorer.score(states, list(pools[at]))
            for features, score in zip(pools[at].values(), scores.tolist(), strict=True):
                features[f"scorer{number}"] = score
    return pools


def _as_hypotheses(pool: Pool) -> list[Hypothesis]:
    return [Hypothesis(text, features, _merit(features)) for text, features in pool.items()]


def _merit(features: dict[str, float]) -> float:
    """A score for use before tuning, in which networks and scorers have an equal say."""
    means = []
    for kind in ("model", "scorer"):
        if scores := [score for name, score in features.items() if name.startswith(kind)]:
            means.append(fmean(scores))
    return fmean(means) + TOKEN_BONUS * features["length"]
