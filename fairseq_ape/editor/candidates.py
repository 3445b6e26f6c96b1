"""The candidates for each segment: the raw MT and its likeliest rivals."""

from collections.abc import Sequence
from functools import partial
from statistics import fmean
from typing import cast

from fairseq_ape.editor.decoding import BatchDecoder, Pool
from fairseq_ape.editor.encoded_segment import EncodedSegment, Output
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.editor.pretrained.writing import write
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.metrics.tokenizers import tokenize
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.ngram import NgramModel
from fairseq_ape.search.batches import in_batches
from fairseq_ape.text.spacing import plain

# A hypothesis further behind the networks' best, in nats, hardly ever wins. Scorers can overturn more.
NEAR = 3.0
WITHIN_REACH = 5.0
FINALISTS = 4  # Of the networks' hypotheses. Scorers are far dearer than networks.
BONUS = 0.5  # For each token, where candidates are compared before the tuned weights choose.


def propose(model: Model, segments: Sequence[EncodedSegment]) -> list[list[Hypothesis]]:
    """For each segment the raw MT, then its rivals, with every network's and scorer's log-probability."""
    native = [segment for segment in segments if not is_foreign(model, segment.mt)]
    found = in_batches(partial(_propose, model), native, list(map(len, native)), model.beam)
    pools = dict(zip(native, found, strict=True))
    return [
        [Hypothesis(text, features, _merit(features)) for text, features in pools[segment].items()]
        if segment in pools
        else [Hypothesis(segment.mt, {}, 0.0)]
        for segment in segments
    ]


def tabulate(
    model: Model, segments: Sequence[EncodedSegment], lists: Sequence[Sequence[Hypothesis]]
) -> Candidates:
    return Candidates.of(lists, [segment.mt for segment in segments], model.features)


def _propose(model: Model, segments: Sequence[EncodedSegment]) -> list[Pool]:
    decoder = BatchDecoder(model, segments)
    return _with_scorers(model, decoder) if model.scorers else decoder.search(NEAR)


def _with_scorers(model: Model, decoder: BatchDecoder) -> list[Pool]:
    """The last scorer adds hypotheses of its own to the networks' best, and everyone scores them all."""
    pools = decoder.search(WITHIN_REACH)
    unclear = [at for at, pool in enumerate(pools) if len(pool) > 1]  # In the others, the MT has no rival.
    inputs = [(plain(decoder.segments[at].source), plain(decoder.segments[at].mt)) for at in unclear]
    encoded = [[scorer.read(*pair) for pair in inputs] for scorer in model.scorers]
    written: list[list[Output]] = [[] for _ in pools]
    for at, texts in zip(unclear, write(model.scorers[-1], inputs, encoded[-1]), strict=True):
        written[at] = [tuple(model.vocabulary.encode(text)) for text in texts]
    for at, own in enumerate(decoder.judge(written)):
        pools[at] = own | dict(sorted(pools[at].items(), key=lambda entry: -_merit(entry[1]))[:FINALISTS])
    for number, scorer in enumerate(model.scorers):
        for at, states in zip(unclear, encoded[number], strict=True):
            scores = scorer.score(states, list(map(plain, pools[at])))
            for features, score in zip(pools[at].values(), scores.tolist(), strict=True):
                features[f"scorer{number}"] = score
    return pools


def _merit(features: dict[str, float]) -> float:
    """Networks and scorers have an equal say."""
    kinds = ([x for name, x in features.items() if name.startswith(kind)] for kind in ("model", "scorer"))
    return fmean([fmean(scores) for scores in kinds if scores]) + BONUS * features["length"]


def is_foreign(model: Model, mt: str) -> bool:
    """Whether the MT seems to be in another language, of which validation can have said nothing."""
    known = cast(NgramModel, model.language_model.model)
    words = [word for word in tokenize([mt], known.tokenizer)[0].split() if word.isalpha()]
    return len(words) >= 4 and 4 * sum(word in known.ids for word in words) <= len(words)
