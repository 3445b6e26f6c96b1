"""Elementary functions for compiled loops. Unlike libm's they are vectorised, and they err by under 1e-5."""

import numpy as np
from numba import njit
from numpy import float32 as f
from torch import Tensor

from fairseq_ape.nn.kernels.compiled import decoding_on_cpu


@njit(inline="always")
def tanh(x: np.float32) -> np.float32:
    """Lambert's continued fraction, up to where it reaches one."""
    x = min(max(x, f(-6.297)), f(6.297))
    s = x * x
    above = (((s + f(990)) * s + f(135135)) * s + f(4729725)) * s + f(34459425)
    below = (((f(45) * s + f(13860)) * s + f(945945)) * s + f(16216200)) * s + f(34459425)
    return x * above / below


@njit(inline="always")
def sigmoid(x: np.float32) -> np.float32:
    return f(0.5) + f(0.5) * tanh(f(0.5) * x)


@njit(inline="always")
def exp(x: np.float32) -> np.float32:
    """For x up to zero: a power of two, written straight into the exponent's bits, times a Taylor series."""
    x = max(x, f(-80))
    power = np.rint(x * f(1.442695))
    x -= power * f(0.6931472)
    series = ((((f(1 / 120) * x + f(1 / 24)) * x + f(1 / 6)) * x + f(1 / 2)) * x + f(1)) * x + f(1)
    return series * np.int32((np.int32(power) + 127) << 23).view(np.float32)


def log_softmax(logits: Tensor) -> Tensor:
    """The log-softmax of each row of `logits` [N, V], which it may overwrite."""
    if not decoding_on_cpu(logits):
        return logits.log_softmax(1)
    _normalize(logits.numpy(), logits.amax(1).numpy())
    return logits


@njit(cache=True, nogil=True, fastmath=True)
def _normalize(logits: np.ndarray, highest: np.ndarray) -> None:
    for row in range(len(logits)):
        values = logits[row]
        peak = highest[row]
        total = f(0)
        for at in range(len(values)):
            total += exp(values[at] - peak)
        peak += np.log(total)
        for at in range(len(values)):
            values[at] -= peak
