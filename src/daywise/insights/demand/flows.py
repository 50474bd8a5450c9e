"""How the crowd moves between places at each changeover."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise

from daywise.insights.demand.sample import Sample
from daywise.programme import Plan

MAX_GAP = timedelta(hours=1)
"""After a longer gap between visits, people come from lunch and not from their last room."""


@dataclass(frozen=True, slots=True)
class Flow:
    """People who leave `origin` for `target` in the quarter of an hour from `time`."""

    time: datetime
    origin: str
    target: str
    people: int


def count_flows(sample: Sample, plans: Sequence[Plan], places: Mapping[str, str]) -> tuple[Flow, ...]:
    """In time order. `places` gives each room's own name, or its building's."""

    if len(set(places.values()) - {""}) < 2:
        return ()

    def changeovers(plan: Plan) -> Iterator[tuple[datetime, str, str]]:
        for left, reached in pairwise(plan.visits):
            if reached.start - left.end > MAX_GAP:
                continue
            origin = places.get(left.room)
            target = places.get(reached.room)
            if origin and target and origin != target:
                yield _quarter_hour(left.end), origin, target

    counts = sample.tally(plans, changeovers)
    return tuple(Flow(time, origin, target, people) for (time, origin, target), people in sorted(counts.items()))


def _quarter_hour(moment: datetime) -> datetime:
    return moment.replace(minute=moment.minute // 15 * 15, second=0, microsecond=0)
