"""The data of a training run, once it is known to belong together."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from rapidfuzz.distance import Indel

from fairseq_ape.editor.fit import refuse_misfit
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.editor.training.split import digest, divide, mostly_tokenised
from fairseq_ape.errors import InputError
from fairseq_ape.formats.triplets import Triplet
from fairseq_ape.text.languages import fits, name_pair
from fairseq_ape.text.parallel import refuse_shifted

SAMPLE = 1000  # Triplets that show what kind of text each side is.
MIN_SWAPPED_LEAD = 0.2  # In the share of characters that a side has in common with the post-edit.


@dataclass(frozen=True)
class TrainingData:
    """`learnt` has the digests of `train`, and of all that the model to start from was trained on."""

    train: list[Triplet]
    valid: list[Triplet]
    learnt: set[int]
    langs: tuple[str, str] | None
    tokenised: bool

    @classmethod
    def of(
        cls,
        triplets: Sequence[Triplet],
        valid: Sequence[Triplet] | None,
        langs: tuple[str, str] | None,
        start: Model | None,
    ) -> "TrainingData":
        _refuse_misaligned(triplets, "the training data")
        _refuse_misaligned(valid or (), "the validation data")
        if start:
            _refuse_other_languages(start, triplets, langs)
        tokenised = start.tokenised if start else mostly_tokenised(triplets)
        learnt = set(start.learnt.tolist() if start else ())
        train, held = divide(triplets, valid, learnt, tokenised)
        learnt.update(map(digest, train))
        return cls(train, held, learnt, langs or (start.langs if start else None), tokenised)


def _refuse_misaligned(triplets: Sequence[Triplet], name: str) -> None:
    if not triplets:
        return
    refuse_shifted([(each.src, each.mt) for each in triplets], f"{name}, source and MT")
    refuse_shifted([(each.mt, each.pe) for each in triplets], f"{name}, MT and post-edit")
    sample = _sample(triplets)
    source_likeness = fmean(Indel.normalized_similarity(each.src, each.pe) for each in sample)
    mt_likeness = fmean(Indel.normalized_similarity(each.mt, each.pe) for each in sample)
    if source_likeness - mt_likeness >= MIN_SWAPPED_LEAD:
        raise InputError(
            f"{name}: source and MT seem swapped, as the post-edits are far closer to the source"
        )


def _refuse_other_languages(start: Model, triplets: Sequence[Triplet], langs: tuple[str, str] | None) -> None:
    if start.langs and langs and not fits(start.langs, langs):
        raise InputError(
            f"the model to start from is {name_pair(start.langs)}, but the data is {name_pair(langs)}"
        )
    try:
        refuse_misfit(start, [(each.src, each.mt) for each in _sample(triplets)])
    except InputError as error:
        raise InputError(f"the training data does not suit the model to start from: {error}") from None


def _sample(triplets: Sequence[Triplet]) -> Sequence[Triplet]:
    return triplets[:: 1 + len(triplets) // SAMPLE]
