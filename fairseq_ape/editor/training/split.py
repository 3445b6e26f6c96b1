"""Choosing the triplets to learn from, and those to judge the model by."""

import hashlib
import logging
import random
from collections.abc import Container, Iterable, Iterator, Sequence

from fairseq_ape.editor.text_form import convert
from fairseq_ape.errors import InputError
from fairseq_ape.formats.triplets import Triplet
from fairseq_ape.text.masking import Mask
from fairseq_ape.text.punctuation import is_tokenised
from fairseq_ape.text.sentences import sentences
from fairseq_ape.text.spacing import plain

log = logging.getLogger(__name__)

MIN_TRAIN = 30
MIN_VALID = 10
MAX_VALID = 2000
MAX_SET_ASIDE = 1000
MAX_CHARACTERS = 2000


def mostly_tokenised(triplets: Sequence[Triplet]) -> bool:
    return 2 * sum(is_tokenised(triplet.src, triplet.mt) for triplet in triplets) > len(triplets)


def usable(triplets: Iterable[Triplet], tokenised: bool) -> Iterator[Triplet]:
    """Their sentences that have text of a sentence's size on all three sides, as editing will show them.

    That is masked, in plain spacing, and either all tokenised or all as people type.
    """
    skipped = 0
    for triplet in triplets:
        mask = Mask.of(triplet.src)
        was_tokenised = is_tokenised(triplet.src, triplet.mt)
        for sentence in sentences(mask.text, mask.apply(triplet.mt), mask.apply(triplet.pe)):
            sides = [convert(plain(side), was_tokenised, tokenised) for side in sentence]
            if all(0 < len(side) <= MAX_CHARACTERS for side in sides):
                yield Triplet(*sides)
            else:
                skipped += 1
    if skipped:
        log.info(
            "Skipped %d triplets with a side that is empty or over %d characters", skipped, MAX_CHARACTERS
        )


def digest(triplet: Triplet) -> int:
    """Name a segment without giving away its text."""
    checksum = hashlib.sha256(f"{triplet.src}\n{triplet.mt}".encode())
    return int.from_bytes(checksum.digest()[:8], "little")


def divide(
    triplets: Iterable[Triplet],
    valid: Iterable[Triplet] | None,
    learnt: Container[int] = (),
    tokenised: bool = False,
) -> tuple[list[Triplet], list[Triplet]]:
    """Training and validation triplets that share no segment, or the model would seem better than it is.

    Nor does validation get those whose digest is in `learnt`: the model to start from knows them by heart.
    """
    everything = list(usable(triplets, tokenised))
    if valid is not None:
        held = _choose_from_given(usable(valid, tokenised), learnt)
        train = _without(everything, held)
        if len(held) >= MIN_VALID and len(train) >= max(MIN_TRAIN, len(everything) // 2):
            return train, held
    held = _set_aside(everything, learnt)
    reason = "" if valid is None else ", because the validation data repeats the training data"
    log.info("Set %d triplets aside for validation%s", len(held), reason)
    return _without(everything, held), held


def _choose_from_given(valid: Iterable[Triplet], learnt: Container[int]) -> list[Triplet]:
    different = list(dict.fromkeys(valid))
    if len(different) < MIN_VALID:
        raise InputError(
            f"validation needs at least {MIN_VALID} different triplets, and there are {len(different)}"
        )
    new = [triplet for triplet in different if digest(triplet) not in learnt]
    return new if len(new) <= MAX_VALID else random.Random(0).sample(new, MAX_VALID)


def _set_aside(everything: list[Triplet], learnt: Container[int]) -> list[Triplet]:
    """An eighth of the different triplets, but at most half of those that are new to the model."""
    different = list({(triplet.src, triplet.mt): triplet for triplet in everything}.values())
    if len(different) < MIN_TRAIN + MIN_VALID:
        raise InputError(
            f"training needs at least {MIN_TRAIN + MIN_VALID} different triplets, "
            f"and there are {len(different)}. Expect gains from a few thousand"
        )
    new = [triplet for triplet in different if digest(triplet) not in learnt]
    if len(new) < MIN_VALID:
        raise InputError(
            f"validation needs at least {MIN_VALID} triplets that the model to start from has not learnt, "
            f"and there are {len(new)}. Give others with --valid"
        )
    size = min(MAX_SET_ASIDE, len(different) // 8, len(new) // 2)
    return random.Random(0).sample(new, max(MIN_VALID, size))


def _without(triplets: list[Triplet], held: list[Triplet]) -> list[Triplet]:
    seen = {(triplet.src, triplet.mt) for triplet in held}
    return [triplet for triplet in triplets if (triplet.src, triplet.mt) not in seen]
