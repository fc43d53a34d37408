"""Keeping a step's memory for the next one."""

import ctypes
import platform

_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8
_LARGEST = 2**31 - 1


def keep_freed_memory(in_threads: bool = False) -> None:
    """Stop glibc from handing large arrays back to the system, which would clear them page by page at every step.

    A thread's own arena hands them back regardless, so ``in_threads`` makes new threads share those that exist.
    """
    if platform.libc_ver()[0] == "glibc":
        for setting in (_TRIM_THRESHOLD, _MMAP_THRESHOLD):
            ctypes.CDLL(None).mallopt(setting, _LARGEST)
        if in_threads:
            ctypes.CDLL(None).mallopt(_ARENA_MAX, 1)
