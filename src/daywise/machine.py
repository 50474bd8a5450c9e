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


def cache_folder(name: str) -> Path:
    return Path(os.environ.get("DAYWISE_CACHE") or user_cache_path("daywise")) / name


def cores() -> int:
    """Those that this process may use, which in a container can be fewer than the machine has."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def map_batches(work: Callable[[list[Item]], Iterable[Result]], items: Iterable[Item], size: int) -> Iterator[Result]:
    """The results of `work` on batches of the items, in order, made on all cores and in constant memory."""
    waiting = iter(items)
    # The first is done here, so that threads do not race to fit a model or to load compiled code.
    if first := list(islice(waiting, 1)):
        yield from work(first)
    threads = cores()
    running: deque[Future[Iterable[Result]]] = deque()
    pool = ThreadPoolExecutor(threads)
    try:
        while batch := list(islice(waiting, size)):
            running.append(pool.submit(work, batch))
            if len(running) > 2 * threads:
                yield from running.popleft().result()
        while running:
            yield from running.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
