"""Runs the app on Uvicorn. The first worker also starts the others and the background worker."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from urllib.parse import urlsplit

import uvicorn
from starlette.types import ASGIApp

from daywise.formats import example
from daywise.guide import Guide
from daywise.programme import Attendee, DaywiseError
from daywise.scoring.signals.item_features import defer_meaning
from daywise.service.event import Event
from daywise.service.hosting import Site
from daywise.service.hosting.rounds import Rounds
from daywise.service.worker import REFIT_SECONDS, BackgroundWorker
from daywise.store import Store
from daywise.web.app import create_app
from daywise.web.hosting import SiteApp
from daywise.web.hosting.mounts import IDLE_SECONDS
from daywise.web.limits import Limits
from daywise.web.supervisor import Job, supervising
from daywise.web.wording import phrase_in

GRACE_SECONDS = 10
"""For requests that are under way when the server is stopped."""
STOP_SECONDS = GRACE_SECONDS + 2
KEEP_ALIVE_SECONDS = 130
"""Longer than proxies keep an idle connection, so that none is closed under a request."""
BACKLOG = 2048
"""A whole hall opens the app as a talk ends."""

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class Settings:
    """How to serve.

    Attributes:
        proxies: The addresses or networks, with commas between, whose X-Forwarded-For and -Proto are believed.
        shift: Moves the clock, for a rehearsal.
        public_url: Where visitors find the server, with a final slash. The proxy takes its path off each request.
    """

    workers: int = 1
    refit_seconds: float = REFIT_SECONDS
    proxies: str = "127.0.0.1,::1"
    log_level: str = "info"
    log_requests: bool = False
    shift: timedelta = timedelta(0)
    public_url: str = ""
    idle_seconds: float = IDLE_SECONDS
    limits: Limits = Limits()  # noqa: RUF009


def listen(host: str, port: int) -> socket.socket:
    """Done first, so that a port in use is reported before any slow work."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host, port), family=family, backlog=BACKLOG)
    except OSError as error:
        raise DaywiseError(f"cannot listen on {host}, port {port}: {error.strerror}; try --host or --port") from None


def run(store: Store, listener: socket.socket, settings: Settings, announce: Callable[[str], None]) -> None:
    """Serves the store's event, or without one its site, until Ctrl-C or SIGTERM. Requests under way are finished."""
    # Accepted sockets inherit this. Without it, a response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    _start_logging(settings)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    background = Job("background worker", partial(_child, _work_in_background, store.url, settings), urgent=False)
    worker = Job("worker", partial(_child, partial(_work, listener), store.url, settings))
    with suppress(KeyboardInterrupt):
        app = _app(store, settings)
        with supervising([background, *[worker] * (settings.workers - 1)], stop_seconds=STOP_SECONDS):
            announce(settings.public_url or _url(listener))
            _serve(app, listener, settings)
    log.info("Stopped.")


def _url(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def _app(store: Store, settings: Settings) -> ASGIApp:
    if store.programmes.revision():
        return create_app(Event(store, settings.shift), settings.limits)
    threading.Thread(target=_warm_up, name="daywise-warm-up", daemon=True).start()
    return SiteApp(Site(store), settings.limits, settings.shift, settings.idle_seconds)


def _warm_up() -> None:
    """Loads the solver, and at the very first start compiles it, while the host is still setting up."""
    programme = example()
    defer_meaning(programme)
    Guide(programme).plan(Attendee())


def _serve(app: ASGIApp, listener: socket.socket, settings: Settings) -> None:
    config = uvicorn.Config(
        app,
        root_path=urlsplit(settings.public_url).path.rstrip("/"),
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
    _serve(_app(store, settings), listener, settings)


def _work_in_background(store: Store, settings: Settings) -> None:
    def worker_for(store: Store) -> BackgroundWorker:
        return BackgroundWorker(store, settings.refit_seconds, settings.shift, phrase_in)

    if store.programmes.revision():
        worker_for(store).run()
    else:
        Rounds(Site(store), worker_for).run()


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
