"""Gated recurrent units, several side by side.

torch's own GRU has no dropout on its state, and on a CPU it runs each direction of each encoder in a loop
of its own. Here G independent GRUs share one loop and one batched product a step.
"""

from typing import Any, NamedTuple

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn

from fairseq_ape.nn.dropout import SequenceDropout, masked
from fairseq_ape.nn.kernels.activations import sigmoid, tanh
from fairseq_ape.nn.kernels.compiled import decoding_on_cpu, run
from fairseq_ape.nn.kernels.linear import linear
from fairseq_ape.nn.kernels.torch_internals import sigmoid_backward, tanh_backward


def _gates(projected: Tensor, recurrent: Tensor, state: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
    """The next state, and what its gradient needs: both gates, the candidate and its recurrent term.

    `projected` and `recurrent` [..., 3 size] come from the input, x, and from `state` [..., size], h.
    """
    sizes = (2 * state.size(-1), state.size(-1))
    x_gates, x_new = projected.split(sizes, -1)
    h_gates, h_new = recurrent.split(sizes, -1)
    gates = (x_gates + h_gates).sigmoid_()
    reset, update = gates.chunk(2, -1)
    candidate = torch.addcmul(x_new, reset, h_new).tanh_()
    return torch.lerp(candidate, state, update), gates, candidate, h_new


@njit(cache=True, nogil=True, fastmath={"contract", "nnan", "nsz"}, error_model="numpy")
def _next_state(projected: np.ndarray, recurrent: np.ndarray, state: np.ndarray) -> np.ndarray:
    """The first result of `_gates`, in one pass over memory."""
    size = state.shape[-1]
    following = np.empty_like(state)
    for row in np.ndindex(state.shape[:-1]):
        x, h = projected[row], recurrent[row]
        before, after = state[row], following[row]
        x_update, h_update = x[size:], h[size:]
        x_new, h_new = x[2 * size :], h[2 * size :]
        for unit in range(size):
            candidate = tanh(x_new[unit] + sigmoid(x[unit] + h[unit]) * h_new[unit])
            after[unit] = candidate + sigmoid(x_update[unit] + h_update[unit]) * (before[unit] - candidate)
    return following


class _Recurrence(torch.autograd.Function):
    """Back-propagation through time by hand, so that the weights' gradient is one large product."""

    @staticmethod
    def forward(ctx: Any, projected: Tensor, state: Tensor, weight: Tensor, mask: Tensor | None) -> Tensor:
        """All states [G, T, B, size], from `projected` [G, T, B, 3 size] and `state` [G, B, size]."""
        states = [state]
        ctx.steps = []
        for step in projected.unbind(1):
            state, *saved = _gates(step, torch.bmm(masked(state, mask), weight), state)
            states.append(state)
            if ctx.needs_input_grad[0]:
                ctx.steps.append(saved)
        ctx.states = states[:-1]
        ctx.weight = weight
        ctx.mask = mask
        return torch.stack(states[1:], 1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        transposed = ctx.weight.mT.contiguous()
        d_state = torch.zeros_like(ctx.states[0])
        d_projected, d_recurrent = [], []
        steps = zip(gradients[0].unbind(1), ctx.states, ctx.steps, strict=True)
        for d_output, before, (gates, candidate, h_new) in reversed(list(steps)):
            reset, update = gates.chunk(2, -1)
            d_state = d_state + d_output
            d_kept = d_state * update
            d_new = tanh_backward(d_state - d_kept, candidate)
            d_reset = d_new * h_new
            d_update = d_state * (before - candidate)
            d_gates = sigmoid_backward(torch.cat((d_reset, d_update), -1), gates)
            d_projected.append(torch.cat((d_gates, d_new), -1))
            d_recurrent.append(torch.cat((d_gates, d_new * reset), -1))
            d_state = d_kept + masked(torch.bmm(d_recurrent[-1], transposed), ctx.mask)
        read = torch.stack([masked(state, ctx.mask) for state in ctx.states], 1).flatten(1, 2)
        d_weight = torch.bmm(read.mT, torch.stack(d_recurrent[::-1], 1).flatten(1, 2))
        return torch.stack(d_projected[::-1], 1), d_state, d_weight, None


class GRU(nn.Module):
    def __init__(self, inputs: int, size: int, groups: int = 1, state_dropout: float = 0.0) -> None:
        super().__init__()
        bound = size**-0.5
        self.input_weight = nn.Parameter(torch.empty(groups, inputs, 3 * size).uniform_(-bound, bound))
        self.state_weight = nn.Parameter(torch.empty(groups, size, 3 * size).uniform_(-bound, bound))
        self.bias = nn.Parameter(torch.zeros(groups, 1, 3 * size))
        self.state_dropout = SequenceDropout(state_dropout)

    def forward(self, inputs: Tensor, state: Tensor | None = None) -> Tensor:
        """All states [G, T, B, size] for inputs [G, T, B, inputs], from zeros or `state` [G, B, size]."""
        if state is None:
            state = inputs.new_zeros(len(inputs), inputs.size(2), self.state_weight.size(1))
        if decoding_on_cpu(inputs):
            states = [self.cell(start, group).read(inputs[group], start) for group, start in enumerate(state)]
            return torch.stack(states)
        groups = zip(inputs, self.input_weight, self.bias, strict=True)
        projected = torch.stack([linear(rows, weight.T, bias[0]) for rows, weight, bias in groups])
        state = state.to(projected.dtype)
        weight = self.state_weight.to(projected.dtype)
        return _Recurrence.apply(projected, state, weight, self.state_dropout.mask(state))

    def cell(self, state: Tensor, group: int = 0) -> Cell:
        """A single GRU, to step on from `state` with one dropout mask and one cast of the weights."""
        weights = self.input_weight[group].T, self.state_weight[group].T, self.bias[group, 0]
        input_weight, state_weight, bias = (weight.to(state.dtype) for weight in weights)
        return Cell(input_weight, state_weight, bias, self.state_dropout.mask(state))


class Cell(NamedTuple):
    input_weight: Tensor  # [3 size, inputs]
    state_weight: Tensor  # [3 size, size]
    bias: Tensor  # [3 size]
    mask: Tensor | None  # Dropout on the state.

    def project(self, inputs: Tensor) -> Tensor:
        """The inputs' share of the gates, which can be worked out for all steps at once."""
        return linear(inputs, self.input_weight, self.bias)

    def step(self, projected: Tensor, state: Tensor) -> Tensor:
        """The state [..., size] after one input, given as its projection [..., 3 size]."""
        recurrent = linear(masked(state, self.mask), self.state_weight)
        if decoding_on_cpu(state):
            return run(_next_state, projected, recurrent, state)
        return _gates(projected, recurrent, state)[0]

    def read(self, inputs: Tensor, state: Tensor) -> Tensor:
        """The states [T, B, size] after each of `inputs`."""
        return torch.stack([state := self.step(projected, state) for projected in self.project(inputs)])
