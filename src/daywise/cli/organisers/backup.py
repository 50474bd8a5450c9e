"""`daywise backup` and `daywise restore`. Both work while a server runs."""

from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.common import DEFAULT_DATABASE, DatabaseUrl
from daywise.cli.organisers.databases import EventSlug, database_of, opened_site
from daywise.cli.printing.terminal import warn


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The new file to write.")],
    database: DatabaseUrl = DEFAULT_DATABASE,
    event: EventSlug = "",
) -> None:
    """Copy a served event, with all its attendees, to one file."""
    from daywise import store

    attendees = store.backup(database_of(database, event), file)
    warn(f"Backed up {_event_with(attendees)} to {file}")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `daywise backup`.")],
    database: DatabaseUrl = DEFAULT_DATABASE,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the event that the database holds.")] = False,
    event: EventSlug = "",
) -> None:
    """Fill a SQLite or PostgreSQL database from a backup."""
    from daywise import store

    if event:
        _restore_on_site(file, database, event, replace=replace)
        return
    attendees = store.restore(file, database, replace=replace)
    warn(f"Restored {_event_with(attendees)}")


def _restore_on_site(file: Path, database: str, event: str, *, replace: bool) -> None:
    from daywise.programme import DaywiseError

    with opened_site(database, create=True) as site:
        listing = site.listings().get(event)
        if listing is None:
            site.add_backup(file, event)
            warn(f"Added the event as {event}. Publish it on the host's page")
        elif replace:
            warn(f"Restored {_event_with(site.restore(listing, file))}")
        else:
            raise DaywiseError(f"there is an event at {event}: give --replace to take it back to the backup")


def _event_with(attendees: int) -> str:
    return "the event and its one attendee" if attendees == 1 else f"the event and its {attendees:,} attendees"
