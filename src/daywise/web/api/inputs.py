"""What the API accepts, and its check against the programme."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta
from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from daywise.programme import (
    Appointment,
    Break,
    DaywiseError,
    Hours,
    Level,
    Pace,
    Pick,
    Programme,
    Wishes,
    find_room,
)
from daywise.programme.wishes import MOST_APPOINTMENTS, MOST_BREAKS
from daywise.service.plans import MOST_PICKS

MOST_INTERESTS = 30


def _plausible(moment: datetime) -> datetime:
    if not 1900 < moment.year < 3000:
        raise DaywiseError(f"the year {moment.year} is out of range")
    return moment


Id = Annotated[str, StringConstraints(min_length=1, max_length=2000, pattern=r"^[^\x00]*$")]
Line = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100, pattern=r"^[^\x00-\x1f\x7f]*$")]
RoomName = Annotated[str, StringConstraints(max_length=500)]
Token = Annotated[str, StringConstraints(max_length=100, pattern=r"^[A-Za-z0-9_-]+$")]
Moment = Annotated[datetime, AfterValidator(_plausible), Field(description="Without an offset: on the event's clocks.")]


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class PickIn(Input):
    """A null `level` takes the pick back. `start` names one showing; `daily` asks for the activity every day."""

    activity: Id
    level: Level | None = Level.LIKE
    start: Moment | None = None
    daily: bool = False

    def pick(self, programme: Programme) -> Pick | None:
        if self.level is None:
            return None
        activity, start = programme.activity(self.activity), self.start and programme.clock.instant(self.start)
        if start and all(showing.opens != start for showing in activity.showings):
            raise DaywiseError(f"“{activity.title}” has no showing that starts at {start:%Y-%m-%d %H:%M}")
        return Pick(activity.id, self.level, start, self.daily)


class Picks(Input):
    picks: list[PickIn] = Field(max_length=MOST_PICKS)

    def of(self, programme: Programme) -> dict[str, Pick | None]:
        return {one.activity: one.pick(programme) for one in self.picks}


class AppointmentIn(Input):
    title: Line
    start: Moment
    end: Moment
    room: RoomName = ""

    def appointment(self, programme: Programme) -> Appointment:
        start, end = programme.clock.instant(self.start), programme.clock.instant(self.end)
        programme.on(programme.clock.day_of(start))
        if end - start > timedelta(days=1):
            raise DaywiseError("an appointment can last at most a day")
        return Appointment(self.title or "Appointment", start, end, self.room and find_room(programme, self.room))


class WishesIn(Input):
    """The wishes to change; the others stay. Lengths of time are minutes, and times of day have no offset."""

    days: tuple[date, ...] = Field(default=(), max_length=400)
    hours: tuple[Hours, ...] = Field(default=(), max_length=400)
    budget: int | None = None
    start: RoomName = ""
    end: RoomName = ""
    breaks: tuple[Break, ...] = Field(default=(), max_length=MOST_BREAKS)
    appointments: tuple[AppointmentIn, ...] = Field(default=(), max_length=MOST_APPOINTMENTS)
    pace: Pace = Pace()
    buffer: int = 0
    leave_early: int = 0
    arrive_late: int = 0
    age: int | None = None
    max_price: float | None = None
    languages: tuple[Line, ...] = Field(default=(), max_length=50)
    prefer_unrecorded: bool = False
    fill: bool = False

    def over(self, wishes: Wishes, programme: Programme) -> Wishes:
        for day in (*self.days, *(hours.day for hours in self.hours if hours.day)):
            programme.on(day)
        spans: list[Hours | Break] = [*self.hours, *self.breaks]
        if any(wall != time(wall.hour, wall.minute) for span in spans for wall in (span.since, span.until)):
            raise DaywiseError("give times of day as hours and minutes, without an offset")
        changed: dict[str, Any] = {name: getattr(self, name) for name in self.model_fields_set}
        for name in {"start", "end"} & changed.keys():
            changed[name] = changed[name] and find_room(programme, changed[name])
        if "appointments" in changed:
            changed["appointments"] = tuple(own.appointment(programme) for own in self.appointments)
        return replace(wishes, **changed)


class Seen(Input):
    version: int | None = Field(
        default=None, description="Refuse with 412 unless this is still the attendee's version."
    )


class Settings(Seen):
    """What is left out stays as it is."""

    name: Line | None = Field(default=None, description="Shown to the holders of a share link.")
    consent: bool | None = Field(default=None, description="Whether the picks may go into the research export.")
    interests: list[Line] | None = Field(default=None, max_length=MOST_INTERESTS)
    wishes: WishesIn | None = None


class Entrance(Input):
    bearer: bool = Field(default=False, description="Answer with a token, and set no cookie.")


class SignUp(Entrance, Picks):
    picks: list[PickIn] = Field(default=[], max_length=MOST_PICKS)
    interests: list[Line] = Field(default=[], max_length=MOST_INTERESTS)
    wishes: WishesIn = WishesIn()


class Transfer(Entrance):
    token: Token


class Shared(Input):
    token: Token


class Late(Input):
    minutes: int = Field(ge=0, le=720, description="How long until the attendee can set off.")
    room: RoomName = Field(default="", description="Where they are; by default where their last visit was.")


class Full(Input):
    activity: Id


class Group(Input):
    friends: list[int] = Field(min_length=1, max_length=7)


def distinct(interests: list[str]) -> tuple[str, ...]:
    return tuple({text.casefold(): text for text in interests if text}.values())
