"""Connections, transactions and migrations: all that differs between SQLite and PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from daywise.programme import DaywiseError

MIGRATIONS = Path(__file__).with_name("migrations")
LOCK = 0x6461797769736521  # any number that other programs are unlikely to lock
BUSY_SECONDS = 20


class Database:
    def __init__(self, url: str) -> None:
        address = _address(url)
        self.name = address.database if address.drivername == "sqlite" else address.render_as_string()
        """How messages name the database: without its password."""
        self.sqlite = address.drivername == "sqlite"
        # SQLite has one writer. Threads that queue here wake at once, where its own busy handler would sleep.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.sqlite else nullcontext()
        try:
            self.engine = create_engine(
                address,
                pool_size=8,
                max_overflow=8,
                pool_pre_ping=not self.sqlite,
                hide_parameters=True,
                connect_args={"timeout": BUSY_SECONDS} if self.sqlite else {},
            )
        except ImportError:
            raise DaywiseError("PostgreSQL needs its driver: pip install 'daywise[postgres]'") from None
        if self.sqlite:
            if not (file := Path(str(address.database))).exists():
                file.touch(mode=0o600)
            event.listen(self.engine, "connect", _set_up_sqlite)
        try:
            self._migrate()
        except DBAPIError as error:
            raise DaywiseError(f"{self.name}: cannot open the database: {error.orig}") from None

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

    def lock(self, connection: Connection) -> None:
        """Makes the writes that call this take turns across all hosts. On SQLite, all writes do."""
        if not self.sqlite:
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOCK})")

    def _migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with self.write() as connection:
            self.lock(connection)
            current = MigrationContext.configure(connection).get_current_revision()
            if current is None and inspect(connection).get_table_names():
                raise DaywiseError(f"{self.name}: this database holds another program's tables; give an empty one")
            if current is not None and current not in known:
                raise DaywiseError(f"{self.name}: this database is from a newer version of Daywise; upgrade Daywise")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        if self.sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")


def _address(url: str) -> URL:
    if "://" not in url:
        return URL.create("sqlite", database=url)
    try:
        address = make_url(url)
    except (ArgumentError, ValueError):
        address = URL.create("unreadable")
    if address.get_backend_name() in ("postgresql", "postgres"):
        return address.set(drivername="postgresql+psycopg")
    if address.get_backend_name() == "sqlite" and address.database not in (None, "", ":memory:"):
        return address.set(drivername="sqlite")
    raise DaywiseError("the database must be a file's path, sqlite:///PATH or postgresql://USER@HOST/NAME")


def _set_up_sqlite(connection: Any, _: object) -> None:
    connection.isolation_level = None  # `write` begins transactions itself, so that they cover schema changes too
    for pragma in ("synchronous=FULL", "foreign_keys=ON", "secure_delete=ON"):
        connection.execute(f"PRAGMA {pragma}")
