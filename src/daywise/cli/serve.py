"""`daywise serve` and `daywise demo`."""

from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated

import typer

from daywise.cli.groups import grouped
from daywise.cli.output import warn
from daywise.cli.source import Source

if TYPE_CHECKING:
    from socket import socket

    from daywise.store import Store

commands = typer.Typer()


@dataclass
class Serving:
    host: Annotated[str, typer.Option(help="The address to listen on; 0.0.0.0 opens it to the network.")] = "127.0.0.1"
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8000
    now: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%dT%H:%M", "%Y-%m-%d %H:%M"], metavar="TIME", help="Rehearse: start the clock here."
        ),
    ] = None
    log_requests: Annotated[bool, typer.Option("--log-requests", help="Log each request's route and time.")] = False

    def listen(self) -> "socket":
        from daywise.web.server import listen

        return listen(self.host, self.port)

    def run(self, store: "Store", listener: "socket", now: datetime | None = None) -> None:
        from daywise.web import Event, create_app
        from daywise.web.server import run

        event = Event(store)
        programme = event.live().programme
        now = programme.clock.instant(self.now) if self.now else now
        event.shift = now - datetime.now(UTC) if now else timedelta(0)

        def announce(url: str) -> None:
            warn(f"{programme.title} is at {url} (Ctrl-C stops it)")

        run(create_app(event), listener, announce, log_requests=self.log_requests)


@commands.command()
@grouped
def serve(
    source: Source,
    serving: Serving,
    database: Annotated[str, typer.Option(metavar="URL", help="A SQLite file, or postgresql://…")] = "daywise.db",
) -> None:
    """Serve the attendees' app and its API."""
    from daywise.store import Store

    programme = source.read()
    with serving.listen() as listener, closing(Store(database)) as store:
        store.programmes.adopt(programme)
        serving.run(store, listener)


@commands.command()
@grouped
def demo(serving: Serving) -> None:
    """Try the app on a fictional festival with a simulated crowd. Nothing is kept."""
    from daywise.store import Store
    from daywise.web.demo import stage_demo

    with serving.listen() as listener, TemporaryDirectory() as folder, closing(Store(f"{folder}/demo.db")) as store:
        serving.run(store, listener, stage_demo(store))
