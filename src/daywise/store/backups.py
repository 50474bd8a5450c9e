"""A backup is itself a SQLite database, so the migrations that open an old database open an old backup too."""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sqlalchemy import Connection, Table, delete, func, insert, select, text, update

from daywise.programme import DaywiseError
from daywise.store import faults
from daywise.store.attendees.subscriptions import keeping_subscriptions
from daywise.store.database import Database, blaming
from daywise.store.documents import TRANSIENT
from daywise.store.organisers import ACCESS
from daywise.store.retention import RETENTION
from daywise.store.schema import attendees, deleted, documents, event, follows, metadata, tokens
from daywise.store.sites import DIRECTORY

BATCH = 2000  # rows in memory at a time


def backup(url: str, file: Path | str) -> int:
    """Writes the event as of one instant to a new file, while servers go on. Returns the number of attendees."""
    file = Path(file)
    if file.exists():
        raise DaywiseError(faults.BackupExists(str(file)))
    if not file.parent.is_dir():
        raise DaywiseError(faults.NoBackupFolder(str(file.parent)))
    with closing(Database(url, create=False)) as source, TemporaryDirectory(dir=file.parent) as folder:
        unfinished = Path(folder, "backup")
        with blaming(file), closing(Database(str(unfinished))) as target:
            _leave_wal_mode(target)
            with source.snapshot() as reading, target.write() as writing:
                count = _copy(reading, writing)
        unfinished.rename(file)
    return count


def restore(file: Path | str, url: str, *, replace: bool = False, only_same_event: bool = False, name: str = "") -> int:
    """Fills a database from a backup in one transaction. Returns the number of attendees.

    With `replace`, it may hold an event and have servers running, which go over to the restored one. If that is the
    same event, what attendees have deleted, revoked or withdrawn since the backup stays so. `name` is what
    messages call the file.
    """
    name = name or str(file)
    with _opened(Path(file), name) as source, closing(Database(url)) as target, blaming(target.name):
        with source.snapshot() as reading, target.exclusive() as writing:
            if not target.sqlite:
                writing.execute(text(f"LOCK TABLE {', '.join(metadata.tables)} IN EXCLUSIVE MODE"))
            if DIRECTORY.read(writing).keys:
                raise DaywiseError(faults.HoldsManyEvents())
            revision = writing.scalar(select(event.c.revision))
            if revision and not replace:
                raise DaywiseError(faults.EventStoredAlready(target.name))
            same_event = writing.scalar(select(event.c.uid)) == reading.scalar(select(event.c.uid))
            if only_same_event and not same_event:
                raise DaywiseError(faults.BackupOfAnotherEvent(name))
            with ExitStack() as keeping:
                if revision and same_event:
                    keeping.enter_context(keeping_subscriptions(writing))
                    keeping.enter_context(_keeping_withdrawals(writing))
                _clear(writing)
                _copy(reading, writing)
            count = _count(writing)
            if revision:  # Running workers reload when they see a later revision.
                writing.execute(update(event).values(revision=event.c.revision + revision))
        return count


@contextmanager
def _opened(file: Path, name: str) -> Iterator[Database]:
    """A checked copy, since opening may migrate it."""
    if Path(f"{file}-wal").exists():
        raise DaywiseError(faults.NotABackup(name))
    with TemporaryDirectory() as folder:
        copy = os.fspath(shutil.copyfile(file, Path(folder, "backup")))
        with closing(Database(copy, create=False, name=name)) as database:
            with blaming(name), database.read() as connection:
                if connection.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
                    raise DaywiseError(faults.DamagedBackup(name))
            yield database


@contextmanager
def _keeping_withdrawals(connection: Connection) -> Iterator[None]:
    """Around a restore: nobody's deletion, links or consent go back to the backup's, and no version goes back."""
    consents = dict(connection.execute(select(attendees.c.id, attendees.c.consent)).all())
    last_version = connection.scalar(select(func.max(attendees.c.version))) or 0
    gone = set(connection.scalars(select(deleted.c.attendee)))
    live_tokens = connection.execute(select(tokens)).all()
    live_follows = connection.execute(select(follows)).all()
    retention = RETENTION.read(connection)
    yield
    RETENTION.write(connection, retention)  # as the attendees were last told
    gone -= set(connection.scalars(select(deleted.c.attendee)))
    _insert_all(connection, deleted, [{"attendee": id} for id in gone])
    connection.execute(delete(attendees).where(attendees.c.id.in_(select(deleted.c.attendee))))
    connection.execute(update(attendees).values(version=attendees.c.version + last_version + 1))

    stayed = consents.keys() & connection.scalars(select(attendees.c.id))
    for batch in _batches(sorted(stayed)):
        connection.execute(delete(tokens).where(tokens.c.attendee.in_(batch)))
        refusing = [id for id in batch if not consents[id]]
        connection.execute(update(attendees).where(attendees.c.id.in_(refusing)).values(consent=False))
    links = {row.digest: row._asdict() for row in live_tokens if row.attendee in stayed}
    _insert_all(connection, tokens, list(links.values()))
    following = [row._asdict() for row in live_follows if row.follower in stayed and row.link in links]
    _insert_all(connection, follows, following)


def _batches(ids: list[int]) -> Iterator[list[int]]:
    return (ids[first : first + BATCH] for first in range(0, len(ids), BATCH))


def _insert_all(connection: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    if rows:
        connection.execute(insert(table), rows)


def _leave_wal_mode(database: Database) -> None:
    """Without a write-ahead log, a commit that succeeds has put everything into the one file."""
    with database.read() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=DELETE")


def _clear(connection: Connection) -> None:
    """Empties the database, but for the organiser's access, which no backup holds."""
    for table in reversed(metadata.sorted_tables):
        statement = delete(table)
        if table is documents:
            statement = statement.where(documents.c.name != ACCESS.name)
        connection.execute(statement)


def _copy(reading: Connection, writing: Connection) -> int:
    """Copies all but the transient documents, and returns the number of attendees."""
    if DIRECTORY.read(reading).keys:
        raise DaywiseError(faults.HoldsManyEvents())
    if reading.scalar(select(event.c.id)) is None:
        raise DaywiseError(faults.NoEventToCopy())
    for table in metadata.sorted_tables:
        query = select(table).execution_options(yield_per=BATCH)
        if table is documents:
            query = query.where(~documents.c.name.startswith(TRANSIENT))
        # The driver takes the rows as they are. By way of `insert`, millions of picks would take three times as long.
        names = ", ".join(f'"{column.name}"' for column in table.columns)
        values = ", ".join(["?" if writing.dialect.name == "sqlite" else "%s"] * len(table.columns))
        for rows in reading.execute(query).partitions():
            writing.exec_driver_sql(f"INSERT INTO {table.name} ({names}) VALUES ({values})", list(map(tuple, rows)))
    _continue_ids(reading, writing)
    return _count(writing)


def _count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(attendees)).scalar_one()


def _continue_ids(reading: Connection, writing: Connection) -> None:
    """Calendars and friends know attendees by their ids, so not even a deleted one's is given out again."""
    last = {"last": max(_last_id(reading), _last_id(writing), 1)}
    if writing.dialect.name == "sqlite":
        writing.execute(text("DELETE FROM sqlite_sequence WHERE name = 'attendees'"))
        writing.execute(text("INSERT INTO sqlite_sequence VALUES ('attendees', :last)"), last)
    else:
        writing.execute(text("SELECT setval('attendees_id_seq', :last)"), last)


def _last_id(connection: Connection) -> int:
    if connection.dialect.name == "sqlite":
        return connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'attendees'")) or 0
    return connection.scalar(text("SELECT last_value FROM attendees_id_seq"))
