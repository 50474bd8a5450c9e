"""Keeps one event, its attendees and their plans in SQLite or PostgreSQL."""

from daywise.store.accounts import Account, Accounts, StaleError
from daywise.store.database import Database
from daywise.store.programmes import Edition, Programmes
from daywise.store.tokens import Kind, Tokens

__all__ = ["Account", "Accounts", "Database", "Edition", "Kind", "Programmes", "StaleError", "Store", "Tokens"]


class Store:
    """Opens the database at a URL or a file's path, and brings its schema up to date."""

    def __init__(self, url: str) -> None:
        self.database = Database(url)
        self.programmes = Programmes(self.database)
        self.accounts = Accounts(self.database)
        self.tokens = Tokens(self.database)

    def close(self) -> None:
        self.database.engine.dispose()
