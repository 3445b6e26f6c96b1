import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fairseq_ape.editor.model_folder import Model
from fairseq_ape.nn.alignment import GENERATED, align
from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.noise import collect_errors, vary
from fairseq_ape.nn.vocabulary import EOS
from fairseq_ape.search.ensemble import Ensemble
from fairseq_ape.search.forced import force

tokens = st.lists(st.integers(10, 15), max_size=12)


@pytest.fixture(scope="module")
def network(stored_model):
    return Model.load(stored_model).members[0].network


def copies(mt, post_edit):
    return align(np.array([[*mt, EOS]]), np.array([[*post_edit, EOS]]))[0].tolist()


def test_a_moved_phrase_is_copied_and_a_new_word_generated():
    assert copies([10, 11, 12, 13, 14], [12, 13, 14, 20, 10, 11]) == [2, 3, 4, GENERATED, 0, 1, 5]


@given(tokens, tokens)
def test_each_position_is_copied_at_most_once_and_nothing_generated_was_left_to_copy(mt, post_edit):
    *actions, end = copies(mt, post_edit)
    copied = [position for position in actions if position != GENERATED]
    assert end == len(mt)
    assert len(copied) == len(set(copied))
    left = {token for position, token in enumerate(mt) if position not in copied}
    for token, position in zip(post_edit, actions, strict=True):
        assert token not in left if position == GENERATED else mt[position] == token


@given(tokens, tokens, tokens)
def test_every_step_is_a_distribution(network, source, mt, output):
    ensemble = Ensemble.reading([network], pad([join(source, mt), join([9] * 14, [8])]))
    for token in [EOS, *output]:
        with torch.inference_mode():
            (distribution,), ensemble = ensemble.step(np.arange(2), np.full(2, token))
            log_probs = distribution.dense()
        assert log_probs.isfinite().all()
        assert log_probs.exp().sum(1).tolist() == pytest.approx([1, 1], abs=1e-4)


def test_decoding_scores_a_post_edit_as_training_does(network, vocabulary):
    source, mt, post_edit = map(
        vocabulary.encode,
        (
            "You can save the file later.",
            "Sie können retten die Akte später.",
            "Sie können die Datei später speichern.",
        ),
    )
    joined = pad([join(source, mt)])
    [found] = force(Ensemble.reading([network], joined), [[*post_edit, EOS]])
    loss, _ = network(joined, pad([[*post_edit, EOS]]))
    assert found.scores()[0] == pytest.approx(-loss.item(), abs=0.05)


def test_varied_mt_borrows_errors_seen_elsewhere_and_mends_its_own():
    errors = collect_errors([(np.array([10, 21, 12]), np.array([10, 11, 12]))], 30)
    mt, post_edit = np.array([11, 13, 24]), np.array([11, 13, 14])
    assert vary(mt, post_edit, errors, np.full(3, 0.9)).tolist() == [21, 13, 24]
    assert vary(mt, post_edit, errors, np.full(3, 0.1)).tolist() == [21, 13, 14]


@given(tokens, tokens.filter(bool))
def test_with_nothing_to_borrow_or_mend_the_mt_stays(mt, post_edit):
    errors = collect_errors([(np.array([20]), np.array([20]))], 30)
    assert vary(np.array(mt, int), np.array(post_edit), errors, np.full(len(post_edit), 0.9)).tolist() == mt
