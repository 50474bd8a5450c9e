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
BUSY_SECONDS, CONNECT_SECONDS = 20, 5
CONNECTIONS = 6  # for each process. They are held only for a query, and PostgreSQL allows 100 by default.


class Database:
    def __init__(self, url: str, *, create: bool = True, name: str = "") -> None:
        address = _address(url)
        shown = address.set(drivername="postgresql", query={}).render_as_string()
        self.name = name or (str(address.database) if address.drivername == "sqlite" else shown)
        """How messages name the database: without its password."""
        self.sqlite = address.drivername == "sqlite"
        # SQLite has one writer. Threads that queue here wake at once, where its own busy handler would sleep.
        self._writer: AbstractContextManager[Any] = threading.Lock() if self.sqlite else nullcontext()
        try:
            self.engine = create_engine(
                address,
                pool_size=CONNECTIONS,
                max_overflow=0,
                pool_pre_ping=not self.sqlite,
                hide_parameters=True,
                connect_args={"timeout": BUSY_SECONDS} if self.sqlite else {"connect_timeout": CONNECT_SECONDS},
            )
        except ImportError:
            raise DaywiseError("PostgreSQL needs its driver: pip install 'daywise[postgres]'") from None
        if self.sqlite:
            if not (file := Path(str(address.database))).exists():
                if not create:
                    raise DaywiseError(f"{self.name}: there is no such database; name it with --database")
                file.touch(mode=0o600)
            event.listen(self.engine, "connect", _set_up_sqlite)
        try:
            self._migrate(create)
        except (DBAPIError, DaywiseError) as error:
            self.close()
            cause = f"cannot open the database: {trouble(error)}" if isinstance(error, DBAPIError) else error
            raise DaywiseError(f"{self.name}: {cause}") from None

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
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({LOCK})")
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
            yield self.sqlite or bool(
                connection.exec_driver_sql(f"SELECT pg_try_advisory_xact_lock({LOCK + 1 + job})").scalar()
            )

    def _migrate(self, create: bool) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        with self.exclusive() as connection:
            current = MigrationContext.configure(connection).get_current_revision()
            if current is None and inspect(connection).get_table_names():
                raise DaywiseError("this database holds another program's tables; give an empty one")
            if current is None and not create:
                raise DaywiseError("this database holds no event")
            if current is not None and current not in known:
                raise DaywiseError("this database is from a newer version of Daywise; upgrade Daywise")
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
        if self.sqlite:
            with self.read() as connection:
                connection.exec_driver_sql("PRAGMA journal_mode=WAL")


def disk_is_full(error: Exception) -> bool:
    cause = getattr(error, "orig", None)
    # SQLite reports a quota, and a full disk while it sets up its log, as a failure to write.
    names = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "SQLITE_IOERR_SHMSIZE")
    return getattr(cause, "sqlite_errorname", "") in names or getattr(cause, "sqlstate", "") == "53100"


def trouble(error: Exception) -> str:
    """What the database said, in one line and without the statement's values."""
    said = str(getattr(error, "orig", error)).partition("\n")[0]
    return f"the disk is full or cannot be written ({said})" if disk_is_full(error) else said


@contextmanager
def blaming(name: object) -> Iterator[None]:
    """Turns a database's failure into a message for whoever ran the command."""
    try:
        yield
    except DBAPIError as error:
        raise DaywiseError(f"{name}: {trouble(error)}") from None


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
