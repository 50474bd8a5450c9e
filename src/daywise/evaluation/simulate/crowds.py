"""Invents attendees for any programme. Work and memory grow with the picks, not with attendees times activities."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from daywise.programme import LEVELS, Crowd, DaywiseError, Level, Programme, fold

Ints = NDArray[np.int64]

MAX_PICKS = 50_000_000  # Bounds the memory that a mistyped size can take.
ID_PREFIX = "simulated-"
ANYTHING = ""  # The theme that holds every activity.

# The constants below are chosen to look plausible, and are fitted to no data.
TASTE_SHARES = (0.45, 0.2, 0.1, 0.25)  # Of a person's picks: three tastes, then whatever is popular.
TASTES = len(TASTE_SHARES) - 1
MIN_THEME_SIZE = 3  # A rarer label is an activity's own, and no taste.
THEME_SIZE_QUANTILE = 0.95  # Caps a theme's weight, or `ANYTHING` would be everyone's taste.
PICK_COUNT_SIGMA = 0.8  # Log-normal: most people pick little, and a few pick a lot.
POPULARITY_SIGMA = 0.7  # Log-normal: the part of popularity that the room does not foretell.
CAPACITY_EXPONENT = 0.7  # Below 1, so that small rooms are the ones that overflow.
DEFAULT_CAPACITY = 100
SOCIABLE_SHARE = 0.2  # Of people: those who come with friends.
COPIED_SHARE = 0.15  # Of their picks: those that follow a friend's.
MIN_GROUP_SIZE = 2
MAX_GROUP_SIZE = 6


def simulate_crowd(programme: Programme, attendees: int, *, picks: float = 12, seed: int = 0) -> Crowd:
    """People who like about `picks` activities each: by their tastes, by popularity, and after their friends."""
    return simulate_editions([programme], attendees, picks=picks, seed=seed)[0]


def simulate_editions(
    programmes: Sequence[Programme], attendees: int, *, picks: float = 12, returning: float = 0.4, seed: int = 0
) -> tuple[Crowd, ...]:
    """A crowd for each programme in turn. The share `returning` of each comes back, with the same ids and tastes."""
    total_picks = attendees * picks * len(programmes)
    if not (attendees >= 0 and picks >= 1 and total_picks <= MAX_PICKS):
        raise DaywiseError(f"simulated attendees make at least 1 pick each, and at most {MAX_PICKS:,} in all")
    if not (0 <= returning <= 1 and seed >= 0):
        raise DaywiseError("the share that returns must be between 0 and 1, and the seed not negative")

    random = np.random.default_rng(seed)
    crowds = []
    numbers = np.empty(0, int)
    tastes = np.empty((0, TASTES), object)
    next_number = 0
    for programme in programmes:
        themes = _Themes(programme, random)
        returners = np.sort(random.permutation(len(numbers))[: round(len(numbers) * returning)])
        newcomers = attendees - len(returners)
        numbers = np.concatenate([numbers[returners], next_number + np.arange(newcomers)])
        next_number += newcomers
        tastes = np.concatenate([tastes[returners], themes.draw_tastes(newcomers)])
        ids = tuple(f"{ID_PREFIX}{number:06}" for number in numbers.tolist())
        crowds.append(_draw_crowd(themes, ids, tastes, picks, random))
    return tuple(crowds)


def is_simulated(crowd: Crowd) -> bool:
    """Whether anyone in the crowd was invented here."""
    return any(name.startswith(ID_PREFIX) for name in crowd.attendees)


class _Themes:
    """What people can have a taste for: categories and tags or, where an activity has none, its block or title words.

    The members of all themes lie end to end, so that one binary search draws by popularity from any theme.
    """

    def __init__(self, programme: Programme, random: Generator) -> None:
        members = _theme_members(programme)
        self.programme = programme
        self.index = {label: position for position, label in enumerate(members)}
        self._random = random
        self._sizes = np.array([len(activities) for activities in members.values()])
        self._members = np.concatenate(list(members.values()))
        self._cumulative = np.cumsum(_draw_popularity(programme, random)[self._members])
        self._edges = np.concatenate([[0], self._cumulative[np.cumsum(self._sizes) - 1]])

    def draw_tastes(self, people: int) -> NDArray[np.object_]:
        """(people, TASTES): themes by name, which outlasts an edition. Large ones come up more often."""
        weights = np.minimum(self._sizes, np.quantile(self._sizes, THEME_SIZE_QUANTILE))
        names = np.array(list(self.index), object)
        return self._random.choice(names, (people, TASTES), p=weights / weights.sum())

    def draw_activities(self, themes: Ints) -> Ints:
        """One activity from each of these themes."""
        points = self._random.uniform(self._edges[themes], self._edges[themes + 1])
        return self._members[np.searchsorted(self._cumulative, points)]


def _theme_members(programme: Programme) -> dict[str, list[int]]:
    members: dict[str, list[int]] = defaultdict(list)
    for position, activity in enumerate(programme.activities):
        if activity.filler:
            continue
        labels = (*activity.categories, *activity.tags) or (activity.block, *fold(activity.title).split())
        for label in dict.fromkeys((ANYTHING, *labels)):
            members[label].append(position)
    if not members:
        raise DaywiseError("the programme has nothing that a simulated attendee could pick")
    return {label: found for label, found in members.items() if len(found) >= MIN_THEME_SIZE or label == ANYTHING}


def _draw_popularity(programme: Programme, random: Generator) -> NDArray[np.float64]:
    """Organisers know their crowd: what they put in a large room tends to be popular."""
    capacities = {room.name: room.capacity for room in programme.rooms}
    seats = [capacities.get(activity.showings[0].room) or DEFAULT_CAPACITY for activity in programme.activities]
    return np.array(seats) ** CAPACITY_EXPONENT * random.lognormal(0, POPULARITY_SIGMA, len(seats))


def _draw_crowd(
    themes: _Themes, ids: tuple[str, ...], tastes: NDArray[np.object_], mean_picks: float, random: Generator
) -> Crowd:
    activity_count = len(themes.programme.activities)
    anything = themes.index[ANYTHING]
    own_themes = np.full((len(ids), len(TASTE_SHARES)), anything)
    own_themes[:, :TASTES] = np.reshape([themes.index.get(str(name), anything) for name in tastes.flat], tastes.shape)

    eagerness = random.lognormal(-(PICK_COUNT_SIGMA**2) / 2, PICK_COUNT_SIGMA, len(ids))  # Its mean is 1.
    counts = np.clip(np.rint(mean_picks * eagerness), 1, activity_count).astype(int)
    who = np.repeat(np.arange(len(ids)), counts)
    taste = random.choice(len(TASTE_SHARES), len(who), p=TASTE_SHARES)
    activity = themes.draw_activities(own_themes[who, taste])

    groups = _draw_groups(len(ids), random)
    followed = np.arange(len(ids))
    for group in groups:
        followed[group] = np.roll(group, 1)
    copies = np.flatnonzero((followed[who] != who) & (random.random(len(who)) < COPIED_SHARE))
    friend = followed[who[copies]]
    last_pick = np.cumsum(counts) - 1
    activity[copies] = activity[last_pick[friend] - random.integers(counts[friend])]

    # A favourite is often drawn twice. Drawing those again from everything keeps the mean near `mean_picks`.
    cells = np.sort(who * activity_count + activity)
    repeated = np.flatnonzero(cells[1:] == cells[:-1])
    cells[repeated] += themes.draw_activities(np.full(len(repeated), anything)) - cells[repeated] % activity_count
    who, activity = np.divmod(np.unique(cells), activity_count)

    friends = {
        ids[member]: tuple(ids[other] for other in group if other != member) for group in groups for member in group
    }
    levels = np.full(len(who), LEVELS.index(Level.LIKE), np.int8)
    return Crowd(themes.programme, ids, who.astype(np.int32), activity.astype(np.int32), levels, friends=friends)


def _draw_groups(people: int, random: Generator) -> list[list[int]]:
    """Groups of friends, as positions in the crowd."""
    sociable = random.permutation(people)[: round(people * SOCIABLE_SHARE)]
    cuts = np.cumsum(random.integers(MIN_GROUP_SIZE, MAX_GROUP_SIZE + 1, len(sociable)))
    groups = np.split(sociable, cuts[cuts < len(sociable)])
    return [group.tolist() for group in groups if len(group) >= MIN_GROUP_SIZE]
