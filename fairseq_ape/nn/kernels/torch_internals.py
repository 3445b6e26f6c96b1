"""All that we use of torch outside its public API. Look here first when a new release breaks something."""

import torch
from torch import Tensor

_OLDER_PROBES = {"avx512_vnni": "_is_vnni_supported", "avx512_bf16": "_is_avx512_bf16_supported"}


def cpu_supports(instructions: str) -> bool:
    """Whether the processor has `avx512_vnni` or `avx512_bf16`. Only an x86 one can."""
    if hasattr(torch.cpu, "get_capabilities"):
        return torch.cpu.get_capabilities().get(instructions, False)
    return getattr(torch.cpu, _OLDER_PROBES[instructions])()


def multiply_int8(left: Tensor, right: Tensor) -> Tensor:
    """The exact int32 product [N, M] of int8 matrices [N, K] and [K, M]."""
    return torch._int_mm(left, right)


def weight_version(weight: Tensor) -> tuple[int, int]:
    """A key that changes when a weight moves or is changed in place. A change through `.data` is missed."""
    changes = 0 if weight.is_inference() else weight._version
    return weight.data_ptr(), changes


def tanh_backward(gradient: Tensor, output: Tensor) -> Tensor:
    """`gradient * (1 - output**2)` in one pass."""
    return torch.ops.aten.tanh_backward(gradient, output)


def sigmoid_backward(gradient: Tensor, output: Tensor) -> Tensor:
    """`gradient * output * (1 - output)` in one pass."""
    return torch.ops.aten.sigmoid_backward(gradient, output)
