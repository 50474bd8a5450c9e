"""When a process looks for garbage, and gives memory back."""

import ctypes
import gc
import sys

ALLOCATIONS_PER_COLLECTION = 50_000
"""At Python's own 700, a quarter of a start goes on searching the libraries and the programme, again and again."""


def collect_rarely() -> None:
    """For a process of Daywise's own. What makes large cycles of garbage has to call `return_memory`."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def return_memory() -> None:
    """A quiet process does not get round to collecting cycles, and glibc keeps what is freed unless it is asked."""
    gc.collect()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
