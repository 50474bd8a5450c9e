"""The analysis of a data set in section 3.2 of the 2019 paper. Every level but `skip` counts as a pick."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime
from math import ceil

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import sparse

from daywise.evaluation.simulate import is_simulated
from daywise.insights.datasets.power_law import SHORTEST_TAIL, PowerLaw, fit_power_law
from daywise.insights.datasets.requirements import Attribute, attributes
from daywise.insights.privacy import SMALLEST, check_smallest, protect
from daywise.programme import SUBCATEGORY, Activity, Crowd, DaywiseError, Programme
from daywise.scoring.profiles import Profiles

SLOT = 15 * 60  # seconds
MOST_POPULAR, BATCH = 10, 10_000


@dataclass(frozen=True, slots=True)
class Spread:
    """Some counts in outline. `bins` has (from, to, how many) in doubling steps."""

    mean: float | None
    deviation: float | None
    median: float | None
    most: int | None
    bins: tuple[tuple[int, int, int | None], ...]


@dataclass(frozen=True, slots=True)
class Day:
    """Tables 4 and 5. `attendees` have a pick on the day, and `returning` of them on an earlier day too."""

    day: date
    activities: int
    attendees: int | None
    returning: int | None
    picks: Spread


@dataclass(frozen=True, slots=True)
class Friends:
    """Those who list a friend, how many they list, and the mean share of their picks that one shares (Table 6)."""

    attendees: int | None
    listed: Spread
    overlap: float | None


@dataclass(frozen=True, slots=True)
class Edition:
    """Table 3 and the figures for one edition.

    Attributes:
        returning: Attendees of any earlier edition.
        parallel: Activities on in each quarter of an hour that has any, by its local start (Figure 4).
        simultaneous: One person's picks in a quarter of an hour, on average over those in which they have any.
    """

    programme: Programme
    categories: int
    tags: int
    attendees: int
    friendships: int | None
    picks: int
    returning: int | None
    days: tuple[Day, ...]
    per_attendee: Spread
    per_activity: Spread
    popular: tuple[tuple[Activity, int], ...]
    power_law: PowerLaw | None
    parallel: Mapping[datetime, int]
    simultaneous: float | None
    friends: Friends


@dataclass(frozen=True, slots=True)
class Statistics:
    """`participation` counts the people who came to 1, 2, … editions (Table 7); `friends` is over all editions."""

    attributes: tuple[Attribute, ...]
    editions: tuple[Edition, ...]
    participation: tuple[int | None, ...]
    friends: Friends
    smallest: int
    simulated: bool


def statistics(editions: Sequence[Crowd], *, smallest: int = SMALLEST) -> Statistics:
    """For one crowd per edition, oldest first. What rests on fewer than `smallest` people is None; 1 gives it all."""
    check_smallest(smallest)
    if not (editions and all(crowd.programme.activities for crowd in editions)):
        raise DaywiseError("statistics need one edition or more, each with activities")
    came, found = Counter[str](), []
    friends: dict[str, set[str]] = {}
    for crowd in editions:
        found.append(_edition(crowd, sum(name in came for name in crowd.attendees), smallest))
        came.update(crowd.attendees)
        for name, theirs in crowd.friends.items():
            friends.setdefault(name, set()).update(set(theirs) - {name})
    times, listed = Counter(came.values()), [len(theirs) for theirs in friends.values() if theirs]
    return Statistics(
        attributes(editions),
        tuple(found),
        tuple(protect(times[count + 1], smallest) for count in range(len(editions))),
        Friends(protect(len(listed), smallest), _spread(listed, smallest), None),
        smallest,
        any(map(is_simulated, editions)),
    )


def _edition(crowd: Crowd, returning: int, smallest: int) -> Edition:
    programme = crowd.programme
    picked = sparse.csr_array(Profiles.of(programme, crowd).wanted > 0, dtype=np.int32)
    per_attendee, per_activity = picked.sum(axis=1), picked.sum(axis=0)
    shown = [protect(count, smallest) or 0 for count in per_activity.tolist()]
    best = sorted(range(len(shown)), key=lambda k: -shown[k])[:MOST_POPULAR]
    categories = {name for activity in programme.activities for name in activity.categories}
    enough = np.count_nonzero(per_attendee) >= smallest
    return Edition(
        programme,
        categories=len(categories | {name.partition(SUBCATEGORY)[0] for name in categories}),
        tags=len({tag for activity in programme.activities for tag in activity.tags}),
        attendees=len(crowd),
        friendships=protect(sum(len(set(theirs) - {name}) for name, theirs in crowd.friends.items()), smallest),
        picks=picked.nnz,
        returning=protect(returning, smallest),
        days=tuple(_days(programme, picked, smallest)),
        per_attendee=_spread(per_attendee, smallest),
        per_activity=_spread(per_activity if enough else [], smallest),
        popular=tuple((programme.activities[k], shown[k]) for k in best if shown[k]),
        power_law=fit_power_law(per_attendee, max(smallest, SHORTEST_TAIL)),
        parallel=_parallel(programme),
        simultaneous=_simultaneous(programme, picked) if enough else None,
        friends=_friends(crowd, picked, smallest),
    )


def _spread(counts: ArrayLike, smallest: int) -> Spread:
    values = np.asarray(counts)
    if len(values) < smallest:
        return Spread(None, None, None, None, ())
    sizes = np.bincount(np.frexp(values)[1]).tolist()
    bins = tuple((2**k // 2, 2**k - 1, protect(size, smallest)) for k, size in enumerate(sizes))
    # The largest value is one person's, or one activity's exact count.
    most = int(values.max()) if smallest == 1 else None
    return Spread(float(values.mean()), float(values.std()), float(np.median(values)), most, bins)


def _days(programme: Programme, picked: sparse.csr_array, smallest: int) -> Iterator[Day]:
    """A repeat is on each of its days, but its picks count on the first only."""
    counted, seen = np.zeros(len(programme.ids), bool), np.zeros(picked.shape[0], bool)
    for day, showings in programme.by_day.items():
        on = np.zeros_like(counted)
        on[[programme.index[activity.id] for activity, _ in showings]] = True
        counts = picked @ (on & ~counted).astype(np.int32)
        here, again = (protect(int(flags.sum()), smallest) for flags in (counts > 0, seen & (counts > 0)))
        yield Day(day, int(on.sum()), here, again, _spread(counts[counts > 0], smallest))
        counted, seen = counted | on, seen | (counts > 0)


def _slots(opens: datetime, closes: datetime) -> range:
    return range(int(opens.timestamp() // SLOT), ceil(closes.timestamp() / SLOT))


def _parallel(programme: Programme) -> dict[datetime, int]:
    counts = Counter[int]()
    for activity in programme.activities:
        counts.update({slot for showing in activity.showings for slot in _slots(showing.opens, showing.closes)})
    return {programme.clock.local(datetime.fromtimestamp(slot * SLOT, UTC)): counts[slot] for slot in sorted(counts)}


def _simultaneous(programme: Programme, picked: sparse.csr_array) -> float:
    firsts = (min(activity.showings, key=lambda showing: showing.opens) for activity in programme.activities)
    rows, slots = np.array([(k, slot) for k, s in enumerate(firsts) for slot in _slots(s.opens, s.closes)]).T
    during = sparse.csr_array((np.ones(len(rows), np.int32), (rows, slots - slots.min())))
    busy = sum((picked[k : k + BATCH] @ during).nnz for k in range(0, picked.shape[0], BATCH))
    return float(picked.sum(axis=0) @ during.sum(axis=1)) / busy


def _friends(crowd: Crowd, picked: sparse.csr_array, smallest: int) -> Friends:
    def own(name: str) -> NDArray[np.int32]:
        row = crowd.index[name]
        return picked.indices[picked.indptr[row] : picked.indptr[row + 1]]

    friends = {name: others for name, theirs in crowd.friends.items() if (others := set(theirs) - {name})}
    shares = []
    for name, others in friends.items():
        if name in crowd.index and (picks := set(own(name).tolist())):
            theirs = {k for other in others if other in crowd.index for k in own(other).tolist()}
            shares.append(len(picks & theirs) / len(picks))
    overlap = float(np.mean(shares)) if len(shares) >= smallest else None
    return Friends(protect(len(friends), smallest), _spread(list(map(len, friends.values())), smallest), overlap)
