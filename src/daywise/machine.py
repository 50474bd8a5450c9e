"""What Daywise uses of the machine that it runs on: its cores, and a folder for what can be made again."""

import gc
import multiprocessing
import os
import pickle
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from io import BytesIO
from itertools import chain, islice
from operator import attrgetter
from pathlib import Path
from typing import Any, TypeVar

from platformdirs import user_cache_path

Item = TypeVar("Item")
Result = TypeVar("Result")

JOBS_PER_THREAD = 2
"""Enough under way that no thread idles while the caller takes a result, and few enough to bound the memory."""
MIN_FORKED_BATCHES = 4
"""Fewer do not repay the start of the processes."""

_forked_work: list[Callable[[Any], Any]] = []
"""In a fork, what it is there to do: a closure can be inherited, but not sent."""
_shared: dict[int, object] = {}
"""While there are forks, the objects that need not be sent, since each process has them at the same address."""


def cache_folder(name: str = "") -> Path:
    """Daywise's cache, or the folder of this name in it. It may not exist yet, and may be deleted at any time."""
    return Path(os.environ.get("DAYWISE_CACHE") or user_cache_path("daywise")) / name


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def in_background(run: Callable[[threading.Event], None], name: str) -> Iterator[threading.Event]:
    """Runs a thread while the block does. It is given an event that tells it to end, and is waited for."""
    stopped = threading.Event()
    thread = threading.Thread(target=run, args=(stopped,), name=name, daemon=True)
    thread.start()
    try:
        yield stopped
    finally:
        stopped.set()
        thread.join()


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Lists of `size` items; the last may be shorter. `itertools` has this only from Python 3.12."""
    waiting = iter(items)
    while batch := list(islice(waiting, size)):
        yield batch


def map_on_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, with a thread for each core. Unlike an executor's `map`, it reads only a few items ahead."""
    return _map_in(ThreadPoolExecutor(cores()), work, items)


def map_batches(
    work: Callable[[list[Item]], Iterable[Result]],
    items: Iterable[Item],
    size: int,
    shared: Sequence[object] | None = None,
) -> Iterator[Result]:
    """The results of `work` on batches of the items, in order, made on all cores and in constant memory.

    Threads run only one's Python at a time. So if `shared` is given, forked processes do the work where that is safe.
    Items and results are then pickled, but the shared objects in a result come back as themselves.
    """
    waiting = iter(items)
    # The first is done here, so that the others do not race to fit a model or to load compiled code.
    if first := list(islice(waiting, 1)):
        yield from work(first)
    batches = batched(waiting, size)
    ahead = list(islice(batches, MIN_FORKED_BATCHES if shared else 1))
    if not ahead:
        return
    if shared and len(ahead) == MIN_FORKED_BATCHES and _can_fork():
        done = _map_in_forks(work, chain(ahead, batches), shared)
    else:
        done = map_on_cores(work, chain(ahead, batches))
    from threadpoolctl import threadpool_limits

    # After each product, BLAS's own threads would spin on the cores that do the work. Forks inherit the limit.
    with threadpool_limits(1, "blas"):
        for results in done:
            yield from results


def _map_in(pool: Executor, work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    running: deque[Future[Result]] = deque()
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > JOBS_PER_THREAD * cores():
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=not running, cancel_futures=True)


def _can_fork() -> bool:
    """Not on macOS, whose own libraries may crash; nor beside other threads, whose locks would stay held."""
    is_alone = threading.active_count() == 1 and not multiprocessing.current_process().daemon
    return sys.platform == "linux" and cores() > 1 and is_alone


def _map_in_forks(work: Callable[[Item], Result], items: Iterable[Item], shared: Sequence[object]) -> Iterator[Result]:
    _shared.update((id(value), value) for value in shared)
    try:
        pool = ProcessPoolExecutor(cores(), multiprocessing.get_context("fork"), _start_fork, (work,))
        yield from map(pickle.loads, _map_in(pool, _work_in_fork, map(_pickled, items)))
    finally:
        _shared.clear()


def _start_fork(work: Callable[[Any], Any]) -> None:
    """A fork leaves Ctrl-C to its parent, and ends with it even if that is killed."""
    gc.freeze()  # a collection would write to every inherited object, and so copy its page
    _forked_work.append(work)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()


def _work_in_fork(item: bytes) -> bytes:
    return _pickled(_forked_work[0](pickle.loads(item)))


def _pickled(value: object) -> bytes:
    _Pickler(content := BytesIO()).dump(value)
    return content.getvalue()


class _Pickler(pickle.Pickler):
    def reducer_override(self, value: Any) -> Any:
        if id(value) in _shared:
            return _shared_at, (id(value),)
        kind: type = type(value)
        if arguments := _arguments_of(kind):
            return kind, arguments(value)
        return NotImplemented


def _shared_at(address: int) -> object:
    return _shared[address]


@cache
def _arguments_of(kind: type) -> Callable[[Any], tuple[object, ...]] | None:
    """What would make a dataclass's value again. One with slots otherwise takes several times as long."""
    names = getattr(kind, "__match_args__", ())
    return attrgetter(*names) if is_dataclass(kind) and len(fields(kind)) == len(names) > 1 else None


def exit_with_parent() -> None:
    """Waits for the end of the process that started this one, and then ends this one."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
