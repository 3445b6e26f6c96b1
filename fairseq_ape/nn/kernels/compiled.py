"""Running numba loops on tensors. Decoding on a CPU uses them where torch's operations are too small."""

from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor

from fairseq_ape.nn.kernels.allocation import keep_small_blocks

keep_small_blocks()


def decoding_on_cpu(tensor: Tensor) -> bool:
    """Whether no gradient is needed of this tensor, and nobody has chosen another device or precision."""
    return (
        not torch.is_grad_enabled()
        and tensor.is_cpu
        and tensor.dtype is torch.float32
        and not torch.is_autocast_enabled("cpu")
    )


def as_arrays(tensors: Iterable[Tensor]) -> tuple[np.ndarray, ...]:
    return tuple([tensor.contiguous().numpy(force=True) for tensor in tensors])


def run(loop: Callable[..., Any], *tensors: Tensor) -> Any:
    """Call a compiled function of arrays. What it returns goes to the first tensor's device."""
    device = tensors[0].device
    arrays = loop(*as_arrays(tensors))
    if isinstance(arrays, tuple):
        return [torch.from_numpy(array).to(device) for array in arrays]
    return torch.from_numpy(arrays).to(device)
