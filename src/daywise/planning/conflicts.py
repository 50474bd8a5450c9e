"""Whether the demands on a plan can all be met and, if not, which of them are to blame."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

import numpy as np

from daywise.planning import allowance, messages
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import RequiredBreak
from daywise.planning.problem.picks import MUST
from daywise.planning.results.obstacles import obstacle
from daywise.programme import ConflictError, Level
from daywise.programme.messages import Message
from daywise.solver import Effort, InfeasibleError, Ints, Quota, UndecidedError, required_route

MAX_SUSPECTS_NAMED = 3

Demand = TypeVar("Demand")


def route_with_must_gos(builder: ProblemBuilder) -> Ints:
    """A route of just the mandatory stops and the must-gos. Raises ConflictError if there is none.

    If the work runs out, which proves nothing, the route has only the mandatory stops.
    """
    musts = ((builder.wanted == MUST) & builder.open).nonzero()[0]
    _check_none_is_blocked(builder, musts)
    mandatory = builder.mandatory.nonzero()[0]
    try:
        return route_or_conflict(builder, np.concatenate([mandatory, musts]))
    except UndecidedError:
        return route_or_conflict(builder, mandatory)


def route_or_conflict(builder: ProblemBuilder, required: Ints) -> Ints:
    """As `feasible_route`, but raises a ConflictError where there is none."""
    route = feasible_route(builder, required)
    if route is None:
        raise _irreducible_conflict(builder, required)
    return route


def feasible_route(builder: ProblemBuilder, required: Ints, *, search: bool = True) -> Ints | None:
    """A route through the groups of these stops and no others, with time for all breaks."""
    try:
        if not len(required):
            builder.breaks()
            return required
        constraints = builder.side_constraints()
        problem = builder.problem(np.zeros(len(builder.open)), required)
        return required_route(problem, constraints, allowance.affordable(Effort(), problem) if search else None)
    except (ConflictError, InfeasibleError):
        return None


def _check_none_is_blocked(builder: ProblemBuilder, musts: Ints) -> None:
    """A must-go on a day that is not being planned is not blocked: it is no part of this plan."""
    for position, level in builder.picks.levels.items():
        if level != Level.MUST or position in builder.activity[musts]:
            continue
        rows = builder.rows(position)
        if rows or builder.picks.names_lost_showing(position):
            activity = builder.timetable.programme.activities[position]
            raise ConflictError(messages.MustGoBlocked(activity.title, obstacle(builder, rows)), (activity.id,))


def _irreducible_conflict(builder: ProblemBuilder, required: Ints) -> ConflictError:
    """Names demands that cannot all be met, though they can if any one of them is given up.

    If the allowance runs out first, it blames all the must-gos that are still under suspicion.
    """
    stops = list({int(builder.group[stop]): int(stop) for stop in required}.values())  # one for each group
    breaks = list(builder.progress.breaks)

    def conflict(
        stops: Sequence[int], breaks: Sequence[RequiredBreak], quotas: Sequence[Quota] = builder.quotas
    ) -> bool:
        relaxed = replace(builder, quotas=quotas, progress=replace(builder.progress, breaks=breaks))
        try:
            return feasible_route(relaxed, np.array(stops, np.int64), search=False) is None
        except UndecidedError:
            return False

    if conflict(stops, []):  # which spares a solve for each break of a long event
        breaks = []
    breaks = _deletion_filter(breaks, lambda rest: conflict(stops, rest))
    stops = _deletion_filter(stops, lambda rest: conflict(rest, breaks))

    names = [_name(builder, stop) for stop in stops] + [required.name for required in breaks]
    ids = builder.timetable.programme.ids
    musts = tuple(ids[builder.activity[stop]] for stop in stops if not builder.mandatory[stop])
    if allowance.is_spent() and len(musts) > MAX_SUSPECTS_NAMED:
        return ConflictError(messages.TooManyMustGos(len(musts)), musts)
    with_budget = builder.candidates.wishes.budget is not None
    max_total = builder.candidates.wishes.max_total
    if max_total is not None and not conflict(stops, breaks, quotas=()):
        names.append(messages.YourTotal(max_total))
    return ConflictError(messages.Incompatible(tuple(names), with_budget), musts)


def _deletion_filter(demands: list[Demand], conflict: Callable[[list[Demand]], bool]) -> list[Demand]:
    """From the last to the first, drops each demand without which the rest still conflict.

    Most have no part in a conflict, so each success doubles the number that are tried at once.
    """
    untried = len(demands)
    stride = 1
    while untried and not allowance.is_spent():
        stride = min(stride, untried)
        rest = demands[: untried - stride] + demands[untried:]
        if conflict(rest):
            demands = rest
            untried -= stride
            stride *= 2
        elif stride > 1:
            stride = 1
        else:
            untried -= 1
    return demands


def _name(builder: ProblemBuilder, stop: int) -> Message:
    if builder.mandatory[stop]:
        return builder.mandatory_stop(stop).name
    programme = builder.timetable.programme
    position = int(builder.activity[stop])
    title = programme.activities[position].title
    if len(builder.rows(position)) > 1:
        return messages.MustGoAtAnyTime(title)
    showing = builder.timetable.showings[builder.stops.row[stop]]
    return messages.MustGoAt(title, programme.clock.local(showing.opens), programme.clock.local(showing.closes))
