"""What decoding on a CPU computes in integers and compiled loops, against torch's own operations."""

import numpy as np
import pytest
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from fairseq_ape.nn.inputs import join, pad
from fairseq_ape.nn.kernels import linear
from fairseq_ape.nn.kernels.additive import additive_scores
from fairseq_ape.nn.network import NEVER, take
from fairseq_ape.nn.stored import build_network
from fairseq_ape.nn.vocabulary import EOS, PAD
from fairseq_ape.search.beam import BeamSearch
from fairseq_ape.search.ensemble import Ensemble
from fairseq_ape.search.forced import force
from fairseq_ape.search.selection import select

needs_int8 = pytest.mark.skipif(not linear.INT8, reason="this processor decodes in float32")
tokens = st.lists(st.integers(300, 304), max_size=9)
ROWS = [join([300, 301, 302], [310, 311, 310, 312]), join([305] * 40, [311])]


@pytest.fixture(scope="module", params=["ape_edit", "ape_gru"])
def network(request, vocabulary):
    torch.manual_seed(0)
    sizes = dict.fromkeys(("embed_dim", "hidden_dim", "encoder_dim", "decoder_dim", "attention_dim"), 32)
    return build_network(request.param, sizes | {"criterion": "tsl"}, vocabulary).eval()


def three_steps(network):
    encoded = network.encode(pad(ROWS))
    state = take(network.start(encoded), torch.tensor([0, 0, 1]))
    for previous in ([EOS] * 3, [310, 320, 311], [311, 310, 305]):
        distribution, state = network.step(encoded, state, torch.tensor(previous))
    return distribution.dense().detach()


@pytest.mark.parametrize(("int8", "error"), [(False, 1e-4), pytest.param(True, 0.1, marks=needs_int8)])
def test_decoding_gives_what_torch_gives(network, monkeypatch, int8, error):
    monkeypatch.setattr(linear, "INT8", int8)
    exact = three_steps(network)
    with torch.no_grad():
        torch.testing.assert_close(three_steps(network), exact, atol=error, rtol=0)


def test_no_score_depends_on_the_rest_of_the_batch(network):
    search = BeamSearch([1.0], beam=3)
    alone, together = (
        search(Ensemble.reading([network], pad(rows)), [9] * len(rows))[0] for rows in (ROWS[:1], ROWS)
    )
    for one, other in zip(alone, together, strict=True):
        assert one.tokens.tolist() == other.tokens.tolist()
        np.testing.assert_allclose(one.log_probs, other.log_probs, atol=1e-5)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 1), tokens), min_size=1, max_size=6))
def test_sharing_prefixes_changes_no_forced_score(network, requests):
    ensemble = Ensemble.reading([network], pad(ROWS))
    sentences, outputs = zip(*((sentence, [*output, EOS]) for sentence, output in requests), strict=True)
    for sentence, output, found in zip(sentences, outputs, force(ensemble, outputs, sentences), strict=True):
        [alone] = force(ensemble, [output], [sentence])
        np.testing.assert_allclose(found.log_probs, alone.log_probs, atol=1e-5)


def test_a_margin_keeps_the_best_hypothesis_and_drops_those_far_behind(stored_model, vocabulary):
    from fairseq_ape.editor.model_folder import Model

    row = join(*map(vocabulary.encode, ("Open the layer.", "Öffnen Sie die Schicht.")))
    ensemble = Ensemble.reading([Model.load(stored_model).members[0].network], pad([row]))
    [full], [near] = (
        BeamSearch([1.0], 8, 0, margin=margin)(ensemble, [len(row)]) for margin in (np.inf, 2.0)
    )
    assert len(near) < len(full) == 8
    assert near[0].tokens.tolist() == full[0].tokens.tolist()


@needs_int8
@pytest.mark.parametrize("counted", [True, False])
def test_rounded_weights_follow_the_real_ones(counted):
    layer, inputs = linear.Linear(4, 3, bias=False), torch.ones(2, 4)
    with torch.no_grad():
        before = layer(inputs)
    if not counted:
        layer(
            inputs
        )  # An update of fairseq's: a pass with gradients, then a change that torch does not count.
    with torch.no_grad():
        (layer.weight if counted else layer.weight.data).mul_(2)
        torch.testing.assert_close(layer(inputs), 2 * before)


def test_additive_attention_and_its_gradient_follow_the_formula():
    torch.manual_seed(0)
    inputs = [torch.randn(shape, requires_grad=True) for shape in ((3, 2, 20), (2, 2, 4, 20), (2, 20))]
    queries, keys, energy = inputs
    bias, sentence = torch.tensor([0, 0, 0, NEVER]).expand(3, 2, 4), torch.tensor([1, 0, 1])
    formula = ((keys[sentence] + queries.unsqueeze(2)).tanh() * energy.unsqueeze(1)).sum(3) + bias
    ours, theirs = (
        (scores[..., :3], *torch.autograd.grad(scores.softmax(2).square().sum(), inputs))
        for scores in (additive_scores(*inputs, bias, sentence), formula)
    )
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=0)


def test_a_token_whose_own_score_rounds_below_the_tables_is_chosen_once():
    table, own = np.float32([[-9, -9, -9, -3, -1, -2]]), np.float32([[-1.0000001]])
    one = np.zeros(1, int)
    distribution = table, one, np.zeros(1, np.float32), np.array([[4]]), own
    rules = 3, np.inf, True, np.zeros(1, bool), np.array([3]), np.float32([-np.inf])
    assert select(distribution, np.zeros(1, np.float32), one, *rules, EOS, PAD)[1].tolist() == [4, 5, 3]
