"""What a plan maximises: the plain sum of the scores, or only what is worth the walk."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.picks import Mask
from daywise.planning.problem.timetable import Timetable
from daywise.planning.twins import Similarities, novelty
from daywise.programme import Attendee, Fullness, Level
from daywise.solver import Floats, Ints

# These are judgements, not fitted. A *unit* is the mean score of the attendee's best few matches a day.
BEST_A_DAY = 3
WORTH_GOING = {Fullness.LIGHT: 0.45, Fullness.NORMAL: 0.3, Fullness.PACKED: 0.12}  # units; below it, free time wins
MAX_A_DAY = {Fullness.LIGHT: 4}  # suggestions
MAX_A_DAY_WITHOUT_TASTES = {Fullness.LIGHT: 3, Fullness.NORMAL: 5, Fullness.PACKED: 8}
LIKELY = 0.5  # a score from which the attendee more likely wants an activity than not
STANDS_OUT = 1.5  # times the median score, for a suggestion to someone whose picks tell little of the rest
USUAL_VISIT = 3600  # seconds. Value grows with the length up to this, and with its root beyond.
MAX_LENGTH_FACTOR = 2
PLENARY = 4  # units, which is more than whatever else could fill its time
FOR_CHILDREN_SHARE = 0.5  # of the merit of what ends below adulthood, for someone who has not given an age
ADULT = 18
WALK_COST = 0.012 / 60  # units a second, so that a walk of 25 minutes doubles the bar
CUT_COST = 0.15  # of an activity's value, for each end that is missed
RECORDED_SHARE = 0.5  # what is left of the value of something that can be watched later
CROWDED_SHARE = 0.85  # the same for a crowded room: only a near-equal choice wins over it
BEST_OF_A_MEMBER = 10  # so many top scores show how strongly a member of a group feels

# Too small to outweigh a real difference in score; each is far below the one before.
FILL_SCORE = 1e-6
CUT_TIE_BREAK = 1e-7
WALK_TIE_BREAK = 1e-11


class Valuation(NamedTuple):
    """What an objective makes of one attendee's stops.

    Attributes:
        merit: By stop, how good it is. This ranks alternatives.
        value: By stop, what it adds to a plan, which is less where there is a bar to clear.
        travel_cost: The value lost to a second's walk.
        restful: Whether suggestions leave the night and time to eat.
        max_a_day: The most suggestions a day, if there is a limit.
    """

    merit: Floats
    value: Floats
    travel_cost: float
    restful: bool = False
    max_a_day: int | None = None


class Objective(Protocol):
    def adjusted(self, scores: Floats, attendees: Sequence[Attendee], timetable: Timetable) -> Floats:
        """The scores to plan with, from a scorer's. Both are (attendees, activities)."""
        ...

    def comparable(self, scores: Floats) -> Floats:
        """The (members, activities) scores of a group, on one scale."""
        ...

    def valuation(
        self, builder: ProblemBuilder, scores: Floats, crowded: Mask, similarities: Similarities | None = None
    ) -> Valuation:
        """From scores by activity. `crowded` stops are to be steered away from."""
        ...


class SumOfScores:
    """Takes scores at their word, and maximises exactly their sum. Walks and cuts only break ties."""

    def adjusted(self, scores: Floats, attendees: Sequence[Attendee], timetable: Timetable) -> Floats:
        return scores

    def comparable(self, scores: Floats) -> Floats:
        return scores

    def valuation(
        self, builder: ProblemBuilder, scores: Floats, crowded: Mask, similarities: Similarities | None = None
    ) -> Valuation:
        merit = _stop_scores(builder, scores)
        unit = _largest(merit)
        if builder.candidates.wishes.fill:
            never_fills = builder.timetable.filler[builder.activity] | builder.mandatory
            merit = np.where(never_fills, merit, merit.clip(FILL_SCORE * unit))
        merit = np.where(builder.wanted > 0, merit.clip(0), merit)
        return _valuation(builder, merit, crowded, bar=0, cut_cost=CUT_TIE_BREAK, travel_cost=unit * WALK_TIE_BREAK)


class WorthTheWalk:
    """For a scorer's estimates. It leaves time free where nothing is worth going to, unless told to fill it."""

    def adjusted(self, scores: Floats, attendees: Sequence[Attendee], timetable: Timetable) -> Floats:
        """Fillers count for nothing, and the attendee's own picks for as much as anything."""
        index = timetable.programme.index
        scores = np.where(timetable.filler, 0.0, scores)
        for own, attendee in zip(scores, attendees, strict=True):
            liked = [index[id] for id, level in attendee.levels.items() if level != Level.SKIP and id in index]
            own[liked] = max(own.max(), 1)
        return scores

    def comparable(self, scores: Floats) -> Floats:
        """Someone who has said little counts as much as someone with strong tastes."""
        best = np.sort(scores.clip(0), axis=1)[:, -BEST_OF_A_MEMBER:]
        strength = best.mean(axis=1, keepdims=True).clip(1e-12)
        return scores * strength.mean() / strength

    def valuation(
        self, builder: ProblemBuilder, scores: Floats, crowded: Mask, similarities: Similarities | None = None
    ) -> Valuation:
        wishes = builder.candidates.wishes
        if wishes.fill:
            return SumOfScores().valuation(builder, scores, crowded)
        timetable = builder.timetable
        # Measured on the whole event, so that standards do not sink as the day runs out.
        offered = timetable.offered.copy()
        offered[list(builder.picks.levels)] = False
        unpicked = np.sort(scores[offered])
        best = unpicked[unpicked > 0][-BEST_A_DAY * len(timetable.days) :]
        unit = float(best.mean()) if len(best) else _largest(scores)
        bar = WORTH_GOING[wishes.fullness] * unit
        # Where most things clear the usual bar, the scores tell little, and only a limit keeps the day in hand.
        mostly_clears = 2 * np.count_nonzero(unpicked > WORTH_GOING[Fullness.NORMAL] * unit) > len(unpicked)
        without_tastes = mostly_clears and unit < LIKELY
        max_a_day = (MAX_A_DAY_WITHOUT_TASTES if without_tastes else MAX_A_DAY).get(wishes.fullness)
        # A newcomer needs somewhere to start. Someone who has picks is better off with free time than a guess.
        is_guess = np.zeros(len(scores), bool)
        if without_tastes and set(builder.picks.levels.values()) - {Level.SKIP}:
            is_guess = scores < STANDS_OUT * np.median(unpicked)

        if wishes.age is None:
            scores = np.where(timetable.max_age < ADULT, FOR_CHILDREN_SHARE * scores, scores)
        if similarities:
            scores = scores * novelty(builder, scores, bar, similarities)
        merit = _stop_scores(builder, scores)
        merit = np.where(builder.wanted > 0, np.maximum(merit, unit), merit)
        plain = _valuation(builder, merit, crowded, bar=bar, cut_cost=CUT_COST, travel_cost=unit * WALK_COST)

        hours = builder.stops.busy / USUAL_VISIT
        length = np.minimum(np.minimum(hours, np.sqrt(hours)), MAX_LENGTH_FACTOR)
        uncut = 1 - CUT_COST * _ends_cut(builder)
        plenary = PLENARY * unit * uncut * (timetable.plenary[builder.activity] & ~builder.mandatory)
        value = np.where(is_guess[builder.activity] & ~_asked_for(builder), -bar, plain.value)
        return Valuation(plain.merit + plenary, value * length + plenary, plain.travel_cost, True, max_a_day)


def _asked_for(builder: ProblemBuilder) -> Mask:
    return (builder.wanted > 0) | (builder.kept > 0) | builder.mandatory


def _ends_cut(builder: ProblemBuilder) -> Ints:
    return (builder.stops.late > 0).astype(np.int64) + (builder.stops.early > 0)


def _stop_scores(builder: ProblemBuilder, scores: Floats) -> Floats:
    return scores[builder.activity] * ~builder.mandatory


def _largest(merit: Floats) -> float:
    return float(np.abs(merit).max(initial=0)) or 1.0


def _valuation(
    builder: ProblemBuilder, merit: Floats, crowded: Mask, *, bar: float, cut_cost: float, travel_cost: float
) -> Valuation:
    share = 1 - cut_cost * _ends_cut(builder)
    share[crowded] *= CROWDED_SHARE
    if builder.candidates.wishes.prefer_unrecorded:
        share[builder.timetable.recorded[builder.activity]] *= RECORDED_SHARE
    value = merit - bar
    value = np.where(_asked_for(builder), np.maximum(value, 0), value)
    return Valuation(merit * share, value * share, travel_cost)
