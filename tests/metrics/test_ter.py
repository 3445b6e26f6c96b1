import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rapidfuzz.distance import Levenshtein
from sacrebleu.metrics.lib_ter import translation_edit_rate

from fairseq_ape import InputError, ter
from fairseq_ape.formats.lines import read_lines
from fairseq_ape.metrics.ter import BY_TYPE, TER
from fairseq_ape.metrics.wer import WER
from fairseq_ape.metrics.words import MAX_WORDS, Words

sentences = st.lists(st.sampled_from("abcdef"), max_size=12).map(" ".join)


def counts(result):
    return [result.insertions, result.deletions, result.substitutions, result.shifts]


@pytest.mark.parametrize(
    ("hypothesis", "reference", "score"),
    [("", "", 0), ("x y z", "a", 300), ("Haus", "haus", 100), ("a b", "", 100), ("", "a b", 100)],
)
def test_edge_cases(hypothesis, reference, score):
    assert float(ter(hypothesis, reference)) == TER.corpus_score([hypothesis], [reference]) == score


def test_case_can_be_ignored():
    assert ter("Haus", "haus", case_sensitive=False).edits == 0


def test_a_moved_phrase_is_one_edit_and_is_aligned():
    result = ter("d e a b c x extra", "a b c d e y")
    assert (result.edits, result.shifts, result.shifted_words, result.insertions) == (3, 1, 2, 1)
    assert result.alignment[:5] == [(2, 0), (3, 1), (4, 2), (0, 3), (1, 4)]


def test_the_closest_reference_counts_over_the_mean_length():
    assert ter("a b c", ["x", "a b d"]).score == TER.corpus_score(["a b c"], ["x"], ["a b d"]) == 50


@settings(max_examples=500)
@given(sentences, sentences)
def test_equals_sacrebleu(hypothesis, reference):
    result = ter(hypothesis, reference)
    assert (result.edits, result.reference_length) == translation_edit_rate(
        hypothesis.split(), reference.split()
    )
    assert TER.statistics([hypothesis], [reference])[0, BY_TYPE].tolist() == counts(result)


@given(sentences, sentences)
def test_the_alignment_accounts_for_the_edits(hypothesis, reference):
    result, hyp, ref = ter(hypothesis, reference), hypothesis.split(), reference.split()
    assert (
        len({i for i, _ in result.alignment}) == len(hyp) - result.insertions == len(ref) - result.deletions
    )
    assert sum(hyp[i] != ref[j] for i, j in result.alignment) == result.substitutions


@given(st.lists(st.text(st.sampled_from("ab \t\n\0\x1c\x85\xa0\u2028\u3000\u200b\ufeffЖ😀\udc80"))))
def test_words_are_those_of_str_split(texts):
    words = Words.of(texts)
    expected = [word for text in texts for word in text.split()]
    assert words.lengths.tolist() == [len(text.split()) for text in texts]
    assert len(set(zip(expected, words.hashes, strict=True))) == len(set(expected)) == len(set(words.hashes))


def test_wer_is_the_edit_distance_at_any_length():
    rng = random.Random(0)
    lengths = [0, 1, 5, 63, 64, 65, 128, 129, 300]
    pairs = [(rng.choices("abcd", k=n), rng.choices("abcd", k=m)) for n in lengths for m in lengths]
    table = WER.statistics(*([" ".join(words) for words in side] for side in zip(*pairs, strict=True)))
    assert table.tolist() == [[len(ref), Levenshtein.distance(hyp, ref)] for hyp, ref in pairs]


def test_the_worst_line_within_the_limit_ends_and_a_longer_one_is_refused():
    rng = random.Random(0)
    hypothesis, reference = (" ".join(rng.choices("ab", k=MAX_WORDS)) for _ in range(2))
    assert 0 < ter(hypothesis, reference).score < 50
    with pytest.raises(InputError, match="more than 5,000 words"):
        ter(hypothesis + " a", reference)


@pytest.mark.parametrize("case", ["caseSens", "caseInsens"])
@pytest.mark.parametrize(
    ("name", "prefix"), [("wmt15", "tercom/wmt15/data"), ("en-de-smt-dev", "ape/en-de-smt/dev")]
)
def test_equals_tercom_on_every_sentence(real_data, name, prefix, case):
    rows = [line.split("|") for line in read_lines(real_data / "tercom" / name / f"{case}.sum")]
    expected = [[float(cell) for cell in row[1:8]] for row in rows if row[0].startswith("id_")]
    pairs = zip(*(read_lines(real_data / f"{prefix}.{side}") for side in ("mt", "pe")), strict=True)
    results = [ter(*pair, case_sensitive=case == "caseSens") for pair in pairs]
    assert [[*counts(r), r.shifted_words, r.edits, r.reference_length] for r in results] == expected


def test_equals_tercom_with_several_references(real_data):
    def segments(name):
        lines = read_lines(real_data / "tercom/multi-reference" / name, "latin-1")
        return [re.fullmatch(r"(.*)\((\S+)\)\s*", line).groups() for line in lines]

    references = segments("ref.txt")
    results = [
        ter(text, [reference for reference, other in references if other == key], case_sensitive=False)
        for text, key in segments("hyp.txt")
    ]
    assert (sum(r.edits for r in results), sum(r.reference_length for r in results)) == (1787, 3180.75)
