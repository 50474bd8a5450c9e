"""What the API accepts, and its check against the programme."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from daywise.programme import (
    Activity,
    Appointment,
    Break,
    DaywiseError,
    Fullness,
    Hours,
    Level,
    Pace,
    Pick,
    Programme,
    Showing,
    Split,
    Wishes,
    find_room,
)
from daywise.programme.identity import showings_at
from daywise.programme.lookup import find_cohort
from daywise.programme.wishes import MAX_APPOINTMENTS, MAX_BREAKS
from daywise.service.attending.picking import MAX_PICKS, on_day
from daywise.web.messages import (
    AppointmentTimesUnclear,
    AppointmentTooLong,
    HoursEndFirst,
    ImplausibleYear,
    NoShowingAtTime,
    NoSuchShowingId,
    NotWallTime,
    UnnamedAppointment,
)
from daywise.web.wording import phrase

MAX_INTERESTS = 30
MAX_DAYS = 400
"""More than any event has, so that only abuse is refused."""
MAX_FRIENDS_IN_GROUP = 7
"""Each member costs a plan of their own, within one request."""
MAX_DELAY_MINUTES = 12 * 60
LONGEST_NIGHT_OUT = timedelta(hours=12)
"""Hours that run into the next day for longer than this have their two ends mixed up."""
PLAUSIBLE_YEARS = range(1901, 3000)
"""Far enough from the ends of the calendar that no change of time zone overflows."""


def _plausible(moment: datetime) -> datetime:
    if moment.year not in PLAUSIBLE_YEARS:
        raise DaywiseError(ImplausibleYear(moment.year))
    return moment


def _check_wall_times(*times: time) -> None:
    if any(wall != time(wall.hour, wall.minute) for wall in times):
        raise DaywiseError(NotWallTime())


def _check_order(span: Hours | Break, programme: Programme) -> None:
    day = programme.days[0]
    start, end = programme.clock.span(day, span.since, span.until)
    _, day_end = programme.clock.span(programme.clock.day_of(start))
    if span.until < span.since and end > day_end and end - start > LONGEST_NIGHT_OUT:
        raise DaywiseError(HoursEndFirst(span.since, span.until))


def known_showing(activity: Activity, id: str) -> Showing:
    for showing in activity.showings:
        if showing.id == id:
            return showing
    raise DaywiseError(NoSuchShowingId(activity.title))


def _known_room(programme: Programme, name: str) -> str:
    """The room as the programme spells it. No name means no room."""
    return find_room(programme, name) if name else ""


Id = Annotated[str, StringConstraints(min_length=1, max_length=2000, pattern=r"^[^\x00]*$")]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^[^\x00-\x1f\x7f]*$")]
RoomName = Annotated[str, StringConstraints(max_length=500, pattern=r"^[^\x00]*$")]
Token = Annotated[str, StringConstraints(max_length=100, pattern=r"^[A-Za-z0-9_-]+$")]
Moment = Annotated[datetime, AfterValidator(_plausible), Field(description="Without an offset: on the event's clocks.")]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class PickIn(Input):
    """A null `level` takes the pick back. `showing` or `start` names one showing.

    `daily` asks for the activity every day. Of such a pick, a skip with a `day` (or a showing) drops only that day, and
    a like or must-go with a `day` brings it back. Dropped days stay dropped when only its level changes.
    """

    activity: Id
    level: Level | None = Level.LIKE
    start: Moment | None = None
    daily: bool = False
    showing: RoomName = ""
    day: date | None = None

    def to_pick(self, programme: Programme, earlier: Pick | None) -> Pick | None:
        if self.level is None:
            return None
        activity = programme.activity(self.activity)
        start = programme.clock.instant(self.start) if self.start else None
        if start and not showings_at(activity, start):
            raise DaywiseError(NoShowingAtTime(activity.title, start))
        named = known_showing(activity, self.showing).opens if self.showing else start
        pick = Pick(activity.id, self.level, start, self.daily, self.showing)
        if earlier and self.daily and self.level is not Level.SKIP:
            pick = replace(pick, except_days=earlier.except_days)
        day = self.day
        if day is None and named and self.level is Level.SKIP:
            day = programme.clock.day_of(named)
        if day is None:
            return pick
        programme.on(day)
        return on_day(earlier, pick, day)


class Picks(Input):
    picks: list[PickIn] = Field(max_length=MAX_PICKS)

    def to_picks(self, programme: Programme, earlier: Mapping[str, Pick]) -> dict[str, Pick | None]:
        picks: dict[str, Pick | None] = {}
        for one in self.picks:
            picks[one.activity] = one.to_pick(programme, picks.get(one.activity, earlier.get(one.activity)))
        return picks


class AppointmentIn(Input):
    """From `start` to `end`; or on one of the event's days, where 01:00 may be late at night, `since` to `until`."""

    title: Line
    start: Moment | None = None
    end: Moment | None = None
    day: date | None = None
    since: time | None = None
    until: time | None = None
    room: RoomName = ""

    def to_appointment(self, programme: Programme) -> Appointment:
        start, end = self._span(programme)
        programme.on(programme.clock.day_of(start))  # refuses a day on which nothing is on
        if end - start > timedelta(days=1):
            raise DaywiseError(AppointmentTooLong())
        title = self.title or phrase(UnnamedAppointment())
        return Appointment(title, start, end, _known_room(programme, self.room))

    def _span(self, programme: Programme) -> tuple[datetime, datetime]:
        clock = programme.clock
        match self.start, self.end, self.day, self.since, self.until:
            case datetime() as start, datetime() as end, None, None, None:
                return clock.instant(start), clock.instant(end)
            case None, None, date() as day, time() as since, time() as until:
                programme.on(day)  # also keeps out dates at which the arithmetic would overflow
                _check_wall_times(since, until)
                return clock.at(day, since), clock.at(day, until)
        raise DaywiseError(AppointmentTimesUnclear())


class WishesIn(Input):
    """The wishes to change; the others stay. Lengths of time are minutes, and times of day have no offset."""

    days: tuple[date, ...] = Field(default=(), max_length=MAX_DAYS)
    hours: tuple[Hours, ...] = Field(default=(), max_length=MAX_DAYS)
    budget: int | None = None
    start: RoomName = ""
    end: RoomName = ""
    breaks: tuple[Break, ...] = Field(default=(), max_length=MAX_BREAKS)
    appointments: tuple[AppointmentIn, ...] = Field(default=(), max_length=MAX_APPOINTMENTS)
    pace: Pace = Pace()
    buffer: int = 0
    leave_early: int = 0
    arrive_late: int = 0
    age: int | None = None
    max_price: float | None = None
    languages: tuple[Line, ...] = Field(default=(), max_length=50)
    prefer_unrecorded: bool = False
    fill: bool = False
    cohort: RoomName = ""
    fullness: Fullness = Fullness.NORMAL
    max_total: float | None = None
    night: int = Wishes().night
    meals: bool = True
    splits: tuple[Split, ...] = Field(default=(), max_length=MAX_APPOINTMENTS)

    def applied_to(self, wishes: Wishes, programme: Programme) -> Wishes:
        """`wishes` with the fields that were sent. Raises DaywiseError for a day or room that the programme lacks."""
        for day in (*self.days, *(hours.day for hours in self.hours if hours.day)):
            programme.on(day)
        spans: list[Hours | Break] = [*self.hours, *self.breaks]
        for span in spans:
            _check_wall_times(span.since, span.until)
            _check_order(span, programme)
        changed: dict[str, Any] = {name: getattr(self, name) for name in self.model_fields_set}
        for name in {"start", "end"} & changed.keys():
            changed[name] = _known_room(programme, changed[name])
        if self.cohort:
            changed["cohort"] = find_cohort(programme, self.cohort)
        if "appointments" in changed:
            changed["appointments"] = tuple(own.to_appointment(programme) for own in self.appointments)
        for name in {"breaks", "appointments", "splits"} & changed.keys():
            changed[name] = tuple(dict.fromkeys(changed[name]))  # the same one twice is a double tap
        return replace(wishes, **changed)


class Versioned(Input):
    version: int | None = Field(
        default=None, description="Refuse with 412 unless this is still the attendee's version."
    )


class UndoIn(Versioned):
    step: int | None = Field(default=None, description="The step that is meant, from a report; by default the last.")


class OfferIn(Input):
    offer: str = Field(max_length=100_000)


class Settings(Versioned):
    """What is left out stays as it is."""

    name: Line | None = Field(default=None, description="Shown to the holders of a share link.")
    consent: bool | None = Field(default=None, description="Whether the picks may go into the research export.")
    interests: list[Line] | None = Field(default=None, max_length=MAX_INTERESTS)
    wishes: WishesIn | None = None


class SessionRequest(Input):
    bearer: bool = Field(default=False, description="Answer with a token, and set no cookie.")


class SignUp(SessionRequest, Picks):
    picks: list[PickIn] = Field(default=[], max_length=MAX_PICKS)
    interests: list[Line] = Field(default=[], max_length=MAX_INTERESTS)
    wishes: WishesIn = WishesIn()


class Transfer(SessionRequest):
    token: Token


class Shared(Input):
    token: Token


class Late(Input):
    minutes: int = Field(ge=0, le=MAX_DELAY_MINUTES, description="How long until the attendee can set off.")
    room: RoomName = Field(default="", description="Where they are; by default where their last visit was.")

    def room_in(self, programme: Programme) -> str:
        return _known_room(programme, self.room)


class Full(Input):
    activity: Id


class Group(Input):
    friends: list[int] = Field(min_length=1, max_length=MAX_FRIENDS_IN_GROUP)


def distinct(interests: list[str]) -> tuple[str, ...]:
    """Without empty ones, and without repeats in another letter case."""
    return tuple({text.casefold(): text for text in interests if text}.values())
