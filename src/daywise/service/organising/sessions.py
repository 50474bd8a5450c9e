"""Adding, editing and removing one session, which is a showing with its activity's text. It takes effect at once."""

import logging
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import Self

from daywise.changes.operations import AddActivity, Cancel, Correct, Move, Operation, Slot
from daywise.formats.programmes.corrections import Correction, corrected
from daywise.formats.values.text import line
from daywise.programme import Activity, DaywiseError, Programme, Showing, fold
from daywise.programme.model import Listed
from daywise.service.organising.messages import EndsAsItStarts, NeedsTitle
from daywise.service.organising.moves import instant_near, listed_showing
from daywise.store import Store

TEXTS = ("title", "people", "description", "filler")
"""The fields of a `Session` that are its activity's, under their names in `CORRECTABLE`."""
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Session:
    """As it is typed, on the event's clocks. An `end` before the `start` is on the next day."""

    title: str
    room: str
    day: date
    start: time
    end: time
    people: str = ""
    description: str = ""
    filler: str = "no"

    @classmethod
    def of(cls, programme: Programme, listed: Listed) -> Self:
        activity, showing = listed
        opens = programme.clock.local(showing.opens)
        return cls(
            title=activity.title,
            room=showing.room,
            day=opens.date(),
            start=opens.time(),
            end=programme.clock.local(showing.closes).time(),
            people="; ".join(activity.people),
            description=activity.description,
            filler="yes" if activity.filler else "no",
        )

    @property
    def times(self) -> tuple[date, time, time]:
        return self.day, self.start, self.end


def add_session(store: Store, session: Session) -> None:
    """One that is there already is not added again, so a form may be sent twice."""

    def operations(programme: Programme) -> Iterator[Operation]:
        opens, closes = _window(programme, session)
        showing = Showing(_room(programme, session.room), opens, closes, closes - opens)
        activity = _with_texts(programme, Activity(f"added-{secrets.token_hex(6)}", "-", (showing,)), session, TEXTS)
        there = ((other.title, Slot.of(shown)) for other, shown in programme.showings.values())
        if (activity.title, Slot.of(showing)) not in there:
            yield AddActivity(activity.id, activity.title, activity)

    store.programmes.operate(operations)
    log.info("The organiser added a session.")


def edit_session(store: Store, id: str, shown: Session, typed: Session) -> None:
    """Sets only what differs from what was `shown`. The rest keeps a colleague's edits, and follows the file."""

    def operations(programme: Programme) -> Iterator[Operation]:
        activity, showing = listed_showing(programme, id)
        changed = tuple(field for field in TEXTS if getattr(typed, field) != getattr(shown, field))
        title = _with_texts(programme, activity, typed, changed).title
        yield from (Correct(activity.id, title, field, getattr(typed, field)) for field in changed)
        was = Slot.of(showing)
        opens, closes = (was.opens, was.closes) if typed.times == shown.times else _window(programme, typed)
        slot = Slot(opens, closes, was.room if typed.room == shown.room else _room(programme, typed.room))
        if slot != was:
            yield Move(id, title, was, slot)

    store.programmes.operate(operations)
    log.info("The organiser edited a session.")


def remove_session(store: Store, id: str) -> None:
    """Does nothing if it has gone already."""

    def operations(programme: Programme) -> Iterator[Operation]:
        if listed := programme.showings.get(id):
            yield Cancel(id, listed.activity.title, Slot.of(listed.showing))

    store.programmes.operate(operations)
    log.info("The organiser removed a session.")


def _with_texts(programme: Programme, activity: Activity, session: Session, fields: tuple[str, ...]) -> Activity:
    if not line(session.title):
        raise DaywiseError(NeedsTitle())
    alone = Programme(programme.title, programme.clock, (activity,))
    corrections = [Correction(activity.id, field, getattr(session, field)) for field in fields]
    return corrected(alone, corrections).activities[0]


def _window(programme: Programme, session: Session) -> tuple[datetime, datetime]:
    if session.end == session.start:
        raise DaywiseError(EndsAsItStarts())
    opens = instant_near(programme, datetime.combine(session.day, session.start))
    last_day = session.day + timedelta(days=session.end < session.start)
    return opens, programme.clock.instant(datetime.combine(last_day, session.end))


def _room(programme: Programme, typed: str) -> str:
    """A room that the programme has, in whatever letter case, or else a new one."""
    name = line(typed)
    names = [room.name for room in programme.rooms]
    return name if name in names else next((known for known in names if fold(known) == fold(name)), name)
