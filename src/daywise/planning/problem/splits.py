"""When to leave one showing for another that clashes with it, so as to see as much of each."""

from typing import NamedTuple

from daywise.planning.problem.timetable import Timetable

ROUND_TIME = 5 * 60  # people set off at 10:55 rather than at 10:52
MIN_SHARE = 0.3  # of each showing; half, less some of the walk


class Changeover(NamedTuple):
    """The times of leaving the first showing and of reaching the second, and the smaller share that is seen."""

    leave: int
    arrive: int
    share: float


def changeover(timetable: Timetable, first: int, second: int, between: int) -> Changeover | None:
    """For two rows that are `between` seconds apart. None if they do not clash, or too little of one would be left."""
    if timetable.drop_in[first] or timetable.drop_in[second] or timetable.day[first] != timetable.day[second]:
        return None
    begin = int(timetable.opens[first])
    end = int(timetable.closes[second])
    first_length = int(timetable.duration[first])
    second_length = int(timetable.duration[second])
    soonest = end - second_length - between
    latest = begin + first_length
    if latest <= soonest:
        return None
    even = begin + (end - begin - between) * first_length / (first_length + second_length)
    leave = min(max(ROUND_TIME * round(even / ROUND_TIME), soonest), latest)
    share = min((leave - begin) / first_length, (end - leave - between) / second_length)
    return Changeover(leave, leave + between, share) if share >= MIN_SHARE else None
