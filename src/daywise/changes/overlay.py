"""All that the organiser has changed, and its replay over a version of the source."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from daywise.changes.edits import Edits
from daywise.changes.operations import Move, Operation, Slot, Timetable
from daywise.changes.rooms import renamed_rooms, replaced_rooms
from daywise.programme.errors import DaywiseError
from daywise.programme.messages import Message
from daywise.programme.model import Programme


class Conflict(NamedTuple):
    """An operation that does not apply, and why. It is kept, and has no effect until it is settled or applies again."""

    operation: Operation
    cause: Message


class Replay(NamedTuple):
    programme: Programme
    conflicts: tuple[Conflict, ...]


def replay(programme: Programme, operations: Sequence[Operation]) -> Replay:
    """The programme after those operations that apply, in order."""
    if not operations:
        return Replay(programme, ())
    timetable = Timetable(programme)
    conflicts = []
    for operation in operations:
        try:
            operation.apply(timetable)
        except DaywiseError as error:
            conflicts.append(Conflict(operation, error.message))
    return Replay(timetable.programme(), tuple(conflicts))


def extended(programme: Programme, earlier: Sequence[Operation], later: Iterable[Operation]) -> tuple[Operation, ...]:
    """The operations on a programme, and later ones that were made in view of the result.

    Each replaces an earlier one with its key, so a showing that is moved back where it was has no move at all.
    """
    by_key = {operation.key: operation for operation in later}
    kept = [operation for operation in earlier if operation.key not in by_key]
    before = replay(programme, kept).programme
    added = (operation.insisting(before) for operation in by_key.values())
    return (*kept, *(operation for operation in added if not _is_idle(operation)))


def as_applied(operation: Operation, result: Programme) -> Operation:
    """A move with the slot that it ended in, which may have taken a room or a time from a later version."""
    if isinstance(operation, Move) and operation.target in result.showings:
        return replace(operation, to=Slot.of(result.showings[operation.target].showing))
    return operation


def _unmet(operations: Iterable[Operation], source: Programme) -> tuple[Operation, ...]:
    """Without those that the source has taken over. One that follows another on its target may be undoing that."""
    kept = []
    targets = set()
    for operation in operations:
        if operation.target in targets or not operation.is_met_by(source):
            kept.append(operation)
            targets.add(operation.target)
    return tuple(kept)


def _is_idle(operation: Operation) -> bool:
    return isinstance(operation, Move) and operation.was == operation.to


@dataclass(frozen=True)
class Overlay:
    """The organiser's changes.

    Attributes:
        title: The event's name, if it is not to be the source's.
        stranded: Rooms that have edits and have left the source, each with the new room that took its showings. The
            names are too unlike to tell whether it is the same room, so the organiser is asked.
    """

    operations: tuple[Operation, ...] = ()
    edits: Edits = field(default_factory=Edits)
    title: str = ""
    stranded: Mapping[str, str] = field(default_factory=dict)

    def over(self, source: Programme) -> Replay:
        programme, conflicts = replay(source, self.operations)
        return Replay(replace(self.edits.over(programme), title=self.title or source.title), conflicts)

    def rebased(self, old: Programme, new: Programme) -> Self:
        """These changes to the source `old`, as changes to its next version."""
        overlay = self.renamed(renamed_rooms(old, new))
        in_use = {listed.showing.room for listed in new.showings.values()}
        stranded = {**overlay.stranded, **replaced_rooms(old, new)}
        return replace(
            overlay,
            operations=_unmet(overlay.operations, new),
            stranded={
                name: heir for name, heir in stranded.items() if name in overlay.edits.rooms and name not in in_use
            },
        )

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With the new names of rooms."""
        operations = tuple(operation.renamed(names) for operation in self.operations)
        return replace(self, operations=operations, edits=self.edits.renamed(names))

    def with_edits(self, edits: Edits) -> Self:
        stranded = {name: heir for name, heir in self.stranded.items() if name in edits.rooms}
        return replace(self, edits=edits, stranded=stranded)

    def settled_room(self, name: str, *, same: bool) -> Self:
        """Gives a stranded room's details to the room that took its place, or leaves them where they are."""
        overlay = self.renamed({name: self.stranded[name]}) if same else self
        return replace(overlay, stranded={other: heir for other, heir in self.stranded.items() if other != name})
