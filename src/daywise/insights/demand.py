"""Demand before the doors open, from the plans of a sample of the crowd; and what a revision would do to it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from daywise.evaluation.simulate import is_simulated
from daywise.guide import Guide
from daywise.insights.clashes import Clash, clashes
from daywise.insights.flows import Flow, flows
from daywise.insights.forecasts import Forecast, forecasts
from daywise.insights.privacy import SMALLEST
from daywise.insights.sample import SAMPLE, Sample, wants
from daywise.insights.swaps import Swap, swaps
from daywise.programme import Crowd, Plan, Programme, Room, Showing, Walks, Wishes
from daywise.programme.revisions import Revision, diff

MOST_LISTED = 50
Progress = Callable[[Iterator[Plan], int], Iterable[Plan]]
"""Passes on the plans as they are made, given how many there will be."""


@dataclass(frozen=True, slots=True)
class Demand:
    """Figures for a crowd of `expected`, from the plans of `planned` of the `known` people.

    Counts of real people below `smallest` are left out, and the others are rounded to multiples of it.

    Attributes:
        simulated: Whether the picks come from the simulator.
    """

    programme: Programme
    known: int
    planned: int
    expected: int
    smallest: int
    simulated: bool
    showings: tuple[Forecast, ...]
    clashes: tuple[Clash, ...]
    swaps: tuple[Swap, ...]
    room_flows: tuple[Flow, ...]
    building_flows: tuple[Flow, ...]

    @property
    def crowded(self) -> frozenset[Showing]:
        """The showings that are forecast to overflow, as `Situation.crowded` takes them."""
        return frozenset(forecast.showing for forecast in self.showings if forecast.over)

    @property
    def seats_short(self) -> int:
        return sum(forecast.over for forecast in self.showings)


@dataclass(frozen=True, slots=True)
class Preview:
    """The same people's plans under two programmes. `better` and `worse` count those who fit more or fewer picks."""

    revision: Revision
    before: Demand
    after: Demand
    better: int | None
    worse: int | None


def forecast(
    guide: Guide,
    expected: int | None = None,
    *,
    wishes: Wishes = Wishes(),
    sample: int = SAMPLE,
    smallest: int = SMALLEST,
    seed: int = 0,
    progress: Progress = lambda plans, _: plans,
) -> Demand:
    """The demand of the guide's crowd, scaled to `expected` people. It makes at most `sample` plans."""
    people = Sample.draw(guide, expected, sample, smallest, seed)
    return _demand(guide, people, wishes, progress)[0]


def preview(
    guide: Guide,
    revised: Programme,
    expected: int | None = None,
    *,
    wishes: Wishes = Wishes(),
    sample: int = SAMPLE,
    smallest: int = SMALLEST,
    seed: int = 0,
    progress: Progress = lambda plans, _: plans,
) -> Preview:
    """The demand before and after a revision. Raises DaywiseError if `revised` is another event.

    Rooms of which `revised` gives only the name keep what is known of them, and so do the walks.
    """
    rooms = {room.name: room for room in guide.programme.rooms}
    rooms |= {room.name: room for room in revised.rooms if room.name not in rooms or room != Room(room.name)}
    revised = replace(revised, rooms=tuple(rooms.values()), travel=revised.travel or guide.programme.travel)
    revision = diff(guide.programme, revised)
    people = Sample.draw(guide, expected, sample, smallest, seed)
    before, had = _demand(guide, people, wishes, progress)
    later = guide.revised(_carried(guide.crowd, revision))
    after, have = _demand(later, people.changed(revision.carry), wishes, progress)
    better, worse = (people.scale(int(np.count_nonzero(changed))) for changed in (have > had, have < had))
    return Preview(revision, before, after, better, worse)


def _demand(guide: Guide, sample: Sample, wishes: Wishes, progress: Progress) -> tuple[Demand, np.ndarray]:
    """With how many of their picks each real person gets to."""
    programme, walks = guide.programme, Walks(guide.programme, wishes.pace)
    plans = list(progress(guide.plan_everyone(sample.everyone, wishes), len(sample.everyone)))
    showings = tuple(forecasts(programme, sample, plans))
    demand = Demand(
        programme,
        sample.known,
        len(sample.real),
        sample.expected,
        sample.smallest,
        is_simulated(guide.crowd),
        showings,
        tuple(islice(clashes(programme, sample, walks), MOST_LISTED)),
        tuple(islice(swaps(programme, showings, sample.hidden_most, walks), MOST_LISTED)),
        flows(sample, plans, {room.name: room.name for room in programme.rooms}),
        flows(sample, plans, {room.name: room.building for room in programme.rooms}),
    )
    visited = ({visit.activity.id for visit in plan.visits} for plan in plans)
    return demand, np.array([len(own.intersection(wants(p))) for p, own in zip(sample.real, visited, strict=False)])


def _carried(crowd: Crowd, revision: Revision) -> Crowd:
    """The crowd's levels in the new programme, for its scorer to learn from, without building each attendee."""
    new = revision.new
    moved = np.array([new.index.get(revision.ids.get(name, ""), -1) for name in crowd.programme.ids], np.int32)
    activity = moved[crowd.activity]
    kept = activity >= 0
    return replace(
        crowd, programme=new, who=crowd.who[kept], activity=activity[kept], level=crowd.level[kept], details={}
    )
