"""Keeps child processes running."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess
from typing import NamedTuple

from daywise.machine import exit_with_parent, in_background
from daywise.process import lower_priority, tune_memory

RESTART_SECONDS = 2
"""Also the pause between tries of a child that fails at once."""

log = logging.getLogger(__name__)


class Job(NamedTuple):
    """`run` is pickled into a fresh interpreter, which has a lower priority unless it is `urgent`."""

    name: str
    run: Callable[[], None]
    urgent: bool = True


@contextmanager
def supervising(jobs: Sequence[Job], *, stop_seconds: float) -> Iterator[None]:
    """Runs each job in a process while the block runs, and replaces any that ends.

    Afterwards each is asked to stop, and is killed if it has not after `stop_seconds`.
    """
    processes: dict[int, BaseProcess] = {}

    def supervise(stopped: threading.Event) -> None:
        _shield_children_from_ctrl_c()
        while not stopped.is_set():
            for number, job in enumerate(jobs):
                processes[number] = _kept_running(job, processes.get(number))
            stopped.wait(RESTART_SECONDS)

    try:
        with in_background(supervise, "daywise-supervisor"):
            yield
    finally:
        for process in processes.values():
            process.terminate()
        for process in processes.values():
            process.join(stop_seconds)
            process.kill()


def _shield_children_from_ctrl_c() -> None:
    """Children inherit this thread's signal mask, so Ctrl-C reaches only the process that stops the rest."""
    if os.name == "posix":
        resource_tracker.ensure_running()  # starting it later would undo the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])


def _kept_running(job: Job, process: BaseProcess | None) -> BaseProcess:
    if process is not None:
        if process.is_alive():
            return process
        log.warning("The %s %s ended with status %s; starting another.", job.name, process.pid, process.exitcode)
    started = multiprocessing.get_context("spawn").Process(target=_run_child, args=(job,), name=job.name, daemon=True)
    started.start()
    if started.pid and not job.urgent:
        lower_priority(started.pid)
    return started


def _run_child(job: Job) -> None:
    """Even after kill -9 of the parent, nothing is left to hold the port."""
    threading.Thread(target=exit_with_parent, daemon=True).start()
    tune_memory()
    job.run()
