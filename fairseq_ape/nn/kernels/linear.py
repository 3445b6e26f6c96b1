"""Linear layers that decode in 8-bit integers, on processors with instructions for that.

Each row of inputs has its own scale, and integer sums are exact. So no row depends on the rest of its batch.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
import torch
from numba import njit
from torch import Tensor, nn
from torch.nn import functional

from fairseq_ape.nn.kernels.compiled import decoding_on_cpu
from fairseq_ape.nn.kernels.torch_internals import cpu_supports, multiply_int8, weight_version

# Whether to decode in integers. Without these instructions torch multiplies them in a plain loop.
INT8 = torch.backends.mkldnn.is_available() and cpu_supports("avx512_vnni")


class QuantizedLayer(NamedTuple):
    integers: Tensor  # [inputs, outputs]
    scales: np.ndarray  # [outputs]
    bias: np.ndarray  # [outputs]


_quantized: WeakKeyDictionary[object, dict[tuple[int, int], QuantizedLayer]] = WeakKeyDictionary()
_exact = ContextVar("exact", default=False)


@contextmanager
def full_precision(enabled: bool) -> Iterator[None]:
    """If `enabled`, decode in float32 inside this block."""
    token = _exact.set(enabled)
    try:
        yield
    finally:
        _exact.reset(token)


def linear(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    """`functional.linear` of `inputs` [..., inputs] and `weight` [outputs, inputs], in int8 if that pays."""
    if not (INT8 and decoding_on_cpu(inputs)) or _exact.get():
        if _quantized and torch.is_grad_enabled():
            _quantized.clear()  # fairseq's optimisers change weights without counting a new version.
        return functional.linear(inputs, weight, bias)
    layer = _quantized_layer(weight, bias)
    values = np.ascontiguousarray(inputs.numpy(force=True))
    rows, row_scales = _quantize(values.reshape(-1, values.shape[-1]))
    sums = multiply_int8(torch.from_numpy(rows), layer.integers).numpy()
    outputs = _rescale(sums, row_scales, layer.scales, layer.bias)
    return torch.from_numpy(outputs.reshape(*values.shape[:-1], len(layer.scales)))


class Linear(nn.Linear):
    def forward(self, inputs: Tensor) -> Tensor:
        return linear(inputs, self.weight, self.bias)


def _quantized_layer(weight: Tensor, bias: Tensor | None) -> QuantizedLayer:
    """Round a layer once. The result lives as long as the weight's storage, which its views share."""
    views = _quantized.setdefault(weight.untyped_storage(), {})
    key = weight_version(weight)
    if key not in views:
        integers, scales = _quantize(weight.contiguous().numpy(force=True))
        offsets = np.zeros_like(scales) if bias is None else bias.numpy(force=True)
        views[key] = QuantizedLayer(torch.from_numpy(integers).T.contiguous(), scales, offsets)
    return views[key]


@njit(cache=True, nogil=True, error_model="numpy")
def _quantize(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`rows` [N, K] as int8, and the scales [N] that restore them."""
    integers = np.empty(rows.shape, np.int8)
    peaks = np.empty(len(rows), np.float32)
    # Without their sign, floats order as their bits do, and only a maximum of integers is vectorised.
    bits, peak_bits = rows.view(np.int32), peaks.view(np.int32)
    for row in range(len(rows)):
        highest = np.int32(1 << 24)
        for column in range(rows.shape[1]):
            highest = max(highest, np.int32(bits[row, column] & 0x7FFFFFFF))
        peak_bits[row] = highest
        factor = np.float32(127) / max(peaks[row], np.float32(1e-30))
        for column in range(rows.shape[1]):
            integers[row, column] = np.int32(np.rint(rows[row, column] * factor))
    return integers, peaks / np.float32(127)


@njit(cache=True, nogil=True)
def _rescale(sums: np.ndarray, row_scales: np.ndarray, scales: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    outputs = np.empty(sums.shape, np.float32)
    for row in range(len(sums)):
        scale = row_scales[row]
        for column in range(len(scales)):
            outputs[row, column] = np.float32(sums[row, column]) * scale * scales[column] + offsets[column]
    return outputs
