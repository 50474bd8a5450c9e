"""Compiles hot loops with Numba, once, and says so."""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core import event
from numba.extending import register_jitable

Function = TypeVar("Function", bound=Callable[..., Any])
log = logging.getLogger(__name__)


def compiled(function: Function) -> Function:
    """For a loop that Python calls, or that allocates. It releases the GIL, and does not check for division by zero.

    Numba caches the machine code beside the source or, where that is read-only, in the user's cache folder. It renews
    the cache when the function's own file changes, but not when a function that it calls from another file does.
    """
    dispatcher: Any = numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    if function is not dispatcher:  # with NUMBA_DISABLE_JIT they are the same
        # Numba calls this when it has no machine code for the arguments in memory, and then calls what it returns.
        dispatcher._compile_for_args = partial(_interim.code_for, function, dispatcher._compile_for_args)
    return cast(Function, dispatcher)


def inner(function: Function) -> Function:
    """For what compiled code calls and that allocates nothing. From Python, it runs as plain Python.

    Without a wrapper for Python it compiles sooner, and without reference counts on two dozen arrays it runs faster.
    """
    return register_jitable(_nrt=False, error_model="numpy")(function)


def interpret_while(compile_elsewhere: Callable[[], object], packages: tuple[str, ...]) -> None:
    """Lets these packages' loops run as plain Python, where they would otherwise wait for the compiler.

    That is a hundred times slower, so it suits only small inputs. If it comes to it, `compile_elsewhere` is called
    in a thread, to fill the cache from another process. When it returns, all is as usual.
    """
    _interim.packages = packages
    _interim.compile_elsewhere = compile_elsewhere


def is_interpreting() -> bool:
    """Whether a loop has had to run as plain Python, and its machine code is still being made."""
    return bool(_interim.packages and _interim.missed)


class _NotCachedError(Exception):
    pass


class _Interim(event.Listener):
    """The time in which another process compiles. To stop a compile as it starts is how a miss of the cache is told."""

    def __init__(self) -> None:
        self.packages: tuple[str, ...] = ()
        self.compile_elsewhere: Callable[[], object] = lambda: None
        self.missed: set[Callable[..., Any]] = set()
        self._asking = threading.local()
        self._once = threading.Lock()

    def code_for(self, function: Function, load_or_compile: Callable[..., Any], *arguments: object) -> Any:
        if not function.__module__.startswith(self.packages):
            return load_or_compile(*arguments)
        if function not in self.missed:
            self._asking.function = function
            try:
                return load_or_compile(*arguments)
            except _NotCachedError:
                self.missed.add(function)
            finally:
                self._asking.function = None
            if self._once.acquire(blocking=False):
                threading.Thread(target=self._wait, name="daywise-compile", daemon=True).start()
        return partial(_interpret, function)

    def on_start(self, started: event.Event) -> None:
        if started.data["dispatcher"].py_func is getattr(self._asking, "function", None):
            raise _NotCachedError

    def on_end(self, ended: event.Event) -> None:
        pass

    def _wait(self) -> None:
        try:
            self.compile_elsewhere()
        finally:
            self.packages = ()


def _interpret(function: Callable[..., Any], *arguments: object) -> Any:
    """As in machine code, whole numbers wrap around. The time is not counted, so that no plan is hurried for it."""
    _compiler_clock.on_start()
    try:
        with np.errstate(over="ignore"):
            return function(*arguments)
    finally:
        _compiler_clock.on_end()


def running_seconds() -> float:
    """This thread's processor time, without what went on compiling, loading or interpreting compiled loops."""
    return time.thread_time() - _compiler_clock.seconds


class _CompilerClock(event.Listener, threading.local):
    """Each thread's processor time under the compiler's lock, which it may take again while it holds it."""

    seconds = 0.0
    depth = 0

    def on_start(self, started: event.Event | None = None) -> None:
        if not self.depth:
            self.seconds -= time.thread_time()
        self.depth += 1

    def on_end(self, ended: event.Event | None = None) -> None:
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


_interim = _Interim()
event.register("numba:compile", _interim)
_compiler_clock = _CompilerClock()
event.register("numba:compiler_lock", _compiler_clock)
event.register("numba:compile", _CompileNotice())
