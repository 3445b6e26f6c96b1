"""Training in bfloat16, which is several times faster on processors that have it and far slower on others."""

from functools import cache

import torch

from fairseq_ape.nn.kernels.torch_internals import cpu_supports


@cache
def _has_bfloat16(device: str) -> bool:
    if device == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return device == "cpu" and cpu_supports("avx512_bf16")


def mixed_precision(weight: torch.Tensor, enabled: bool = True) -> torch.autocast:
    """Autocast for the network that holds `weight`, unless its user has chosen a precision already."""
    device = weight.device.type
    if torch.is_autocast_enabled(device):
        return torch.autocast(device, torch.get_autocast_dtype(device))
    suitable = weight.dtype == torch.float32 and _has_bfloat16(device)
    return torch.autocast(device, torch.bfloat16, enabled and suitable)
