import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_ape import InputError
from fairseq_ape.formats.nbest import Hypothesis
from fairseq_ape.rerank.candidates import Candidates
from fairseq_ape.rerank.features import EditFeatures, LanguageModel, OperationModel
from fairseq_ape.rerank.operations import operation_sequences


def table(mt, texts, *features):
    entries = [Hypothesis(text, {"model0": -1.0 - rank}, -1.0 - rank) for rank, text in enumerate(texts)]
    candidates = Candidates.of([entries], [mt], features)
    rows = zip(candidates.texts, candidates.values, strict=True)
    return {text: dict(zip(candidates.names, row, strict=True)) for text, row in rows}


def replay(operations):
    """Both texts from the operations alone. None stands for a gap."""
    mt, hypothesis, cursor = [], [], 0
    for name, *words in map(str.split, operations):
        if name in ("keep", "swap", "delete", "gap"):
            mt.insert(cursor, words[0] if words else None)
            cursor += 1
        if name in ("keep", "swap", "insert"):
            hypothesis.append(words[-1])
        if name == "back":
            cursor = [i for i, word in enumerate(mt) if word is None][-int(words[0])]
            del mt[cursor]
        if name == "forward":
            cursor = len(mt)
    return mt, hypothesis


@settings(max_examples=500)
@given(st.lists(st.sampled_from([*"abcdefghijkl", "gap", "keep"]), max_size=16), st.data())
def test_operations_rebuild_the_mt_and_the_hypothesis(mt, data):
    hypothesis = data.draw(st.permutations([*mt, "new", "a"]))[data.draw(st.integers(0, 5)) :]
    (operations,) = operation_sequences([" ".join(mt)], [" ".join(hypothesis)])
    assert replay(operations) == (mt, hypothesis)


def test_a_moved_word_leaves_a_gap_and_jumps():
    (operations,) = operation_sequences(["hat gelesen das Buch ja !"], ["hat das Buch gelesen !"])
    assert operations == [
        *("keep hat", "gap", "keep das", "keep Buch", "delete ja"),
        *("back 1", "keep gelesen", "forward", "keep !"),
    ]


def test_set_a():
    rows = table("a b c d e", ["d e a b c x", "a y c", ""], EditFeatures())
    values = {text: [row[name] for name in EditFeatures.names] for text, row in rows.items()}
    assert values["d e a b c x"] == pytest.approx([1, 0, 0, 1, 6 / 5, 5 / 6, 1])
    assert values["a y c"] == pytest.approx([0, 2, 1, 0, 3 / 5, 2 / 3, 2 / 5])
    assert values[""] == [0, 5, 0, 0, 0, 0, 0]
    assert values["a b c d e"] == [0, 0, 0, 0, 1, 1, 1]


def test_the_language_model_prefers_fluent_raw_text():
    model = LanguageModel.estimate(["Open the file.", "Close the window, please."] * 3)
    rows = table("Open window the.", ["Open the window."], model)
    assert rows["Open the window."]["lm"] > rows["Open window the."]["lm"]
    assert rows["Open the window."]["lm_perplexity"] == pytest.approx(-rows["Open the window."]["lm"] / 5)


def test_the_operation_model_knows_a_correction_and_keeps_new_words(tmp_path):
    rng = random.Random(0)
    mts = [f"{rng.choice('abc')} Akte name{i}" for i in range(50)]
    OperationModel.estimate(mts, [mt.replace("Akte", "Datei") for mt in mts]).save(tmp_path / "osm")
    rows = table("a Akte neu", ["a Datei neu", "a Datei anders"], OperationModel.load(tmp_path / "osm"))
    assert max(rows, key=lambda text: rows[text]["osm"]) == "a Datei neu"
    assert [row["osm_unseen"] for row in rows.values()] == [0, 1, 0]


def test_an_mt_that_the_list_lacks_scores_no_better_than_its_last_entry():
    assert table("mt", ["a", "b"])["mt"] == {"model0": -2, "unscored": 1, "is_mt": 1}
    assert table(" mt", ["mt ", "b"])[" mt"] == {"model0": -1, "unscored": 0, "is_mt": 1}


def test_a_missing_model_score_is_not_taken_for_zero():
    entries = [Hypothesis("a", {"model0": -1, "model1": -1}, -1), Hypothesis("b", {"model0": -2}, -2)]
    with pytest.raises(InputError, match="model1"):
        Candidates.of([entries], ["a"])
