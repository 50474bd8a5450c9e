"""The names that `import daywise` offers. Research and organisers' tools are in `evaluation` and `insights`."""

from daywise.formats import example, read_picks, read_programme, read_scores
from daywise.formats.plans.ical import calendar
from daywise.guide import Guide
from daywise.planning import Effort, Planner, faults, optw, solve
from daywise.programme import (
    Activity,
    Appointment,
    Attendee,
    Break,
    Clock,
    ConflictError,
    Crowd,
    DaywiseError,
    Hours,
    Level,
    Pace,
    Pick,
    Plan,
    Programme,
    Room,
    Showing,
    Situation,
    Visit,
    Wishes,
)  # fmt: skip
from daywise.programme.revisions import diff
from daywise.scoring import Evidence, Ranker

__all__ = [
    "Activity", "Appointment", "Attendee", "Break", "Clock", "ConflictError", "Crowd", "DaywiseError", "Effort",
    "Evidence", "Guide", "Hours", "Level", "Pace", "Pick", "Plan", "Planner", "Programme", "Ranker", "Room", "Showing",
    "Situation", "Visit", "Wishes", "calendar", "diff", "example", "faults", "optw", "read_picks", "read_programme",
    "read_scores", "solve",
]  # fmt: skip
