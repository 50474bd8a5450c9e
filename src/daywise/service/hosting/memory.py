"""Gives back the memory of events that have gone idle."""

import ctypes
import gc
import sys


def return_memory() -> None:
    """A quiet process does not get round to collecting cycles, and glibc keeps what is freed unless it is asked."""
    gc.collect()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
