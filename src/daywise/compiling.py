"""Compiles hot loops with Numba, once, and says so."""

import logging
import threading
import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
log = logging.getLogger(__name__)


def compiled(function: Function) -> Function:
    """For a loop that Python calls, or that allocates. It releases the GIL, and does not check for division by zero.

    Numba caches the machine code beside the source or, where that is read-only, in the user's cache folder. It renews
    the cache when the function's own file changes, but not when a function that it calls from another file does.
    """
    return cast(Function, numba.njit(cache=True, nogil=True, error_model="numpy")(function))


def inner(function: Function) -> Function:
    """For what compiled code calls and that allocates nothing. From Python, it runs as plain Python.

    Without a wrapper for Python it compiles sooner, and without reference counts on two dozen arrays it runs faster.
    """
    return register_jitable(_nrt=False, error_model="numpy")(function)


def running_seconds() -> float:
    """This thread's processor time, without what went on compiling or on loading compiled code."""
    return time.thread_time() - _compiler_clock.seconds


class _CompilerClock(event.Listener, threading.local):
    """Each thread's processor time under the compiler's lock, which it may take again while it holds it."""

    seconds = 0.0
    depth = 0

    def on_start(self, started: event.Event) -> None:
        if not self.depth:
            self.seconds -= time.thread_time()
        self.depth += 1

    def on_end(self, ended: event.Event) -> None:
        self.depth -= 1
        if not self.depth:
            self.seconds += time.thread_time()


class _CompileNotice(event.Listener):
    """Explains the wait, once. Numba fires the event only on a real compile, not on a load from the cache."""

    given = False

    def on_start(self, started: event.Event) -> None:
        module = started.data["dispatcher"].py_func.__module__
        if module.startswith("daywise.") and not self.given:
            self.given = True
            log.warning("Compiling for this machine. It happens once, and takes up to a minute.")

    def on_end(self, ended: event.Event) -> None:
        pass


_compiler_clock = _CompilerClock()
event.register("numba:compiler_lock", _compiler_clock)
event.register("numba:compile", _CompileNotice())
