"""A backup is itself a SQLite database, so the migrations that open an old database open an old backup too."""

import os
import shutil
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Connection, delete, func, insert, select, text, update

from daywise.programme import DaywiseError
from daywise.store.database import Database, blaming
from daywise.store.documents import TRANSIENT
from daywise.store.organisers import ACCESS
from daywise.store.schema import attendees, documents, event, metadata

BATCH = 2000


def backup(url: str, file: Path | str) -> int:
    """Writes the event as of one instant to a new file, while servers go on. Returns the number of attendees."""
    file = Path(file)
    if file.exists():
        raise DaywiseError(f"{file}: there is such a file already; give a new name")
    if not file.parent.is_dir():
        raise DaywiseError(f"{file.parent}: there is no such folder")
    with closing(Database(url, create=False)) as source, TemporaryDirectory(dir=file.parent) as folder:
        unfinished = Path(folder, "backup")
        with blaming(file), closing(Database(str(unfinished))) as target:
            _settle(target)
            with source.snapshot() as reading, target.write() as writing:
                count = _copy(reading, writing)
        unfinished.rename(file)
    return count


def restore(file: Path | str, url: str, *, replace: bool = False) -> int:
    """Fills a database from a backup in one transaction. Returns the number of attendees.

    With `replace`, it may hold an event and have servers running, which go over to the restored one.
    """
    with _opened(Path(file)) as source, closing(Database(url)) as target, blaming(target.name):
        with source.snapshot() as reading, target.exclusive() as writing:
            if not target.sqlite:
                writing.execute(text(f"LOCK TABLE {', '.join(metadata.tables)} IN EXCLUSIVE MODE"))
            revision = writing.scalar(select(event.c.revision))
            if revision and not replace:
                raise DaywiseError(f"{target.name}: this database holds an event already; --replace overwrites it")
            for table in reversed(metadata.sorted_tables):
                writing.execute(
                    delete(table).where(table.c.name != ACCESS.name) if table is documents else delete(table)
                )
            count = _copy(reading, writing)
            if revision:  # Running workers reload when they see a later revision.
                writing.execute(update(event).values(revision=event.c.revision + revision))
        return count


@contextmanager
def _opened(file: Path) -> Iterator[Database]:
    """A checked copy, since opening may migrate it."""
    if Path(f"{file}-wal").exists():
        raise DaywiseError(f"{file}: this is a database in use, not a backup; make one with daywise backup")
    with TemporaryDirectory() as folder:
        copy = os.fspath(shutil.copyfile(file, Path(folder, "backup")))
        with closing(Database(copy, create=False, name=str(file))) as database:
            with blaming(file), database.read() as connection:
                if connection.exec_driver_sql("PRAGMA integrity_check").scalar() != "ok":
                    raise DaywiseError(f"{file}: this backup is damaged")
            yield database


def _settle(database: Database) -> None:
    """Without a write-ahead log, a commit that succeeds has put everything into the one file."""
    with database.read() as connection:
        connection.exec_driver_sql("PRAGMA journal_mode=DELETE")


def _copy(reading: Connection, writing: Connection) -> int:
    if reading.scalar(select(event.c.id)) is None:
        raise DaywiseError("there is no event to copy")
    for table in metadata.sorted_tables:
        query = select(table).where(~table.c.name.startswith(TRANSIENT)) if table is documents else select(table)
        for rows in reading.execute(query.execution_options(yield_per=BATCH)).mappings().partitions():
            writing.execute(insert(table), list(map(dict, rows)))
    # Calendars and friends know attendees by their ids, so not even a deleted one's is given out again.
    last = {"last": max(_last_id(reading), _last_id(writing), 1)}
    if writing.dialect.name == "sqlite":
        writing.execute(text("DELETE FROM sqlite_sequence WHERE name = 'attendees'"))
        writing.execute(text("INSERT INTO sqlite_sequence VALUES ('attendees', :last)"), last)
    else:
        writing.execute(text("SELECT setval('attendees_id_seq', :last)"), last)
    return writing.execute(select(func.count()).select_from(attendees)).scalar_one()


def _last_id(connection: Connection) -> int:
    if connection.dialect.name == "sqlite":
        return connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'attendees'")) or 0
    return connection.scalar(text("SELECT last_value FROM attendees_id_seq"))
