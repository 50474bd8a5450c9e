"""What in a programme changes how it is planned, and so deserves an organiser's look: most of it is guessed."""

from collections.abc import Callable
from typing import Literal

from daywise.programme import Activity, Programme, Showing, State
from daywise.programme.model import Listed

Kind = Literal["ends", "fillers", "meals", "plenaries", "drop-ins", "repeats", "sets", "series", "cohorts", "closed"]
_TESTS: dict[Kind, Callable[[Activity, Showing], object]] = {
    "ends": lambda _, showing: showing.end_guessed,
    "fillers": lambda activity, _: activity.filler,
    "closed": lambda _, showing: showing.state is not State.OPEN,
    "meals": lambda activity, _: activity.meal,
    "plenaries": lambda activity, _: activity.plenary,
    "drop-ins": lambda activity, showing: showing.drop_in and not activity.filler,
    "repeats": lambda activity, _: len(activity.showings) > 1 and not activity.filler,
    "sets": lambda activity, _: activity.one_of or activity.one_a_day,
    "series": lambda activity, _: activity.series,
    "cohorts": lambda activity, _: activity.cohort,
}


def guessed(programme: Programme) -> dict[Kind, list[Listed]]:
    """For each kind that there is, its activities in order of time, each with its first showing of that kind."""
    found: dict[Kind, dict[str, Listed]] = {kind: {} for kind in _TESTS}
    for listings in programme.by_day.values():
        for listed in listings:
            for kind, test in _TESTS.items():
                if test(*listed):
                    found[kind].setdefault(listed.activity.id, listed)
    return {kind: list(by_activity.values()) for kind, by_activity in found.items() if by_activity}
