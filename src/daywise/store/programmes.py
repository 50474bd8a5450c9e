"""The event's programme, and its revisions."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import Connection, delete, insert, select, update

from daywise.formats.programmes.stored import dump_programme, fingerprint, load_programme
from daywise.programme import DaywiseError, Programme
from daywise.programme.revisions import Revision, diff, with_venue
from daywise.store import faults
from daywise.store.database import Database
from daywise.store.documents import Document
from daywise.store.edits import Edits
from daywise.store.organisers import CONTROLS
from daywise.store.schema import cancelled, event

EDITS = Document("edits", Edits)
UID_BYTES = 4  # it only has to tell apart the events of one host


@dataclass(frozen=True, slots=True)
class Edition:
    """The programme as of one revision. `cancelled` holds the titles of its former activities, by id."""

    uid: str
    revision: int
    programme: Programme
    cancelled: Mapping[str, str]
    simulated: bool


class Programmes:
    """Activities and showings keep the ids that they were first stored under, so a revision rewrites no account."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def revision(self) -> int:
        """Zero until a programme is stored."""
        with self._database.read() as connection:
            return connection.scalar(select(event.c.revision)) or 0

    def current(self) -> Edition:
        """The programme that attendees see."""
        with self._database.snapshot() as connection:
            return _edition(connection)

    def unedited(self) -> Programme:
        """The current programme as it was published, without the organiser's edits."""
        with self._database.read() as connection:
            return _unedited(connection)

    def adopt(self, programme: Programme, *, simulated: bool = False) -> None:
        """Takes the programme that a server starts with: as the first, or as a revision if it is not the last start's.

        So a restart does not undo a revision that came in while the server ran.
        """
        content = dump_programme(programme)
        source = fingerprint(programme)
        with self._database.exclusive() as connection:
            known = connection.scalar(select(event.c.source))
            if known is None:
                first = insert(event).values(
                    id=1,
                    uid=secrets.token_hex(UID_BYTES),
                    revision=1,
                    programme=content,
                    unedited=content,
                    source=source,
                    simulated=simulated,
                )
                connection.execute(first)
            elif known != source:
                try:
                    _revise(connection, programme)
                except DaywiseError as error:
                    raise DaywiseError(faults.OtherEventStored(self._database.name, error.message)) from None
                connection.execute(update(event).values(source=source))

    def preview(self, programme: Programme) -> Programme:
        """What `revise` would make of this programme."""
        with self._database.snapshot() as connection:
            return EDITS.read(connection).over(_successor(connection, _edition(connection), programme))

    def revise(self, programme: Programme, *, seen: int | None = None) -> None:
        """Replaces the programme in one step, if it is still at the revision `seen`.

        Raises DaywiseError, and changes nothing, for an empty or unrelated one.
        """
        with self._database.exclusive() as connection:
            _check_seen(connection, seen)
            _revise(connection, programme)

    def edit(self, change: Callable[[Edits, Programme], Edits], *, seen: int | None = None) -> None:
        """Changes the edits, given them and the current programme, if that is still at the revision `seen`."""
        with self._database.exclusive() as connection:
            _check_seen(connection, seen)
            old = _edition(connection)
            EDITS.write(connection, change(EDITS.read(connection), old.programme))
            _publish(connection, old, _unedited(connection))


def _check_seen(connection: Connection, seen: int | None) -> None:
    if seen not in (None, connection.scalar(select(event.c.revision))):
        raise DaywiseError(faults.RevisedMeanwhile())


def _edition(connection: Connection) -> Edition:
    row = connection.execute(select(event)).one()
    titles = {row.activity: row.title for row in connection.execute(select(cancelled))}
    return Edition(row.uid, row.revision, load_programme(row.programme), titles, row.simulated)


def _unedited(connection: Connection) -> Programme:
    return load_programme(connection.execute(select(event.c.unedited)).scalar_one())


def _revise(connection: Connection, programme: Programme) -> None:
    old = _edition(connection)
    unedited = _successor(connection, old, programme)
    connection.execute(update(event).values(unedited=dump_programme(unedited)))
    _publish(connection, old, unedited)


def _successor(connection: Connection, old: Edition, programme: Programme) -> Programme:
    """The programme under the stored ids, with what is known of the venue, and without the edits."""
    if all(activity.filler for activity in programme.activities):
        raise DaywiseError(faults.EmptyRevision())
    revision = diff(old.programme, programme)
    renamed = revision.carry_ids(_lasting_ids(revision, old))
    return with_venue(renamed, _unedited(connection))


def _publish(connection: Connection, old: Edition, unedited: Programme) -> None:
    """Lays the edits over the programme, and makes that the next revision if it differs from the current one."""
    programme = EDITS.read(connection).over(unedited)
    if programme == old.programme:
        return
    connection.execute(update(event).values(revision=old.revision + 1, programme=dump_programme(programme)))
    titles = {**old.cancelled, **{activity.id: activity.title for activity in old.programme.activities}}
    connection.execute(delete(cancelled))
    if rows := [{"activity": id, "title": title} for id, title in titles.items() if id not in programme.index]:
        connection.execute(insert(cancelled), rows)
    _lift_marks(connection, old.programme, programme)


def _lift_marks(connection: Connection, old: Programme, new: Programme) -> None:
    """That a showing is full or crowded says nothing of it in another room or at another time."""

    def stays_put(id: str) -> bool:
        if id not in old.showings or id not in new.showings:
            return False
        before = old.showings[id].showing
        after = new.showings[id].showing
        return before.room == after.room and before.opens == after.opens

    controls = CONTROLS.read(connection)
    full = tuple(filter(stays_put, controls.full))
    crowded = tuple(filter(stays_put, controls.crowded))
    CONTROLS.write(connection, replace(controls, full=full, crowded=crowded))


def _lasting_ids(revision: Revision, old: Edition) -> dict[str, str]:
    """The id under which each activity is stored, by its id in the new programme.

    A new activity never inherits the picks of another whose id it has. One that was cancelled may return.
    """
    old_ids = {new_id: old_id for old_id, new_id in revision.ids.items()}
    returning = {title: id for id, title in old.cancelled.items()}
    taken = {*old.programme.ids, *old.cancelled}
    lasting = {}
    for activity in revision.new.activities:
        id = old_ids.get(activity.id) or returning.pop(activity.title, None)
        if id is None:
            id = activity.id
            while id in taken:
                id += f"~{old.revision + 1}"
            taken.add(id)
        lasting[activity.id] = id
    return lasting
