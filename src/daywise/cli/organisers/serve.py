"""`daywise serve` and `daywise demo`."""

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
    refit_seconds: Annotated[int, typer.Option(min=1, help="How often the model learns from new picks.")] = 60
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

    def listen(self) -> "socket":
        from daywise.web.server import listen

        return listen(self.host, self.port)

    def run(self, store: "Store", listener: "socket", now: datetime | None = None) -> None:
        """Serves until stopped. The clock starts at `--now`, else at `now`, else at the real time."""
        from daywise.web.server import Settings, run

        programme = store.programmes.current().programme
        now = programme.clock.instant(self.now) if self.now else now
        shift = now - datetime.now(UTC) if now else timedelta(0)

        def announce(url: str) -> None:
            if token := store.organisers.first_link():
                warn(
                    f"The organiser sets their secret on this link, which works once: {url}organiser/welcome?t={token}"
                )
            warn(f"{programme.title} is at {url} (Ctrl-C stops it)")

        settings = Settings(self.workers, self.refit_seconds, self.proxies, self.log_level, self.log_requests, shift)
        run(store, listener, settings, announce)


def serve(
    source: SourceOptions,
    server: ServerOptions,
    database: DatabaseUrl = DEFAULT_DATABASE,
    title: Annotated[str, typer.Option(help="The event's name, where the file has none or a poor one.")] = "",
) -> None:
    """Serve the attendees' app, its API and the organiser's pages."""
    from daywise.formats.files import name_of
    from daywise.service.organising.reading import remember_read_options
    from daywise.store import Store
    from daywise.store.database import blaming
    from daywise.store.programmes.starts import Adoption

    programme = source.read()
    with server.listen() as listener, closing(Store(database)) as store, blaming(store.database.name):
        name = PurePath(name_of(source.programme).partition("?")[0]).name
        adoption = store.programmes.adopt(programme, name=name, title=title, digest=_digest(source.programme))
        remember_read_options(store, source.read_options(), programme)
        if any(proposal.origin == "start" for proposal in store.proposals.all()):
            warn(f"{name} is not live yet: it waits for your preview on the organiser's page Programme.")
        if adoption is Adoption.SUPERSEDED:
            warn(f"A later version than {name} is live, and stays. Only its rooms and walks were taken.")
        server.run(store, listener)


def _digest(location: str) -> str:
    """Of a file's bytes. Empty for a URL or a pipe, which may not give the same twice."""
    return sha256(Path(location).read_bytes()).hexdigest() if isfile(location) else ""  # noqa: PTH113


def demo(server: ServerOptions) -> None:
    """Try the app on a fictional festival with a simulated crowd. Nothing is kept."""
    from daywise.service.demo import stage_demo
    from daywise.store import Store

    with server.listen() as listener, TemporaryDirectory() as folder, closing(Store(f"{folder}/demo.db")) as store:
        server.run(store, listener, stage_demo(store))
