"""What an attendee's next plan must remember beyond their picks and wishes, and what an undo brings back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter

from daywise.formats.plans.records import Named, Stop
from daywise.programme import Pick, Programme, Showing, Wishes
from daywise.programme.identity import marked_showings


class Change(Named):
    """What a revision of the programme did to a visit. `now` is null if the visit has left the plan."""

    kind: Literal["cancelled", "retimed", "moved", "displaced"]
    was: Stop
    now: Stop | None


@dataclass(frozen=True, slots=True)
class FoundFull:
    """The id of a showing that the attendee found full, and when it opened then."""

    showing: str
    opens: datetime


@dataclass(frozen=True, slots=True)
class ReplanningState:
    """Stored as JSON, so a field that a later release adds must have a default.

    Attributes:
        full: The showings that the attendee found full.
        free_from, room: When and where they last said that they could set off.
        waived: The ids of must-gos that a revision made impossible, and that are planned as likes.
        changes: What revisions did to the plan, until they have seen it.
    """

    full: tuple[FoundFull, ...] = ()
    free_from: datetime | None = None
    room: str = ""
    waived: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()

    def full_showings(self, programme: Programme) -> frozenset[Showing]:
        """Those of `full` that have kept their time. At another, there may be room."""
        showings = marked_showings(programme, (found.showing for found in self.full))
        return frozenset(showing for showing in showings if FoundFull(showing.id, showing.opens) in self.full)


@dataclass(frozen=True, slots=True)
class Undo:
    """What the last action replaced. `picks` holds only those that it touched, with None where there was none."""

    picks: Mapping[str, Pick | None]
    interests: tuple[str, ...]
    wishes: Wishes
    replanning: ReplanningState
    plan: bytes = b""

    def dump(self) -> bytes:
        """One line of JSON. The stored plan follows on the next, so that it need not be encoded again."""
        return _UNDO.dump_json(self, exclude={"plan"}) + b"\n" + self.plan

    @staticmethod
    def load(content: bytes) -> "Undo":
        head, _, plan = content.partition(b"\n")
        return replace(_UNDO.validate_json(head), plan=plan)


_UNDO = TypeAdapter(Undo)
