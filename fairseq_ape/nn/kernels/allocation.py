"""glibc hands large blocks back to the system, and the next step or update then pays for every page again."""

import ctypes
import platform

import numpy as np

# From malloc.h.
_TRIM_THRESHOLD = -1
_MMAP_MAX = -4


def keep_small_blocks() -> None:
    """Enough for decoding. Having freed a block of up to 32 MB, glibc keeps all smaller ones."""
    np.empty(31 << 20, np.uint8)


def keep_all_blocks() -> None:
    """For a process that does nothing but train: it will never shrink."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_MAX, 0)
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)
