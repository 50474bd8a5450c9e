"""What an attendee's next plan must remember beyond their picks and wishes, and what an undo brings back."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter

from daywise.formats.plans.records import Named, Stop
from daywise.programme import Pick, Wishes


class Change(Named):
    """What a revision of the programme did to a visit. `now` is null if the visit has left the plan."""

    kind: Literal["cancelled", "retimed", "moved", "displaced"]
    was: Stop
    now: Stop | None


@dataclass(frozen=True, slots=True)
class ReplanningState:
    """Stored as JSON, so a field that a later release adds must have a default.

    Attributes:
        full: The ids of the showings that the attendee found full.
        free_from, room: When and where they last said that they could set off.
        waived: The ids of must-gos that a revision made impossible, and that are planned as likes.
        changes: What revisions did to the plan, until they have seen it.
    """

    full: tuple[str, ...] = ()
    free_from: datetime | None = None
    room: str = ""
    waived: tuple[str, ...] = ()
    changes: tuple[Change, ...] = ()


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
