"""Reading triplets from files and memories, and refusing those that do not belong together."""

import itertools
import logging
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from rapidfuzz.distance import Indel

from fairseq_ape.editor.identification import identify, rules_out
from fairseq_ape.editor.known_words import translated_words
from fairseq_ape.errors import InputError
from fairseq_ape.formats.folders import Failures
from fairseq_ape.formats.triplets import Dataset, Triplet
from fairseq_ape.progress import Progress
from fairseq_ape.text.languages import name_pair, same_language
from fairseq_ape.text.parallel import refuse_shifted

log = logging.getLogger(__name__)

SAMPLE = 1000  # Triplets that show what kind of text each side is.
MIN_SWAPPED_LEAD = 0.2  # In the share of characters that a side has in common with the post-edit.

PartialLangs = tuple[str | None, str | None]


@dataclass(frozen=True)
class Corpus:
    """The triplets of one dataset or memory, with the languages that it states."""

    name: str
    triplets: list[Triplet]
    stated: PartialLangs = (None, None)

    @cached_property
    def identified(self) -> PartialLangs:
        """The languages that the text itself shows."""
        sides = [translated_words(each.src, each.pe) for each in sample_of(self.triplets)]
        source = identify(word for words, _ in sides for word in words)
        target = identify(word for _, words in sides for word in words)
        return source, target

    @property
    def langs(self) -> PartialLangs:
        return self.stated[0] or self.identified[0], self.stated[1] or self.identified[1]

    def is_in(self, langs: PartialLangs) -> bool:
        """Whether neither what it states nor its text speaks against `langs`."""
        for wanted, stated, identified in zip(langs, self.stated, self.identified, strict=True):
            if wanted and stated and not same_language(stated, wanted):
                return False
            if wanted and not stated and identified and rules_out(identified, wanted):
                return False
        return True


def read_datasets(
    datasets: Sequence[Dataset], langs: tuple[str, str] | None, encoding: str, failures: Failures
) -> list[Corpus]:
    """Those that can be read, are aligned and are in `langs`. Each of the others counts as a failure."""
    corpora = []
    with Progress("Reading", len(datasets)) as progress:
        for dataset in progress.track(datasets):
            with failures.tolerated():
                corpus = Corpus(str(dataset), list(dataset.read(encoding)), dataset.langs(encoding))
                _refuse_misaligned(corpus)
                _refuse_other_languages(corpus, langs)
                corpora.append(corpus)
    if datasets and not corpora:
        failures.check()
    return corpora


def read_memory(path: str, langs: tuple[str, str] | None) -> Corpus:
    """The confirmations that brought their machine translation."""
    from fairseq_ape.memory.memory import Memory

    memory = Memory(path)
    entries = [record.entry for record in memory.triplets()]
    triplets = [Triplet(entry.source, entry.mt or "", entry.target) for entry in entries]
    corpus = Corpus(path, triplets, memory.langs)
    _refuse_other_languages(corpus, langs)
    log.info("%s holds %d triplets: confirmations that brought their MT", corpus.name, len(triplets))
    return corpus


def common_languages(corpora: Sequence[Corpus]) -> tuple[str, str] | None:
    """The languages that the corpora state, or else that their text shows. They must all agree."""
    for one, other in itertools.combinations({corpus.langs: corpus for corpus in corpora}.values(), 2):
        if not (one.is_in(other.langs) or other.is_in(one.langs)):
            raise InputError(
                f"{one.name} is {name_pair(one.langs)}, but {other.name} is {name_pair(other.langs)}. "
                "Choose with --langs"
            )
    sources, targets = zip(*(corpus.stated for corpus in corpora), strict=True)
    stated = next(filter(None, sources), None), next(filter(None, targets), None)
    source, target = Corpus("", triplets_of(corpora), stated).langs
    return (source, target) if source and target else None


def triplets_of(corpora: Sequence[Corpus]) -> list[Triplet]:
    return [triplet for corpus in corpora for triplet in corpus.triplets]


def sample_of(triplets: Sequence[Triplet]) -> Sequence[Triplet]:
    return triplets[:: 1 + len(triplets) // SAMPLE]


def _refuse_other_languages(corpus: Corpus, langs: tuple[str, str] | None) -> None:
    if langs and not corpus.is_in(langs):
        raise InputError(f"{corpus.name}: it is {name_pair(corpus.langs)}, not {name_pair(langs)}")


def _refuse_misaligned(corpus: Corpus) -> None:
    if not corpus.triplets:
        return
    refuse_shifted([(each.src, each.mt) for each in corpus.triplets], f"{corpus.name}, source and MT")
    refuse_shifted([(each.mt, each.pe) for each in corpus.triplets], f"{corpus.name}, MT and post-edit")
    sample = sample_of(corpus.triplets)
    source_likeness = fmean(Indel.normalized_similarity(each.src, each.pe) for each in sample)
    mt_likeness = fmean(Indel.normalized_similarity(each.mt, each.pe) for each in sample)
    if source_likeness - mt_likeness >= MIN_SWAPPED_LEAD:
        raise InputError(
            f"{corpus.name}: source and MT seem swapped, as the post-edits are far closer to the source"
        )
