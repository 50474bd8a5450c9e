"""Says why something that the attendee wanted is not in their plan."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from daywise.planning.builder import Draft
from daywise.planning.candidates import Barred
from daywise.programme import Activity, Level, Missed, Visit

NEAR_MISS = 15 * 60  # an overlap up to this is put in minutes, in case the attendee wants to bear it


class _Fixture(NamedTuple):
    name: str
    place: int
    start: int
    end: int


def missed(draft: Draft, visits: Sequence[Visit]) -> Iterator[Missed]:
    timetable, programme = draft.timetable, draft.timetable.programme
    planned = {(programme.index[visit.activity.id], visit.day) for visit in visits}
    made = {position for position, _ in planned}
    fixtures: list[_Fixture] = []
    for position, level in draft.levels.items():
        if level not in (Level.LIKE, Level.MUST) or (position in made and position not in draft.daily):
            continue
        rows = [row for row in draft.rows(position) if (position, timetable.days[timetable.day[row]]) not in planned]
        if rows or draft.named.get(position) == []:
            fixtures = fixtures or _fixtures(draft, visits)
            why = obstacle(draft, position, rows, fixtures)
            if position in made:
                days = dict.fromkeys(f"{timetable.days[timetable.day[row]]:%A}" for row in rows)
                why = f"on {', '.join(days)}: {why}"
            yield Missed(programme.activities[position], why)


def watch_later(draft: Draft, visits: Sequence[Visit], scores: Sequence[float]) -> Iterator[Activity]:
    """Recorded activities that are liked, or better than a visit that they clash with."""
    timetable, planned = draft.timetable, {visit.activity.id for visit in visits}
    rows = set(draft.stops.row[draft.wanted > 0].tolist())
    for visit in visits:
        clash = (timetable.opens < timetable.seconds(visit.end)) & (timetable.closes > timetable.seconds(visit.start))
        rows.update(row for row in clash.nonzero()[0].tolist() if scores[timetable.activity[row]] > visit.score)
    for position in dict.fromkeys(int(timetable.activity[row]) for row in sorted(rows)):
        activity = timetable.programme.activities[position]
        if activity.recorded and activity.id not in planned and draft.levels.get(position) != Level.SKIP:
            yield activity


def obstacle(draft: Draft, position: int, rows: Sequence[int] = (), fixtures: Sequence[_Fixture] = ()) -> str:
    """What stands in the way of the showing that comes closest, as a phrase that follows the title."""
    if not (rows := rows or draft.rows(position)):
        return "has no showing at the time that you picked"
    activity = draft.timetable.programme.activities[position]
    return min(_obstacle(draft, activity, row, fixtures) for row in rows)[1]


def _fixtures(draft: Draft, visits: Sequence[Visit]) -> list[_Fixture]:
    """What the plan was not free to move: suggestions would have given way."""
    timetable, options = draft.timetable, draft.options
    fixtures = [_Fixture(*duty[:4]) for duty in draft.progress.duties]
    for pause in draft.progress.pauses:
        if not pause.is_break:
            fixtures.append(_Fixture(pause.name, timetable.nowhere, pause.window[0], sum(pause.window[1:])))
    for visit in visits:
        if timetable.programme.index[visit.activity.id] in draft.levels:
            times = timetable.seconds(visit.start), timetable.seconds(visit.end)
            fixtures.append(_Fixture(f"“{visit.activity.title}”", options.place(visit.room), *times))
    return fixtures


def _obstacle(draft: Draft, activity: Activity, row: int, fixtures: Sequence[_Fixture]) -> tuple[float, str]:
    """How far off this showing is, and why."""
    timetable, options = draft.timetable, draft.options
    place, opens, closes = (int(column[row]) for column in (timetable.place, timetable.opens, timetable.closes))
    if barred := options.barred[row]:
        return 3e9, {
            Barred.HOURS: "is outside your hours",
            Barred.PRICE: f"costs {activity.price or 0:g}, which is over your limit",
            Barred.AGE: f"is for ages {activity.min_age} and up",
            Barred.LANGUAGE: f"is in another language ({activity.language})",
        }[barred]
    if timetable.showings[row] in draft.situation.full:
        return 1e9, "is full"
    if not draft.open[draft.stops.row == row].any():
        over = draft.situation.now and timetable.showings[row].closes <= draft.situation.now
        return 2e9, "is over" if over else "can no longer be reached in time"

    walks, buffer, clashes = options.walks.seconds, 60 * options.wishes.buffer, []
    for name, other, start, end in fixtures:
        leave = end + buffer + int(walks[other, place]) - opens  # how much too late that one ends
        reach = closes + buffer + int(walks[place, other]) - start  # how much too late this one ends
        if min(leave, reach) > 0:
            short = min(leave, reach)
            minutes = f"{-(-short // 60)} minute{'s' * (short > 60)}"
            if short > min(NEAR_MISS, (closes - opens) / 2) and start < closes and opens < end:
                clashes.append((short, f"clashes with {name}"))
            elif leave <= reach and start < end:
                clashes.append((short, f"you would have to leave {name} {minutes} early"))
            elif leave <= reach:
                clashes.append((short, f"you would arrive {minutes} late after {name}"))
            else:
                clashes.append((short, f"you would have to leave it {minutes} early for {name}"))
    if clashes:
        return (5e8, "finds no gap between your other picks") if timetable.drop_in[row] else max(clashes)
    for pause in draft.progress.pauses:
        if pause.window[0] < closes + NEAR_MISS and opens - NEAR_MISS < sum(pause.window[1:]):
            return 0, f"would leave no room for {pause.name}" + " or go over your time budget" * bool(
                options.wishes.budget
            )
    return (
        0,
        "does not fit your time budget"
        if options.wishes.budget is not None
        else "does not fit around your other picks",
    )
