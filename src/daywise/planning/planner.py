"""Plans from scores: commitments first, then the best suggestions around them, shared out fairly."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from math import ceil

import numpy as np
from numpy.typing import ArrayLike, NDArray

from daywise.planning import messages
from daywise.planning.commitments import commit, recommit
from daywise.planning.fairness import Interests, Members, Parties, balance
from daywise.planning.objective import Objective, SumOfScores
from daywise.planning.problem.builder import Mask, ProblemBuilder
from daywise.planning.problem.candidates import Candidates
from daywise.planning.problem.timetable import Timetable
from daywise.planning.results.alternatives import alternatives
from daywise.planning.results.itinerary import Itinerary
from daywise.planning.results.obstacles import missed, watch_later
from daywise.planning.results.visits import Reasons, explained_visits, mark_steered, offered_visits, plain_visits
from daywise.programme import Attendee, DaywiseError, Plan, Programme, Situation, Visit, Wishes
from daywise.programme.messages import Message
from daywise.programme.walking import UNKNOWN, USUAL_SPEED
from daywise.solver import (
    Effort,
    Floats,
    Ints,
    MissingTransitionsError,
    Problem,
    SideConstraints,
    Solution,
    UnsupportedBudgetError,
    solve,
)

# How a time limit is split between the solves of one plan. The rest is for building and explaining it.
COMMITMENTS_TIME = 0.25
SUGGESTIONS_TIME = 0.7
SUGGESTIONS_TIME_IF_SHARED = 0.45
# Fairness and steering take many more solves, each from a good route, so each needs little.
SIDE_SOLVE_TIME = 0.005
SIDE_SOLVE_WORK = 0.025
AT_ONCE = Effort(work=1e-9)  # after Ctrl-C


@dataclass(frozen=True)
class _Search:
    """One problem, to be solved for several values of its stops."""

    problem: Problem
    constraints: SideConstraints
    open: Mask
    solver: str
    transitions: Floats | None

    def run(self, value: Floats, start: Ints, effort: Effort) -> Solution:
        problem = self.problem._replace(score=value * self.open)
        try:
            return solve(
                problem, effort, self.solver, constraints=self.constraints, start=start, transitions=self.transitions
            )
        except MissingTransitionsError:
            raise DaywiseError(messages.NeedsEarlierPicks()) from None
        except UnsupportedBudgetError:
            raise DaywiseError(messages.CannotKeepBudget()) from None


class Planner:
    """Plans for any number of people who have the same wishes. It is safe to share between threads.

    Args:
        timetable: The programme's, to save building it again.
        objective: What its plans maximise; by default exactly the sum of the scores.
    """

    def __init__(
        self,
        programme: Programme,
        wishes: Wishes = Wishes(),
        timetable: Timetable | None = None,
        objective: Objective | None = None,
    ) -> None:
        if not programme.activities:
            raise DaywiseError(messages.NothingToPlan())
        self.candidates = Candidates(timetable or Timetable(programme), wishes)
        self.objective = objective or SumOfScores()

    def plan(
        self,
        scores: ArrayLike,
        attendee: Attendee = Attendee(),
        situation: Situation = Situation(),
        *,
        solver: str = "default",
        effort: Effort = Effort(),
        transitions: Floats | None = None,
        interests: NDArray[np.floating] | None = None,
        members: Mapping[str, Floats] | None = None,
        explain: bool = True,
        reasons: Reasons | None = None,
    ) -> Plan:
        """The best plan for these `scores`, one for each activity, once the attendee's picks are kept.

        Args:
            transitions: For `ils-tp`, (activities + 1, activities) probabilities; the last row is for a first visit.
            interests: How well each activity matches each interest, 0 to 1. Each gets its share of every day.
            members: Each member's own scores, for a group. The plan is fair to the one who gets least.
            explain: Find reasons and fallbacks, and say why likes were missed.
            reasons: Gives each visit its reason.

        Raises:
            ConflictError: If must-gos, appointments and breaks cannot all be kept.
        """
        scores = self._checked(scores)
        builder = ProblemBuilder.of(self.candidates, attendee, situation)
        crowded = builder.crowded()
        valuation = self.objective.valuation(builder, scores, crowded)

        committed = commit(builder, valuation.value, crowded, _with_time(effort, COMMITMENTS_TIME))
        builder = committed.builder
        problem = builder.problem(valuation.value, committed.route, valuation.travel_cost)
        if transitions is not None:
            transitions = transitions[np.ix_(np.append(builder.activity, -1), builder.activity)]
        search = _Search(problem, committed.constraints, builder.open, solver, transitions)

        parties = _parties(builder, valuation.value, interests, members)
        main_effort = _with_time(effort, SUGGESTIONS_TIME_IF_SHARED if parties else SUGGESTIONS_TIME)
        found = search.run(valuation.value, committed.route, AT_ONCE if committed.interrupted else main_effort)
        shares = {}
        if parties and not (found.interrupted or committed.interrupted):
            fair = balance(partial(search.run, effort=_side_effort(effort)), found, problem.score, parties)
            found = fair.solution
            if members:
                shares = dict(zip(members, fair.shares.ravel().tolist(), strict=True))

        itinerary = Itinerary(builder, problem, committed.constraints, found.route)
        if explain:
            visits = explained_visits(itinerary, scores, valuation.merit, reasons)
        else:
            visits = plain_visits(itinerary, scores)
        if crowded.any():
            uncrowded = self.objective.valuation(builder, scores, np.zeros_like(crowded))
            unsteered = search.run(uncrowded.value, committed.route, _side_effort(effort))
            visits = mark_steered(itinerary, visits, unsteered.route, crowded)

        score = float(sum(visit.score for visit in visits))
        days = {visit.day for visit in visits}
        return Plan(
            attendee=attendee.id,
            visits=tuple(visits),
            score=score,
            bound=score + (found.bound - found.score) + committed.doubt,
            breaks=tuple(scheduled for scheduled in itinerary.breaks() if scheduled.day in days),
            appointments=self.candidates.appointments,
            missed=tuple(missed(builder, visits)) if explain else (),
            watch_later=tuple(watch_later(builder, visits, scores)) if self.candidates.wishes.prefer_unrecorded else (),
            shares=shares,
            notes=self._notes(builder.stops.place[found.route]),
            interrupted=found.interrupted or committed.interrupted,
        )

    def alternatives(
        self,
        scores: ArrayLike,
        attendee: Attendee,
        situation: Situation,
        since: datetime,
        until: datetime,
        *,
        top: int = 10,
        reasons: Reasons | None = None,
    ) -> list[Visit]:
        """The best visits to make instead in a stretch of the previous plan. Each leaves the rest of it as it is."""
        scores = self._checked(scores)
        builder = ProblemBuilder.of(self.candidates, attendee, situation)
        valuation = self.objective.valuation(builder, scores, builder.crowded())
        committed = recommit(builder)
        problem = committed.builder.problem(valuation.value, committed.route, valuation.travel_cost)
        itinerary = Itinerary(committed.builder, problem, committed.constraints, committed.route)
        timetable = builder.timetable
        found = alternatives(itinerary, valuation.merit, timetable.seconds(since), timetable.seconds(until), top)
        return offered_visits(builder, found, scores, reasons)

    def _checked(self, scores: ArrayLike) -> Floats:
        scores = np.asarray(scores, float)
        activities = self.candidates.timetable.programme.activities
        if scores.shape != (len(activities),) or not np.isfinite(scores).all():
            raise DaywiseError(messages.UnusableScores())
        return scores

    def _notes(self, places: Ints) -> tuple[Message, ...]:
        if not self.candidates.walks.assumed[places[:-1], places[1:]].any():
            return ()
        pace = self.candidates.wishes.pace
        return (messages.WalksAssumed(ceil(max(UNKNOWN * USUAL_SPEED / pace.speed, pace.minimum))),)


def _parties(
    builder: ProblemBuilder, value: Floats, interests: NDArray[np.floating] | None, members: Mapping[str, Floats] | None
) -> Parties | None:
    """Those who share the plan. Interests share only a first plan: a later one changes as little as it can."""
    if members:
        return Members(builder, members)
    if interests is None or len(interests) < 2 or builder.situation.previous:
        return None
    return Interests(builder, interests, value)


def _with_time(effort: Effort, part: float) -> Effort:
    return effort if effort.seconds is None else replace(effort, seconds=part * effort.seconds)


def _side_effort(effort: Effort) -> Effort:
    return replace(_with_time(effort, SIDE_SOLVE_TIME), work=SIDE_SOLVE_WORK * effort.work)
