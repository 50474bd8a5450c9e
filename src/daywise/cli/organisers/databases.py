"""Tells the database that a command means, where a server may have many events."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from daywise.service.hosting import Site

EventSlug = Annotated[str, typer.Option(metavar="NAME", help="On a server with many events: the event's path.")]


@contextmanager
def opened_site(database: str, *, create: bool = False) -> Iterator["Site"]:
    from daywise.programme import DaywiseError
    from daywise.service.hosting import Site
    from daywise.store import Store
    from daywise.store.database import blaming

    with closing(Store(database, create=create)) as store, blaming(store.database.name):
        if store.programmes.revision():
            raise DaywiseError(f"{store.database.name} holds only one event, so leave out --event")
        yield Site(store)


def database_of(database: str, event: str) -> str:
    """That of the event with this slug, or without one the database itself."""
    if not event:
        return database
    with opened_site(database) as site:
        return site.url(site.listing(event))
