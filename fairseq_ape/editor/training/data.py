"""The data of a training run, divided and in the form that the model will read."""

from collections.abc import Sequence
from dataclasses import dataclass

from fairseq_ape.editor.fit import refuse_misfit
from fairseq_ape.editor.model_folder import Model
from fairseq_ape.editor.training.reading import sample_of
from fairseq_ape.editor.training.split import digest, divide, mostly_tokenised
from fairseq_ape.errors import InputError
from fairseq_ape.formats.triplets import Triplet
from fairseq_ape.text.languages import fits, name_pair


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
    ) -> TrainingData:
        if start:
            _refuse_other_languages(start, triplets, langs)
        tokenised = start.tokenised if start else mostly_tokenised(triplets)
        learnt = set(start.learnt.tolist() if start else ())
        train, held = divide(triplets, valid, learnt, tokenised)
        learnt.update(map(digest, train))
        return cls(train, held, learnt, langs or (start.langs if start else None), tokenised)


def _refuse_other_languages(start: Model, triplets: Sequence[Triplet], langs: tuple[str, str] | None) -> None:
    if start.langs and langs and not fits(start.langs, langs):
        raise InputError(
            f"the model to start from is {name_pair(start.langs)}, but the data is {name_pair(langs)}"
        )
    try:
        refuse_misfit(start, [(each.src, each.mt) for each in sample_of(triplets)])
    except InputError as error:
        raise InputError(f"the training data does not suit the model to start from: {error}") from None
