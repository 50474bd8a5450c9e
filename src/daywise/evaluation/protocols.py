"""The protocols: which picks a method is shown, and which it is judged on.

A protocol only says which rows of the crowd to show. `Picks.case` builds all that a method gets from those rows, and
takes the truth from the others, so the two cannot overlap.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from daywise.programme import LEVELS, Crowd, DaywiseError, Level
from daywise.scoring.papers import METHODS, METHODS_2019
from daywise.scoring.papers.devir import wanted
from daywise.scoring.papers.vectors import first_days
from daywise.scoring.protocol import Evidence

Mask = NDArray[np.bool_]
Positions = NDArray[np.intp]
LIKES_SHOWN, LIKES_NEEDED = 3, 5


@dataclass(frozen=True)
class Case:
    """One fitting of each method, and what it is then judged on.

    Attributes:
        part: The column of the results that it belongs to, such as a day or a length of history.
        judged: The ids of the attendees to score, all in the evidence's crowd with the picks that may be seen.
        truth: (judged, activities), 1 for each hidden pick.
        targets: The activities to choose among, by day; under None, the whole event at once.
    """

    part: str
    evidence: Evidence
    judged: tuple[str, ...]
    truth: csr_array
    targets: dict[date | None, Positions]


class Picks:
    """A crowd, ready to be split by day and by fold of attendees. An activity belongs to its first day."""

    def __init__(self, crowd: Crowd, history: Sequence[Crowd], folds: int, seed: int) -> None:
        self.crowd, self.history, self.random = crowd, tuple(history), np.random.default_rng(seed)
        self.wanted = wanted(crowd)
        self.offered = np.array([not activity.filler for activity in crowd.programme.activities], bool)
        self.day = first_days(crowd.programme)
        self.days = [date.fromordinal(day) for day in np.unique(self.day[self.offered]).tolist()]
        self.folds, self.fold = min(folds, len(crowd)), self.random.permutation(len(crowd)) % folds

    def groups(self, among: Mask) -> Iterator[Mask]:
        return (among & (self.fold == fold) for fold in range(self.folds))

    def picked(self, activities: Mask) -> Mask:
        """Who wanted any of these activities."""
        return self.wanted @ (activities & self.offered) > 0

    def before(self, day: date) -> Mask:
        return self.day < day.toordinal()

    def on(self, day: date) -> Mask:
        return self.day == day.toordinal()

    def case(self, part: str, shown: Mask, judged: Mask, days: Sequence[date] = ()) -> Case:
        crowd, people = self.crowd, np.flatnonzero(judged)
        hidden = wanted(_keep(crowd, ~shown))[people]
        targets: dict[date | None, Positions] = {day: np.flatnonzero(self.on(day) & self.offered) for day in days}
        evidence = Evidence(_without_absentees(_keep(crowd, shown), judged), self.history, min(days, default=None))
        names = tuple(crowd.attendees[person] for person in people)
        return Case(part, evidence, names, hidden, targets or {None: np.flatnonzero(self.offered)})


def _keep(crowd: Crowd, rows: Mask) -> Crowd:
    renumbered = np.cumsum(rows) - 1
    details = {int(renumbered[row]): pick for row, pick in crowd.details.items() if rows[row]}
    return replace(crowd, who=crowd.who[rows], activity=crowd.activity[rows], level=crowd.level[rows], details=details)


def _without_absentees(crowd: Crowd, judged: Mask) -> Crowd:
    """Someone whose picks are all hidden has not arrived yet, as far as a method can know."""
    present = judged | (np.bincount(crowd.who, minlength=len(crowd)) > 0)
    names = tuple(crowd.attendees[person] for person in np.flatnonzero(present))
    return replace(crowd, attendees=names, who=(np.cumsum(present, dtype=np.int32) - 1)[crowd.who])


def _days_of_history(picks: Picks) -> Iterator[Case]:
    crowd, done = picks.crowd, picks.crowd.level == LEVELS.index(Level.ATTENDED)
    # The paper's truth is attendance. Where someone's is known, their mere likes neither teach nor count.
    picks = Picks(_keep(crowd, done | ~np.isin(crowd.who, crowd.who[done])), picks.history, 1, 0)
    for known, day in enumerate(picks.days[1:], 1):
        past = picks.before(day)
        part = f"{known} day{'s' * (known > 1)}"
        yield picks.case(part, past[picks.crowd.activity], picks.picked(past) & picks.picked(~past), picks.days[known:])


def _returning(picks: Picks) -> Iterator[Case]:
    crowd = picks.crowd
    veterans = {e.attendees[person] for e in picks.history for person in np.flatnonzero(wanted(e).sum(1))}
    known = np.array([name in veterans for name in crowd.attendees], bool)
    for day in picks.days:
        past, today = picks.before(day), picks.on(day)
        for group in picks.groups((known if picks.history else picks.picked(past)) & picks.picked(today)):
            shown = past[crowd.activity] | (today[crowd.activity] & ~group[crowd.who])
            yield picks.case(str(day), shown, group, [day])


def _next_day(picks: Picks) -> Iterator[Case]:
    crowd = picks.crowd
    for day in picks.days[1:]:
        past = picks.before(day)
        judged = picks.picked(past) & picks.picked(picks.on(day))
        for group in picks.groups(np.ones(len(crowd), bool)):
            yield picks.case(str(day), past[crowd.activity] | ~group[crowd.who], group & judged, [day])


def _unseen_day(picks: Picks) -> Iterator[Case]:
    for day in picks.days[1:]:
        past = picks.before(day)
        yield picks.case(str(day), past[picks.crowd.activity], picks.picked(past) & picks.picked(picks.on(day)), [day])


def _three_likes(picks: Picks, with_crowd: bool = True) -> Iterator[Case]:
    crowd, count = picks.crowd, len(picks.offered)
    cells = crowd.who.astype(np.int64) * count + crowd.activity
    liked = np.split(picks.wanted.indices, picks.wanted.indptr[1:-1])
    for group in picks.groups(np.ones(len(crowd), bool)):
        judged = group & (picks.wanted @ picks.offered >= LIKES_NEEDED)
        drawn = [
            person * count + picks.random.choice(liked[person][picks.offered[liked[person]]], LIKES_SHOWN, False)
            for person in np.flatnonzero(judged)
        ]
        yield picks.case("", np.isin(cells, drawn) | (~group[crowd.who] & with_crowd), judged)


def _no_plans(method: str) -> tuple[str, ...]:
    return ()


@dataclass(frozen=True)
class Protocol:
    """`methods` are those compared unless others are given. `solvers` says which ones plan from a method's scores."""

    needs: str
    split: Callable[[Picks], Iterable[Case]]
    metrics: tuple[str, ...] = ("precision@10",)
    solvers: Callable[[str], tuple[str, ...]] = _no_plans
    methods: tuple[str, ...] = ("default", *METHODS)


_TWO_DAYS = "picks on two different days (three-likes needs only one)"
_FIVE_LIKES = f"{LIKES_NEEDED} picks or more"
PROTOCOLS = {
    "2017": Protocol(
        _TWO_DAYS,
        _days_of_history,
        ("mae", "rmse", "auc", "precision@k"),
        lambda method: ("ils", "ils-tp") if method.startswith("hybrid") else (),
    ),
    "2019": Protocol(
        "picks at an earlier edition or, if there is none, on two different days",
        _returning,
        methods=("default", *METHODS_2019),
    ),
    "next-day": Protocol(_TWO_DAYS, _next_day),
    "unseen-day": Protocol(_TWO_DAYS, _unseen_day),
    "three-likes": Protocol(_FIVE_LIKES, _three_likes),
    "launch": Protocol(_FIVE_LIKES, lambda picks: _three_likes(picks, with_crowd=False)),
    "itinerary": Protocol(_TWO_DAYS, _next_day, (), lambda method: ("ils" if method in METHODS else "default",)),
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise DaywiseError(f"unknown protocol {name!r}: use {', '.join(PROTOCOLS)}")
    return PROTOCOLS[name]


def cases(
    crowd: Crowd, protocol: str, *, history: Sequence[Crowd] = (), folds: int = 5, seed: int = 0
) -> Iterator[Case]:
    """The protocol's splits of the crowd's picks, one at a time. `history` holds the crowds of earlier editions."""
    rules = protocol_named(protocol)
    if folds < 2 or seed < 0:
        raise DaywiseError("an evaluation needs at least 2 folds, and a seed that is not negative")
    days = crowd.programme.days
    for edition in history:
        if days and max(edition.programme.days, default=date.min) >= days[0]:
            raise DaywiseError(
                f"the edition {edition.programme.title!r} does not end before {days[0]}: it is no history"
            )
    found = (case for case in rules.split(Picks(crowd, history, folds, seed)) if case.judged)
    if (first := next(found, None)) is None:
        raise DaywiseError(f"the protocol {protocol} needs attendees with {rules.needs}; there are none")
    return chain([first], found)
