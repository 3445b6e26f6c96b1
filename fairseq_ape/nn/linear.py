"""Linear layers that decode through oneDNN. On AMD processors it is twice as fast as torch's default."""

import torch
from torch import Tensor, nn
from torch.nn import functional

_ONE_DNN = torch.backends.mkl.is_available() and torch.backends.mkldnn.is_available()


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    count = inputs.numel() // inputs.size(-1)
    if torch.is_grad_enabled() or not (
        _ONE_DNN and inputs.is_cpu and inputs.dtype == torch.float32 and count > 1
    ):
        return functional.linear(inputs, weight, bias)
    # oneDNN compiles and keeps a kernel for each shape. Rounding the rows up leaves four shapes a doubling.
    rows, extra = inputs.reshape(count, -1), -count % (1 << max(0, count.bit_length() - 3))
    rows = functional.pad(rows, (0, 0, 0, extra)) if extra else rows
    outputs = torch.ops.mkldnn._linear_pointwise.default(rows, weight, bias, "none", [], "")
    return outputs[:count].view(*inputs.shape[:-1], -1)


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)
