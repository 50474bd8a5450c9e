"""Plans from scores: commitments first, then the best suggestions around them, shared out fairly."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from daywise.planning import allowance, messages
from daywise.planning.commitments import Commitments, commit, recommit
from daywise.planning.fairness import Interests, Members, Parties, balance
from daywise.planning.hidden_walks import without_hidden_walks
from daywise.planning.objective import Objective, SumOfScores, Valuation
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import Candidates
from daywise.planning.problem.picks import Mask, Picks
from daywise.planning.problem.timetable import Timetable
from daywise.planning.rest.days import with_rest
from daywise.planning.results.alternatives import alternatives
from daywise.planning.results.itinerary import Itinerary
from daywise.planning.results.notes import assumptions, ruled_out
from daywise.planning.results.obstacles import missed, watch_later
from daywise.planning.results.visits import Reasons, explained_visits, mark_steered, offered_visits, plain_visits
from daywise.planning.twins import Similarities
from daywise.programme import Attendee, DaywiseError, Plan, Programme, Situation, Visit, Wishes
from daywise.solver import (
    Effort,
    Floats,
    Ints,
    MissingTransitionsError,
    Problem,
    SideConstraints,
    Solution,
    solve,
)

# How a time limit is split between the solves of one plan. The rest is for building and explaining it.
COMMITMENTS_TIME = 0.25
SUGGESTIONS_TIME = 0.7
SHARED_TIME = 0.45
SHARED_WORK = 0.25  # fairness gives up far more of the sum than the rest of the work would add
# Fairness and steering take many more solves, each from a good route, so each needs little.
SIDE_SOLVE_TIME = 0.005
SIDE_SOLVE_WORK = 0.025
AT_ONCE = Effort(work=1e-9)  # after Ctrl-C
MAX_COHORTS_TRIED = 4  # for someone who has not said which is theirs; each costs a plan


@dataclass(frozen=True)
class _Search:
    """One problem, to be solved for several values of its stops."""

    builder: ProblemBuilder
    problem: Problem
    constraints: SideConstraints
    solver: str
    transitions: Floats | None

    def run(self, value: Floats, start: Ints, effort: Effort) -> Solution:
        return self.solve(self.problem._replace(score=value * self.builder.open), start, effort)

    def solve(self, problem: Problem, start: Ints, effort: Effort) -> Solution:
        effort = allowance.affordable(effort, problem)
        try:
            return solve(
                problem, effort, self.solver, constraints=self.constraints, start=start, transitions=self.transitions
            )
        except MissingTransitionsError:
            raise DaywiseError(messages.NeedsEarlierPicks()) from None


class _Attempt(NamedTuple):
    """The best route for one cohort. `committed` is as it was before the days were given their shape."""

    valuation: Valuation
    committed: Commitments
    search: _Search
    found: Solution

    def rank(self) -> tuple[int, float]:
        return int(self.committed.builder.wanted[self.committed.route].sum()), self.found.score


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
        similarities: Similarities | None = None,
        explain: bool = True,
        reasons: Reasons | None = None,
    ) -> Plan:
        """The best plan for these `scores`, one for each activity, once the attendee's picks are kept.

        Args:
            transitions: For `ils-tp`, (activities + 1, activities) probabilities; the last row is for a first visit.
            interests: How well each activity matches each interest, 0 to 1. Each gets its share of every day.
            members: Each member's own scores, for a group. The plan is fair to the one who gets least.
            similarities: Tells near twins, of which the second is worth less than the first.
            explain: Find reasons and fallbacks, and say why likes were missed.
            reasons: Gives each visit its reason.

        Raises:
            ConflictError: If must-gos, appointments and breaks cannot all be kept.
        """
        scores = self._checked(scores)
        cohorts = self._cohorts(attendee, situation, scores)
        is_shared = bool(members) or (interests is not None and len(interests) > 1 and not situation.previous)

        def attempt(builder: ProblemBuilder, crowded: Mask, effort: Effort) -> _Attempt:
            valuation = self.objective.valuation(builder, scores, crowded, similarities)
            return _attempt(builder, valuation, crowded, solver, transitions, effort, is_shared=is_shared)

        builders = [ProblemBuilder.of(self.candidates, attendee, situation, cohort, scores) for cohort in cohorts]
        # Cohorts mostly mirror each other, so each gets less than its share of the effort.
        part = effort.part(time=1 / len(cohorts), work=1 / len(cohorts) ** 2)
        attempts = [attempt(builder, builder.crowded(), part) for builder in builders]
        valuation, committed, search, found = max(attempts, key=_Attempt.rank)
        bound = max(one.found.bound for one in attempts)
        builder = search.builder
        side_effort = effort.part(SIDE_SOLVE_TIME, SIDE_SOLVE_WORK)

        shares = {}
        if is_shared and not found.interrupted:
            parties = _parties(builder, valuation.value, interests, members)
            solve_round = partial(search.run, effort=side_effort)
            # Members are shown their shares, so their own best plans have to be nearly right.
            solve_alone = (
                partial(search.run, effort=effort.part(SIDE_SOLVE_TIME, SHARED_WORK)) if members else solve_round
            )
            fair = balance(solve_round, found, search.problem.score, parties, solve_alone=solve_alone)
            found = fair.solution
            if members:
                shares = dict(zip(members, fair.shares.ravel().tolist(), strict=True))

        if valuation.restful and not found.interrupted:
            suggested = np.where(builder.in_groups_of(committed.route), np.inf, search.problem.score)
            solve_again = partial(search.solve, start=committed.route, effort=side_effort)
            found = without_hidden_walks(search.problem, found, solve_again, suggested=suggested)

        itinerary = Itinerary(builder, search.problem, search.constraints, found.route)
        if explain:
            visits = explained_visits(itinerary, scores, valuation, reasons)
        else:
            visits = plain_visits(itinerary, scores, valuation)
        steered_from: set[int] = set()
        if situation.crowded and (crowded := builder.crowded()).any():
            afresh = ProblemBuilder.of(self.candidates, attendee, situation, builder.cohort, scores)
            unsteered = attempt(afresh, np.zeros_like(crowded), side_effort).found.route
            visits = mark_steered(itinerary, visits, unsteered, crowded)
            steered_from.update(builder.activity[unsteered[crowded[unsteered]]].tolist())

        notes = list(assumptions(builder, found.route, visits, cohort_is_known=len(cohorts) == 1))
        if explain and interests is not None and len(interests) == len(attendee.interests):
            notes += ruled_out(committed.builder, attendee.interests, interests)
        score = float(sum(visit.score for visit in visits))
        days = {visit.day for visit in visits}
        prefer_unrecorded = self.candidates.wishes.prefer_unrecorded
        unexamined = float(valuation.value.sum(where=builder.passed_over & (valuation.value > 0)))
        return Plan(
            attendee=attendee.id,
            visits=tuple(visits),
            score=score,
            bound=score + (bound - found.score) + committed.doubt + unexamined,
            breaks=tuple(scheduled for scheduled in itinerary.breaks() if scheduled.day in days),
            appointments=self.candidates.appointments,
            appointment_walks=itinerary.appointment_walks(),
            missed=tuple(missed(committed.builder, visits, steered_from)) if explain else (),
            watch_later=tuple(watch_later(builder, visits, scores)) if prefer_unrecorded else (),
            shares=shares,
            notes=tuple(notes),
            interrupted=found.interrupted,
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
        cohorts = self._cohorts(attendee, situation, scores)
        cohort = cohorts[0] if len(cohorts) == 1 else ""
        builder = ProblemBuilder.of(self.candidates, attendee, situation, cohort, scores)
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

    def _cohorts(self, attendee: Attendee, situation: Situation, scores: Floats) -> Sequence[str]:
        """Those to plan for, of which the one with the best plan is taken; just "" if the programme has none."""
        timetable = self.candidates.timetable
        if self.candidates.cohort or not timetable.programme.cohorts:
            return [self.candidates.cohort]
        possible = Picks(timetable, attendee).cohorts(situation.previous)
        return sorted(possible, key=lambda cohort: -scores[timetable.cohort == cohort].sum())[:MAX_COHORTS_TRIED]


def _attempt(
    builder: ProblemBuilder,
    valuation: Valuation,
    crowded: Mask,
    solver: str,
    transitions: Floats | None,
    effort: Effort,
    *,
    is_shared: bool,
) -> _Attempt:
    """Settles the commitments, shapes the days around them, and finds the suggestions with the highest sum."""
    if builder.situation.settled:
        valuation = valuation._replace(value=valuation.value * ((builder.wanted > 0) | (builder.kept > 0)))
    committed = commit(builder, valuation.value, crowded, effort.part(time=COMMITMENTS_TIME))
    shaped = with_rest(committed, valuation)
    problem = shaped.builder.problem(valuation.value, committed.route, valuation.travel_cost)
    if transitions is not None:
        transitions = transitions[np.ix_(np.append(builder.activity, -1), builder.activity)]
    search = _Search(shaped.builder, problem, shaped.constraints, solver, transitions)
    effort = effort.part(time=SHARED_TIME if is_shared else SUGGESTIONS_TIME)
    if is_shared and solver == "default":  # the papers' solvers keep their published patience
        effort = effort.part(work=SHARED_WORK)
    found = search.solve(problem, committed.route, AT_ONCE if committed.interrupted else effort)
    return _Attempt(valuation, committed, search, replace(found, interrupted=True) if committed.interrupted else found)


def _parties(
    builder: ProblemBuilder, value: Floats, interests: NDArray[np.floating] | None, members: Mapping[str, Floats] | None
) -> Parties:
    """Those who share the plan. Interests share only a first plan: a later one changes as little as it can."""
    if members:
        return Members(builder, members)
    assert interests is not None
    return Interests(builder, interests, value)
