"""Says why something that the attendee wanted is not in their plan."""

from collections.abc import Container, Iterator, Sequence
from enum import IntEnum
from math import ceil
from typing import NamedTuple

from daywise.planning import messages
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import Barred
from daywise.planning.problem.splits import changeover
from daywise.programme import Activity, Level, Missed, Showing, Split, State, Visit
from daywise.programme.messages import Message
from daywise.programme.plan import SplitOffer
from daywise.solver import Floats

NEAR_MISS = 15 * 60  # an overlap up to this is put in minutes, in case the attendee wants to bear it
SPLIT_LENGTHS = range(30 * 60, 150 * 60 + 1)  # seconds; half of anything shorter or longer is no fair offer
UNAVAILABLE = {State.SOLD_OUT: messages.SoldOut(), State.BY_INVITATION: messages.ByInvitation()}


class _Severity(IntEnum):
    """How hard an obstacle is to get around. Of an activity's showings, the one that comes closest is explained."""

    SQUEEZED_OUT = 0
    RELATED = 1
    CLASH = 2
    NO_GAP = 3
    FULL = 4
    TOO_LATE = 5
    BARRED = 6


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
    visit: Visit | None = None


def missed(builder: ProblemBuilder, visits: Sequence[Visit], steered_from: Container[int] = ()) -> Iterator[Missed]:
    """The likes and must-gos that are not in the plan, and the daily ones that are not in it every day.

    Args:
        steered_from: The positions that the plan would hold if their rooms were not crowded.
    """
    timetable = builder.timetable
    picks = builder.picks
    planned = {(timetable.programme.index[visit.activity.id], visit.day) for visit in visits}
    visited = {position for position, _ in planned}
    seen_shows = {visit.activity.one_of for visit in visits if visit.activity.cohort} - {""}  # at their own seating
    fixtures: list[_Fixture] = []
    for position, level in picks.levels.items():
        satisfied = position in visited and position not in picks.daily
        activity = timetable.programme.activities[position]
        satisfied |= activity.one_of in seen_shows and activity.cohort not in ("", builder.cohort)
        if satisfied or level not in (Level.LIKE, Level.MUST):
            continue
        rows = [row for row in builder.rows(position) if (position, timetable.date_of(row)) not in planned]
        if level is Level.MUST and position not in visited:
            rows = rows or list(picks.named.get(position, timetable.rows[position]))  # on a day that is not planned
        if rows or picks.names_lost_showing(position):
            fixtures = fixtures or _fixtures(builder, visits)
            why = messages.ExpectedFull() if position in steered_from else obstacle(builder, rows, fixtures, visits)
            if position in visited:
                why = messages.OnDays(tuple(dict.fromkeys(map(timetable.date_of, rows))), why)
            yield Missed(activity, why, _split_offer(builder, rows, fixtures))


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


def obstacle(
    builder: ProblemBuilder, rows: Sequence[int], fixtures: Sequence[_Fixture] = (), visits: Sequence[Visit] = ()
) -> Message:
    """What stands in the way of the one of an activity's timetable rows that comes closest."""
    if not rows:
        return messages.NoSuchShowing()
    return min((_obstacle(builder, row, fixtures, visits) for row in rows), key=_Obstacle.size).message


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
            fixtures.append(_Fixture(name, place, timetable.seconds(visit.start), timetable.seconds(visit.end), visit))
    return fixtures


def _obstacle(builder: ProblemBuilder, row: int, fixtures: Sequence[_Fixture], visits: Sequence[Visit]) -> _Obstacle:
    timetable = builder.timetable
    showing = timetable.showings[row]
    activity = timetable.programme.activities[timetable.activity[row]]
    if barred := builder.candidates.barred[row]:
        return _Obstacle(_Severity.BARRED, _why_barred(activity, showing, Barred(barred)))
    if showing in builder.situation.full:
        return _Obstacle(_Severity.FULL, messages.Full())
    if not builder.open[builder.stops.row == row].any():
        if not showing.state.available:
            return _Obstacle(_Severity.FULL, UNAVAILABLE[showing.state])
        if builder.cohort and activity.cohort not in ("", builder.cohort):
            return _Obstacle(_Severity.BARRED, messages.OtherCohort(activity.cohort))
        now = builder.situation.now
        is_over = now is not None and showing.closes <= now
        return _Obstacle(_Severity.TOO_LATE, messages.Over() if is_over else messages.OutOfReach())
    for visit in visits:
        if _are_alternatives(activity, visit.activity, same_day=visit.day == timetable.date_of(row)):
            return _Obstacle(_Severity.RELATED, messages.HasAlternative(visit.activity.title))
    clashes = [clash for fixture in fixtures if (clash := _clash(builder, row, fixture))]
    if not clashes:
        return _Obstacle(_Severity.SQUEEZED_OUT, _why_squeezed_out(builder, row, visits))
    if timetable.drop_in[row]:
        return _Obstacle(_Severity.NO_GAP, messages.NoGap())
    return max(clashes, key=_Obstacle.size)


def _are_alternatives(one: Activity, other: Activity, *, same_day: bool) -> bool:
    same_set = bool(one.one_of) and one.one_of == other.one_of
    same_part = bool(one.series) and (one.series, one.part) == (other.series, other.part)
    same_daily_set = same_day and bool(one.daily_set) and one.daily_set == other.daily_set
    return one.id != other.id and (same_set or same_part or same_daily_set)


def _split_offer(builder: ProblemBuilder, rows: Sequence[int], fixtures: Sequence[_Fixture]) -> SplitOffer | None:
    """Part of each, where one visit alone is in the way and both are of a kind that people come and go at."""
    timetable = builder.timetable
    for row in rows:
        in_the_way = [fixture.visit for fixture in fixtures if _clash(builder, row, fixture)]
        visit = in_the_way[0] if len(in_the_way) == 1 else None
        if visit is None or visit in builder.progress.past or not builder.open[builder.stops.row == row].any():
            continue
        other = timetable.rows_of[visit.showing][0]
        if visit.late or visit.early or not (_can_be_halved(builder, row) and _can_be_halved(builder, other)):
            continue
        ways = []
        for first, second in ((row, other), (other, row)):
            if times := changeover(timetable, first, second, builder.candidates.between(first, second)):
                ways.append((times, first, second))
        if ways:
            times, first, second = max(ways, key=lambda way: way[0].share)
            activities = timetable.programme.activities
            return SplitOffer(
                Split(timetable.showings[first].id, timetable.showings[second].id),
                first=activities[timetable.activity[first]],
                second=activities[timetable.activity[second]],
                leave=timetable.local(times.leave),
                arrive=timetable.local(times.arrive),
            )
    return None


def _can_be_halved(builder: ProblemBuilder, row: int) -> bool:
    """Not where one has a seat of one's own, as at a game or a class, nor at a meal."""
    timetable = builder.timetable
    showing = timetable.showings[row]
    activity = timetable.programme.activities[timetable.activity[row]]
    reserved = showing.seats or showing.state is not State.OPEN or timetable.price[row]
    related = activity.series or activity.daily_set or activity.one_of
    return not (reserved or related) and int(timetable.duration[row]) in SPLIT_LENGTHS


def _why_barred(activity: Activity, showing: Showing, barred: Barred) -> Message:
    match barred:
        case Barred.PRICE:
            return messages.OverPrice(activity.price_of(showing) or 0)
        case Barred.TOTAL:
            return messages.OverTotal(activity.price_of(showing) or 0)
        case Barred.TOO_OLD:
            return messages.OverAge(activity.max_age or 0)
        case Barred.CANCELLED:
            return messages.CalledOff()
        case Barred.DAY:
            return messages.OnAnotherDay()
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


def _why_squeezed_out(builder: ProblemBuilder, row: int, visits: Sequence[Visit]) -> Message:
    """The likeliest cause, where no one fixture is in the way."""
    activities = builder.timetable.programme.activities
    position = builder.timetable.activity[row]
    price = float(builder.timetable.price[row])
    max_total = builder.candidates.wishes.max_total
    if price and max_total is not None and price + sum(visit.price or 0 for visit in visits) > max_total:
        return messages.OverTotal(price)
    activity = activities[position]
    planned = {visit.activity.id for visit in visits}
    for other in (activities[picked] for picked in builder.picks.levels if activity.series):
        needed = other.part < activity.part or (activity.all_parts and other.part > activity.part)
        if other.series == activity.series and needed and other.id not in planned:
            return messages.NeedsOtherPart(other.title)
    budget = builder.candidates.wishes.budget
    since = builder.timetable.opens[row] - NEAR_MISS
    until = builder.timetable.closes[row] + NEAR_MISS
    for required in builder.progress.breaks:
        if required.window.earliest < until and since < required.latest_end:
            kind = messages.NoRoomForBreakOrOverBudget if budget else messages.NoRoomForBreak
            return kind(required.name)
    return messages.DoesNotFit() if budget is None else messages.OverBudget()
