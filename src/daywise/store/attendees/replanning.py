"""What an attendee's next plan must remember beyond their picks and wishes."""

from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, NotRequired

from daywise.formats.plans.records import Named, Stop
from daywise.programme import Programme, Showing
from daywise.programme.identity import marked_showings

ChangeKind = Literal["cancelled", "retimed", "moved", "displaced", "restored", "reopened"]


class Change(Named):
    """What the organiser's changes have done to a visit, or to a like outside the plan, since the attendee looked.

    `was` is null if it was not in the plan then, and `now` if it is not now.
    """

    kind: ChangeKind
    was: Stop | None
    now: Stop | None
    showing: NotRequired[str]
    opens: NotRequired[str]


@dataclass(frozen=True, slots=True)
class FoundFull:
    """The id of a showing that was full, and when it opened then. If the organiser `marked` it, they can reopen it."""

    showing: str
    opens: datetime
    marked: bool = False
    reported: datetime | None = None


@dataclass(frozen=True, slots=True)
class Slot:
    """A visit to the showing with this id."""

    showing: str
    start: datetime


@dataclass(frozen=True, slots=True)
class Proposal:
    """A joint plan. Its proposer keeps it, so it goes with their data. `invited` are the others' account ids."""

    id: str
    invited: tuple[int, ...]
    slots: tuple[Slot, ...]


@dataclass(frozen=True, slots=True)
class ReplanningState:
    """Stored as JSON, so a field that a later release adds must have a default.

    Attributes:
        full: The showings that the attendee could not get into.
        free_from, room: When and where they last said that they could set off.
        waived: The ids of must-gos that a revision made impossible, and that are planned as likes.
        changes, stand_ins: What revisions did to the plan, and the showings that they brought in, until seen.
        cancelled: The ids of the picked activities that were cancelled when the plan last caught up.
        trial: Whether they came when the event was over, and so have no past at it; None if not known yet.
        joint: The id of the joint plan that they follow.
        set_aside: The ids of the likes that wait while they do.
        proposal: The joint plan that they have proposed.
    """

    full: tuple[FoundFull, ...] = ()
    free_from: datetime | None = None
    room: str = ""
    waived: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()
    stand_ins: tuple[str, ...] = ()
    cancelled: tuple[str, ...] = ()
    trial: bool | None = None
    joint: str | None = None
    set_aside: tuple[str, ...] = ()
    proposal: Proposal | None = None

    def full_showings(self, programme: Programme) -> frozenset[Showing]:
        """Those that the attendee found full and that have kept their time. At another, there may be room."""
        opens = {found.showing: found.opens for found in self.full if not found.marked}
        return frozenset(showing for showing in marked_showings(programme, opens) if showing.opens == opens[showing.id])

    def alone(self) -> "ReplanningState":
        """Without any joint plan."""
        return replace(self, joint=None, set_aside=(), proposal=None)
