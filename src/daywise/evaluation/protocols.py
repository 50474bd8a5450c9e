"""The protocols: which picks a method is shown, which it is tested on, and by which metrics."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import partial
from itertools import chain

import numpy as np

from daywise.evaluation.interests import MIN_LABELLED, label_splits
from daywise.evaluation.splitting import Mask, Split, Splitter, select_rows
from daywise.programme import LEVELS, Crowd, DaywiseError, Level
from daywise.scoring.papers import METHODS, METHODS_2019
from daywise.scoring.papers.picks import wanted_matrix

LIKES_SHOWN = 3  # What a newcomer gives before asking for a plan.
MIN_LIKES = LIKES_SHOWN + 2  # So that at least two are left to find.
MIN_FOLDS = 2  # One is tested while the others are shown.


def _days_of_history(splitter: Splitter) -> Iterator[Split]:
    """The 2017 paper: everyone's first 1 to N - 1 days are shown, and each later day is predicted."""
    crowd = _attendance_where_known(splitter.crowd)
    splitter = Splitter(crowd, splitter.history, folds=1, seed=0)
    for known in range(1, len(splitter.days)):
        past = splitter.rows_before(splitter.days[known])
        part = "1 day" if known == 1 else f"{known} days"
        yield splitter.split(part, shown=past, eligible=splitter.who_wanted(past), days=splitter.days[known:])


def _attendance_where_known(crowd: Crowd) -> Crowd:
    """The paper's truth is attendance. Where someone's is known, their mere likes neither teach nor count."""
    attended = crowd.level == LEVELS.index(Level.ATTENDED)
    attendance_known = np.isin(crowd.who, crowd.who[attended])
    return select_rows(crowd, attended | ~attendance_known)


def _returning(splitter: Splitter, *, counts_absent: bool = False) -> Iterator[Split]:
    """The 2019 paper: a returning attendee's day is predicted from their past and the others' picks for that day."""
    crowd = splitter.crowd
    came_before = _in_earlier_editions(crowd, splitter.history)
    for day in splitter.days:
        past = splitter.rows_before(day)
        today = splitter.rows_on(day)
        returning = came_before if splitter.history else splitter.who_wanted(past)
        for fold in splitter.folds():
            eligible = returning & fold
            shown = past | (today & ~eligible[crowd.who])
            yield splitter.split(str(day), shown=shown, eligible=eligible, days=[day], counts_absent=counts_absent)


def _in_earlier_editions(crowd: Crowd, history: Sequence[Crowd]) -> Mask:
    """The attendees who wanted something at any of them."""
    ids: set[str] = set()
    for edition in history:
        active = np.flatnonzero(wanted_matrix(edition).sum(axis=1))
        ids.update(edition.attendees[person] for person in active)
    return np.array([id in ids for id in crowd.attendees], bool)


def _next_day(splitter: Splitter) -> Iterator[Split]:
    """A day is predicted from the attendee's earlier days and all the picks of the other folds."""
    crowd = splitter.crowd
    for day in splitter.days[1:]:
        past = splitter.rows_before(day)
        came_before = splitter.who_wanted(past)
        for fold in splitter.folds():
            yield splitter.split(str(day), shown=past | ~fold[crowd.who], eligible=came_before & fold, days=[day])


def _unseen_day(splitter: Splitter) -> Iterator[Split]:
    """A day is predicted before anyone has picked from it."""
    for day in splitter.days[1:]:
        past = splitter.rows_before(day)
        yield splitter.split(str(day), shown=past, eligible=splitter.who_wanted(past), days=[day])


def _three_likes(splitter: Splitter, *, show_other_folds: bool) -> Iterator[Split]:
    """A few of an attendee's picks are shown, drawn at random, and the rest are predicted."""
    crowd = splitter.crowd
    wanted = splitter.wanted
    activity_count = len(splitter.offered)
    likes = [row[splitter.offered[row]] for row in np.split(wanted.indices, wanted.indptr[1:-1])]
    eligible = wanted @ splitter.offered >= MIN_LIKES
    for fold in splitter.folds():
        tested = eligible & fold
        drawn = [
            person * activity_count + splitter.random.choice(likes[person], LIKES_SHOWN, replace=False)
            for person in np.flatnonzero(tested)
        ]
        shown = splitter.rows_at(drawn)
        if show_other_folds:
            shown |= ~fold[crowd.who]
        yield splitter.split("", shown=shown, eligible=tested)


def _no_solvers(method: str) -> tuple[str, ...]:
    return ()


def _both_ils_for_hybrids(method: str) -> tuple[str, ...]:
    return ("ils", "ils-tp") if method.startswith("hybrid") else ()


def _own_systems_solver(method: str) -> tuple[str, ...]:
    return ("ils",) if method in METHODS else ("default",)


@dataclass(frozen=True)
class Protocol:
    """A way to compare methods.

    Attributes:
        needs: What there must be to test on, for the error when there is not.
        solvers: For a method's name, the solvers that plan from its scores.
        methods: Those that are compared unless others are given.
    """

    split: Callable[[Splitter], Iterable[Split]]
    needs: str
    metrics: tuple[str, ...] = ("precision@10",)
    solvers: Callable[[str], tuple[str, ...]] = _no_solvers
    methods: tuple[str, ...] = ("default", *METHODS)


_RETURNING = "attendees with picks at an earlier edition or, if there is none, on two different days"
_TWO_DAYS = "attendees with picks on two different days (three-likes needs only one)"
_ENOUGH_LIKES = f"attendees with {MIN_LIKES} picks or more"
PROTOCOLS = {
    "2017": Protocol(
        _days_of_history,
        needs=_TWO_DAYS,
        metrics=("mae", "rmse", "auc", "precision@k"),
        solvers=_both_ils_for_hybrids,
    ),
    "2019": Protocol(_returning, needs=_RETURNING, methods=("default", *METHODS_2019)),
    "2019-all": Protocol(partial(_returning, counts_absent=True), needs=_RETURNING, methods=("default", *METHODS_2019)),
    "next-day": Protocol(_next_day, needs=_TWO_DAYS),
    "unseen-day": Protocol(_unseen_day, needs=_TWO_DAYS),
    "three-likes": Protocol(partial(_three_likes, show_other_folds=True), needs=_ENOUGH_LIKES),
    "launch": Protocol(partial(_three_likes, show_other_folds=False), needs=_ENOUGH_LIKES),
    "itinerary": Protocol(_next_day, needs=_TWO_DAYS, metrics=(), solvers=_own_systems_solver),
    "interests": Protocol(
        label_splits,
        needs=f"tags, categories or blocks with {MIN_LABELLED} activities or more",
        metrics=("precision@10", "ndcg@10"),
        methods=("default",),
    ),
}


def protocol_named(name: str) -> Protocol:
    if name not in PROTOCOLS:
        raise DaywiseError(f"unknown protocol {name!r}: use {', '.join(PROTOCOLS)}")
    return PROTOCOLS[name]


def splits(
    crowd: Crowd, protocol: str, *, history: Sequence[Crowd] = (), folds: int = 5, seed: int = 0
) -> Iterator[Split]:
    """The protocol's splits of the crowd's picks, one at a time. `history` holds the crowds of earlier editions."""
    rules = protocol_named(protocol)
    if folds < MIN_FOLDS or seed < 0:
        raise DaywiseError(f"an evaluation needs at least {MIN_FOLDS} folds, and a seed that is not negative")
    _check_history(crowd, history)
    usable = (split for split in rules.split(Splitter(crowd, history, folds, seed)) if split.tested)
    first = next(usable, None)
    if first is None:
        raise DaywiseError(f"the protocol {protocol} needs {rules.needs}; there are none")
    return chain([first], usable)


def _check_history(crowd: Crowd, history: Sequence[Crowd]) -> None:
    """An edition that overlaps this one could give the hidden picks away."""
    days = crowd.programme.days
    for edition in history:
        earlier = edition.programme
        if days and max(earlier.days, default=date.min) >= days[0]:
            raise DaywiseError(f"the edition {earlier.title!r} does not end before {days[0]}: it is no history")
