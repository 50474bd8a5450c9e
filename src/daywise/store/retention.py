"""The date on which the attendees' data is deleted, and its deletion."""

import time
from dataclasses import dataclass
from datetime import date

from sqlalchemy import delete, insert, select

from daywise.store.crowds import PACKED
from daywise.store.database import Database
from daywise.store.documents import Document, write_bytes
from daywise.store.schema import attendees, deleted


@dataclass(frozen=True, slots=True)
class Retention:
    """A promise to the attendees, which is kept once.

    Attributes:
        day: On which their data will be deleted; None if that is not planned.
        begins: When that day begins at the event, in seconds since the epoch.
        done: The day on which it last was.
    """

    day: date | None = None
    begins: float = 0
    done: date | None = None

    @property
    def due(self) -> bool:
        return self.day is not None and time.time() >= self.begins


RETENTION = Document("retention", Retention)


def delete_if_due(database: Database) -> int:
    """Deletes every attendee as if they had asked for it, so no restore brings them back. Returns how many."""
    with database.read() as connection:
        if not RETENTION.read(connection).due:
            return 0
    with database.exclusive() as connection:
        retention = RETENTION.read(connection)
        if not retention.due:
            return 0
        connection.execute(insert(deleted).from_select(["attendee"], select(attendees.c.id)))
        count = connection.execute(delete(attendees).where(attendees.c.id.in_(select(deleted.c.attendee)))).rowcount
        write_bytes(connection, PACKED, None)
        RETENTION.write(connection, Retention(done=retention.day))
    database.empty_log()
    return count
