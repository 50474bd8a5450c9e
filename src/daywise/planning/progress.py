"""How far the attendee has got: the visits that are behind them, where they stand, and what is still ahead."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise, permutations

import numpy as np

from daywise.planning.candidates import Duty, Options, Pause
from daywise.programme import Situation, Visit
from daywise.solver.side_constraints import NEVER

BEFORE_ALL = -3 * 86_400
MOST_ORDERS = 120  # the first, by deadline, is right unless windows overlap


class Progress:
    """Without `situation.now`, everything is still ahead.

    Attributes:
        past: The visits that stay as they are.
        origin, begin, day: Where the attendee is, since when they have been free, and on which day.
        reach: By place, the earliest time at which something new can start there.
        rested: The day, start and end of each break that fell between past visits.
    """

    def __init__(self, options: Options, situation: Situation, previous: list[Visit]) -> None:
        timetable, walks, wishes = options.timetable, options.walks.seconds, options.wishes
        self.past: list[Visit] = []
        self.rested: list[tuple[int, int, int]] = []
        self.duties, self.pauses = options.duties, options.pauses
        self.origin, self.begin, self.day = timetable.nowhere, BEFORE_ALL, 0
        self.reach = np.full(len(walks), BEFORE_ALL)
        self.budget = np.full(len(timetable.days), NEVER if wishes.budget is None else 60 * wishes.budget)
        if situation.now is None:
            return

        now, here = timetable.seconds(situation.now), options.place(situation.room)
        self.day = options.day_at(now)
        for visit in previous:
            left = visit.showing in situation.full or here not in (timetable.nowhere, options.place(visit.room))
            if visit.end <= situation.now or (visit.start < situation.now and not left):
                self.past.append(visit)
                self.budget[timetable.days.index(visit.day)] -= (
                    int(visit.showing.duration.total_seconds()) + 60 * visit.walk
                )
        self.budget = self.budget.clip(0)
        done = [duty for duty in self.duties if duty.start < now and (duty.end <= now or here == timetable.nowhere)]
        behind = [(duty.start, duty.end, duty.place) for duty in done]
        for visit in self.past:
            end = timetable.seconds(visit.end) + 60 * wishes.buffer
            behind.append((timetable.seconds(visit.start), end, options.place(visit.room)))
        behind = [(BEFORE_ALL, BEFORE_ALL, timetable.nowhere), *sorted(behind)]

        _, free, last = behind[-1]
        if options.day_at(free) != self.day:
            last = timetable.nowhere
        self.origin = here if situation.room else last
        self.begin = max(free, min(now, free + int(walks[last, self.origin])))
        self.reach = max(now, self.begin) + walks[self.origin].astype(np.int64)
        self.duties = [ahead for duty in self.duties if duty not in done for ahead in self._reachable(duty)]
        gaps = [(end, start, int(walks[a, b])) for (_, end, a), (start, _, b) in pairwise(behind)]
        had = _had([pause for pause in self.pauses if pause.window[0] < self.begin], gaps)
        self.rested = [(pause.day, start, start + pause.window[2]) for pause, start in had if pause.is_break]
        ahead = Counter(self.pauses) - Counter(pause for pause, _ in had)
        self.pauses = [rest for pause in ahead.elements() for rest in self._still_possible(pause, now)]

    def _reachable(self, duty: Duty) -> list[Duty]:
        """Someone who is late for a duty gets there as soon as they can."""
        start = max(duty.start, int(self.reach[duty.place]))
        return [duty._replace(start=start, end=max(start, duty.end))] * (start < duty.end or duty.start == duty.end)

    def _still_possible(self, pause: Pause, now: int) -> list[Pause]:
        """A break that can no longer be had in full gets what is left of its window."""
        _, latest, length = pause.window
        if latest >= self.begin:
            return [pause]
        left = latest + length - self.begin
        return [pause._replace(window=(self.begin, self.begin, left))] * (latest + length > max(now, self.begin))


def _had(pauses: list[Pause], gaps: list[tuple[int, int, int]]) -> list[tuple[Pause, int]]:
    """The most breaks that the past's (start, end, walk) gaps had room for, each with its start."""

    def fitted(order: Sequence[Pause]) -> list[tuple[Pause, int]]:
        room, found = [[free, until, until - free - walk] for free, until, walk in gaps], []
        for pause in order:
            opens, latest, length = pause.window
            for gap in room:
                if (start := max(gap[0], opens)) <= min(latest, gap[1] - length) and length <= gap[2]:
                    found.append((pause, start))
                    gap[0], gap[2] = start + length, gap[2] - length
                    break
        return found

    def worth(found: Iterable[tuple[Pause, int]]) -> tuple[int, int]:
        return sum(not pause.is_break for pause, _ in found), sum(pause.window[2] for pause, _ in found)

    had = []
    for day in sorted({pause.day for pause in pauses}):
        daily = sorted((pause for pause in pauses if pause.day == day), key=lambda pause: pause.window[1])
        had += max(map(fitted, islice(permutations(daily), MOST_ORDERS)), key=worth)
    return had
