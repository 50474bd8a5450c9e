"""`daywise serve` and `daywise demo`."""

import re
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from hashlib import sha256
from os.path import isfile
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.options.common import DEFAULT_DATABASE, DatabaseUrl
from daywise.cli.options.source import SourceOptions
from daywise.cli.printing.terminal import warn

if TYPE_CHECKING:
    from socket import socket

    from daywise.programme import Clock
    from daywise.store import Store

MAX_PORT = 65535
MAX_WORKERS = 256  # More than any machine has cores, so more is a slip of the finger.


class LogLevel(StrEnum):
    DEBUG = "debug"
    INFO = "info"
    WARNING = "warning"


@dataclass(frozen=True)
class ServerOptions:
    """Where the server listens, and how it runs."""

    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 opens it to the network.")] = "127.0.0.1"
    port: Annotated[int, typer.Option(min=0, max=MAX_PORT, help="0 takes any free port.")] = 8000
    workers: Annotated[
        int, typer.Option(min=1, max=MAX_WORKERS, help="Processes that answer requests; one per core.")
    ] = 1
    proxies: Annotated[
        str, typer.Option(metavar="ADDRESSES", help="Believe X-Forwarded-For and -Proto from these, comma-separated.")
    ] = "127.0.0.1,::1"
    public_url: Annotated[
        str,
        typer.Option(metavar="URL", help="The address behind a proxy, with any sub-path: https://example.org/plan/"),
    ] = ""
    refit_seconds: Annotated[int, typer.Option(min=1, help="How often the model learns from new picks.")] = 60
    idle_seconds: Annotated[int, typer.Option(min=1, help="With many events: when an unused one leaves memory.")] = 300
    now: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M"], metavar="TIME", help="Rehearse: start the clock here."
        ),
    ] = None
    log_level: Annotated[LogLevel, typer.Option(case_sensitive=False, help="What goes to standard error.")] = (
        LogLevel.INFO
    )
    log_requests: Annotated[bool, typer.Option("--log-requests", help="Log each request's route and time.")] = False

    def __post_init__(self) -> None:
        if self.public_url and not re.fullmatch(r"https?://[^/?#@\s]+(/[\w~-][\w.~-]*)*/?", self.public_url, re.ASCII):
            raise typer.BadParameter("give an address such as https://example.org/plan/", param_hint="--public-url")

    def listen(self) -> "socket":
        from daywise.web.server import listen

        return listen(self.host, self.port)

    def run(self, store: "Store", listener: "socket", now: datetime | None = None) -> None:
        """Serves until stopped. The clock starts at `--now`, else at `now`, else at the real time."""
        from daywise.web.server import Settings, run

        title, clock = _title_and_clock(store)
        if self.now:
            now = clock.instant(self.now) if clock else self.now.astimezone()
        shift = now - datetime.now(UTC) if now else timedelta(0)

        def announce(url: str) -> None:
            role = "organiser" if clock else "host"
            if token := store.organisers.first_link():
                warn(f"The {role} sets their secret on this link, which works once: {url}{role}/welcome?t={token}")
            elif not clock:
                warn(f"Add events on {url}host")
            warn(f"{title} is at {url} (Ctrl-C stops it)")

        settings = Settings(
            workers=self.workers,
            refit_seconds=self.refit_seconds,
            proxies=self.proxies,
            log_level=self.log_level,
            log_requests=self.log_requests,
            shift=shift,
            public_url=self.public_url and self.public_url.rstrip("/") + "/",
            idle_seconds=self.idle_seconds,
        )
        run(store, listener, settings, announce)


def _title_and_clock(store: "Store") -> "tuple[str, Clock | None]":
    """A site of many events has no clock."""
    if not store.programmes.revision():
        return "Daywise", None
    programme = store.programmes.current().programme
    return programme.title, programme.clock


@dataclass(frozen=True)
class OptionalSource(SourceOptions):
    programme: Annotated[
        str,
        typer.Argument(
            metavar="[PROGRAMME]",
            help="A file, a URL, or `example`. Without one, you add events in the browser.",
            show_default=False,
        ),
    ] = ""


def serve(
    source: OptionalSource,
    server: ServerOptions,
    database: DatabaseUrl = DEFAULT_DATABASE,
    title: Annotated[str, typer.Option(help="The event's name, where the file has none or a poor one.")] = "",
) -> None:
    """Serve the attendees' app, its API and the organiser's pages."""
    from daywise.formats.files import name_of
    from daywise.programme import DaywiseError
    from daywise.service.organising.reading import remember_read_options
    from daywise.store import Store
    from daywise.store.database import blaming
    from daywise.store.programmes.starts import Adoption
    from daywise.store.sites import DIRECTORY

    if not source.programme:
        if title or source.read_options():
            raise DaywiseError("--title and the options for reading need a programme; in the browser, you are asked")
        with server.listen() as listener, closing(Store(database)) as store, blaming(store.database.name):
            server.run(store, listener)
        return

    programme = source.read()
    with server.listen() as listener, closing(Store(database)) as store, blaming(store.database.name):
        if DIRECTORY.get(store.documents).keys:
            raise DaywiseError(
                f"{store.database.name} holds events that were added in the browser. "
                "Leave out the programme and add it there, or give another --database"
            )
        name = PurePath(name_of(source.programme).partition("?")[0]).name
        adoption = store.programmes.adopt(programme, name=name, title=title, digest=_digest(source.programme))
        remember_read_options(store, source.read_options(), programme)
        if any(proposal.origin == "start" for proposal in store.proposals.all()):
            warn(f"{name} is not live yet: it waits for your preview on the organiser's page Programme.")
        if adoption is Adoption.SUPERSEDED:
            warn(f"A later version than {name} is live, and stays. Only its rooms and walks were taken.")
        del programme  # The server reads its own, and a large one should not be held twice.
        server.run(store, listener)


def _digest(location: str) -> str:
    """Of a file's bytes. Empty for a URL or a pipe, which may not give the same twice."""
    return sha256(Path(location).read_bytes()).hexdigest() if isfile(location) else ""  # noqa: PTH113


def demo(server: ServerOptions) -> None:
    """Try the app on a fictional festival with a simulated crowd. Nothing is kept."""
    from daywise.service.demo import skip_first_compile, stage_demo
    from daywise.store import Store

    skip_first_compile()
    with server.listen() as listener, TemporaryDirectory() as folder, closing(Store(f"{folder}/demo.db")) as store:
        server.run(store, listener, stage_demo(store))
