"""What a revision would do to demand: the same sample of people, planned under both programmes."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from daywise.guide import Guide
from daywise.insights.demand.forecasting import Demand, Progress, count_demand, plan_sample
from daywise.insights.demand.sample import SAMPLE_SIZE, Sample
from daywise.insights.demand.wants import wants
from daywise.insights.privacy import SMALLEST_GROUP
from daywise.programme import Crowd, Plan, Programme, Wishes
from daywise.programme.revisions import Revision, diff, with_venue


@dataclass(frozen=True, slots=True)
class Preview:
    """The same people's plans under two programmes. `better` and `worse` count those who fit more or fewer picks."""

    revision: Revision
    before: Demand
    after: Demand
    better: int | None
    worse: int | None


def preview(
    guide: Guide,
    revised: Programme,
    expected: int | None = None,
    *,
    plans: Callable[[Guide], Mapping[str, Plan]] | None = None,
    followed: bool = False,
    wishes: Wishes = Wishes(),
    sample: int = SAMPLE_SIZE,
    smallest: int = SMALLEST_GROUP,
    seed: int = 0,
    progress: Progress | None = None,
) -> Preview:
    """The demand before and after a revision. Raises DaywiseError if `revised` is another event.

    What `revised` does not say of rooms and walks stays as it is. `plans` gives ready-made plans for the guide
    of either programme. The other arguments are those of `forecast`.
    """
    revised = with_venue(revised, guide.programme)
    revision = diff(guide.programme, revised)

    ready = plans(guide) if plans else None
    old_sample = Sample.draw(guide, expected, sample, smallest, seed, among=ready)
    old_plans = plan_sample(guide, old_sample, ready, wishes, progress)

    new_guide = guide.revised(_carry_crowd(guide.crowd, revision))
    new_sample = old_sample.map(revision.carry)
    new_plans = plan_sample(new_guide, new_sample, plans(new_guide) if plans else None, wishes, progress)

    gains = _picks_planned(new_sample, new_plans) - _picks_planned(old_sample, old_plans)
    return Preview(
        revision,
        before=count_demand(guide, old_sample, old_plans, followed, wishes),
        after=count_demand(new_guide, new_sample, new_plans, followed, wishes),
        better=old_sample.scale(int((gains > 0).sum())),
        worse=old_sample.scale(int((gains < 0).sum())),
    )


def _picks_planned(sample: Sample, plans: Sequence[Plan]) -> NDArray[np.int64]:
    """For each real person, how many of their picks their plan holds."""
    counts = []
    for person, plan in zip(sample.real, plans[: len(sample.real)], strict=True):
        visited = {visit.activity.id for visit in plan.visits}
        counts.append(len(visited.intersection(wants(person))))
    return np.array(counts, np.int64)


def _carry_crowd(crowd: Crowd, revision: Revision) -> Crowd:
    """The crowd's levels in the new programme, for its scorer to learn from, without building each attendee."""
    gone = -1
    new_positions = [revision.new.index.get(revision.ids.get(id, ""), gone) for id in crowd.programme.ids]
    activity = np.array(new_positions, np.int32)[crowd.activity]
    kept = activity != gone
    return replace(
        crowd, programme=revision.new, who=crowd.who[kept], activity=activity[kept], level=crowd.level[kept], details={}
    )
