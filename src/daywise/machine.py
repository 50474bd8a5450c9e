"""What Daywise uses of the machine that it runs on: its cores, and a folder for what can be made again."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import islice
from pathlib import Path
from typing import TypeVar

from platformdirs import user_cache_path

Item = TypeVar("Item")
Result = TypeVar("Result")

JOBS_PER_THREAD = 2
"""Enough under way that no thread idles while the caller takes a result, and few enough to bound the memory."""


def cache_folder(name: str = "") -> Path:
    """Daywise's cache, or the folder of this name in it. It may not exist yet, and may be deleted at any time."""
    return Path(os.environ.get("DAYWISE_CACHE") or user_cache_path("daywise")) / name


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def batched(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    """Lists of `size` items; the last may be shorter. `itertools` has this only from Python 3.12."""
    waiting = iter(items)
    while batch := list(islice(waiting, size)):
        yield batch


def map_on_cores(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """Like `map`, with a thread for each core. Unlike an executor's `map`, it reads only a few items ahead."""
    threads = cores()
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > JOBS_PER_THREAD * threads:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def map_batches(work: Callable[[list[Item]], Iterable[Result]], items: Iterable[Item], size: int) -> Iterator[Result]:
    """The results of `work` on batches of the items, in order, made on all cores and in constant memory."""
    waiting = iter(items)
    # The first is done here, so that threads do not race to fit a model or to load compiled code.
    if first := list(islice(waiting, 1)):
        yield from work(first)
    for results in map_on_cores(work, batched(waiting, size)):
        yield from results
