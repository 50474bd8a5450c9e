"""Joins scoring to planning: the one object that the command, the web app and Python users all call."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from daywise.planning import Effort, Planner, Timetable
from daywise.programme import (
    Attendee,
    ConflictError,
    Crowd,
    DaywiseError,
    Level,
    Pick,
    Plan,
    Programme,
    Scores,
    Situation,
    Wishes,
)
from daywise.solver.problem import Floats

if TYPE_CHECKING:
    from daywise.scoring import Method, Recommendation, Scorer

BATCH = 32
KEEN = 0.6  # of the keenest member's score
_OWN_WORDS = {Level.MUST: "a must-go", Level.LIKE: "you liked it", Level.ATTENDED: "you went"}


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
        self.programme, self.crowd = programme, Crowd.of(programme) if crowd is None else crowd
        if any(table is not None and table.programme.ids != programme.ids for table in (crowd, scores)):
            raise DaywiseError("the picks or scores were read for another programme")
        self._method, self._history, self._weights, self._day = method, tuple(history), weights, day
        self._scores, self._timetable = scores, Timetable(programme)
        self.planner: Callable[[Wishes], Planner] = lru_cache(64)(
            partial(Planner, programme, timetable=self._timetable)
        )

    @cached_property
    def scorer(self) -> "Scorer":
        if self._scores is not None:
            return self._scores
        from daywise.scoring import Evidence, method

        fit = method(self._method, self._weights) if isinstance(self._method, str) else self._method
        return fit(Evidence(self.crowd, self._history, self._day))

    def revised(self, crowd: Crowd) -> "Guide":
        """The same method, for another crowd and its programme."""
        options: dict[str, Any] = {"history": self._history, "weights": self._weights, "day": self._day}
        return Guide(crowd.programme, crowd, method=self._method, **options)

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
    ) -> Plan:
        """The attendee's best plan. With `explain`, visits have reasons and fallbacks, and missed likes say why.

        Raises:
            ConflictError: If must-gos, appointments and breaks cannot all be kept.
        """
        return self._plan(self._score([attendee])[0], attendee, wishes, situation, solver, effort, explain)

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

        One person's conflicting must-gos do not stop the rest: they are planned as likes, and the plan says so.
        """

        def plan(scores: Floats, attendee: Attendee) -> Plan:
            try:
                return self._plan(scores, attendee, wishes, Situation(), solver, effort, explain)
            except ConflictError as conflict:
                if not conflict.activities:
                    raise
                picks = (
                    replace(p, level=Level.LIKE) if p.activity in conflict.activities else p for p in attendee.picks
                )
                second = plan(scores, replace(attendee, picks=tuple(picks)))
                return replace(second, notes=(*second.notes, f"For {attendee.id}, planned as likes: {conflict}"))

        def plan_batch(batch: list[Attendee]) -> list[Plan]:
            return list(map(plan, self._score(batch), batch))

        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
        waiting, running = iter(attendees), deque[Future[list[Plan]]]()
        # The first is planned here, so that threads do not race to fit the scorer or to load the solver.
        yield from plan_batch(first) if (first := list(islice(waiting, 1))) else ()
        pool = ThreadPoolExecutor(cores)
        try:
            while batch := list(islice(waiting, 1 if effort.seconds else BATCH)):
                running.append(pool.submit(plan_batch, batch))
                if len(running) > 2 * cores:
                    yield from running.popleft().result()
            while running:
                yield from running.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def plan_together(
        self, attendees: Sequence[Attendee], wishes: Wishes = Wishes(), *, effort: Effort = Effort()
    ) -> Plan:
        """One plan for a group that stays together. It keeps everyone's must-gos, and is fair to whoever gets least."""
        if not attendees or len({attendee.id for attendee in attendees}) < len(attendees):
            raise DaywiseError("a group needs members, each with an id of their own")
        scores = self._score(attendees)
        for own, attendee in zip(scores, attendees, strict=True):
            for id, level in attendee.levels.items():
                if id in self.programme.index and level in (Level.SKIP, Level.ATTENDED):
                    own[self.programme.index[id]] = 0
        # Scaled, so that someone who has said little counts as much as someone with strong tastes.
        best = np.sort(scores.clip(0), 1)[:, -10:].mean(1, keepdims=True).clip(1e-12)
        scaled = scores * best.mean() / best if self._scores is None else scores
        musts: list[Pick] = [p for a in attendees for p in a.picks if a.levels[p.activity] == p.level == Level.MUST]
        group = Attendee(" + ".join(attendee.id for attendee in attendees), picks=tuple(musts))
        members = {attendee.id: own for attendee, own in zip(attendees, scaled, strict=True)}

        def reason(position: int) -> str:
            if self.programme.ids[position] in group.levels:
                return _OWN_WORDS[Level.MUST]
            keen = [id for id, own in members.items() if own[position] >= KEEN * scaled[:, position].max()]
            return "for all of you" if len(keen) == len(members) else f"most for {', '.join(keen)}"

        return self.planner(wishes).plan(
            scaled.mean(0),
            group,
            effort=effort,
            choosy=self._scores is None,
            members=members,
            reasons=lambda positions: list(map(reason, positions)),
        )

    def _score(self, attendees: Sequence[Attendee]) -> Floats:
        scores = np.array(self.scorer.score(attendees), float)
        if self._scores is None:
            scores[:, self._timetable.filler] = 0
            for own, attendee in zip(scores, attendees, strict=True):
                liked = [id for id, level in attendee.levels.items() if level != Level.SKIP]
                own[[self.programme.index[id] for id in liked if id in self.programme.index]] = max(own.max(), 1)
        return scores

    def _plan(
        self,
        scores: Floats,
        attendee: Attendee,
        wishes: Wishes,
        situation: Situation,
        solver: str,
        effort: Effort,
        explain: bool,
    ) -> Plan:
        scorer: Any = self.scorer
        options: dict[str, Any] = {"solver": solver, "effort": effort, "explain": explain}
        if len(attendee.interests) > 1 and hasattr(scorer, "interest_matches") and not situation.previous:
            options["interests"] = scorer.interest_matches(attendee)
        if solver == "ils-tp":
            from daywise.scoring.papers.transitions import transition_matrix

            options["transitions"] = transition_matrix(self.programme, attendee)
        if explain:
            options["reasons"] = partial(self._reasons, attendee)
        return self.planner(wishes).plan(scores, attendee, situation, choosy=self._scores is None, **options)

    def _reasons(self, attendee: Attendee, positions: Sequence[int]) -> list[str]:
        ids, levels, explain = self.programme.ids, attendee.levels, getattr(self.scorer, "reasons", None)
        suggested = [k for k in positions if ids[k] not in levels]
        told = dict(zip(suggested, explain(attendee, suggested), strict=True)) if explain else {}
        return [_OWN_WORDS.get(levels[ids[k]], "") if ids[k] in levels else told.get(k, "") for k in positions]
