"""What gives way when must-gos, appointments, breaks and start and end places cannot all be kept.

- By default nothing does: a ConflictError says what conflicts, and the attendee chooses.
- In the thick of the day there is no time for that. Must-gos that are out of reach are missed, and today's breaks
  yield to appointments (`binding_demands`).
- Where a plan is needed whatever happens, as for a whole crowd or after the programme has changed, the caller allows
  `Concessions`.
"""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from daywise.planning import allowance, messages
from daywise.planning.conflicts import feasible_route, route_or_conflict, route_with_must_gos
from daywise.planning.problem.builder import ProblemBuilder
from daywise.planning.problem.candidates import Candidates
from daywise.programme import Attendee, ConflictError, Level, Plan, Programme, Situation, Wishes
from daywise.programme.messages import Message
from daywise.solver import Ints

Result = TypeVar("Result")


class Demands(NamedTuple):
    """The problem with only the breaks that bind, and a route of only the stops that do."""

    builder: ProblemBuilder
    route: Ints


def must_gos_bind(situation: Situation) -> bool:
    """If not, they are only the first thing that a plan tries for."""
    return situation.now is None and not situation.full


def binding_demands(builder: ProblemBuilder) -> Demands:
    """What every plan has to keep, in the attendee's situation. Raises ConflictError if none can."""
    if must_gos_bind(builder.situation):
        return Demands(builder, route_with_must_gos(builder))
    mandatory = np.flatnonzero(builder.mandatory)
    route = feasible_route(builder, mandatory)
    if route is None:
        builder = replace(builder, progress=builder.progress.without_todays_breaks())
        route = route_or_conflict(builder, mandatory)
    return Demands(builder, route)


class Conceded(NamedTuple, Generic[Result]):
    """What an attempt came to, the ids of the must-gos that gave way for it, and a note for each concession."""

    result: Result
    waived: tuple[str, ...]
    notes: tuple[Message, ...]


@dataclass(frozen=True, slots=True)
class Concessions:
    """Lets demands give way, one at a time, until there is a plan. Its notes say which did.

    A must-go gives way by counting as a like. A conflict of the attendee's own making is still raised.

    Attributes:
        insisted: The ids of must-gos that the attendee is asking for right now. A conflict over one is raised.
        waived: The ids of must-gos that gave way last time, from `Plan.waived`. They yield even to insisted ones.
        ease_wishes: Whether wishes may give way, where they conflict among themselves.
    """

    insisted: Collection[str] = ()
    waived: Collection[str] = ()
    ease_wishes: bool = False

    def check(self, candidates: Candidates, attendee: Attendee, situation: Situation) -> None:
        """Raises the conflicts of the attendee's own making that a plan would pass over in the thick of the day."""
        asks_for_something = bool(self.insisted) or not self.ease_wishes
        if must_gos_bind(situation) or not asks_for_something:
            return
        now = situation.now
        ahead = {visit.activity.id for visit in situation.previous if now is None or visit.start > now}
        binding = ahead.union(self.insisted)
        musts = tuple(pick for pick in attendee.picks if pick.level is Level.MUST and pick.activity in binding)
        route_with_must_gos(ProblemBuilder.of(candidates, replace(attendee, picks=musts)))

    def plan(
        self, attempt: Callable[[Attendee, Wishes], Plan], programme: Programme, attendee: Attendee, wishes: Wishes
    ) -> Plan:
        """As `apply`, with the concessions written into the plan."""
        plan, waived, notes = self.apply(attempt, programme, attendee, wishes)
        return replace(plan, notes=(*notes, *plan.notes), waived=waived) if notes else plan

    def apply(
        self, attempt: Callable[[Attendee, Wishes], Result], programme: Programme, attendee: Attendee, wishes: Wishes
    ) -> Conceded[Result]:
        """Calls `attempt` with fewer and fewer demands, until it raises no ConflictError."""
        waived: list[str] = []
        notes: list[Message] = []
        while True:
            try:
                return Conceded(attempt(attendee, wishes), tuple(waived), tuple(notes))
            except ConflictError as conflict:
                if musts := self._yielding(conflict.activities):
                    attendee = _with_likes(attendee, musts)
                    waived += musts
                    notes += (messages.MustGoWaived(conflict.message, programme.activity(id).title) for id in musts)
                elif self.ease_wishes and not conflict.activities and (eased := _eased(wishes)):
                    wishes = eased
                    notes.append(messages.WishEased(conflict.message))
                else:
                    raise

    def _yielding(self, musts: Sequence[str]) -> Sequence[str]:
        """The one of these conflicting must-gos that gives way, if any may. With no time left, half of them do."""
        count = max(len(musts) // 2, 1) if allowance.is_spent() else 1
        waived_before = [id for id in musts if id in self.waived and id not in self.insisted]
        if waived_before:
            return waived_before[-count:]
        if any(id in self.insisted for id in musts):
            return ()
        return musts[-count:]


def _with_likes(attendee: Attendee, ids: Collection[str]) -> Attendee:
    picks = (replace(pick, level=Level.LIKE) if pick.activity in ids else pick for pick in attendee.picks)
    return replace(attendee, picks=tuple(picks))


def _eased(wishes: Wishes) -> Wishes | None:
    """One rule fewer, the least binding first; None if there is none left to drop."""
    if wishes.end:
        return replace(wishes, end="")
    if wishes.breaks:
        return replace(wishes, breaks=wishes.breaks[:-1])
    if wishes.appointments:
        return replace(wishes, appointments=())
    return None
