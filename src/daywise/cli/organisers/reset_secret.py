"""`daywise reset-secret`. It works while a server runs."""

from contextlib import closing

from daywise.cli.options.common import DEFAULT_DATABASE, DatabaseUrl
from daywise.cli.organisers.databases import EventSlug, database_of
from daywise.cli.printing.terminal import warn


def reset_secret(database: DatabaseUrl = DEFAULT_DATABASE, event: EventSlug = "") -> None:
    """Print a new secret for the organiser's pages, or for the host's, and sign everyone out of them."""
    from daywise.store import Store
    from daywise.store.database import blaming

    with closing(Store(database_of(database, event), create=False)) as store, blaming(store.database.name):
        print(store.organisers.reset_secret())
    warn("This is the new secret, which is shown only once. The old one no longer works.")
