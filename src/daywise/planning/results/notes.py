"""What the attendee should know about their plan: what it assumes, and what their limits have cost them."""

from collections.abc import Iterator, Sequence
from math import ceil

import numpy as np
from numpy.typing import NDArray

from daywise.planning import messages
from daywise.planning.concessions import must_gos_bind
from daywise.planning.fairness import MIN_MATCH
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.picks import MUST
from daywise.planning.results.obstacles import UNAVAILABLE, obstacle
from daywise.programme import Level, Visit
from daywise.programme.messages import Message
from daywise.programme.walking import UNKNOWN, USUAL_SPEED
from daywise.solver import Ints


def assumptions(
    builder: ProblemBuilder, route: Ints, visits: Sequence[Visit], *, cohort_is_known: bool
) -> Iterator[Message]:
    places = builder.stops.place[route]
    if builder.candidates.walks.assumed[places[:-1], places[1:]].any():
        pace = builder.candidates.wishes.pace
        yield messages.WalksAssumed(ceil(max(UNKNOWN * USUAL_SPEED / pace.speed, pace.minimum)))
    if not cohort_is_known and any(visit.activity.cohort for visit in visits):
        yield messages.CohortAssumed(builder.cohort)
    for visit in visits[len(builder.progress.past) :]:
        if visit.showing.state in UNAVAILABLE:
            yield messages.TicketAssumed(visit.activity.title, UNAVAILABLE[visit.showing.state])
    musts = builder.group[(builder.wanted == MUST) & builder.open]
    if len(musts) and must_gos_bind(builder.situation) and not np.isin(musts, builder.group[route]).all():
        yield messages.MustGosUndecided()


def ruled_out(builder: ProblemBuilder, interests: Sequence[str], matches: NDArray[np.floating]) -> Iterator[Message]:
    """A note for each interest that has matches, of which none is open. One that has had its turn needs none."""
    programme = builder.timetable.programme
    possible = builder.possible()
    answered = [position for position, level in builder.picks.levels.items() if level in (Level.SKIP, Level.ATTENDED)]
    possible[answered] = True
    for interest, strengths in zip(interests, matches, strict=True):
        matching = strengths > MIN_MATCH
        if matching.any() and not possible[matching].any():
            best = int(strengths.argmax())
            why = obstacle(builder, builder.rows(best) or builder.timetable.rows[best])
            yield messages.InterestRuledOut(interest, programme.activities[best].title, why)
