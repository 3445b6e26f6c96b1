import math
import random
from collections import Counter

import numpy as np
import pytest

from fairseq_ape import InputError
from fairseq_ape.formats.lines import write_lines
from fairseq_ape.rerank import ngram
from fairseq_ape.rerank.features import KenLM, LanguageModel, OperationModel
from fairseq_ape.rerank.ngram import NgramModel


def zipf_text(count, seed=0):
    rng, words = random.Random(seed), [f"w{i}" for i in range(400)]
    return [rng.choices(words, [i**-1.3 for i in range(1, 401)], k=rng.randrange(9)) for _ in range(count)]


TEXTS = {
    "natural": zipf_text(500),
    "four lines": zipf_text(4),
    "repeated": zipf_text(10) * 20,
    "single words": [["a"], ["b"]],
    "special words": [["<s>", "a", "</s>", "<unk>"], ["a", "Ж"]],
}


@pytest.mark.parametrize("name", TEXTS)
def test_kenlm_finds_that_probabilities_sum_to_one_and_agrees_with_our_scores(tmp_path, name):
    kenlm = pytest.importorskip("kenlm")
    model = NgramModel.estimate(TEXTS[name], 4)
    write_lines(tmp_path / "lm.arpa", model.arpa())
    oracle = kenlm.Model(str(tmp_path / "lm.arpa"))
    for sentence in [*TEXTS[name][:5], ["unseen", "w0"]]:
        state, following = kenlm.State(), kenlm.State()
        oracle.BeginSentenceWrite(state)
        for word in [*sentence, "</s>"]:
            total = sum(10 ** oracle.BaseScore(state, other, following) for other in model.words)
            assert total == pytest.approx(1, abs=1e-4)
            oracle.BaseScore(state, word, following)
            state, following = following, state
    queries = TEXTS[name][:50] + zipf_text(50, seed=1)
    assert model.score(queries) == pytest.approx(KenLM(tmp_path / "lm.arpa").score(queries), abs=1e-3)


def test_bigrams_follow_chen_and_goodmans_equations():
    text = TEXTS["natural"]
    bigrams = Counter(pair for s in text for pair in zip(["<s>", *s], [*s, "</s>"], strict=True))
    unigrams = Counter(word for _, word in bigrams)

    def interpolate(counts, all_counts, word, shorter):
        n = Counter(all_counts.values())
        d = [0, *(k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3))]
        freed = sum(d[min(count, 3)] for count in counts.values())
        return (counts[word] - d[min(counts[word], 3)] + freed * shorter) / sum(counts.values())

    def probability(before, word):
        after = Counter({second: count for (first, second), count in bigrams.items() if first == before})
        return interpolate(
            after, bigrams, word, interpolate(unigrams, unigrams, word, 1 / (len(unigrams) + 1))
        )

    expected = probability("<s>", "w1") * probability("w1", "w30") * probability("w30", "</s>")
    assert NgramModel.estimate(text, 2).score([["w1", "w30"]])[0] == pytest.approx(
        math.log(expected), abs=1e-5
    )


def test_a_saved_model_scores_the_same(tmp_path):
    model = NgramModel.estimate(TEXTS["natural"], 3)
    model.save(tmp_path / "lm")
    assert np.array_equal(
        LanguageModel.load(tmp_path / "lm").model.score(zipf_text(9)), model.score(zipf_text(9))
    )
    assert model.score([]).shape == (0,)


def test_wrong_newer_and_damaged_models_are_refused(tmp_path, monkeypatch):
    path, model = tmp_path / "lm.npz", NgramModel.estimate(TEXTS["natural"], 3)
    model.save(path)
    with pytest.raises(InputError, match="a model of words, not of operations"):
        OperationModel.load(path)
    whole = path.read_bytes()
    middle = len(whole) // 2
    for damaged in (b"", b"text", whole[:middle], whole[:middle] + b"12345678" + whole[middle + 8 :]):
        path.write_bytes(damaged)
        with pytest.raises(InputError, match="damaged"):
            LanguageModel.load(path)
    with monkeypatch.context() as patch:
        patch.setattr(ngram, "FORMAT", 2)
        model.save(path)
    with pytest.raises(InputError, match="newer"):
        LanguageModel.load(path)
