"""`daywise backup`, `daywise restore` and `daywise reset-secret`. All three work while a server runs."""

from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from daywise.cli.organisers.serve import DATABASE, DatabaseUrl
from daywise.cli.printing.terminal import warn

commands = typer.Typer()


@commands.command()
def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The new file to write.")],
    database: DatabaseUrl = DATABASE,
) -> None:
    """Copy a served event, with all its attendees, to one file."""
    from daywise import store

    warn(f"Backed up the event and its {store.backup(database, file):,} attendees to {file}")


@commands.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file from `daywise backup`.")],
    database: DatabaseUrl = DATABASE,
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the event that the database holds.")] = False,
) -> None:
    """Fill a SQLite or PostgreSQL database from a backup."""
    from daywise import store

    warn(f"Restored the event and its {store.restore(file, database, replace=replace):,} attendees")


@commands.command()
def reset_secret(database: DatabaseUrl = DATABASE) -> None:
    """Print a new secret for the organiser's pages, and sign every organiser out."""
    from daywise.store import Store
    from daywise.store.database import blaming

    with closing(Store(database, create=False)) as store, blaming(store.database.name):
        print(store.organisers.reset_secret())
    warn("This is the new secret, which is shown only once. The old one no longer works.")
