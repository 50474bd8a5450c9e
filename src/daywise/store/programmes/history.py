"""Every state that the programme has had: a version of the source and the organiser's overlay. The last one is live."""

import secrets
import time
import zlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from typing import Literal, NamedTuple
from weakref import WeakValueDictionary

from pydantic import TypeAdapter
from sqlalchemy import Connection, Engine, delete, func, insert, select, update

from daywise.changes.comparison import Comparison, compare
from daywise.changes.operations import Operation, Slot
from daywise.changes.overlay import Overlay, Replay
from daywise.changes.succession import Past, first_version, next_version
from daywise.formats.programmes.stored import dump_programme, load_programme
from daywise.programme import Activity, DaywiseError, Programme
from daywise.store import faults
from daywise.store.documents import Document
from daywise.store.organisers import CONTROLS
from daywise.store.schema import cancelled, event, history, versions

UID_BYTES = 4  # it only has to tell apart the events of one host

Origin = Literal["start", "upload", "url", "draft", "edit", "back", "upgrade"]
"""A start of the server, a file, the feed, the organiser's draft or another edit, going back, or the first release."""


@dataclass(frozen=True, slots=True)
class Edition:
    """The programme as of one revision. `cancelled` holds the titles of its former activities, by id."""

    uid: str
    revision: int
    programme: Programme
    cancelled: Mapping[str, str]
    simulated: bool


@dataclass(frozen=True)
class Step:
    """Where a change came from, and what it did. `name` is a file's, or the number of the entry gone back to."""

    origin: Origin
    name: str = ""
    comparison: Comparison = field(default_factory=Comparison)


class Entry(NamedTuple):
    """A line of the history. `made` is in seconds since the epoch."""

    number: int
    made: int
    step: Step


@dataclass(frozen=True)
class State:
    """A source under lasting ids with an overlay. `version` is the source's number, or 0 until it is stored."""

    source: Programme
    overlay: Overlay
    version: int = 0

    @cached_property
    def replay(self) -> Replay:
        return self.overlay.over(self.source)


@dataclass(frozen=True)
class Draft:
    """Operations on the live programme that attendees do not see yet. Any change of them gives a new `id`."""

    id: str = ""
    operations: tuple[Operation, ...] = ()


DRAFT = Document("draft", Draft)
_OVERLAY = TypeAdapter(Overlay)
_STEP = TypeAdapter(Step)
_ACTIVITY = TypeAdapter(Activity)
_in_use: WeakValueDictionary[tuple[Engine, bytes], Programme] = WeakValueDictionary()


def _load(connection: Connection, content: bytes) -> Programme:
    """The same object for as long as anything holds it, so that a change works on the programme that is served."""
    key = (connection.engine, sha256(content).digest())
    return _in_use.get(key) or _in_use.setdefault(key, load_programme(content))


def read_edition(connection: Connection) -> Edition:
    row = connection.execute(select(event)).one()
    titles = {row.activity: row.title for row in connection.execute(select(cancelled.c.activity, cancelled.c.title))}
    return Edition(row.uid, row.revision, _load(connection, row.programme), titles, row.simulated)


def read_entries(connection: Connection, before: int | None, limit: int) -> list[Entry]:
    """The latest first."""
    query = select(history.c.number, history.c.made, history.c.step).order_by(history.c.number.desc()).limit(limit)
    rows = connection.execute(query if before is None else query.where(history.c.number < before))
    return [Entry(row.number, row.made, _STEP.validate_json(row.step)) for row in rows]


def read_overlay(connection: Connection) -> Overlay:
    last = select(history.c.overlay).order_by(history.c.number.desc()).limit(1)
    return _OVERLAY.validate_json(connection.execute(last).scalar_one())


def read_state(connection: Connection, number: int | None = None) -> State:
    """That of an entry of the history; by default the last."""
    query = select(history.c.version, history.c.overlay).order_by(history.c.number.desc()).limit(1)
    row = connection.execute(query if number is None else query.where(history.c.number == number)).first()
    if row is None:
        raise DaywiseError(faults.NoSuchState(number or 1))
    packed = connection.execute(select(versions.c.programme).where(versions.c.number == row.version)).scalar_one()
    return State(_load(connection, zlib.decompress(packed)), _OVERLAY.validate_json(row.overlay), row.version)


def begin(connection: Connection, programme: Programme, step: Step, title: str, *, simulated: bool) -> None:
    """Stores a new event."""
    state = State(first_version(programme), Overlay(title=title))
    content = dump_programme(state.replay.programme)
    uid = secrets.token_hex(UID_BYTES)
    connection.execute(insert(event).values(id=1, uid=uid, revision=1, programme=content, simulated=simulated))
    _append(connection, state, step)


class Head:
    """The live state, inside one transaction. It is out of date once it has published."""

    def __init__(self, connection: Connection) -> None:
        self.connection = connection
        self.edition = read_edition(connection)
        self.live = self.edition.programme

    @cached_property
    def state(self) -> State:
        return read_state(self.connection)

    def check_seen(self, revision: int | None) -> None:
        if revision not in (None, self.edition.revision):
            raise DaywiseError(faults.RevisedMeanwhile())

    def with_version(self, programme: Programme) -> State:
        """The state with a new version of the source. Raises DaywiseError for an empty or unrelated one."""
        if all(activity.filler for activity in programme.activities):
            raise DaywiseError(faults.EmptyRevision())
        contents = self.connection.scalars(select(cancelled.c.content).order_by(cancelled.c.activity))
        former = tuple(_ACTIVITY.validate_json(content) for content in contents if content)
        old = self.state.source
        source = next_version(Past(old, self.live, former, self.edition.cancelled), programme)
        return self.state if source == old else State(source, self.state.overlay.rebased(old, source))

    def with_overlay(self, overlay: Overlay) -> State:
        return replace(self.state, overlay=overlay)

    def publish(self, state: State, origin: Origin, name: str = "") -> None:
        """Makes the state the live one, unless it is already."""
        if (state.source, state.overlay) == (self.state.source, self.state.overlay):
            return
        programme = state.replay.programme
        if not programme.activities:
            raise DaywiseError(faults.EmptyRevision())
        comparison = compare(self.live, programme)
        _append(self.connection, state, Step(origin, name, comparison))
        revision = self.edition.revision + 1
        self.connection.execute(update(event).values(revision=revision, programme=dump_programme(programme)))
        self._keep_cancelled(state)
        self._lift_marks(programme, comparison.renamed)
        if comparison.renamed and (draft := DRAFT.read(self.connection)).operations:
            operations = tuple(operation.renamed(comparison.renamed) for operation in draft.operations)
            DRAFT.write(self.connection, replace(draft, operations=operations))

    def _keep_cancelled(self, state: State) -> None:
        """Every id that the event has had is live or listed here, so none is ever given to something else."""
        live = state.replay.programme.index
        for id in self.edition.cancelled.keys() & live.keys():
            self.connection.execute(delete(cancelled).where(cancelled.c.activity == id))
        # A source's own record goes before the corrected one, since a returning activity is compared with it.
        records = (*self.live.activities, *self.state.source.activities, *state.source.activities)
        known = {activity.id: activity for activity in records}
        rows = [
            {"activity": id, "title": activity.title.replace("\0", ""), "content": _ACTIVITY.dump_json(activity)}
            for id, activity in known.items()
            if id not in live and id not in self.edition.cancelled
        ]
        if rows:
            self.connection.execute(insert(cancelled), rows)

    def _lift_marks(self, new: Programme, renamed: Mapping[str, str]) -> None:
        """That a showing is full or crowded says nothing of it in another room or at another time."""

        def stays_put(id: str) -> bool:
            if id not in self.live.showings or id not in new.showings:
                return False
            before = Slot.of(self.live.showings[id].showing).renamed(renamed)
            after = new.showings[id].showing
            return before.room == after.room and before.opens == after.opens

        controls = CONTROLS.read(self.connection)
        full = tuple(filter(stays_put, controls.full))
        crowded = tuple(filter(stays_put, controls.crowded))
        CONTROLS.write(self.connection, replace(controls, full=full, crowded=crowded))


def _append(connection: Connection, state: State, step: Step) -> None:
    version = state.version
    if not version:
        version = (connection.scalar(select(func.max(versions.c.number))) or 0) + 1
        packed = zlib.compress(dump_programme(state.source))
        connection.execute(insert(versions).values(number=version, programme=packed))
    entry = insert(history).values(
        number=(connection.scalar(select(func.max(history.c.number))) or 0) + 1,
        made=int(time.time()),
        version=version,
        overlay=_OVERLAY.dump_json(state.overlay),
        step=_STEP.dump_json(step),
    )
    connection.execute(entry)
