"""Joins scoring to planning: the one object that the command, the web app and Python users all call."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date, datetime
from functools import cached_property, lru_cache, partial
from itertools import starmap
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from daywise.machine import batched, map_batches
from daywise.planning import (
    Concessions,
    Effort,
    Objective,
    Planner,
    SumOfScores,
    Timetable,
    WorthTheWalk,
    allowance,
    messages,
)
from daywise.programme import Attendee, Crowd, DaywiseError, Level, Plan, Programme, Scores, Situation, Visit, Wishes
from daywise.programme.messages import Message
from daywise.programme.plan import NO_REASON
from daywise.solver import Floats

if TYPE_CHECKING:
    from daywise.scoring import Method, Recommendation, Scorer

BATCH_SIZE = 32  # attendees; enough for a scorer's matrix products to pay, and few enough to keep all cores busy
CACHED_PLANNERS = 64  # one for each set of wishes; most attendees keep the defaults
KEEN = 0.6  # a member counts as wanting a visit from this share of the keenest member's score
_OWN_REASONS = {
    Level.MUST: messages.MustGo(),
    Level.LIKE: messages.Liked(),
    Level.ATTENDED: messages.Attended(),
    Level.SKIP: NO_REASON,
}


class _Taste(NamedTuple):
    """What a plan needs of the scorer: scores, the subjects of typed interests, and each activity's match to those."""

    scores: Floats
    subjects: tuple[str, ...] = ()
    matches: NDArray[np.floating] | None = None


class Guide:
    """Recommends and plans for one programme. The scorer is fitted when it is first needed.

    Args:
        crowd: Other people's picks, if any are known.
        method: The name of a scoring method, or your own.
        history: The crowds of earlier editions.
        weights: A file from `daywise fit`, for the default method.
        day: The first day to predict, for methods that learn from what was passed over before it.
        scores: Ready-made scores, in place of a method. Plans then maximise exactly their sum.
    """

    def __init__(
        self,
        programme: Programme,
        crowd: Crowd | None = None,
        *,
        method: "str | Method" = "default",
        history: Sequence[Crowd] = (),
        weights: Path | str | None = None,
        day: date | None = None,
        scores: Scores | None = None,
    ) -> None:
        if any(table is not None and table.programme.ids != programme.ids for table in (crowd, scores)):
            raise DaywiseError(messages.OtherProgramme())
        self.programme = programme
        self.crowd = Crowd.of(programme) if crowd is None else crowd
        self._method = method
        self._history = tuple(history)
        self._weights = weights
        self._day = day
        self._objective: Objective = WorthTheWalk()
        if scores is not None:
            from daywise.scoring import as_scorer

            self.scorer = as_scorer(scores, programme)
            self._objective = SumOfScores()
        self._timetable = programme.memo.get(Timetable, partial(Timetable, programme))
        planner = partial(Planner, programme, timetable=self._timetable, objective=self._objective)
        self.planner = lru_cache(CACHED_PLANNERS)(planner)

    @cached_property
    def scorer(self) -> "Scorer":
        from daywise.scoring import Evidence, fit_scorer

        return fit_scorer(self._method, Evidence(self.crowd, self._history, self._day), self._weights)

    def revised(self, crowd: Crowd) -> "Guide":
        """The same method, for another crowd and its programme."""
        return Guide(
            crowd.programme, crowd, method=self._method, history=self._history, weights=self._weights, day=self._day
        )

    def recommend(self, attendee: Attendee, *, day: date | None = None, top: int = 10) -> list["Recommendation"]:
        """The attendee's best activities, without those that they have picked."""
        from daywise.scoring import recommend

        return next(recommend(self.scorer, self.programme, [attendee], day=day, top=top))

    def plan(
        self,
        attendee: Attendee,
        wishes: Wishes = Wishes(),
        situation: Situation = Situation(),
        *,
        solver: str = "default",
        effort: Effort = Effort(),
        explain: bool = True,
        concessions: Concessions | None = None,
    ) -> Plan:
        """The attendee's best plan. With `explain`, visits have reasons and fallbacks, and missed likes say why.

        Raises:
            ConflictError: If must-gos, appointments and breaks cannot all be kept, and no `concessions` settle it.
        """

        def attempt(attendee: Attendee, wishes: Wishes) -> Plan:
            [taste] = self._tastes([attendee])
            return self._plan(taste, attendee, wishes, situation, solver=solver, effort=effort, explain=explain)

        if concessions is None:
            return attempt(attendee, wishes)
        concessions.check(self.planner(wishes).candidates, attendee, situation)
        return concessions.plan(attempt, self.programme, attendee, wishes)

    def plan_everyone(
        self,
        attendees: Iterable[Attendee],
        wishes: Wishes = Wishes(),
        *,
        solver: str = "default",
        effort: Effort = Effort(),
        explain: bool = False,
    ) -> Iterator[Plan]:
        """Each attendee's plan in turn, made on all cores and in constant memory.

        One person's conflicting must-gos do not stop the rest: some count as likes, and the plan's notes say which.
        """

        def plan(taste: _Taste, attendee: Attendee) -> Plan:
            attempt = partial(self._plan, taste, solver=solver, effort=effort, explain=explain)
            found = Concessions().plan(attempt, self.programme, attendee, wishes)
            return _naming_attendee(found) if found.waived else found

        def plan_batch(batch: list[tuple[_Taste, Attendee]]) -> list[Plan]:
            return list(starmap(plan, batch))

        # With a time limit each plan is slow, and a batch would keep the first ones waiting.
        size = 1 if effort.seconds else BATCH_SIZE
        scored = (pair for batch in batched(attendees, size) for pair in zip(self._tastes(batch), batch, strict=True))
        # Reasons may call on a language model, whose threads do not survive a fork. Ctrl-C has to reach a timed search.
        in_threads = explain or effort.seconds
        shared = None if in_threads else [*self.programme.activities, *self._timetable.showings]
        return map_batches(plan_batch, scored, size, shared)

    def plan_together(
        self,
        attendees: Sequence[Attendee],
        wishes: Wishes = Wishes(),
        situation: Situation = Situation(),
        *,
        effort: Effort = Effort(),
    ) -> Plan:
        """One plan for a group that stays together. It keeps everyone's must-gos, and is fair to whoever gets least."""
        ids = [attendee.id for attendee in attendees]
        if not ids or len(set(ids)) < len(ids):
            raise DaywiseError(messages.UnusableGroup())
        index = self.programme.index
        scores = self._scores(attendees)
        musts = []
        for own, attendee in zip(scores, attendees, strict=True):
            levels = attendee.levels
            done = [id for id, level in levels.items() if level in (Level.SKIP, Level.ATTENDED)]
            own[[index[id] for id in done if id in index]] = 0
            musts += [pick for pick in attendee.picks if levels[pick.activity] == pick.level == Level.MUST]
        scores = self._objective.comparable(scores)
        members = dict(zip(ids, scores, strict=True))
        group = Attendee(" + ".join(ids), picks=tuple(musts))
        reasons = partial(self._group_reasons, group, members)
        return self.planner(wishes).plan(
            scores.mean(axis=0), group, situation, effort=effort, members=members, reasons=reasons
        )

    def alternatives(
        self,
        attendee: Attendee,
        wishes: Wishes,
        situation: Situation,
        since: datetime,
        until: datetime,
        *,
        top: int = 10,
    ) -> list[Visit]:
        """The best visits to make instead in a stretch of `situation.previous`, or in a gap of it, with reasons.

        Each keeps the wishes, and leaves the rest of the plan as it is. Wishes that conflict give way as in a plan.
        """
        scores = self._scores([attendee])[0]

        def attempt(attendee: Attendee, wishes: Wishes) -> list[Visit]:
            reasons = partial(self._reasons, attendee)
            return self.planner(wishes).alternatives(
                scores, attendee, situation, since, until, top=top, reasons=reasons
            )

        return Concessions(ease_wishes=True).apply(attempt, self.programme, attendee, wishes).result

    def _scores(self, attendees: Sequence[Attendee]) -> Floats:
        """A new array of (attendees, activities). All planning starts here."""
        allowance.require()
        return self._objective.adjusted(np.array(self.scorer.score(attendees), float), attendees, self._timetable)

    def _tastes(self, attendees: Sequence[Attendee]) -> Iterator[_Taste]:
        for scores, attendee in zip(self._scores(attendees), attendees, strict=True):
            if not attendee.interests:
                yield _Taste(scores)
                continue
            subjects = self.scorer.subjects(attendee)
            yield _Taste(scores, subjects, self.scorer.interest_matches(replace(attendee, interests=subjects)))

    def _plan(
        self,
        taste: _Taste,
        attendee: Attendee,
        wishes: Wishes,
        situation: Situation = Situation(),
        *,
        solver: str,
        effort: Effort,
        explain: bool,
    ) -> Plan:
        reasons = partial(self._reasons, attendee)
        if attendee.interests:
            attendee = replace(attendee, interests=taste.subjects)
        transitions = None
        if solver == "ils-tp":
            from daywise.scoring.papers.transitions import transition_matrix

            transitions = transition_matrix(self.programme, attendee)
        return self.planner(wishes).plan(
            taste.scores,
            attendee,
            situation,
            solver=solver,
            effort=effort,
            transitions=transitions,
            interests=taste.matches,
            similarities=self.scorer.similarities,
            explain=explain,
            reasons=reasons,
        )

    def _reasons(self, attendee: Attendee, positions: Sequence[int]) -> list[Message]:
        """The attendee's own pick, or else what the scorer says."""
        ids = self.programme.ids
        levels = attendee.levels
        reasons = {position: _OWN_REASONS[levels[ids[position]]] for position in positions if ids[position] in levels}
        suggested = [position for position in positions if position not in reasons]
        reasons.update(zip(suggested, self.scorer.reasons(attendee, suggested), strict=True))
        return [reasons[position] for position in positions]

    def _group_reasons(self, group: Attendee, members: Mapping[str, Floats], positions: Sequence[int]) -> list[Message]:
        musts = group.levels

        def reason(position: int) -> Message:
            if self.programme.ids[position] in musts:
                return messages.MustGo()
            keenest = max(scores[position] for scores in members.values())
            keen = tuple(id for id, scores in members.items() if scores[position] >= KEEN * keenest)
            return messages.ForEveryone() if len(keen) == len(members) else messages.MostFor(keen)

        return list(map(reason, positions))


def _naming_attendee(plan: Plan) -> Plan:
    """Among a crowd's notes, one about a must-go has to say whose it was."""
    notes = (
        messages.AboutAttendee(plan.attendee, note) if isinstance(note, messages.MustGoWaived) else note
        for note in plan.notes
    )
    return replace(plan, notes=tuple(notes))
