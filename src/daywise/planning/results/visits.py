"""Turns timed stops into the visits of a plan."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from daywise.planning import messages
from daywise.planning.objective import Valuation
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import NO_ROW
from daywise.planning.problem.picks import Mask
from daywise.planning.results.alternatives import fallbacks
from daywise.planning.results.itinerary import Itinerary, TimedStops
from daywise.programme import Visit
from daywise.programme.messages import Message
from daywise.programme.plan import NO_REASON
from daywise.solver import Floats, Ints

Reasons = Callable[[Sequence[int]], Sequence[Message]]
"""Says why, for the activities at these positions. It is asked once a plan, since it may be slow to start."""


def plain_visits(itinerary: Itinerary, scores: Floats, valuation: Valuation) -> list[Visit]:
    """The past visits and those ahead. `scores` are by activity."""
    builder = itinerary.builder
    _, attended = itinerary.attended(valuation.value)
    return [*builder.progress.past, *_visits(builder, attended, scores, {}, {})]


def explained_visits(
    itinerary: Itinerary, scores: Floats, valuation: Valuation, reasons: Reasons | None
) -> list[Visit]:
    """As `plain_visits`, each with its reason and with the fallback that has the most merit."""
    builder = itinerary.builder
    index = builder.timetable.programme.index
    steps, spares = fallbacks(itinerary, valuation.merit)
    own_steps, attended = itinerary.attended(valuation.value)
    past = [(index[visit.activity.id], visit) for visit in builder.progress.past]
    ahead = builder.activity[np.append(attended.stop, spares.stop)].tolist()
    why = _ask(reasons, [*(position for position, _ in past), *ahead])
    why |= _planning_reasons(builder, attended.stop)

    last_talks = np.searchsorted(own_steps, steps, side="right") - 1  # a sitting has one fallback
    fallback_by_step = dict(zip(last_talks.tolist(), _visits(builder, spares, scores, why, {}), strict=True))
    visits = [replace(visit, reason=why.get(position, visit.reason)) for position, visit in past]
    return visits + _visits(builder, attended, scores, why, fallback_by_step)


def offered_visits(builder: ProblemBuilder, timed: TimedStops, scores: Floats, reasons: Reasons | None) -> list[Visit]:
    """Visits that are not in the plan, each with its reason."""
    return _visits(builder, timed, scores, _ask(reasons, builder.activity[timed.stop].tolist()), {})


def mark_steered(itinerary: Itinerary, visits: Sequence[Visit], unsteered: Ints, crowded: Mask) -> list[Visit]:
    """Marks the visits that took the place of a crowded one. `unsteered` is the route if nothing were crowded."""
    builder = itinerary.builder
    timetable = builder.timetable
    rows = builder.stops.row
    first_choices = unsteered[crowded[unsteered]]
    first_choice_ids = {timetable.programme.ids[position] for position in builder.activity[first_choices]}
    avoided = [timetable.showings[row] for row in np.setdiff1d(rows[first_choices], rows[itinerary.route])]
    chosen_anyway = {timetable.showings[row] for row in rows[unsteered] if row != NO_ROW}

    def is_steered(visit: Visit) -> bool:
        if visit.showing in chosen_anyway:
            return False
        in_its_slot = any(showing.opens < visit.end and visit.start < showing.closes for showing in avoided)
        return in_its_slot or visit.activity.id in first_choice_ids

    past = len(builder.progress.past)
    return [*visits[:past], *(replace(visit, steered=True) if is_steered(visit) else visit for visit in visits[past:])]


def _planning_reasons(builder: ProblemBuilder, stops: Ints) -> dict[int, Message]:
    """By position, for what is in the plan because of what it is or goes with, whatever its score."""
    activities = builder.timetable.programme.activities
    reasons: dict[int, Message] = {}
    for stop in stops[~builder.mandatory[stops]].tolist():
        position = int(builder.activity[stop])
        activity = activities[position]
        if position in builder.picks.completing:
            reasons[position] = messages.OtherPart(activities[builder.picks.completing[position]].title)
        elif position in builder.picks.levels:
            continue
        elif builder.wanted[stop]:
            daily = (activities[other] for other in builder.picks.daily)
            reasons[position] = messages.InPlaceOf(
                next(one.title for one in daily if one.daily_set == activity.daily_set)
            )
        elif activity.plenary:
            reasons[position] = messages.Plenary()
    return reasons


def _ask(reasons: Reasons | None, positions: Iterable[int]) -> dict[int, Message]:
    if reasons is None:
        return {}
    asked = list(set(positions) - {NO_ROW})
    return dict(zip(asked, reasons(asked), strict=True))


def _visits(
    builder: ProblemBuilder,
    timed: TimedStops,
    scores: Floats,
    why: Mapping[int, Message],
    fallback_by_step: Mapping[int, Visit],
) -> list[Visit]:
    """One for each stop that is not mandatory."""
    timetable = builder.timetable
    rows = builder.stops.row[timed.stop]
    ends = timed.free - builder.candidates.buffer
    timetabled = ~timetable.drop_in[rows]
    late = timetabled * (timed.start - timetable.opens[rows])
    early = timetabled * (timetable.closes[rows] - ends)
    # Lists, because reading an array by the element is slow, and this runs for every visit of a whole crowd.
    walk_minutes, late_minutes, early_minutes = (-(-np.array([timed.walk, late, early]) // 60)).tolist()
    activity = timetable.activity[rows]
    positions = activity.tolist()
    days = timetable.day[rows].tolist()
    start_times = timed.start.tolist()
    end_times = ends.tolist()
    own_scores = scores[activity].tolist()
    return [
        Visit(
            activity=timetable.programme.activities[positions[step]],
            showing=timetable.showings[row],
            day=timetable.days[days[step]],
            start=timetable.local(start_times[step]),
            end=timetable.local(end_times[step]),
            score=own_scores[step],
            walk=walk_minutes[step],
            late=late_minutes[step],
            early=early_minutes[step],
            reason=why.get(positions[step], NO_REASON),
            fallback=fallback_by_step.get(step),
        )
        for step, row in enumerate(rows.tolist())
        if row != NO_ROW
    ]
