"""Making glibc keep freed memory. Else it hands large blocks back, and each step pays for their pages."""

import ctypes
import platform

import numpy as np

# The numbers of two of mallopt's parameters, from malloc.h.
_TRIM_THRESHOLD = -1
_MMAP_MAX = -4


def keep_small_blocks() -> None:
    """Keep blocks of up to 31 MB, as decoding needs. Having freed one, glibc keeps all smaller ones."""
    np.empty(31 << 20, np.uint8)


def keep_all_blocks() -> None:
    """Keep blocks of any size. The process will never shrink, so this is for one that only trains."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_MMAP_MAX, 0)
        mallopt(_TRIM_THRESHOLD, 2**31 - 1)
