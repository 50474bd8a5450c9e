"""Demand before the doors open, from the plans of a sample of the crowd; and what a revision would do to it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import blake2b
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from daywise.evaluation.simulate import is_simulated
from daywise.guide import Guide
from daywise.insights.demand.clashes import Clash, clashes
from daywise.insights.demand.flows import Flow, flows
from daywise.insights.demand.forecasts import Forecast, forecasts
from daywise.insights.demand.sample import SAMPLE, Sample, wants
from daywise.insights.demand.swaps import Swap, swaps
from daywise.insights.privacy import SMALLEST
from daywise.planning import Effort
from daywise.programme import Attendee, Crowd, Plan, Programme, Room, Showing, Visit, Walks, Wishes
from daywise.programme.revisions import Revision, diff

MOST_LISTED = 50
EFFORT = Effort(work=0.1)  # The last thousandth of a score takes most of the search, and hardly moves a count.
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
    plans: Mapping[str, Plan] | None = None,
    followed: bool = False,
    wishes: Wishes = Wishes(),
    sample: int = SAMPLE,
    smallest: int = SMALLEST,
    seed: int = 0,
    progress: Progress = lambda plans, _: plans,
) -> Demand:
    """The demand of the guide's crowd, scaled to `expected` people. It rests on at most `sample` plans.

    Args:
        plans: Ready-made plans of a random part of the crowd, by attendee. The sample is then drawn from these.
        followed: Whether people follow their plans to the letter. Otherwise they go to their picks, and to a
            recommendation only as often as its score says.
    """
    people = Sample.draw(guide, expected, sample, smallest, seed, among=plans)
    ready = [] if plans is None else [plans[person.id] for person in people.real]
    rest = people.everyone[len(ready) :]
    made = [*ready, *progress(guide.plan_everyone(rest, wishes, effort=EFFORT), len(rest))]
    return _demand(guide, people, made, followed, wishes)


def preview(
    guide: Guide,
    revised: Programme,
    expected: int | None = None,
    *,
    followed: bool = False,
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
    revision, drawn = diff(guide.programme, revised), Sample.draw(guide, expected, sample, smallest, seed)

    def outcome(guide: Guide, people: Sample) -> tuple[Demand, NDArray[np.int64]]:
        plans = list(progress(guide.plan_everyone(people.everyone, wishes, effort=EFFORT), len(people.everyone)))
        visited = ({visit.activity.id for visit in plan.visits} for plan in plans)
        fitted = [len(own.intersection(wants(person))) for person, own in zip(people.real, visited, strict=False)]
        return _demand(guide, people, plans, followed, wishes), np.array(fitted)

    before, had = outcome(guide, drawn)
    after, have = outcome(guide.revised(_carried(guide.crowd, revision)), drawn.changed(revision.carry))
    better, worse = (drawn.scale(int(changed.sum())) for changed in (have > had, have < had))
    return Preview(revision, before, after, better, worse)


def _demand(guide: Guide, sample: Sample, plans: list[Plan], followed: bool, wishes: Wishes) -> Demand:
    programme, walks = guide.programme, Walks(guide.programme, wishes.pace)
    plans = plans if followed else list(map(_kept_to, plans, sample.everyone))
    showings = tuple(forecasts(programme, sample, plans))
    return Demand(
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


def _kept_to(plan: Plan, person: Attendee) -> Plan:
    """The person's picks, and each recommendation by a throw of the dice that stays the same in a revision."""
    wanted = set(wants(person))

    def goes(visit: Visit) -> bool:
        throw = blake2b(ascii((person.id, visit.activity.title)).encode(), digest_size=4).digest()
        return visit.activity.id in wanted or int.from_bytes(throw) < visit.score * 2**32

    return replace(plan, visits=tuple(filter(goes, plan.visits)))


def _carried(crowd: Crowd, revision: Revision) -> Crowd:
    """The crowd's levels in the new programme, for its scorer to learn from, without building each attendee."""
    new = revision.new
    moved = np.array([new.index.get(revision.ids.get(name, ""), -1) for name in crowd.programme.ids], np.int32)
    activity = moved[crowd.activity]
    kept = activity >= 0
    return replace(
        crowd, programme=new, who=crowd.who[kept], activity=activity[kept], level=crowd.level[kept], details={}
    )
