"""All that planning has to say: reasons, obstacles, conflicts and notes. Kinds and fields are stored with plans."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Any

from daywise.programme.messages import Message
from daywise.programme.wishes import Break

# Why a visit is in the plan, where no scorer suggested it.


@dataclass(frozen=True)
class MustGo(Message, kind="must-go"):
    template = "a must-go"


@dataclass(frozen=True)
class Liked(Message, kind="own-like"):
    template = "you liked it"


@dataclass(frozen=True)
class Attended(Message, kind="own-visit"):
    template = "you went"


@dataclass(frozen=True)
class Plenary(Message, kind="plenary"):
    template = "meant for everyone"


@dataclass(frozen=True)
class OtherPart(Message, kind="other-part"):
    template = "goes with “{title}”"
    title: str


@dataclass(frozen=True)
class InPlaceOf(Message, kind="in-place-of"):
    template = "in place of “{title}”"
    title: str


@dataclass(frozen=True)
class ForEveryone(Message, kind="for-everyone"):
    template = "for all of you"


@dataclass(frozen=True)
class MostFor(Message, kind="most-for"):
    template = "most for {members}"
    members: tuple[str, ...]


# Parts of a plan, as other messages name them.


@dataclass(frozen=True)
class YourVisit(Message, kind="your-visit"):
    template = "“{title}”"
    title: str


@dataclass(frozen=True)
class YourAppointment(Message, kind="your-appointment"):
    template = "your appointment {title!r}"
    title: str


@dataclass(frozen=True)
class YourBreak(Message, kind="your-break"):
    template = "your break {since:%H:%M}-{until:%H:%M}/{minutes}"
    since: time
    until: time
    minutes: int


@dataclass(frozen=True)
class YourNamedBreak(Message, kind="your-named-break"):
    template = "your break {name!r}"
    name: str


LUNCH = "Lunch"
"""The name that the app gives to a break. Unlike a name that someone has typed, it is translated."""


class YourLunch(Message, kind="your-lunch"):
    template = "your break 'Lunch'"


def name_of_break(wish: Break) -> Message:
    if wish.name == LUNCH:
        return YourLunch()
    return YourNamedBreak(wish.name) if wish.name else YourBreak(wish.since, wish.until, wish.minutes)


@dataclass(frozen=True)
class TimeToEat(Message, kind="time-to-eat"):
    template = "time to eat"


@dataclass(frozen=True)
class YourTotal(Message, kind="your-total"):
    template = "spending at most {total:g} in all"
    total: float


@dataclass(frozen=True)
class StartingIn(Message, kind="starting-in"):
    template = "starting in {room}"
    room: str


@dataclass(frozen=True)
class EndingIn(Message, kind="ending-in"):
    template = "ending in {room}"
    room: str


@dataclass(frozen=True)
class MustGoAt(Message, kind="must-go-at"):
    template = "the must-go {title!r} ({opens:%a %H:%M}–{closes:%H:%M})"
    title: str
    opens: datetime
    closes: datetime


@dataclass(frozen=True)
class MustGoAtAnyTime(Message, kind="must-go-at-any-time"):
    template = "the must-go {title!r} (at any of its times)"
    title: str


@dataclass(frozen=True)
class Minutes(Message, kind="minutes"):
    singular = "{count} minute"
    template = "{count} minutes"
    count: int


# Obstacles. Each follows the title of the activity that was missed.


@dataclass(frozen=True)
class NoSuchShowing(Message, kind="no-such-showing"):
    template = "has no showing at the time that you picked"


@dataclass(frozen=True)
class OutsideHours(Message, kind="outside-hours"):
    template = "is outside your hours"


@dataclass(frozen=True)
class OverPrice(Message, kind="over-price"):
    template = "costs {price:g}, which is over your limit"
    price: float


@dataclass(frozen=True)
class UnderAge(Message, kind="under-age"):
    template = "is for ages {min_age} and up"
    min_age: int


@dataclass(frozen=True)
class OverAge(Message, kind="over-age"):
    template = "is for ages up to {max_age}"
    max_age: int


@dataclass(frozen=True)
class OverTotal(Message, kind="over-total"):
    template = "costs {price:g}, which would take you over your total"
    price: float


@dataclass(frozen=True)
class SoldOut(Message, kind="sold-out"):
    template = "is sold out"


@dataclass(frozen=True)
class ByInvitation(Message, kind="by-invitation"):
    template = "is by invitation only"


@dataclass(frozen=True)
class CalledOff(Message, kind="called-off"):
    template = "is cancelled"


@dataclass(frozen=True)
class OtherCohort(Message, kind="other-cohort"):
    template = "is for {cohort}"
    cohort: str


@dataclass(frozen=True)
class OnAnotherDay(Message, kind="on-another-day"):
    template = "is on another day"


@dataclass(frozen=True)
class HasAlternative(Message, kind="has-alternative"):
    template = "you have “{title}” instead"
    title: str


@dataclass(frozen=True)
class NeedsOtherPart(Message, kind="needs-other-part"):
    template = "goes with “{title}”, which does not fit"
    title: str


@dataclass(frozen=True)
class OtherLanguage(Message, kind="other-language"):
    template = "is in another language ({language})"
    language: str


@dataclass(frozen=True)
class Full(Message, kind="full"):
    template = "is full"


@dataclass(frozen=True)
class ExpectedFull(Message, kind="expected-full"):
    template = "is expected to be full, so something else that you want takes its place"


@dataclass(frozen=True)
class Over(Message, kind="over"):
    template = "is over"


@dataclass(frozen=True)
class OutOfReach(Message, kind="out-of-reach"):
    template = "can no longer be reached in time"


@dataclass(frozen=True)
class Clashes(Message, kind="clashes"):
    template = "clashes with {other}"
    other: Message


@dataclass(frozen=True)
class LeaveOtherEarly(Message, kind="leave-other-early"):
    template = "you would have to leave {other} {by} early"
    other: Message
    by: Message


@dataclass(frozen=True)
class ArriveLate(Message, kind="arrive-late"):
    template = "you would arrive {by} late after {other}"
    other: Message
    by: Message


@dataclass(frozen=True)
class LeaveEarly(Message, kind="leave-early"):
    template = "you would have to leave it {by} early for {other}"
    other: Message
    by: Message


@dataclass(frozen=True)
class NoGap(Message, kind="no-gap"):
    template = "finds no gap between your other picks"


@dataclass(frozen=True)
class NoRoomForBreak(Message, kind="no-room-for-break"):
    template = "would leave no room for {other}"
    other: Message


@dataclass(frozen=True)
class NoRoomForBreakOrOverBudget(Message, kind="no-room-for-break-or-over-budget"):
    template = "would leave no room for {other} or go over your time budget"
    other: Message


@dataclass(frozen=True)
class OverBudget(Message, kind="over-budget"):
    template = "does not fit your time budget"


@dataclass(frozen=True)
class DoesNotFit(Message, kind="does-not-fit"):
    template = "does not fit around your other picks"


@dataclass(frozen=True)
class OnDays(Message, kind="on-days"):
    template = "on {days:%A}: {obstacle}"
    days: tuple[date, ...]
    obstacle: Message


# Conflicts, and other requests that cannot be planned.


@dataclass(frozen=True)
class MustGoBlocked(Message, kind="must-go-blocked"):
    template = "the must-go {title!r} {obstacle}"
    title: str
    obstacle: Message


class TheWalks(Message, kind="the-walks"):
    template = "the walks"


class TheWalksAndBudget(Message, kind="the-walks-and-budget"):
    template = "the walks and your time budget"


@dataclass(frozen=True)
class Incompatible(Message, kind="incompatible"):
    template = "these cannot all be kept, given {limits}:{demands:lines}"
    demands: tuple[Message, ...]
    with_budget: bool

    @property
    def parts(self) -> dict[str, Any]:
        return {"limits": TheWalksAndBudget() if self.with_budget else TheWalks(), "demands": self.demands}


@dataclass(frozen=True)
class BreaksDoNotFit(Message, kind="breaks-do-not-fit"):
    template = "the breaks do not all fit"


@dataclass(frozen=True)
class TooManyBreaks(Message, kind="too-many-breaks-to-plan"):
    template = "there are too many breaks, or too many whose windows overlap: ask for fewer"


@dataclass(frozen=True)
class NeedsEarlierPicks(Message, kind="needs-earlier-picks"):
    template = "ils-tp needs transition probabilities, which come from an attendee's earlier picks"


@dataclass(frozen=True)
class NothingToPlan(Message, kind="nothing-to-plan"):
    template = "the programme has no activities to plan"


@dataclass(frozen=True)
class UnusableScores(Message, kind="unusable-scores"):
    template = "scores must be one finite number for each activity of the programme"


@dataclass(frozen=True)
class OtherProgramme(Message, kind="other-programme"):
    template = "the picks or scores were read for another programme"


@dataclass(frozen=True)
class UnusableGroup(Message, kind="unusable-group"):
    template = "a group needs members, each with an id of their own"


# Notes on a plan. These are whole sentences.


@dataclass(frozen=True)
class WalksAssumed(Message, kind="walks-assumed"):
    template = "Where nothing is known of two rooms, the walk between them is taken as {minutes} minutes."
    minutes: int


@dataclass(frozen=True)
class InterestRuledOut(Message, kind="interest-ruled-out"):
    template = "No good match for “{interest}” is open to you. The best one, “{title}”, {obstacle}."
    interest: str
    title: str
    obstacle: Message


@dataclass(frozen=True)
class CohortAssumed(Message, kind="cohort-assumed"):
    template = "This plan is for {cohort}. Say so if you are in another group."
    cohort: str


@dataclass(frozen=True)
class TicketAssumed(Message, kind="ticket-assumed"):
    template = "“{title}” {obstacle}. It is planned because you picked it, so make sure that you have a place."
    title: str
    obstacle: Message


@dataclass(frozen=True)
class TooManyMustGos(Message, kind="too-many-must-gos"):
    template = "{count} of your must-gos cannot all be kept, and it would take too long to find which of them clash"
    count: int


@dataclass(frozen=True)
class MustGosUndecided(Message, kind="must-gos-undecided"):
    template = (
        "No way was found to fit all of your must-gos, though there may be one. The plan has as many as it could."
    )


@dataclass(frozen=True)
class MustGoWaived(Message, kind="must-go-waived"):
    template = "{conflict:sentence} “{title}” counts as a like for now."
    conflict: Message
    title: str


@dataclass(frozen=True)
class WishEased(Message, kind="wish-eased"):
    template = "{conflict:sentence} The plan does without it for now."
    conflict: Message


@dataclass(frozen=True)
class AboutAttendee(Message, kind="about-attendee"):
    template = "For {attendee}: {note}"
    attendee: str
    note: Message
