import random

import numpy as np

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.statistics import Statistics


def cipher(count, seed):
    """A language that has its own word for each of ours, and swaps the first two."""
    rng = random.Random(seed)
    for _ in range(count):
        letters = rng.sample("abcdefghijklmnopqrst", 6)
        swapped = [letters[1], letters[0], *letters[2:]]
        yield " ".join(letter * 2 for letter in letters), " ".join(f"z{letter}" for letter in swapped)


def links(corpus, entry):
    return corpus.target.links[corpus.target.span(entry)].tolist()


def test_a_reordering_is_learnt_and_carries_over_to_an_added_entry():
    first = Corpus.empty().extended(cipher(150, 0))
    second = first.extended(cipher(1, 1))
    assert all(links(second, entry) == [1, 0, 2, 3, 4, 5] for entry in range(151))


def test_a_hidden_entry_is_matched_but_teaches_nothing():
    pairs = [*cipher(100, 0), ("aa bb secret", "zb za secreto")]
    visible = np.arange(101) < 100
    corpus = Corpus.empty().extended(pairs, visible)
    statistics = Statistics.gather(corpus).only(visible)
    alone = Statistics.gather(Corpus.empty().extended(pairs[:100]))
    assert corpus.search(["aa", "bb", "secret"], 100) == [(100, 100)]
    assert statistics.phrases(["secret"]) == {}
    assert sorted(statistics.lexicon.counts) == sorted(alone.lexicon.counts)
    assert len(statistics.targets.suffixes) == len(alone.targets.suffixes) - 1
