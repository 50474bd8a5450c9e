"""How many will come to each showing, against the seats in its room."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain
from math import ceil

from daywise.insights.demand.sample import Sample
from daywise.insights.demand.wants import wants
from daywise.programme import Activity, Plan, Programme, Showing, State, Visit


@dataclass(frozen=True, slots=True)
class Forecast:
    """One showing, for the expected crowd. A figure is None where too few people are behind it.

    Attributes:
        capacity: The showing's own seats, or else its room's.
        wanted: People who pick the activity, whether or not they get to any of its showings.
        people: Those whose plans hold this showing, with a 90% range from `low` to `high`.
        at_once: The most in the room at a time. For a drop-in, it is fewer than `people`.
    """

    activity: Activity
    showing: Showing
    capacity: int | None = None
    wanted: int | None = None
    people: int | None = None
    low: int | None = None
    high: int | None = None
    at_once: int | None = None

    @property
    def over(self) -> int:
        """People beyond the seats, where both are known."""
        if self.capacity is None or self.at_once is None:
            return 0
        return max(0, self.at_once - self.capacity)


def forecast_attendance(programme: Programme, sample: Sample, plans: Sequence[Plan]) -> Iterator[Forecast]:
    """Every showing but fillers and cancelled ones, in time order."""
    capacities = {room.name: room.capacity for room in programme.rooms}
    nobody = sample.scale(0)  # None, unless small groups are shown
    wanted = sample.tally(sample.everyone, wants)
    coming = sample.tally(plans, lambda plan: (visit.showing for visit in plan.visits))
    drop_in_visits = _drop_in_visits(plans[: len(sample.real)])

    for activity, showing in chain.from_iterable(programme.by_day.values()):
        if activity.filler or showing.state is State.CANCELLED:
            continue
        seats = capacities.get(showing.room) if showing.seats is None else showing.seats
        forecast = Forecast(activity, showing, seats, wanted.get(activity.id, nobody))
        people = coming.get(showing, nobody)
        if people is not None:
            low, high = sample.interval(people)
            if_spread_evenly = ceil(people * (showing.duration / (showing.closes - showing.opens)))
            planned_peak = sample.scale(_peak(drop_in_visits[showing])) or 0
            at_once = min(people, max(if_spread_evenly, planned_peak))
            forecast = replace(forecast, people=people, low=low, high=high, at_once=at_once)
        yield forecast


def _drop_in_visits(plans: Sequence[Plan]) -> defaultdict[Showing, list[Visit]]:
    visits = defaultdict(list)
    for plan in plans:
        for visit in plan.visits:
            if visit.showing.drop_in:
                visits[visit.showing].append(visit)
    return visits


def _peak(visits: Sequence[Visit]) -> int:
    """The most of these visits that are under way at one time."""
    arrivals = [(visit.start, 1) for visit in visits]
    departures = [(visit.end, -1) for visit in visits]
    return max(accumulate((step for _, step in sorted(arrivals + departures)), initial=0))
