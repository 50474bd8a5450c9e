"""Connections, transactions and migrations: all that differs between SQLite and PostgreSQL."""

import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from daywise.programme import DaywiseError
from daywise.programme.messages import Message, Text
from daywise.store import faults

MIGRATIONS = Path(__file__).with_name("migrations")
# PostgreSQL's advisory locks hold for a whole database, in which each of many events has a schema.
OWN_SCHEMA = "(SELECT oid::int FROM pg_namespace WHERE nspname = current_schema())"
BUSY_SECONDS = 20  # that a write to SQLite waits for another's, such as a restore
CONNECT_SECONDS = 5
CONNECTIONS = 8  # for each process: more than the background's jobs, which hold one each. PostgreSQL allows 100.
KEPT_BY_ONE_OF_MANY = 2  # between queries, since many events share those 100
OWNER_ONLY = 0o600
MIN_SQLITE = (3, 35)  # for RETURNING and DROP COLUMN
ENCODINGS = ("UTF8", "SQL_ASCII")  # The second converts nothing, and so keeps UTF-8 as it is.
LIBPQ_SETTING = re.compile(r"\s*(host|hostaddr|port|dbname|user|password|service|sslmode)\s*=")
POSTGRESQL_NOT_ALLOWED = "42501"
POSTGRESQL_DISK_FULL = "53100"
# SQLite reports a quota, and a full disk while it sets up its log, as a failure to write.
SQLITE_DISK_FULL = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
_MIGRATING = threading.Lock()  # Alembic has one context for the whole process.


class Database:
    """An open database with the current schema. `create` allows an empty one.

    As `one_of_many` in a PostgreSQL database, it keeps fewer connections open.

    Attributes:
        name: What messages call it; by default its address without the password.
        sqlite: Whether it is SQLite, rather than PostgreSQL.
    """

    def __init__(self, url: str, *, create: bool = True, name: str = "", one_of_many: bool = False) -> None:
        address = _address(url)
        self.name = name or _public_name(address)
        self.sqlite = address.drivername == "sqlite"
        # SQLite has one writer. Threads that queue here wake at once, where its own busy handler would sleep.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.sqlite else nullcontext()
        kept = KEPT_BY_ONE_OF_MANY if one_of_many else CONNECTIONS
        self.engine = self._open_sqlite(address, create) if self.sqlite else _open_postgresql(address, kept)
        try:
            self._check_encoding()
            self._migrate(create)
        except DBAPIError as error:
            self.close()
            if getattr(error.orig, "sqlstate", "") == POSTGRESQL_NOT_ALLOWED:
                raise DaywiseError(faults.MayNotCreateTables(self.name)) from None
            raise DaywiseError(faults.CannotOpenDatabase(self.name, trouble(error))) from None
        except DaywiseError:
            self.close()
            raise

    def close(self) -> None:
        self.engine.dispose()

    def read(self) -> Connection:
        """A connection for queries, to be used in a `with` block."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """A transaction that is on the disk when the block ends."""
        with self._writer, self.engine.begin() as connection:
            if self.sqlite:
                connection.exec_driver_sql("BEGIN IMMEDIATE")
            yield connection

    @contextmanager
    def exclusive(self) -> Iterator[Connection]:
        """A write that takes turns with the other exclusive ones, across all hosts. On SQLite, all writes do."""
        with self.write() as connection:
            if not self.sqlite:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({OWN_SCHEMA}, 0)")
            yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """A connection whose queries all see one instant, without holding up writers."""
        with self.read() as connection:
            connection.exec_driver_sql("BEGIN" if self.sqlite else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    @contextmanager
    def leading(self, job: int) -> Iterator[bool]:
        """True on one host at a time, for a job that need not be done twice. A host that dies gives way at once."""
        with self.read() as connection:
            try_lock = f"SELECT pg_try_advisory_xact_lock({OWN_SCHEMA}, {1 + job})"
            yield self.sqlite or bool(connection.exec_driver_sql(try_lock).scalar())

    def empty_log(self) -> None:
        """After a deletion. SQLite zeroes the rows, but only in its log, which also holds their earlier versions."""
        if self.sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def _open_sqlite(self, address: URL, create: bool) -> Engine:
        if sqlite3.sqlite_version_info < MIN_SQLITE:
            raise DaywiseError(faults.OldSqlite(sqlite3.sqlite_version, ".".join(map(str, MIN_SQLITE))))
        file = Path(str(address.database))
        if not file.exists():
            if not create:
                raise DaywiseError(faults.NoSuchDatabase(self.name))
            file.touch(mode=OWNER_ONLY)
        engine = _engine(address, CONNECTIONS, connect_args={"timeout": BUSY_SECONDS})
        event.listen(engine, "connect", _set_up_sqlite)
        return engine

    def _check_encoding(self) -> None:
        """Any other would fail at the first name or interest that it cannot spell."""
        if not self.sqlite:
            with self.read() as connection:
                encoding = connection.exec_driver_sql("SHOW server_encoding").scalar_one()
            if encoding not in ENCODINGS:
                raise DaywiseError(faults.NotUtf8(self.name, encoding))

    def _migrate(self, create: bool) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = _revisions()
        with self.exclusive() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
            if current is None and inspect(connection).get_table_names():
                raise DaywiseError(faults.ForeignTables(self.name))
            if current is None and not create:
                raise DaywiseError(faults.NoEventStored(self.name))
            if current is not None and current not in known:
                raise DaywiseError(faults.NewerDatabase(self.name))
            if current != known[0]:
                config.attributes["connection"] = connection
                with _MIGRATING:
                    command.upgrade(config, "head")
        if self.sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")


@cache
def _revisions() -> tuple[str, ...]:
    """The latest first."""
    return tuple(script.revision for script in ScriptDirectory(MIGRATIONS).walk_revisions())


def disk_is_full(error: Exception) -> bool:
    cause = getattr(error, "orig", None)
    on_sqlite = getattr(cause, "sqlite_errorname", "") in SQLITE_DISK_FULL
    return on_sqlite or getattr(cause, "sqlstate", "") == POSTGRESQL_DISK_FULL


def trouble(error: Exception) -> Message:
    """What the database said, in one line and without the statement's values."""
    said = str(getattr(error, "orig", error)).partition("\n")[0]
    return faults.DiskUnwritable(said) if disk_is_full(error) else Text(said)


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Turns a database's failure into a message for whoever ran the command."""
    try:
        yield
    except DBAPIError as error:
        raise DaywiseError(faults.DatabaseFailed(str(name), trouble(error))) from None


def _address(url: str) -> URL:
    """A file's path or a URL, with the driver that Daywise uses."""
    if LIBPQ_SETTING.match(url):
        raise DaywiseError(faults.UnusableAddress())
    if "://" not in url:
        return URL.create("sqlite", database=url)
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        raise DaywiseError(faults.UnusableAddress()) from None
    if address.get_backend_name() in ("postgresql", "postgres"):
        return address.set(drivername="postgresql+psycopg")
    if address.get_backend_name() == "sqlite" and address.database not in (None, "", ":memory:"):
        return address.set(drivername="sqlite")
    raise DaywiseError(faults.UnusableAddress())


def _public_name(address: URL) -> str:
    if address.drivername == "sqlite":
        return str(address.database)
    return address.set(drivername="postgresql", query={}).render_as_string()


def _open_postgresql(address: URL, kept: int) -> Engine:
    try:
        settings = {"connect_timeout": CONNECT_SECONDS, "client_encoding": "utf8"}
        return _engine(address, kept, pool_pre_ping=True, connect_args=settings)
    except ImportError:
        raise DaywiseError(faults.MissingDriver()) from None


def _engine(address: URL, kept: int, **options: Any) -> Engine:
    """Parameters are hidden, so that no error or log holds what an attendee has typed."""
    return create_engine(address, pool_size=kept, max_overflow=CONNECTIONS - kept, hide_parameters=True, **options)


def _set_up_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # `write` begins transactions itself, so that they cover schema changes too
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
