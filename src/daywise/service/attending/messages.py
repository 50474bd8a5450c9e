"""What the service says of an attendee's actions: their names in the history, and why some cannot be done."""

from dataclasses import dataclass
from datetime import date, datetime, time

from daywise.programme.messages import Message


@dataclass(frozen=True)
class _AboutActivity(Message):
    title: str


class Changed(Message, kind="step.changed"):
    template = "changed the plan"


class Liked(_AboutActivity, kind="step.liked"):
    template = "liked “{title}”"


class MadeMustGo(_AboutActivity, kind="step.made-must-go"):
    template = "made “{title}” a must-go"


class Went(_AboutActivity, kind="step.went"):
    template = "went to “{title}”"


class Skipped(_AboutActivity, kind="step.skipped"):
    template = "skipped “{title}”"


class SkippedOneDay(_AboutActivity, kind="step.skipped-one-day"):
    template = "skipped one day of “{title}”"


class TookBack(_AboutActivity, kind="step.took-back"):
    template = "took back the pick of “{title}”"


class SwappedIn(_AboutActivity, kind="step.swapped-in"):
    template = "swapped in “{title}”"


class FoundRoomFull(_AboutActivity, kind="step.found-room-full"):
    template = "found “{title}” full"


@dataclass(frozen=True)
class ChangedPicks(Message, kind="step.changed-picks"):
    singular = "changed {count} pick"
    template = "changed {count} picks"
    count: int


class ChangedName(Message, kind="step.changed-name"):
    template = "changed your name"


class ChangedConsent(Message, kind="step.changed-consent"):
    template = "changed your consent to research"


class ChangedSettings(Message, kind="step.changed-settings"):
    template = "changed your interests or wishes"


class PlannedAfresh(Message, kind="step.planned-afresh"):
    template = "planned afresh"


@dataclass(frozen=True)
class RanLate(Message, kind="step.ran-late"):
    template = "said that you are free from {time:%H:%M}"
    time: datetime


class Joined(Message, kind="step.joined"):
    template = "joined a joint plan"


class Left(Message, kind="step.left"):
    template = "left a joint plan"


@dataclass(frozen=True)
class LaterStepFirst(Message, kind="service.later-step-first"):
    template = "that was not undone, because you have done something else since ({later}). Undo that first"
    later: Message


class StepForgotten(Message, kind="service.step-forgotten"):
    template = "that can no longer be undone"


class OfferLapsed(Message, kind="service.offer-lapsed"):
    template = "nothing was changed: your plan, the programme or the time has moved on since this was offered"


class NotAnOffer(Message, kind="service.not-an-offer"):
    template = "this is not an offer, or it was not copied whole"


class ProposalWithdrawn(Message, kind="service.proposal-withdrawn"):
    template = "this joint plan has been withdrawn"


class NothingLeftTogether(Message, kind="service.nothing-left-together"):
    template = "there is nothing left to plan together"


# Why a like is not in the plan. Each follows its title, as the planner's obstacles do.


class OnDayOff(Message, kind="service.on-day-off"):
    template = "is on a day on which you are not coming"


class WaitsForJointPlan(Message, kind="service.waits-for-joint-plan"):
    template = "waits while you follow a joint plan"


# The ways out of a clash.


@dataclass(frozen=True)
class MakeLike(Message, kind="service.make-like"):
    template = "make “{title}” a like"
    title: str


@dataclass(frozen=True)
class DoWithoutBreak(Message, kind="service.do-without-break"):
    template = "do without your break between {since:%H:%M} and {until:%H:%M} on {day:%A}"
    since: time
    until: time
    day: date


@dataclass(frozen=True)
class DropAppointment(Message, kind="service.drop-appointment"):
    template = "drop your appointment “{title}”"
    title: str


@dataclass(frozen=True)
class LateForAppointment(Message, kind="service.late-for-appointment"):
    template = "you cannot be at “{title}” by {start:%H:%M}. The earliest is {arrival:%H:%M}"
    title: str
    start: datetime
    arrival: datetime


@dataclass(frozen=True)
class Unplaced(Message, kind="service.unplaced"):
    template = "“{title}” is not in your plan ({obstacle})"
    title: str
    obstacle: Message


@dataclass(frozen=True)
class WaysOutUntried(Message, kind="service.ways-out-untried"):
    template = "{conflict}. It would take too long to try every way out"
    conflict: Message


@dataclass(frozen=True)
class AlternativesUntried(Message, kind="service.alternatives-untried"):
    template = "it would take too long to try what else fits. You can still pick something from the programme"
