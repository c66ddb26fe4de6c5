"""A setting of the C allocator for work on large tensors."""

import ctypes
import platform

_M_TRIM_THRESHOLD, _M_MMAP_MAX, _M_ARENA_MAX = -1, -4, -8


def keep_large_blocks() -> None:
    """Have glibc reuse freed memory, where by default each large block is mapped and zeroed anew.

    This holds for the whole process, so only commands and training call it.
    """
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_ARENA_MAX, 1)  # other threads' arenas give memory back regardless
        mallopt(_M_TRIM_THRESHOLD, 2**30)
