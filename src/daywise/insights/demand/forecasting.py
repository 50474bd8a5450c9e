"""Demand before the doors open: draw a sample of the crowd, plan each person, and count where they go."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import blake2b
from itertools import islice

from daywise.evaluation.simulate import is_simulated
from daywise.guide import Guide
from daywise.insights.demand.attendance import Forecast, forecast_attendance
from daywise.insights.demand.clashes import Clash, find_clashes
from daywise.insights.demand.flows import Flow, count_flows
from daywise.insights.demand.sample import SAMPLE_SIZE, Sample
from daywise.insights.demand.swaps import Swap, find_swaps
from daywise.insights.demand.wants import wants
from daywise.insights.privacy import SMALLEST_GROUP
from daywise.planning import Effort
from daywise.programme import Attendee, Plan, Programme, Showing, Walks, Wishes

MAX_LISTED = 50
"""Of clashes, and of swaps. An organiser acts on the first few."""
EFFORT = Effort(work=0.01)
"""The last thousandths of a score take most of the search, and hardly move a count."""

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
        """People without a seat, over all showings."""
        return sum(forecast.over for forecast in self.showings)

    @property
    def has_capacities(self) -> bool:
        """Whether any showing is in a room whose seats are known."""
        return any(forecast.capacity is not None for forecast in self.showings)


def forecast(
    guide: Guide,
    expected: int | None = None,
    *,
    plans: Mapping[str, Plan] | None = None,
    followed: bool = False,
    wishes: Wishes = Wishes(),
    sample: int = SAMPLE_SIZE,
    smallest: int = SMALLEST_GROUP,
    seed: int = 0,
    progress: Progress | None = None,
    now: datetime | None = None,
) -> Demand:
    """The demand of the guide's crowd, scaled to `expected` people. It rests on at most `sample` plans.

    Args:
        plans: Ready-made plans of a random part of the crowd, by attendee. The sample is then drawn from these.
        followed: Whether people follow their plans to the letter. Otherwise they go to their picks, and to a
            recommendation only as often as its score says.
        now: No swap moves a showing that has begun by then.
    """
    drawn = Sample.draw(guide, expected, sample, smallest, seed, among=plans)
    return count_demand(guide, drawn, plan_sample(guide, drawn, plans, wishes, progress), followed, wishes, now)


def plan_sample(
    guide: Guide, sample: Sample, ready: Mapping[str, Plan] | None, wishes: Wishes, progress: Progress | None
) -> list[Plan]:
    """A plan for each, with as much effort as counting needs. The real people's may be `ready`."""
    given = [] if ready is None else [ready[person.id] for person in sample.real]
    people = sample.everyone[len(given) :]
    plans = guide.plan_everyone(people, wishes, effort=EFFORT)
    return given + list(progress(plans, len(people)) if progress else plans)


def count_demand(
    guide: Guide, sample: Sample, plans: Sequence[Plan], followed: bool, wishes: Wishes, now: datetime | None = None
) -> Demand:
    """The demand that a plan for each person of the sample adds up to."""
    programme = guide.programme
    walks = Walks(programme, wishes.pace)
    if not followed:
        plans = [_as_attended(plan, person) for plan, person in zip(plans, sample.everyone, strict=True)]
    showings = tuple(forecast_attendance(programme, sample, plans))
    return Demand(
        programme=programme,
        known=sample.known,
        planned=len(sample.real),
        expected=sample.expected,
        smallest=sample.smallest,
        simulated=is_simulated(guide.crowd),
        showings=showings,
        clashes=tuple(islice(find_clashes(programme, sample, walks), MAX_LISTED)),
        swaps=tuple(islice(find_swaps(programme, showings, sample.max_hidden, walks, now), MAX_LISTED)),
        room_flows=count_flows(sample, plans, {room.name: room.name for room in programme.rooms}),
        building_flows=count_flows(sample, plans, {room.name: room.building for room in programme.rooms}),
    )


def _as_attended(plan: Plan, person: Attendee) -> Plan:
    """The visits to the person's picks, and each recommendation with the probability that its score gives."""
    wanted = set(wants(person))
    attended = [
        visit
        for visit in plan.visits
        if visit.activity.id in wanted or _uniform(person.id, visit.activity.title) < visit.score
    ]
    return replace(plan, visits=tuple(attended))


def _uniform(person: str, title: str) -> float:
    """A random number from 0 to 1 that a revision leaves the same, so that a preview shows no change by chance."""
    digest = blake2b(ascii((person, title)).encode(), digest_size=4).digest()
    return int.from_bytes(digest) / 2**32
