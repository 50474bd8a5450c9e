"""What a plan's calendar says in words of its own."""

from dataclasses import dataclass
from datetime import datetime

from daywise.programme.messages import Message


@dataclass(frozen=True)
class CalendarName(Message, kind="calendar.name"):
    template = "My plan: {title}"
    title: str


@dataclass(frozen=True)
class Why(Message, kind="calendar.why"):
    template = "Why: {reason}"
    reason: Message


@dataclass(frozen=True)
class _Duration(Message):
    minutes: int


class Walk(_Duration, kind="calendar.walk"):
    template = "Walk: {minutes} min"


class Late(_Duration, kind="calendar.late"):
    template = "You arrive {minutes} min late."


class Early(_Duration, kind="calendar.early"):
    template = "You leave {minutes} min early."


@dataclass(frozen=True)
class Fallback(Message, kind="calendar.fallback"):
    template = "Fallback: {title}, {start:%H:%M} {room}"
    title: str
    start: datetime
    room: str
