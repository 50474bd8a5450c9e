"""Says why something that the attendee wanted is not in their plan."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from math import ceil
from typing import NamedTuple

from daywise.planning import messages
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import Barred
from daywise.programme import Activity, Level, Missed, Visit
from daywise.programme.messages import Message
from daywise.solver import Floats

NEAR_MISS = 15 * 60  # an overlap up to this is put in minutes, in case the attendee wants to bear it


class _Severity(IntEnum):
    """How hard an obstacle is to get around. Of an activity's showings, the one that comes closest is explained."""

    SQUEEZED_OUT = 0
    CLASH = 1
    NO_GAP = 2
    FULL = 3
    TOO_LATE = 4
    BARRED = 5


class _Obstacle(NamedTuple):
    severity: _Severity
    message: Message
    overlap: int = 0  # in seconds, for a clash

    def size(self) -> tuple[int, int, str]:
        """The words only break ties, so that the order of the showings makes no difference."""
        return self.severity, self.overlap, str(self.message)


class _Fixture(NamedTuple):
    """What the plan was not free to move. A suggestion is none, since it would have given way."""

    name: Message
    place: int
    start: int
    end: int


def missed(builder: ProblemBuilder, visits: Sequence[Visit]) -> Iterator[Missed]:
    """The likes and must-gos that are not in the plan, and the daily ones that are not in it every day."""
    timetable = builder.timetable
    picks = builder.picks
    planned = {(timetable.programme.index[visit.activity.id], visit.day) for visit in visits}
    visited = {position for position, _ in planned}
    fixtures: list[_Fixture] = []
    for position, level in picks.levels.items():
        satisfied = position in visited and position not in picks.daily
        if satisfied or level not in (Level.LIKE, Level.MUST):
            continue
        rows = [row for row in builder.rows(position) if (position, timetable.date_of(row)) not in planned]
        if rows or picks.names_lost_showing(position):
            fixtures = fixtures or _fixtures(builder, visits)
            why = obstacle(builder, rows, fixtures)
            if position in visited:
                why = messages.OnDays(tuple(dict.fromkeys(map(timetable.date_of, rows))), why)
            yield Missed(timetable.programme.activities[position], why)


def watch_later(builder: ProblemBuilder, visits: Sequence[Visit], scores: Floats) -> Iterator[Activity]:
    """Recorded activities that are liked, or better than a visit that they clash with."""
    timetable = builder.timetable
    row_scores = scores[timetable.activity]
    rows = set(builder.stops.row[builder.wanted > 0].tolist())
    for visit in visits:
        clash = (timetable.opens < timetable.seconds(visit.end)) & (timetable.closes > timetable.seconds(visit.start))
        rows.update((clash & (row_scores > visit.score)).nonzero()[0].tolist())
    planned = {visit.activity.id for visit in visits}
    for position in dict.fromkeys(int(timetable.activity[row]) for row in sorted(rows)):
        activity = timetable.programme.activities[position]
        if activity.recorded and activity.id not in planned and builder.picks.levels.get(position) != Level.SKIP:
            yield activity


def obstacle(builder: ProblemBuilder, rows: Sequence[int], fixtures: Sequence[_Fixture] = ()) -> Message:
    """What stands in the way of the one of an activity's timetable rows that comes closest."""
    if not rows:
        return messages.NoSuchShowing()
    return min((_obstacle(builder, row, fixtures) for row in rows), key=_Obstacle.size).message


def _fixtures(builder: ProblemBuilder, visits: Sequence[Visit]) -> list[_Fixture]:
    timetable = builder.timetable
    fixtures = [_Fixture(stop.name, stop.place, stop.start, stop.end) for stop in builder.progress.mandatory_stops]
    for required in builder.progress.breaks:
        if required.is_appointment:
            fixtures.append(_Fixture(required.name, timetable.nowhere, required.window.earliest, required.latest_end))
    for visit in visits:
        if timetable.programme.index[visit.activity.id] in builder.picks.levels:
            name = messages.YourVisit(visit.activity.title)
            place = builder.candidates.place(visit.room)
            fixtures.append(_Fixture(name, place, timetable.seconds(visit.start), timetable.seconds(visit.end)))
    return fixtures


def _obstacle(builder: ProblemBuilder, row: int, fixtures: Sequence[_Fixture]) -> _Obstacle:
    timetable = builder.timetable
    showing = timetable.showings[row]
    if barred := builder.candidates.barred[row]:
        activity = timetable.programme.activities[timetable.activity[row]]
        return _Obstacle(_Severity.BARRED, _why_barred(activity, Barred(barred)))
    if showing in builder.situation.full:
        return _Obstacle(_Severity.FULL, messages.Full())
    if not builder.open[builder.stops.row == row].any():
        now = builder.situation.now
        is_over = now is not None and showing.closes <= now
        return _Obstacle(_Severity.TOO_LATE, messages.Over() if is_over else messages.OutOfReach())
    clashes = [clash for fixture in fixtures if (clash := _clash(builder, row, fixture))]
    if not clashes:
        return _Obstacle(_Severity.SQUEEZED_OUT, _why_squeezed_out(builder, row))
    if timetable.drop_in[row]:
        return _Obstacle(_Severity.NO_GAP, messages.NoGap())
    return max(clashes, key=_Obstacle.size)


def _why_barred(activity: Activity, barred: Barred) -> Message:
    match barred:
        case Barred.PRICE:
            return messages.OverPrice(activity.price or 0)
        case Barred.AGE:
            return messages.UnderAge(activity.min_age or 0)
        case Barred.LANGUAGE:
            return messages.OtherLanguage(activity.language)
        case _:
            return messages.OutsideHours()


def _clash(builder: ProblemBuilder, row: int, fixture: _Fixture) -> _Obstacle | None:
    """None if there is time for both, in one order or the other."""
    timetable = builder.timetable
    walks = builder.candidates.walks.seconds
    buffer = builder.candidates.buffer
    place = timetable.place[row]
    opens = int(timetable.opens[row])
    closes = int(timetable.closes[row])
    short_if_after = fixture.end + buffer + int(walks[fixture.place, place]) - opens
    short_if_before = closes + buffer + int(walks[place, fixture.place]) - fixture.start
    overlap = min(short_if_after, short_if_before)
    if overlap <= 0:
        return None

    minutes = messages.Minutes(ceil(overlap / 60))
    at_the_same_time = fixture.start < closes and opens < fixture.end
    message: Message
    if at_the_same_time and overlap > min(NEAR_MISS, (closes - opens) / 2):
        message = messages.Clashes(fixture.name)
    elif short_if_before < short_if_after:
        message = messages.LeaveEarly(fixture.name, minutes)
    elif fixture.start < fixture.end:
        message = messages.LeaveOtherEarly(fixture.name, minutes)
    else:  # the day's start takes no time, so it cannot be left early
        message = messages.ArriveLate(fixture.name, minutes)
    return _Obstacle(_Severity.CLASH, message, overlap)


def _why_squeezed_out(builder: ProblemBuilder, row: int) -> Message:
    """The likeliest cause, where no one fixture is in the way."""
    budget = builder.candidates.wishes.budget
    since = builder.timetable.opens[row] - NEAR_MISS
    until = builder.timetable.closes[row] + NEAR_MISS
    for required in builder.progress.breaks:
        if required.window.earliest < until and since < required.latest_end:
            kind = messages.NoRoomForBreakOrOverBudget if budget else messages.NoRoomForBreak
            return kind(required.name)
    return messages.DoesNotFit() if budget is None else messages.OverBudget()
