"""What the attendee gets: a plan of visits."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date, datetime

from daywise.programme.messages import Message, Text
from daywise.programme.model import Activity, Showing, State
from daywise.programme.wishes import Appointment, Split

NO_REASON = Text("")


@dataclass(frozen=True, slots=True)
class Visit:
    """Time spent at one showing, in the event's local time.

    Attributes:
        walk: Minutes from the place before, on the same day.
        late, early: Minutes missed at the start and at the end, out of the attendee's allowance.
        reason: Why it is in the plan. It has no words where nobody can say.
        fallback: The best other visit that leaves the rest of the plan as it is.
        steered: Whether this is here because a first choice was forecast to overflow.
    """

    activity: Activity
    showing: Showing
    day: date
    start: datetime
    end: datetime
    score: float = 0
    walk: int = 0
    late: int = 0
    early: int = 0
    reason: Message = NO_REASON
    fallback: "Visit | None" = None
    steered: bool = False

    @property
    def room(self) -> str:
        return self.showing.room

    @property
    def price(self) -> float | None:
        return self.activity.price_of(self.showing)

    @property
    def needs_booking(self) -> bool:
        """Whether there is a place to reserve or a ticket to buy. Whoever picks what is sold out has theirs."""
        state = self.showing.state
        return state is State.NEEDS_BOOKING or (state is State.OPEN and bool(self.price))


@dataclass(frozen=True, slots=True)
class ScheduledBreak:
    """Where a break fell."""

    day: date
    start: datetime
    end: datetime
    name: str = ""


@dataclass(frozen=True, slots=True)
class SplitOffer:
    """Leave `first` at `leave`, and be at `second` by `arrive`. To accept, add `split` to the wishes."""

    split: Split
    first: Activity
    second: Activity
    leave: datetime
    arrive: datetime


@dataclass(frozen=True, slots=True)
class Missed:
    """A liked activity that is not in the plan, why, and how part of it could be had."""

    activity: Activity
    reason: Message
    offer: SplitOffer | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    """Visits in time order. No plan under the same wishes beats `score` by more than `bound` does.

    Attributes:
        watch_later: Recorded activities that gave way to something else.
        shares: In a group's plan, what each member gets of the score of their own best plan.
        notes: What the attendee should know, such as walking times that are only assumed.
        interrupted: Whether Ctrl-C cut the planning short.
        waived: The ids of the must-gos that were planned as likes, to settle a conflict.
        appointment_walks: The minutes to each appointment from the place before, where there is a walk.
    """

    attendee: str
    visits: tuple[Visit, ...]
    score: float
    bound: float
    breaks: tuple[ScheduledBreak, ...] = ()
    appointments: tuple[Appointment, ...] = ()
    missed: tuple[Missed, ...] = ()
    watch_later: tuple[Activity, ...] = ()
    shares: Mapping[str, float] = field(default_factory=dict)
    notes: tuple[Message, ...] = ()
    interrupted: bool = False
    waived: tuple[str, ...] = ()
    appointment_walks: Mapping[Appointment, int] = field(default_factory=dict)

    @property
    def total(self) -> float:
        """What its visits cost together."""
        return round(sum(visit.price or 0.0 for visit in self.visits), 2)

    @property
    def to_book(self) -> tuple[Visit, ...]:
        return tuple(visit for visit in self.visits if visit.needs_booking)

    @property
    def optimal(self) -> bool:
        """Whether it is proved that no better plan exists."""
        return self.bound <= self.score

    @property
    def gap(self) -> float:
        """The share of the bound by which a better plan might exist."""
        return 0 if self.optimal else 1 - self.score / self.bound


@dataclass(frozen=True, slots=True)
class Situation:
    """What a new plan must take account of, beyond the attendee's wishes.

    Attributes:
        previous: The visits of the plan so far. They stay unless a like, a must-go or a rule displaces them.
        now: Visits that ended by then stay as they are, and nothing new starts earlier. One under way stays too,
            unless the attendee is in another room or it is full.
        room: Where the attendee is now; by default where their last visit was.
        full: Showings that cannot be entered.
        crowded: Showings to steer away from where there is a near-equal choice. Must-gos never move.
        settled: Whether to suggest nothing new, and only keep the previous plan and the picks.
    """

    previous: tuple[Visit, ...] = ()
    now: datetime | None = None
    room: str = ""
    full: frozenset[Showing] = frozenset()
    crowded: frozenset[Showing] = frozenset()
    settled: bool = False
