"""The organiser's changes to the timetable. Each is small, names what it changes by a lasting id, and can be replayed.

They are stored as JSON, so a `kind` never changes and a field that a later release adds needs a default.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Literal, NamedTuple, Self, TypeVar

from daywise.changes.messages import NoLongerListed, PlacedOtherwise
from daywise.formats.programmes.corrections import Correction, corrected
from daywise.programme.errors import DaywiseError
from daywise.programme.model import Activity, Programme, Showing

Value = TypeVar("Value")
Shift = Callable[[datetime], datetime]


class Slot(NamedTuple):
    """When and where a showing is."""

    opens: datetime
    closes: datetime
    room: str

    @classmethod
    def of(cls, showing: Showing) -> Self:
        return cls(showing.opens, showing.closes, showing.room)

    def renamed(self, names: Mapping[str, str]) -> Self:
        return self._replace(room=names.get(self.room, self.room))

    def shifted(self, shift: Shift) -> Self:
        return self._replace(opens=shift(self.opens), closes=shift(self.closes))

    def holding(self, showing: Showing) -> Showing:
        """The showing in this slot. It stays in one sitting only with those that are put there too."""
        if self == Slot.of(showing):
            return showing
        window = self.closes - self.opens
        duration = min(showing.duration, window) if showing.drop_in else window
        sitting = showing.sitting and f"{showing.sitting}|{self.room}|{self.opens.isoformat()}"
        end_guessed = showing.end_guessed and window == showing.closes - showing.opens
        return replace(showing, **self._asdict(), duration=duration, sitting=sitting, end_guessed=end_guessed)


class Timetable:
    """A programme while operations change it. Building a `Programme` for each would take time for all its showings."""

    def __init__(self, programme: Programme) -> None:
        self._programme = programme
        self.activities = {activity.id: activity for activity in programme.activities}
        self._owners = {id: listed.activity.id for id, listed in programme.showings.items()}

    def programme(self) -> Programme:
        return replace(self._programme, activities=tuple(self.activities.values()))

    def find(self, id: str) -> Showing | None:
        if id not in self._owners:
            return None
        return next(showing for showing in self.activities[self._owners[id]].showings if showing.id == id)

    def part(self, id: str) -> Programme | None:
        """A programme of only the activity that has this id, or a showing with it."""
        activity = self.activities.get(self._owners.get(id, id))
        return Programme(self._programme.title, self._programme.clock, (activity,)) if activity else None

    def put(self, activity: Activity) -> None:
        self.activities[activity.id] = activity
        self._owners.update((showing.id, activity.id) for showing in activity.showings)

    def exchange(self, showing: Showing) -> None:
        """Puts the showing in place of the one with its id."""
        activity = self.activities[self._owners[showing.id]]
        self.put(replace(activity, showings=tuple(showing if s.id == showing.id else s for s in activity.showings)))

    def remove(self, id: str) -> None:
        """An activity goes with its last showing."""
        activity = self.activities[self._owners.pop(id)]
        if others := tuple(showing for showing in activity.showings if showing.id != id):
            self.put(replace(activity, showings=others))
        else:
            del self.activities[activity.id]


@dataclass(frozen=True)
class _Operation:
    """What all kinds share.

    Attributes:
        target: The id of what is changed or added.
        title: What the organiser knows it by, even once it has left the programme.
    """

    target: str
    title: str

    @property
    def key(self) -> str:
        """Of two operations with one key, the later replaces the earlier."""
        return f"{type(self).__name__}:{self.target}"

    def is_met_by(self, source: Programme) -> bool:
        """Whether the source now says the same, so that the operation has served its purpose."""
        return False

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With the new names of rooms."""
        return self

    def shifted(self, shift: Shift) -> Self:
        """For the whole event at another time."""
        return self

    def insisting(self, programme: Programme) -> Self:
        """The same wish, made in view of this programme."""
        return self


@dataclass(frozen=True)
class Move(_Operation):
    """Takes a showing to another slot. Of room, start and length, those that it leaves alone follow the source."""

    was: Slot
    to: Slot
    kind: Literal["move"] = "move"

    def apply(self, timetable: Timetable) -> None:
        showing = timetable.find(self.target)
        if showing is None:
            raise DaywiseError(NoLongerListed())
        now = Slot.of(showing)

        def merged(was: Value, mine: Value, theirs: Value) -> Value:
            if mine != was and theirs not in (was, mine):
                raise DaywiseError(PlacedOtherwise(now.room, now.opens))
            return theirs if mine == was else mine

        slots = (self.was, self.to, now)
        room = merged(*(slot.room for slot in slots))
        opens = merged(*(slot.opens for slot in slots))
        length = merged(*(slot.closes - slot.opens for slot in slots))
        timetable.exchange(Slot(opens, opens + length, room).holding(showing))

    def is_met_by(self, source: Programme) -> bool:
        listed = source.showings.get(self.target)
        return listed is not None and Slot.of(listed.showing) == self.to

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, was=self.was.renamed(names), to=self.to.renamed(names))

    def shifted(self, shift: Shift) -> Self:
        return replace(self, was=self.was.shifted(shift), to=self.to.shifted(shift))

    def insisting(self, programme: Programme) -> Self:
        listed = programme.showings.get(self.target)
        return replace(self, was=Slot.of(listed.showing)) if listed else self


@dataclass(frozen=True)
class AddShowing(_Operation):
    """A further showing of an activity: a repeat. The target is the new showing."""

    activity: str
    showing: Showing
    kind: Literal["add-showing"] = "add-showing"

    def apply(self, timetable: Timetable) -> None:
        activity = timetable.activities.get(self.activity)
        if activity is None:
            raise DaywiseError(NoLongerListed())
        if timetable.find(self.target) is None:
            timetable.put(replace(activity, showings=(*activity.showings, self.showing)))

    def is_met_by(self, source: Programme) -> bool:
        return self.target in source.showings

    def renamed(self, names: Mapping[str, str]) -> Self:
        return replace(self, showing=in_renamed_room(self.showing, names))

    def shifted(self, shift: Shift) -> Self:
        return replace(self, showing=_shifted_showing(self.showing, shift))


@dataclass(frozen=True)
class AddActivity(_Operation):
    """A session that the source lacks. Its id must be one that the event has never had."""

    activity: Activity
    kind: Literal["add-activity"] = "add-activity"

    def apply(self, timetable: Timetable) -> None:
        if self.target not in timetable.activities:
            timetable.put(self.activity)

    def is_met_by(self, source: Programme) -> bool:
        return self.target in source.index

    def renamed(self, names: Mapping[str, str]) -> Self:
        showings = tuple(in_renamed_room(showing, names) for showing in self.activity.showings)
        return replace(self, activity=replace(self.activity, showings=showings))

    def shifted(self, shift: Shift) -> Self:
        return replace(self, activity=shifted_activity(self.activity, shift))


@dataclass(frozen=True)
class Cancel(_Operation):
    """Takes a showing out. It is kept when the source drops the showing too, since a cut file may bring it back."""

    slot: Slot
    kind: Literal["cancel"] = "cancel"

    def apply(self, timetable: Timetable) -> None:
        if timetable.find(self.target):
            timetable.remove(self.target)

    def shifted(self, shift: Shift) -> Self:
        return replace(self, slot=self.slot.shifted(shift))


@dataclass(frozen=True)
class Correct(_Operation):
    """Sets one of the `CORRECTABLE` fields of an activity or a showing, to a value as people type it."""

    field: str
    value: str
    kind: Literal["correct"] = "correct"

    @property
    def key(self) -> str:
        return f"{super().key}:{self.field}"

    def apply(self, timetable: Timetable) -> None:
        part = timetable.part(self.target)
        if part is None:
            raise DaywiseError(NoLongerListed())
        [activity] = corrected(part, [Correction(self.target, self.field, self.value)]).activities
        timetable.put(activity)


Operation = Move | AddShowing | AddActivity | Cancel | Correct
"""`apply` changes a timetable, or raises DaywiseError and leaves it as it was."""


def in_renamed_room(showing: Showing, names: Mapping[str, str]) -> Showing:
    return replace(showing, room=names[showing.room]) if showing.room in names else showing


def shifted_activity(activity: Activity, shift: Shift) -> Activity:
    return replace(activity, showings=tuple(_shifted_showing(showing, shift) for showing in activity.showings))


def _shifted_showing(showing: Showing, shift: Shift) -> Showing:
    return replace(showing, opens=shift(showing.opens), closes=shift(showing.closes))
