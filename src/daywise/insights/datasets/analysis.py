"""The analysis of a data set in section 3.2 of the 2019 paper. Every level but `skip` counts as a pick.

Throughout, `picked` is a matrix of attendees by activities, with 1 for a pick.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, datetime
from math import ceil

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from daywise.evaluation.simulate import is_simulated
from daywise.insights.datasets.attributes import check_attributes
from daywise.insights.datasets.power_law import MIN_TAIL, fit_power_law
from daywise.insights.datasets.results import (
    Bin,
    DayStatistics,
    Distribution,
    EditionStatistics,
    FriendStatistics,
    Statistics,
)
from daywise.insights.privacy import SMALLEST_GROUP, check_smallest, protect
from daywise.programme import SUBCATEGORY, Activity, Crowd, DaywiseError, Programme, Showing
from daywise.scoring.papers.picks import activities_by_day, pick_days, showing_of_rows, wanted_rows
from daywise.scoring.profiles import Profiles

SLOT_SECONDS = 15 * 60
MAX_POPULAR = 10
BATCH = 10_000
"""Attendees whose slots are in memory at once."""


def statistics(editions: Sequence[Crowd], *, smallest: int = SMALLEST_GROUP) -> Statistics:
    """For one crowd per edition, oldest first. What rests on fewer than `smallest` people is None; 1 gives it all."""
    check_smallest(smallest)
    if not editions or not all(crowd.programme.activities for crowd in editions):
        raise DaywiseError("statistics need one edition or more, each with activities")

    results = []
    editions_attended = Counter[str]()
    all_friends: dict[str, set[str]] = defaultdict(set)
    for crowd in editions:
        returning = sum(id in editions_attended for id in crowd.attendees)
        results.append(_edition(crowd, returning, smallest))
        editions_attended.update(crowd.attendees)
        for id, friends in _friends(crowd).items():
            all_friends[id] |= friends

    people = Counter(editions_attended.values())
    return Statistics(
        attributes=check_attributes(editions),
        editions=tuple(results),
        participation=tuple(protect(people[count], smallest) for count in range(1, len(editions) + 1)),
        friends=_friend_statistics(all_friends, [], smallest),
        smallest=smallest,
        simulated=any(is_simulated(crowd) for crowd in editions),
    )


def _edition(crowd: Crowd, returning: int, smallest: int) -> EditionStatistics:
    programme = crowd.programme
    picked = sparse.csr_array(Profiles.of(programme, crowd).wanted > 0, dtype=np.int32)
    per_attendee = picked.sum(axis=1)
    per_activity = picked.sum(axis=0)
    enough_people = np.count_nonzero(per_attendee) >= smallest
    categories = {name for activity in programme.activities for name in activity.categories}
    parent_categories = {name.partition(SUBCATEGORY)[0] for name in categories}
    friends = _friends(crowd)
    return EditionStatistics(
        programme,
        categories=len(categories | parent_categories),
        tags=len({tag for activity in programme.activities for tag in activity.tags}),
        attendees=protect(len(crowd), smallest),
        friendships=protect(sum(map(len, friends.values())), smallest),
        picks=protect(picked.nnz, smallest) if enough_people else None,
        returning=protect(returning, smallest),
        days=tuple(_days(crowd, smallest)),
        per_attendee=_distribution(per_attendee, smallest),
        per_activity=_distribution(per_activity, smallest) if enough_people else Distribution(),
        popular=_popular(programme, per_activity, smallest),
        power_law=fit_power_law(per_attendee, max(smallest, MIN_TAIL)),
        parallel=_parallel(programme),
        simultaneous=_simultaneous(crowd) if enough_people else None,
        friends=_friend_statistics(friends, _shared_with_friends(crowd, friends, picked), smallest),
    )


def _distribution(counts: ArrayLike, smallest: int) -> Distribution:
    values = np.asarray(counts)
    if len(values) < smallest:
        return Distribution()
    _, bit_lengths = np.frexp(values)
    sizes = np.bincount(bit_lengths).tolist()
    return Distribution(
        mean=float(values.mean()),
        deviation=float(values.std()),
        median=float(np.median(values)),
        # The largest value is one person's, or one activity's exact count.
        most=int(values.max()) if smallest == 1 else None,
        bins=tuple(Bin(2**bits // 2, 2**bits - 1, protect(size, smallest)) for bits, size in enumerate(sizes)),
    )


def _popular(
    programme: Programme, per_activity: NDArray[np.integer], smallest: int
) -> tuple[tuple[Activity, int], ...]:
    """Ranked by the rounded counts, or the order would give away what the rounding hides."""
    counts = [protect(count, smallest) for count in per_activity.tolist()]
    shown = [(activity, count) for activity, count in zip(programme.activities, counts, strict=True) if count]
    return tuple(sorted(shown, key=lambda entry: -entry[1])[:MAX_POPULAR])


def _days(crowd: Crowd, smallest: int) -> Iterator[DayStatistics]:
    """A repeat is on each of its days, and a pick on the day of its own showing."""
    wanted = wanted_rows(crowd)
    days = pick_days(crowd)
    came_earlier = np.zeros(len(crowd), bool)
    for day, on_today in activities_by_day(crowd.programme).items():
        rows = wanted & (days == day.toordinal())
        picks = _distinct(crowd.who[rows], crowd.activity[rows], (len(crowd), len(on_today))).sum(axis=1)
        came_today = picks > 0
        yield DayStatistics(
            day,
            activities=int(on_today.sum()),
            attendees=protect(int(came_today.sum()), smallest),
            returning=protect(int((came_today & came_earlier).sum()), smallest),
            picks=_distribution(picks[came_today], smallest),
        )
        came_earlier |= came_today


def _distinct(rows: ArrayLike, columns: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """A matrix with 1 at each of these cells, however often it is given."""
    return sparse.csr_array((np.ones(np.size(rows), np.int32), (rows, columns)), shape).sign()


def _slots(showing: Showing) -> range:
    """The quarters of an hour that its window touches, numbered from the epoch."""
    return range(int(showing.opens.timestamp() // SLOT_SECONDS), ceil(showing.closes.timestamp() / SLOT_SECONDS))


def _parallel(programme: Programme) -> dict[datetime, int]:
    def start(slot: int) -> datetime:
        return programme.clock.local(datetime.fromtimestamp(slot * SLOT_SECONDS, UTC))

    counts = Counter[int]()
    for activity in programme.activities:
        counts.update({slot for showing in activity.showings for slot in _slots(showing)})
    return {start(slot): counts[slot] for slot in sorted(counts)}


def _simultaneous(crowd: Crowd) -> float:
    wanted = wanted_rows(crowd)
    showings, showing = showing_of_rows(crowd)
    picked = _distinct(crowd.who[wanted], showing[wanted], (len(crowd), len(showings)))
    cells = [(row, slot) for row, showing in enumerate(showings) for slot in _slots(showing)]
    rows, slots = np.array(cells).T
    is_on = sparse.csr_array((np.ones(len(rows), np.int32), (rows, slots - slots.min())))  # showings by slots

    picks_in_slots = float(picked.sum(axis=0) @ is_on.sum(axis=1))
    batches = (picked[first : first + BATCH] for first in range(0, picked.shape[0], BATCH))
    slots_with_a_pick = sum((batch @ is_on).nnz for batch in batches)
    return picks_in_slots / slots_with_a_pick


def _friends(crowd: Crowd) -> dict[str, set[str]]:
    """The friends of each attendee who lists someone else."""
    others = {id: set(friends) - {id} for id, friends in crowd.friends.items()}
    return {id: friends for id, friends in others.items() if friends}


def _shared_with_friends(crowd: Crowd, friends: Mapping[str, set[str]], picked: sparse.csr_array) -> list[float]:
    """For each attendee with friends and picks, the share of their picks that a friend has too."""

    def picks_of(id: str) -> set[int]:
        if id not in crowd.index:
            return set()
        row = crowd.index[id]
        return set(picked.indices[picked.indptr[row] : picked.indptr[row + 1]].tolist())

    shares = []
    for id, their_friends in friends.items():
        if own := picks_of(id):
            theirs = set().union(*map(picks_of, their_friends))
            shares.append(len(own & theirs) / len(own))
    return shares


def _friend_statistics(friends: Mapping[str, set[str]], shares: Sequence[float], smallest: int) -> FriendStatistics:
    return FriendStatistics(
        attendees=protect(len(friends), smallest),
        listed=_distribution([len(listed) for listed in friends.values()], smallest),
        overlap=float(np.mean(shares)) if len(shares) >= smallest else None,
    )
