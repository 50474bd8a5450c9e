"""How Daywise's own processes run: when they look for garbage, what memory they give back, and which goes first."""

import ctypes
import gc
import os
import sys
from contextlib import suppress

ALLOCATIONS_PER_COLLECTION = 50_000
"""At Python's own 700, a quarter of a start goes on searching the libraries and the programme, again and again."""
HEAPS = 2
"""glibc would give each thread its own, and what one request frees would be of no use to the next."""
M_ARENA_MAX = -8  # from malloc.h
BACKGROUND_NICENESS = 10
"""At the very lowest priority, a busy machine could starve a process while it holds SQLite's write lock."""


def tune_memory() -> None:
    """For a process of Daywise's own. What makes large cycles of garbage has to call `return_memory`."""
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    _call_glibc("mallopt", M_ARENA_MAX, HEAPS)


def return_memory() -> None:
    """A quiet process does not get round to collecting cycles, and glibc keeps what is freed unless it is asked."""
    gc.collect()
    _call_glibc("malloc_trim", 0)


def lower_priority(child: int) -> None:
    """By its id. The parent does it, since the child's imports alone take a second."""
    if hasattr(os, "setpriority"):
        with suppress(ProcessLookupError):
            os.setpriority(os.PRIO_PROCESS, child, os.nice(0) + BACKGROUND_NICENESS)


def _call_glibc(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
