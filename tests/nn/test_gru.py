import pytest
import torch
from torch import nn

from fairseq_ape.nn.dropout import SequenceDropout
from fairseq_ape.nn.encoder import Encoders
from fairseq_ape.nn.kernels.gru import GRU


def test_encoders_equal_torchs_bidirectional_gru_whatever_the_padding():
    torch.manual_seed(0)
    encoders, lengths = Encoders(2, 3, 4), torch.tensor([[5, 2], [1, 4], [3, 3]])
    nn.init.normal_(encoders.gru.bias)
    embedded = torch.randn(3, 2, 5, 3)
    states = encoders(embedded, torch.arange(5) < lengths.unsqueeze(2))
    for side in range(2):
        theirs, weights = nn.GRU(3, 4, bidirectional=True), {}
        for group, suffix in enumerate(("l0", "l0_reverse"), 2 * side):
            weights[f"weight_ih_{suffix}"] = encoders.gru.input_weight[group].T
            weights[f"weight_hh_{suffix}"] = encoders.gru.state_weight[group].T
            weights[f"bias_ih_{suffix}"], weights[f"bias_hh_{suffix}"] = (
                encoders.gru.bias[group, 0],
                torch.zeros(12),
            )
        theirs.load_state_dict(weights)
        for row, length in enumerate(lengths[:, side]):
            torch.testing.assert_close(states[row, side, :length], theirs(embedded[row, side, :length])[0])


@pytest.mark.parametrize("dropout", [0.0, 0.4])
def test_the_handwritten_gradient_is_the_true_one(dropout):
    gru = GRU(2, 3, groups=2, state_dropout=dropout).double()

    def run(inputs, state, weight):
        torch.manual_seed(1)
        return torch.func.functional_call(gru, {"state_weight": weight}, (inputs, state))

    shapes = (2, 4, 3, 2), (2, 3, 3), (2, 3, 9)
    assert torch.autograd.gradcheck(
        run, [torch.randn(shape, dtype=torch.double, requires_grad=True) for shape in shapes]
    )


def test_dropout_has_one_mask_for_a_whole_sequence():
    dropped = SequenceDropout(0.5)(torch.ones(2, 6, 50))
    assert set(dropped.unique().tolist()) == {0, 2}
    assert (dropped == dropped[:, :1]).all()
    assert (dropped[0] != dropped[1]).any()
