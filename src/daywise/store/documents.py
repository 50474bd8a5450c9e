"""Named documents that all workers share: the organiser's settings, and results worked out in the background."""

import secrets
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, insert, select

from daywise.store.database import Database
from daywise.store.schema import documents

Value = TypeVar("Value")
TRANSIENT = "~"
"""Starts the name of a document that can be lost without harm. Backups leave these out."""
STAMP_BITS = 63  # all that a signed BIGINT holds


class DocumentStore:
    """Bytes by name. Each write gives a document a new stamp, so that one small query tells what has changed."""

    def __init__(self, database: Database) -> None:
        self.database = database

    def stamps(self) -> dict[str, int]:
        """Every document's stamp, by its name."""
        with self.database.read() as connection:
            return {row.name: row.stamp for row in connection.execute(select(documents.c.name, documents.c.stamp))}

    def get(self, name: str) -> bytes | None:
        with self.database.read() as connection:
            return read_bytes(connection, name)

    def put(self, contents: Mapping[str, bytes | None], *, clearing: str = "") -> None:
        """Replaces these documents in one step. None removes one, and `clearing` all whose names start so."""
        with self.database.exclusive() as connection:
            if clearing:
                connection.execute(delete(documents).where(documents.c.name.startswith(clearing)))
            for name, content in contents.items():
                write_bytes(connection, name, content)


class Document(Generic[Value]):
    """A name under which a dataclass is kept as JSON. A field that a later release adds must have a default."""

    def __init__(self, name: str, shape: type[Value]) -> None:
        self.name = name
        self._shape = shape

    @cached_property
    def _adapter(self) -> TypeAdapter[Value]:
        return TypeAdapter(self._shape)

    def get(self, store: DocumentStore) -> Value:
        """The stored value, or the dataclass's defaults if there is none."""
        with store.database.read() as connection:
            return self.read(connection)

    def put(self, store: DocumentStore, value: Value) -> None:
        store.put({self.name: self.dump(value)})

    def change(self, store: DocumentStore, edit: Callable[[Value], Value]) -> Value:
        """Stores and returns the edited value. Of two changes at once, the second sees the first's result."""
        with store.database.exclusive() as connection:
            value = edit(self.read(connection))
            self.write(connection, value)
        return value

    def dump(self, value: Value) -> bytes:
        """The value as it is stored, for `DocumentStore.put`."""
        return self._adapter.dump_json(value)

    def read(self, connection: Connection) -> Value:
        """As `get`, inside the caller's transaction."""
        return self._adapter.validate_json(read_bytes(connection, self.name) or b"{}")

    def write(self, connection: Connection, value: Value) -> None:
        """As `put`, inside the caller's transaction."""
        write_bytes(connection, self.name, self.dump(value))


def read_bytes(connection: Connection, name: str) -> bytes | None:
    """As `DocumentStore.get`, inside the caller's transaction."""
    return connection.scalar(select(documents.c.content).where(documents.c.name == name))


def write_bytes(connection: Connection, name: str, content: bytes | None) -> None:
    """Replaces or removes a document, inside the caller's transaction."""
    connection.execute(delete(documents).where(documents.c.name == name))
    if content is not None:
        connection.execute(insert(documents), {"name": name, "stamp": secrets.randbits(STAMP_BITS), "content": content})
