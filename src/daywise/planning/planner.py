"""Plans from scores: commitments first, then the best suggestions around them, shared out fairly."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from daywise.planning.builder import MUST, Draft
from daywise.planning.candidates import Options
from daywise.planning.commitments import commit
from daywise.planning.fairness import balance
from daywise.planning.itinerary import Itinerary, Reasons
from daywise.planning.obstacles import missed, watch_later
from daywise.planning.timetable import Timetable
from daywise.programme import Attendee, DaywiseError, Plan, Programme, Situation, Visit, Wishes
from daywise.programme.walking import UNKNOWN, USUAL_SPEED
from daywise.solver.problem import Effort, Floats, Ints
from daywise.solver.solving import Solution, solve

# A choosy plan measures everything against the attendee's best few matches a day.
BEST_A_DAY = 3
WORTH_GOING = 0.3
WALK_COST = 0.012 / 60  # per second
CUT_COST = 0.15  # for each end of a talk that is missed
RECORDED, CROWDED = 0.5, 0.85  # what is left of an activity's worth
SIDE_WORK = 0.025  # of the effort, for each of the many solves that fairness takes


class Planner:
    """Plans for any number of people who have the same wishes. It is safe to share between threads."""

    def __init__(self, programme: Programme, wishes: Wishes = Wishes(), timetable: Timetable | None = None) -> None:
        if not programme.activities:
            raise DaywiseError("the programme has no activities to plan")
        self.options = Options(timetable or Timetable(programme), wishes)

    def plan(
        self,
        scores: ArrayLike,
        attendee: Attendee = Attendee(),
        situation: Situation = Situation(),
        *,
        solver: str = "default",
        effort: Effort = Effort(),
        transitions: Floats | None = None,
        choosy: bool = False,
        interests: Floats | None = None,
        members: Mapping[str, Floats] | None = None,
        explain: bool = True,
        reasons: Reasons | None = None,
    ) -> Plan:
        """The plan with the highest sum of `scores`, one for each activity, once the attendee's picks are kept.

        Args:
            transitions: For `ils-tp`, (activities + 1, activities) probabilities; the last row is for a first visit.
            choosy: Leave time free where nothing is worth the walk, unless the wishes say to fill it.
            interests: How well each activity matches each interest, 0 to 1. Each gets its share of every day.
            members: Each member's own scores, for a group. The plan is fair to the one who gets least.
            explain: Find fallbacks, and say why likes were missed.
            reasons: Gives each visit its reason.
        """
        scores = np.asarray(scores, float)
        if scores.shape != self.options.timetable.filler.shape or not np.isfinite(scores).all():
            raise DaywiseError("scores must be one finite number for each activity of the programme")
        draft, wishes = Draft(self.options, attendee, situation), self.options.wishes
        crowded = draft.showing_in(situation.crowded) & (draft.wanted < MUST)
        merit, value, travel_cost = self._worth(draft, scores, crowded, choosy and not wishes.fill)
        committed = commit(draft, value, crowded, _share(effort, 0.25))
        routine, problem = committed.routine, draft.problem(value, committed.route, travel_cost)
        if transitions is not None:
            transitions = transitions[np.ix_(np.append(draft.activity, -1), draft.activity)]

        light = replace(_share(effort, 0.005), work=SIDE_WORK * effort.work)

        def best(value: Floats, start: Ints = committed.route, effort: Effort = light) -> Solution:
            own = problem._replace(score=value * draft.open)
            return solve(own, effort, solver, routine=routine, start=start, transitions=transitions)

        parts = self._parts(draft, value, interests, members)
        effort = Effort(1e-9) if committed.interrupted else _share(effort, 0.7 if parts is None else 0.45)
        found, shares = best(value, effort=effort), {}
        if parts is not None and not (found.interrupted or committed.interrupted):
            found, got = balance(best, found, problem.score, parts, None if members else draft.stops.day)
            shares = dict(zip(members or (), got.tolist(), strict=False))

        itinerary = Itinerary(draft, problem, routine, found.route)
        visits = tuple(itinerary.visits(scores, merit * draft.open if explain else None, reasons))
        if crowded.any():
            free = self._worth(draft, scores, crowded & False, choosy and not wishes.fill)[1]
            visits = _marked(draft, visits, found.route, best(free).route, crowded)
        score, days = float(sum(visit.score for visit in visits)), {visit.day for visit in visits}
        return Plan(
            attendee.id,
            visits,
            score,
            score + (found.bound - found.score) + committed.doubt,
            tuple(rest for rest in itinerary.rests() if rest.day in days),
            self.options.appointments,
            tuple(missed(draft, visits)) if explain else (),
            tuple(watch_later(draft, visits, scores.tolist())) if wishes.prefer_unrecorded else (),
            shares,
            self._notes(draft.stops.place[found.route]),
            found.interrupted or committed.interrupted,
        )

    def _worth(self, draft: Draft, scores: Floats, crowded: np.ndarray, choosy: bool) -> tuple[Floats, Floats, float]:
        """By stop, how good it is and what it adds to a plan; and the cost of a second's walk."""
        timetable, wishes, stops = draft.timetable, self.options.wishes, draft.stops
        merit = scores[draft.activity] * ~draft.duty
        unit = float(np.abs(merit).max(initial=0)) or 1.0
        if wishes.fill:
            merit = np.where(timetable.filler[draft.activity] | draft.duty, merit, merit.clip(1e-6 * unit))
        if choosy:
            # Measured on the whole event, so that standards do not sink as the day runs out.
            offered = np.delete(scores, list(draft.levels))
            top = np.sort(offered[offered > 0])[-BEST_A_DAY * len(timetable.days) :]
            unit = float(top.mean()) if len(top) else unit
        merit = np.where(draft.wanted > 0, merit.clip(unit if choosy else 0), merit)
        value = merit - choosy * WORTH_GOING * unit
        factor = 1 - (CUT_COST if choosy else 1e-7) * ((stops.late > 0).astype(int) + (stops.early > 0))
        factor[crowded] *= CROWDED
        if wishes.prefer_unrecorded:
            factor[timetable.recorded[draft.activity]] *= RECORDED
        value = np.where((draft.wanted + draft.kept > 0) | draft.duty, value.clip(0), value)
        return merit * factor, value * factor, unit * (WALK_COST if choosy else 1e-11)

    def _parts(
        self, draft: Draft, value: Floats, interests: Floats | None, members: Mapping[str, Floats] | None
    ) -> Floats | None:
        if members:
            return np.array(list(members.values()), float)[:, draft.activity].clip(0) * (draft.open & ~draft.duty)
        if interests is None or len(interests) < 2 or draft.situation.previous:
            return None
        matches = interests[:, draft.activity]
        return ((matches >= matches.max(0)) & (matches > 0.4) & draft.open) * value.clip(0)

    def _notes(self, places: Ints) -> tuple[str, ...]:
        if not self.options.walks.assumed[places[:-1], places[1:]].any():
            return ()
        minutes = np.ceil(max(UNKNOWN * USUAL_SPEED / self.options.wishes.pace.speed, self.options.wishes.pace.minimum))
        return (f"Where nothing is known of two rooms, the walk between them is taken as {minutes:.0f} minutes.",)


def _share(effort: Effort, part: float) -> Effort:
    return effort if effort.seconds is None else replace(effort, seconds=part * effort.seconds)


def _marked(
    draft: Draft, visits: tuple[Visit, ...], route: Ints, unsteered: Ints, crowded: np.ndarray
) -> tuple[Visit, ...]:
    """Marks the visits that took the place of a crowded one."""
    timetable, rows = draft.timetable, draft.stops.row
    avoided = [timetable.showings[row] for row in np.setdiff1d(rows[unsteered[crowded[unsteered]]], rows[route])]
    avoided_ids = {timetable.programme.ids[k] for k in draft.activity[unsteered[crowded[unsteered]]]}
    anyway = {timetable.showings[row] for row in rows[unsteered] if row >= 0}
    return tuple(
        replace(visit, steered=True)
        if visit.showing not in anyway
        and number >= len(draft.progress.past)
        and (visit.activity.id in avoided_ids or any(s.opens < visit.end and visit.start < s.closes for s in avoided))
        else visit
        for number, visit in enumerate(visits)
    )
