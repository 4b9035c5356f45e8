"""Keeps a process small between large jobs, such as searching for a common word or decoding a photograph."""

import ctypes
import sys

_M_MMAP_THRESHOLD = -3  # from malloc.h
_LARGE_BYTES = 1 << 20


def return_large_blocks() -> None:
    """Left alone, glibc raises this threshold to the largest block freed, and each thread then keeps that much."""
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, _LARGE_BYTES)


def return_free_pages() -> None:
    """Left alone, glibc keeps what is freed in the middle of its heaps."""
    if sys.platform == "linux" and (malloc_trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        malloc_trim(0)
