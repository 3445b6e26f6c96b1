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

# In nats. A hypothesis further behind the networks' best hardly ever wins. Scorers can overturn more.
MAX_LAG = 3.0
MAX_LAG_WITH_SCORERS = 5.0
FINALISTS = 4  # Of the networks' hypotheses. Scorers are far dearer than networks.
TOKEN_BONUS = 0.5  # Where candidates are compared before the tuned weights choose.
MIN_FOREIGN_WORDS = 4
MAX_FOREIGN_KNOWN_SHARE = 0.25


def propose(model: Model, segments: Sequence[EncodedSegment]) -> list[list[Hypothesis]]:
    """For each segment the raw MT, then its rivals, with every network's and scorer's log-probability."""
    native = [segment for segment in segments if not is_foreign(model, segment.mt)]
    found = in_batches(partial(_propose, model), native, list(map(len, native)), model.beam)
    pools = dict(zip(native, found, strict=True))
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
    inputs = [(plain(decoder.segments[at].source), plain(decoder.segments[at].mt)) for at in unclear]
    encoded = [[scorer.read(*pair) for pair in inputs] for scorer in model.scorers]
    written: list[list[Output]] = [[] for _ in pools]
    for at, texts in zip(unclear, write(model.scorers[-1], inputs, encoded[-1]), strict=True):
        written[at] = [tuple(model.vocabulary.encode(text)) for text in texts]
    for at, own in enumerate(decoder.judge(written)):
        ranked = sorted(pools[at].items(), key=lambda entry: -_merit(entry[1]))
        pools[at] = own | dict(ranked[:FINALISTS])
    for number, scorer in enumerate(model.scorers):
        for at, states in zip(unclear, encoded[number], strict=True):
            scores = scorer.score(states, list(map(plain, pools[at])))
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


def is_foreign(model: Model, mt: str) -> bool:
    """Whether the MT seems to be in another language, of which validation can have said nothing."""
    known = cast(NgramModel, model.language_model.model)
    words = [word for word in tokenize([mt], known.tokenizer)[0].split() if word.isalpha()]
    if len(words) < MIN_FOREIGN_WORDS:
        return False
    known_share = fmean(word in known.ids for word in words)
    return known_share <= MAX_FOREIGN_KNOWN_SHARE
