"""The model: programmes, attendees, wishes and plans. It imports nothing else of Daywise."""

from daywise.programme.attendees import LEVELS, Attendee, Crowd, Level, Pick, Scores
from daywise.programme.clock import Clock
from daywise.programme.errors import ConflictError, DaywiseError
from daywise.programme.lookup import find_activity, find_room, fold
from daywise.programme.model import MEALS, SUBCATEGORY, Activity, Programme, Room, Showing, Skipped, State
from daywise.programme.plan import Missed, Plan, ScheduledBreak, Situation, Visit
from daywise.programme.walking import Pace, Walks
from daywise.programme.wishes import Appointment, Break, Fullness, Hours, Split, Wishes

__all__ = [
    "LEVELS",
    "MEALS",
    "SUBCATEGORY",
    "Activity",
    "Appointment",
    "Attendee",
    "Break",
    "Clock",
    "ConflictError",
    "Crowd",
    "DaywiseError",
    "Fullness",
    "Hours",
    "Level",
    "Missed",
    "Pace",
    "Pick",
    "Plan",
    "Programme",
    "Room",
    "ScheduledBreak",
    "Scores",
    "Showing",
    "Situation",
    "Skipped",
    "Split",
    "State",
    "Visit",
    "Walks",
    "Wishes",
    "find_activity",
    "find_room",
    "fold",
]
