"""Invents attendees for any programme. Work and memory grow with the picks, not with attendees times activities."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from daywise.programme import LEVELS, Crowd, DaywiseError, Level, Programme, fold

Ints = NDArray[np.int64]
MOST_PICKS = 50_000_000
TASTE_SHARES = (0.45, 0.2, 0.1, 0.25)  # Of a person's picks: three tastes, then whatever is popular.
SOCIABLE, COPIED = 0.2, 0.15  # The share of people who come with friends, and of their picks that follow a friend's.
ANYTHING, LABEL = "", "simulated-"


def simulate_crowd(programme: Programme, attendees: int, *, picks: float = 12, seed: int = 0) -> Crowd:
    """People who like about `picks` activities each: by their tastes, by popularity, and after their friends."""
    return simulate_editions([programme], attendees, picks=picks, seed=seed)[0]


def simulate_editions(
    programmes: Sequence[Programme], attendees: int, *, picks: float = 12, returning: float = 0.4, seed: int = 0
) -> tuple[Crowd, ...]:
    """A crowd for each programme in turn. The share `returning` of each comes back, with the same ids and tastes."""
    if not (attendees >= 0 and picks >= 1 and attendees * picks * len(programmes) <= MOST_PICKS):
        raise DaywiseError(f"simulated attendees make at least 1 pick each, and at most {MOST_PICKS:,} in all")
    if not (0 <= returning <= 1 and seed >= 0):
        raise DaywiseError("the share that returns must be between 0 and 1, and the seed not negative")
    random, crowds = np.random.default_rng(seed), []
    people, tastes, issued = np.empty(0, int), np.empty((0, len(TASTE_SHARES) - 1), object), 0
    for programme in programmes:
        themes = _Themes(programme, random)
        back = np.sort(random.permutation(len(people))[: round(len(people) * returning)])
        new = attendees - len(back)
        people, issued = np.concatenate([people[back], issued + np.arange(new)]), issued + new
        tastes = np.concatenate([tastes[back], themes.tastes(new)])
        crowds.append(_crowd(themes, tuple(f"{LABEL}{k:06}" for k in people.tolist()), tastes, picks, random))
    return tuple(crowds)


def is_simulated(crowd: Crowd) -> bool:
    """Whether anyone in the crowd was invented here."""
    return any(name.startswith(LABEL) for name in crowd.attendees)


class _Themes:
    """What people can have a taste for: categories and tags or, where an activity has none, its block or title words.

    The members of all themes lie end to end, so that one binary search draws by appeal from any theme.
    """

    def __init__(self, programme: Programme, random: Generator) -> None:
        members: dict[str, list[int]] = defaultdict(list)
        for position, activity in enumerate(programme.activities):
            labels = (*activity.categories, *activity.tags) or (activity.block, *fold(activity.title).split())
            for label in () if activity.filler else dict.fromkeys((ANYTHING, *labels)):
                members[label].append(position)
        if not members:
            raise DaywiseError("the programme has nothing that a simulated attendee could pick")
        members = {label: found for label, found in members.items() if len(found) > 2 or label == ANYTHING}
        self.programme, self._random = programme, random
        self.number = {label: k for k, label in enumerate(members)}
        self._sizes = np.array([len(found) for found in members.values()])
        self._members = np.concatenate(list(members.values()))
        # Organisers know their crowd: what they put in a large room tends to be popular.
        seats = {room.name: room.capacity for room in programme.rooms}
        appeal = np.array([seats.get(activity.showings[0].room) or 100 for activity in programme.activities]) ** 0.7
        appeal *= random.lognormal(0, 0.7, len(appeal))
        self._running = np.cumsum(appeal[self._members])
        self._edges = np.concatenate([[0], self._running[np.cumsum(self._sizes) - 1]])

    def tastes(self, people: int) -> NDArray[np.object_]:
        """Themes by name, large ones more often."""
        weights = np.minimum(self._sizes, np.quantile(self._sizes, 0.95))
        names = np.array(list(self.number), object)
        return self._random.choice(names, (people, len(TASTE_SHARES) - 1), p=weights / weights.sum())

    def draw(self, themes: Ints) -> Ints:
        """One activity from each of these themes."""
        spots = self._random.uniform(self._edges[themes], self._edges[themes + 1])
        return self._members[np.searchsorted(self._running, spots)]


def _crowd(
    themes: _Themes, ids: tuple[str, ...], tastes: NDArray[np.object_], picks: float, random: Generator
) -> Crowd:
    size, spread = len(themes.programme.activities), 0.8
    own = np.full((len(ids), len(TASTE_SHARES)), themes.number[ANYTHING])
    numbers = [themes.number.get(str(name), themes.number[ANYTHING]) for name in tastes.flat]
    own[:, :-1] = np.reshape(numbers, tastes.shape)
    counts = np.clip(np.rint(picks * random.lognormal(-(spread**2) / 2, spread, len(ids))), 1, size).astype(int)
    who = np.repeat(np.arange(len(ids)), counts)
    activity = themes.draw(own[who, random.choice(len(TASTE_SHARES), len(who), p=TASTE_SHARES)])

    groups = _friends(len(ids), random)
    followed = np.arange(len(ids))
    for group in groups:
        followed[group] = np.roll(group, 1)
    copies = np.flatnonzero((followed[who] != who) & (random.random(len(who)) < COPIED))
    friend = followed[who[copies]]
    activity[copies] = activity[np.cumsum(counts)[friend] - 1 - random.integers(counts[friend])]

    # A favourite is often drawn twice. Drawing those again from everything keeps the mean near `picks`.
    keys = np.sort(who * size + activity)
    twice = np.flatnonzero(keys[1:] == keys[:-1])
    keys[twice] += themes.draw(np.full(len(twice), themes.number[ANYTHING])) - keys[twice] % size
    who, activity = np.divmod(np.unique(keys), size)
    return Crowd(
        themes.programme,
        ids,
        who.astype(np.int32),
        activity.astype(np.int32),
        np.full(len(who), LEVELS.index(Level.LIKE), np.int8),
        friends={ids[k]: tuple(ids[other] for other in group if other != k) for group in groups for k in group},
    )


def _friends(people: int, random: Generator) -> list[list[int]]:
    """Groups of two to six."""
    sociable = random.permutation(people)[: round(people * SOCIABLE)]
    cuts = np.cumsum(random.integers(2, 7, len(sociable)))
    return [group.tolist() for group in np.split(sociable, cuts[cuts < len(sociable)]) if len(group) > 1]
