import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein

from fairseq_ape.memory.index.corpus import Corpus
from fairseq_ape.memory.index.suffix_array import DEPTH, sort_suffixes
from fairseq_ape.memory.index.tokens import locate, tokenize


def brute_force(sources, query, threshold, k):
    longer = [max(len(source), len(query)) for source in sources]
    scores = [100 * (n - Levenshtein.distance(s, query)) / n for s, n in zip(sources, longer, strict=True)]
    ranked = sorted(enumerate(scores), key=lambda pair: -pair[1])
    return [(entry, pytest.approx(score)) for entry, score in ranked if score >= threshold and score > 0][:k]


@pytest.mark.parametrize(("vocabulary", "longest"), [(3, 6), (12, 12), (300, 40), (40, 300)])
def test_search_finds_what_brute_force_finds(vocabulary, longest):
    rng = random.Random(longest)
    words = [f"w{number}" for number in range(vocabulary)]

    def mutate(source, words):
        source = list(source)
        for _ in range(rng.randint(0, len(source) // 2 + 1)):
            at = rng.randrange(len(source) + 1)
            source[at : at + rng.randint(0, 1)] = rng.choices(words, k=rng.randint(0, 1))
        return source or words[:1]

    seeds = [rng.choices(words, k=size) for size in (longest, *rng.choices(range(1, longest), k=9))]
    sources = [mutate(rng.choice(seeds), words) for _ in range(150)]
    corpus = Corpus.empty().extended((" ".join(source), "x") for source in sources)
    for seed in seeds * 10:
        query = mutate(seed, [*words, "unseen"])
        threshold, k = rng.choice([0, 35, 60, 70, 80, 100]), rng.choice([1, 3, 10])
        assert corpus.search(query, threshold, k) == brute_force(sources, query, threshold, k)


def test_a_score_on_the_threshold_counts_and_ties_go_to_the_newer(tiny):
    memory = tiny(("a b c x y", "first"), ("a b c z w", "second"))
    assert [(match.target, match.score) for match in memory.matches("a b c d e", 60, k=5)] == [
        ("second", 60),
        ("first", 60),
    ]
    assert memory.matches("a b c d e", 60.01) == []


def test_suffixes_are_sorted_to_their_depth():
    text = np.random.default_rng(0).integers(0, 2, 900).astype(np.int32)
    prefixes = [text[at : at + DEPTH].tolist() for at in sort_suffixes(text)]
    assert prefixes == sorted(text[at : at + DEPTH].tolist() for at in range(len(text)))


@given(st.text("ab A1.,'%s<>/{}_&~ \u00a0\n中é\u0301"))
def test_words_cover_all_but_the_spaces(text):
    assert [text[start:end] for start, end in locate(text)] == tokenize(text)
    assert "".join("".join(tokenize(text)).split()) == "".join(text.split())


def test_placeholders_tags_and_codes_are_single_words():
    words = ["<g1>", "%1$s", "</g1>", "(", "{n}", ")", "2006/112/EC", "1,5", "O&pen", "文", "件", "."]
    assert tokenize("<g1>%1$s</g1> ({n}) 2006/112/EC 1,5 O&pen 文件.") == words
