"""Settles what the attendee asked for before anything is suggested, so that no suggestion can displace it."""

from contextlib import suppress
from typing import NamedTuple

import numpy as np

from daywise.planning.builder import LIKE, MUST, Draft
from daywise.planning.obstacles import obstacle
from daywise.programme import ConflictError, Level
from daywise.solver.problem import Effort, Floats, Ints
from daywise.solver.side_constraints import Routine
from daywise.solver.solving import required_route, solve

RECORDED = 0.6  # a like that can be watched later, against one that cannot


class Commitments(NamedTuple):
    """A feasible route of them, and how many more likes a route might hold where that could not be proved."""

    routine: Routine
    route: Ints
    doubt: float = 0.0
    interrupted: bool = False


def commit(draft: Draft, value: Floats, crowded: np.ndarray, effort: Effort) -> Commitments:
    """Must-gos first; then as many likes as fit; then as much of the previous plan as fits.

    In the thick of the day, a must-go that can no longer be reached is given up rather than refused.
    """
    strict = draft.situation.now is None and not draft.situation.full
    musts = np.flatnonzero((draft.wanted == MUST) & draft.open)
    if strict:
        _check_musts_are_open(draft, musts)
    required = np.append(np.flatnonzero(draft.duty), musts[: len(musts) * strict])
    try:
        routine, route = _route(draft, required)
    except ConflictError:
        if strict:
            raise _conflict(draft, required) from None
        routine, route = _without_todays_breaks(draft, required)

    stops, kept = draft.stops, draft.kept * ~(crowded & (draft.wanted == 0))
    if not ((draft.wanted + kept) * draft.open).any():
        return Commitments(routine, route)
    # Each consideration is worth less in all than a single one of the rank above.
    keep = 0.1 / (len(draft.situation.previous) + 1)
    like = np.where(draft.options.wishes.prefer_unrecorded & draft.timetable.recorded[draft.activity], RECORDED, 1)
    rank = np.select([draft.wanted == MUST, draft.wanted == LIKE], [1 if strict else 1 + draft.wanted.sum(), like])
    rank = rank + keep * kept / 2
    nuance = value.clip(0) / (value.max() or 1) - (stops.late > 0) - (stops.early > 0) - 2 * crowded
    problem = draft.problem(rank + (rank > 0) * nuance * keep / 50, required, keep * 1e-7)
    found = solve(problem, effort, routine=routine, start=route)

    for stop in found.route[kept[found.route] > 0]:
        same = (stops.row == stops.row[stop]) & (kept == kept[stop])
        draft.open &= same | (draft.group != draft.group[stop])
    return Commitments(routine, found.route, float(np.floor(found.bound - found.score + 0.2)), found.interrupted)


def _route(draft: Draft, required: Ints, without: frozenset[int] = frozenset()) -> tuple[Routine, Ints]:
    routine = draft.routine(without)
    if not len(required):
        return routine, required
    return routine, required_route(draft.problem(np.zeros(len(draft.open)), required), routine)


def _without_todays_breaks(draft: Draft, required: Ints) -> tuple[Routine, Ints]:
    progress = draft.progress
    progress.pauses = [pause for pause in progress.pauses if pause.day != progress.day or not pause.is_break]
    try:
        return _route(draft, required)
    except ConflictError:
        raise _conflict(draft, required) from None


def _check_musts_are_open(draft: Draft, musts: Ints) -> None:
    for position, level in draft.levels.items():
        lost = draft.named.get(position) == []
        if level == Level.MUST and position not in draft.activity[musts] and (lost or draft.rows(position)):
            activity = draft.timetable.programme.activities[position]
            raise ConflictError(f"the must-go {activity.title!r} {obstacle(draft, position)}", (activity.id,))


def _conflict(draft: Draft, required: Ints) -> ConflictError:
    """Names a set of demands that cannot all be met, though they can if any one of them is given up."""
    pauses, programme = draft.progress.pauses, draft.timetable.programme
    demands = {("group", int(draft.group[stop])): int(stop) for stop in required}
    demands |= {("pause", k): k for k in range(len(pauses))}
    for demand in reversed(list(demands)):
        others = {key: number for key, number in demands.items() if key != demand}
        stops = np.array([stop for (kind, _), stop in others.items() if kind == "group"], np.int64)
        with suppress(ConflictError):
            _route(draft, stops, frozenset(k for k in range(len(pauses)) if ("pause", k) not in others))
            continue
        demands = others

    names, ids = [], []
    for (kind, _), number in demands.items():
        if kind == "pause":
            names.append(pauses[number].name)
        elif draft.duty[number]:
            names.append(draft.progress.duties[number - len(draft.duty)].name)
        else:
            activity = programme.activities[draft.activity[number]]
            once = len(draft.rows(int(draft.activity[number]))) == 1
            showing = draft.timetable.showings[draft.stops.row[number]]
            when = f"{programme.clock.local(showing.opens):%a %H:%M}–{programme.clock.local(showing.closes):%H:%M}"
            names.append(f"the must-go {activity.title!r} ({when if once else 'at any of its times'})")
            ids.append(activity.id)
    budget = " and your time budget" * (draft.options.wishes.budget is not None)
    return ConflictError("\n  ".join([f"these cannot all be kept, given the walks{budget}:", *names]), tuple(ids))
