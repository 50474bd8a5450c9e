"""Runs the app on Uvicorn. The first worker also starts the others and the keeper, and replaces any that die."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from multiprocessing import resource_tracker
from multiprocessing.process import BaseProcess

import uvicorn

from daywise.programme import DaywiseError
from daywise.service.event import Event
from daywise.service.worker import REFIT_SECONDS, BackgroundWorker
from daywise.store import Store
from daywise.web.app import create_app
from daywise.web.limits import Limits

GRACE_SECONDS, RESTART_SECONDS = 10, 2
NICENESS = 10
"""The keeper's. At the very lowest priority, a busy machine could starve it while it holds SQLite's write lock."""
log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Settings:
    """How to serve.

    Attributes:
        proxies: The addresses or networks, with commas between, whose X-Forwarded-For and -Proto are believed.
        shift: Moves the clock, for a rehearsal.
    """

    workers: int = 1
    refit_seconds: float = REFIT_SECONDS
    proxies: str = "127.0.0.1,::1"
    log_level: str = "info"
    log_requests: bool = False
    shift: timedelta = timedelta(0)
    limits: Limits = Limits()  # noqa: RUF009


def listen(host: str, port: int) -> socket.socket:
    """Done first, so that a port in use is reported before any slow work."""
    try:
        return socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET, backlog=2048
        )
    except OSError as error:
        raise DaywiseError(f"cannot listen on {host}, port {port}: {error.strerror}; try --host or --port") from None


def run(store: Store, listener: socket.socket, settings: Settings, announce: Callable[[str], None]) -> None:
    """Serves until Ctrl-C or SIGTERM, and then finishes the requests that are under way."""
    host, port = listener.getsockname()[:2]
    # Accepted sockets inherit this. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _start_logging(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    others = [("worker", partial(_work, listener))] * (settings.workers - 1)
    with suppress(KeyboardInterrupt):
        event = Event(store, settings.shift)
        with _supervising([("keeper", _keep), *others], store.url, settings):
            announce(f"http://{f'[{host}]' if ':' in host else host}:{port}/")
            _serve(event, listener, settings)
    log.info("Stopped.")


def _serve(event: Event, listener: socket.socket, settings: Settings) -> None:
    config = uvicorn.Config(
        create_app(event, settings.limits),
        log_config=None,
        log_level="warning",
        access_log=False,  # it would print calendar tokens
        server_header=False,
        forwarded_allow_ips=settings.proxies,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_keep_alive=130,  # longer than proxies keep an idle connection, so that none is closed under a request
    )
    log.debug("Worker ready.")
    uvicorn.Server(config).run([listener])


def _work(listener: socket.socket, store: Store, settings: Settings) -> None:
    _serve(Event(store, settings.shift), listener, settings)


def _keep(store: Store, settings: Settings) -> None:
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    BackgroundWorker(store, settings.refit_seconds).run()


Job = Callable[[Store, Settings], None]


def _child(job: Job, url: str, settings: Settings) -> None:
    def outlive() -> None:
        """Even after kill -9 of the first worker, nothing is left to hold the port."""
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=outlive, daemon=True).start()
    _start_logging(settings)
    try:
        with closing(Store(url, create=False)) as store:
            job(store, settings)
    except DaywiseError as error:
        log.error("%s", error)


@contextmanager
def _supervising(jobs: Sequence[tuple[str, Job]], url: str, settings: Settings) -> Iterator[None]:
    running: dict[int, BaseProcess] = {}
    stopped, context = threading.Event(), multiprocessing.get_context("spawn")

    def supervise() -> None:
        if os.name == "posix":  # Children inherit this, so that Ctrl-C reaches only the process that stops the rest.
            resource_tracker.ensure_running()  # starting it would undo the mask
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        while not stopped.is_set():
            for number, (name, job) in enumerate(jobs):
                if old := running.get(number):
                    if old.is_alive():
                        continue
                    log.warning("The %s %s ended with status %s; starting another.", name, old.pid, old.exitcode)
                running[number] = context.Process(target=_child, args=(job, url, settings), name=name, daemon=True)
                running[number].start()
            stopped.wait(RESTART_SECONDS)

    thread = threading.Thread(target=supervise, name="daywise-supervisor", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
        for process in running.values():
            process.terminate()
        for process in running.values():
            process.join(GRACE_SECONDS + 2)
            process.kill()


class _Lines(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        """A room's name or a file's text can neither forge a line nor steer the terminal."""
        return "".join(letter if letter.isprintable() else " " for letter in super().formatMessage(record))


def _start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines("%(asctime)s %(levelname)s [%(process)d] %(message)s", "%Y-%m-%dT%H:%M:%S%z"))
    for name in ("daywise", "uvicorn"):
        logging.getLogger(name).handlers = [handler]
    logging.getLogger("daywise").setLevel(settings.log_level.upper())
    logging.getLogger("daywise.access").setLevel(logging.INFO if settings.log_requests else logging.WARNING)
