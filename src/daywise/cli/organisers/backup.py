"""`daywise backup` and `daywise restore`. Both work while a server runs."""

from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.options.common import DEFAULT_DATABASE, DatabaseUrl
from daywise.cli.printing.terminal import warn


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The new file to write.")],
    database: DatabaseUrl = DEFAULT_DATABASE,
) -> None:
    """Copy a served event, with all its attendees, to one file."""
    from daywise import store

    attendees = store.backup(database, file)
    warn(f"Backed up the event and its {attendees:,} attendees to {file}")


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `daywise backup`.")],
    database: DatabaseUrl = DEFAULT_DATABASE,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the event that the database holds.")] = False,
) -> None:
    """Fill a SQLite or PostgreSQL database from a backup."""
    from daywise import store

    attendees = store.restore(file, database, replace=replace)
    warn(f"Restored the event and its {attendees:,} attendees")
