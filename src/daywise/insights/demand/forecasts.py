"""How many will come to each showing, against the seats in its room."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from math import ceil

from daywise.insights.demand.sample import Sample, wants
from daywise.programme import Activity, Plan, Programme, Showing, Visit


@dataclass(frozen=True, slots=True)
class Forecast:
    """One showing, for the expected crowd. A figure is None where too few people are behind it.

    Attributes:
        wanted: People who pick the activity, whether or not they get to any of its showings.
        people: Those whose plans hold this showing, with a 90% range from `low` to `high`.
        at_once: The most in the room at a time. For a drop-in, it is fewer than `people`.
    """

    activity: Activity
    showing: Showing
    capacity: int | None
    wanted: int | None
    people: int | None = None
    low: int | None = None
    high: int | None = None
    at_once: int | None = None

    @property
    def over(self) -> int:
        """People beyond the room's capacity, where both are known."""
        return 0 if self.capacity is None else max(0, (self.at_once or 0) - self.capacity)


def forecasts(programme: Programme, sample: Sample, plans: Sequence[Plan]) -> Iterator[Forecast]:
    """Every showing but fillers, in time order."""
    seats, unseen = {room.name: room.capacity for room in programme.rooms}, sample.scale(0)
    wanted = sample.tally(sample.everyone, wants)
    coming = sample.tally(plans, lambda plan: ((visit.activity.id, visit.showing) for visit in plan.visits))
    drop_ins = defaultdict(list)
    for visit in (visit for plan in plans[: len(sample.real)] for visit in plan.visits if visit.showing.drop_in):
        drop_ins[visit.activity.id, visit.showing].append(visit)
    for activity, showing in (pair for day in programme.by_day.values() for pair in day if not pair[0].filler):
        about = activity, showing, seats.get(showing.room), wanted.get(activity.id, unseen)
        if (people := coming.get((activity.id, showing), unseen)) is None:
            yield Forecast(*about)
            continue
        spread_evenly = ceil(people * (showing.duration / (showing.closes - showing.opens)))
        peak = sample.scale(_peak(drop_ins[activity.id, showing])) or 0
        yield Forecast(*about, people, *sample.range(people), min(people, max(spread_evenly, peak)))


def _peak(visits: Sequence[Visit]) -> int:
    doors = sorted(door for visit in visits for door in ((visit.start, 1), (visit.end, -1)))
    return max(accumulate((step for _, step in doors), initial=0))
