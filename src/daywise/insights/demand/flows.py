"""How the crowd moves between places at each changeover."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from daywise.insights.demand.sample import Sample
from daywise.programme import Plan

LONGEST_GAP = timedelta(hours=1)  # After a longer one, people come from lunch and not from their last room.


@dataclass(frozen=True, slots=True)
class Flow:
    """People who leave `origin` for `target` in the quarter of an hour from `time`."""

    time: datetime
    origin: str
    target: str
    people: int


def flows(sample: Sample, plans: Sequence[Plan], places: Mapping[str, str]) -> tuple[Flow, ...]:
    """In time order. `places` gives each room's own name, or its building's."""

    def moves(plan: Plan) -> Iterator[tuple[datetime, str, str]]:
        for one, following in pairwise(plan.visits):
            origin, target = places.get(one.room), places.get(following.room)
            if origin and target and origin != target and following.start - one.end <= LONGEST_GAP:
                yield one.end.replace(minute=one.end.minute // 15 * 15, second=0, microsecond=0), origin, target

    return tuple(Flow(*move, people) for move, people in sorted(sample.tally(plans, moves).items()))
