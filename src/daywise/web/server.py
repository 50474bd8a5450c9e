"""Runs the app on Uvicorn. The first worker also starts the others and the background worker."""

import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

import uvicorn

from daywise.programme import DaywiseError
from daywise.service.event import Event
from daywise.service.worker import REFIT_SECONDS, BackgroundWorker
from daywise.store import Store
from daywise.web.app import create_app
from daywise.web.limits import Limits
from daywise.web.supervisor import Job, supervising

GRACE_SECONDS = 10
"""For requests that are under way when the server is stopped."""
STOP_SECONDS = GRACE_SECONDS + 2
KEEP_ALIVE_SECONDS = 130
"""Longer than proxies keep an idle connection, so that none is closed under a request."""
BACKLOG = 2048
"""A whole hall opens the app as a talk ends."""
BACKGROUND_NICENESS = 10
"""At the very lowest priority, a busy machine could starve the worker while it holds SQLite's write lock."""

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
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise DaywiseError(f"cannot listen on {host}, port {port}: {error.strerror}; try --host or --port") from None


def run(store: Store, listener: socket.socket, settings: Settings, announce: Callable[[str], None]) -> None:
    """Serves until Ctrl-C or SIGTERM, and then finishes the requests that are under way."""
    # Accepted sockets inherit this. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _start_logging(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    background = Job("background worker", partial(_child, _work_in_background, store.url, settings))
    worker = Job("worker", partial(_child, partial(_work, listener), store.url, settings))
    with suppress(KeyboardInterrupt):
        event = Event(store, settings.shift)
        with supervising([background, *[worker] * (settings.workers - 1)], stop_seconds=STOP_SECONDS):
            announce(_url(listener))
            _serve(event, listener, settings)
    log.info("Stopped.")


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _serve(event: Event, listener: socket.socket, settings: Settings) -> None:
    config = uvicorn.Config(
        create_app(event, settings.limits),
        workers=settings.workers,  # It starts none, but on Windows only its loop for several can share a socket.
        log_config=None,
        log_level="warning",
        access_log=False,  # it would print calendar tokens
        server_header=False,
        forwarded_allow_ips=settings.proxies,
        timeout_graceful_shutdown=GRACE_SECONDS,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
    )
    log.debug("Worker ready.")
    uvicorn.Server(config).run([listener])


def _work(listener: socket.socket, store: Store, settings: Settings) -> None:
    _serve(Event(store, settings.shift), listener, settings)


def _work_in_background(store: Store, settings: Settings) -> None:
    if hasattr(os, "nice"):
        os.nice(BACKGROUND_NICENESS)
    BackgroundWorker(store, settings.refit_seconds, settings.shift).run()


def _child(work: Callable[[Store, Settings], None], url: str, settings: Settings) -> None:
    """A child process has its own logging and its own connections."""
    _start_logging(settings)
    try:
        with closing(Store(url, create=False)) as store:
            work(store, settings)
    except DaywiseError as error:
        log.error("%s", error)


class _OneLineFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        """A room's name or a file's text can neither forge a line nor steer the terminal."""
        return "".join(letter if letter.isprintable() else " " for letter in super().formatMessage(record))


def _start_logging(settings: Settings) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(
        _OneLineFormatter("%(asctime)s %(levelname)s [%(process)d] %(message)s", "%Y-%m-%dT%H:%M:%S%z")
    )
    for name in ("daywise", "uvicorn"):
        logging.getLogger(name).handlers = [handler]
    logging.getLogger("daywise").setLevel(settings.log_level.upper())
    logging.getLogger("daywise.access").setLevel(logging.INFO if settings.log_requests else logging.WARNING)
