"""Linear layers that decode through oneDNN. On AMD processors it is twice as fast as torch's default."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_ONE_DNN = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()
_FEW_ROWS = 16  # Below this, the call costs more than it saves.


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    if (
        _ONE_DNN
        and inputs.is_cpu
        and inputs.dtype == torch.float32
        and inputs.numel() >= _FEW_ROWS * inputs.size(-1)
        and not torch.is_grad_enabled()
    ):
        return torch.ops.mkldnn._linear_pointwise.default(inputs, weight, bias, "none", [], "")
    return functional.linear(inputs, weight, bias)


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)
