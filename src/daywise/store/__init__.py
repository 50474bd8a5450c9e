"""Keeps one event, its attendees and their plans in SQLite or PostgreSQL."""

from daywise.changes.edits import Edits
from daywise.store.accounts import Account, Accounts, StaleError
from daywise.store.attendees.subscriptions import Subscriptions
from daywise.store.attendees.tokens import Kind, Tokens
from daywise.store.backups import backup, restore
from daywise.store.crowds import Crowds
from daywise.store.database import Database
from daywise.store.documents import DocumentStore
from daywise.store.organisers import Organisers
from daywise.store.programmes import Edition, Programmes, Proposals

__all__ = [
    "Account", "Accounts", "Database", "Edition", "Edits", "Kind", "Programmes", "StaleError", "Store", "Tokens",
    "backup", "restore",
]  # fmt: skip


class Store:
    """Opens the database at a URL or a file's path, and brings its schema up to date. The options are `Database`'s."""

    def __init__(self, url: str, *, create: bool = True, name: str = "", one_of_many: bool = False) -> None:
        self.url = url
        self.database = Database(url, create=create, name=name, one_of_many=one_of_many)
        self.programmes = Programmes(self.database)
        self.proposals = Proposals(self.database)
        self.accounts = Accounts(self.database)
        self.tokens = Tokens(self.database)
        self.subscriptions = Subscriptions(self.database)
        self.documents = DocumentStore(self.database)
        self.crowds = Crowds(self.accounts, self.documents)
        self.organisers = Organisers(self.documents)

    def close(self) -> None:
        self.database.close()
