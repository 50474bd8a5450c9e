"""Shows activities and their times."""

from collections.abc import Sequence
from datetime import date
from typing import TYPE_CHECKING

from daywise.cli.printing.terminal import print_table

if TYPE_CHECKING:
    from daywise.programme import Activity, Programme, Showing


def format_window(showing: "Showing") -> str:
    """As in "Sat 24 Jul 10:00–11:00"."""
    return f"{showing.opens:%a %d %b %H:%M}–{showing.closes:%H:%M}"


def format_starts(programme: "Programme", activity: "Activity", day: date | None = None) -> str:
    """The first start, on that day if one is given, and the number of later ones: "Sat 10:00 +2"."""
    clock = programme.clock
    first, *later = sorted(showing.opens for showing in activity.showings if day in (None, clock.day_of(showing.opens)))
    text = f"{clock.local(first):%a %H:%M}"
    return f"{text} +{len(later)}" if later else text


def activity_record(activity: "Activity") -> dict[str, object]:
    """How every line of JSON names an activity."""
    return {"activity": activity.id, "title": activity.title}


def print_activities(heading: str, programme: "Programme", activities: Sequence["Activity"]) -> None:
    rows = [(format_starts(programme, activity), activity.title, activity.id) for activity in activities]
    print_table(heading, ("When", "Title", "Id"), rows)
