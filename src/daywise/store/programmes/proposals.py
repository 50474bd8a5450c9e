"""What waits for the organiser's word: their own draft, a way back, and at most one version from each origin.

None holds a result. Each is worked out against the programme that is live when it is previewed or applied.
"""

import secrets
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from sqlalchemy import Connection

from daywise.changes.comparison import Comparison, compare
from daywise.changes.operations import Operation
from daywise.changes.overlay import Conflict, as_applied, extended, replay
from daywise.formats.programmes.stored import dump_programme, load_programme
from daywise.programme import DaywiseError, Programme
from daywise.store import faults
from daywise.store.database import Database
from daywise.store.documents import Document, read_bytes, write_bytes
from daywise.store.programmes.history import DRAFT, Draft, Head, Origin, State, read_state

MAX_CANCELLED = 0.2
"""A version that cancels a larger share of the showings may have been cut short."""


@dataclass(frozen=True, slots=True)
class Proposal:
    """Something to preview. `name` is a file's, or the number of the entry to go back to."""

    id: str
    origin: Origin
    name: str = ""


class Outcome(NamedTuple):
    """What a proposal would make of the programme that is live at `revision`, and what would not apply."""

    revision: int
    state: State
    comparison: Comparison
    conflicts: tuple[Conflict, ...]


@dataclass(frozen=True, slots=True)
class _Waiting:
    """All but the draft, the latest last."""

    proposals: Mapping[Origin, Proposal] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Start:
    """The programme of a server's start.

    Attributes:
        digests: Of the file and of what was read from it. Any one that is the same shows the same file.
        reading: The digest of all that was read, under the name `title`.
        release: Of the Daywise that read it; empty for the first.
        named: Whether the title was given apart from the file.
        version: The number that it was stored under; 0 if it was not.
    """

    digests: tuple[str, ...] = ()
    reading: str = ""
    title: str = ""
    named: bool = False
    release: str = ""
    version: int = 0


@dataclass(frozen=True, slots=True)
class Starts:
    """The last start whose programme was `taken`, and a later one whose programme was only `offered`."""

    taken: Start = Start()
    offered: Start = Start()


STARTS = Document("starts", Starts)
_WAITING = Document("waiting", _Waiting)


class Proposals:
    """Each method is one transaction."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def all(self) -> list[Proposal]:
        """The draft, if there is one, and then the others, the latest first."""
        with self._database.snapshot() as connection:
            return _all(connection)

    def offer(self, programme: Programme, origin: Origin, name: str = "") -> None:
        """Has a version wait, in place of any from that origin. Raises DaywiseError for an empty or unrelated one."""
        with self._database.snapshot() as connection:  # Matching takes long, and attendees' writes would wait for it.
            Head(connection).with_version(programme)
        with self._database.exclusive() as connection:
            put_waiting(connection, origin, name, programme)

    def submit(self, programme: Programme, origin: Origin, *, trusted: bool) -> tuple[Comparison, bool]:
        """As `offer`, but a `trusted` version is applied if it looks right. Also returns whether it waits."""
        with self._database.exclusive() as connection:
            head = Head(connection)
            state = head.with_version(programme)
            comparison = compare(head.live, state.replay.programme)
            waits = comparison.changes_anything and (not trusted or needs_preview(head, state, comparison))
            if waits:
                put_waiting(connection, origin, "", programme)
            else:
                drop_waiting(connection, origin)
                head.publish(state, origin)
            return comparison, waits

    def offer_way_back(self, number: int) -> None:
        """Proposes the state of an entry of the history."""
        with self._database.exclusive() as connection:
            read_state(connection, number)
            put_waiting(connection, "back", str(number))

    def draft(self) -> Draft:
        with self._database.read() as connection:
            return DRAFT.read(connection)

    def add_to_draft(self, make: Callable[[Programme], Iterable[Operation]]) -> None:
        """`make` is given the live programme with the draft so far, and returns further operations."""
        with self._database.exclusive() as connection:
            live = Head(connection).live
            earlier = DRAFT.read(connection).operations
            _put_draft(connection, extended(live, earlier, make(replay(live, earlier).programme)))

    def settle_in_draft(self, key: str, *, keep: bool) -> None:
        """Drops one of the draft's operations, or insists on it."""
        with self._database.exclusive() as connection:
            operations = DRAFT.read(connection).operations
            _put_draft(connection, settled(Head(connection).live, operations, key, keep=keep))

    def outcome(self, id: str) -> Outcome:
        """Raises DaywiseError if the proposal waits no longer, or no longer fits the event."""
        with self._database.snapshot() as connection:
            return _outcome(Head(connection), _find(connection, id))

    def apply(self, id: str, *, seen: int | None = None) -> None:
        """Publishes a proposal, if the programme is still at the revision `seen`. A draft keeps its conflicts."""
        with self._database.exclusive() as connection:
            proposal = _find(connection, id)
            head = Head(connection)
            head.check_seen(seen)
            outcome = _outcome(head, proposal)
            if proposal.origin == "draft":
                _put_draft(connection, tuple(conflict.operation for conflict in outcome.conflicts))
            else:
                drop_waiting(connection, proposal.origin)
            head.publish(outcome.state, proposal.origin, proposal.name)
            if proposal.origin == "start":
                start = replace(STARTS.read(connection).offered, version=read_state(connection).version)
                STARTS.write(connection, Starts(start))

    def discard(self, id: str) -> Proposal:
        with self._database.exclusive() as connection:
            proposal = _find(connection, id)
            if proposal.origin == "draft":
                _put_draft(connection, ())
            else:
                drop_waiting(connection, proposal.origin)
            return proposal


def needs_preview(head: Head, state: State, comparison: Comparison) -> bool:
    """Whether a version looks cut short, changes the clocks, or double-books a room with the organiser's change."""
    changed = {operation.target for operation in state.overlay.operations}
    collides = any(changed.intersection(collision.showings) for collision in comparison.collisions)
    cut_short = comparison.count("cancelled") > MAX_CANCELLED * len(head.live.showings)
    return cut_short or collides or bool(comparison.zones)


def settled(programme: Programme, operations: tuple[Operation, ...], key: str, *, keep: bool) -> tuple[Operation, ...]:
    """The operations on a programme without the one of this key, or with it made anew in view of the programme."""
    chosen = [operation for operation in operations if operation.key == key]
    if not chosen:
        raise DaywiseError(faults.RevisedMeanwhile())
    return extended(programme, [one for one in operations if one.key != key], chosen if keep else ())


def put_waiting(connection: Connection, origin: Origin, name: str, programme: Programme | None = None) -> None:
    drop_waiting(connection, origin)
    proposals = {**_WAITING.read(connection).proposals, origin: Proposal(_new_id(), origin, name)}
    _WAITING.write(connection, _Waiting(proposals))
    write_bytes(connection, _content_name(origin), dump_programme(programme) if programme else None)


def drop_waiting(connection: Connection, origin: Origin) -> None:
    proposals = _WAITING.read(connection).proposals
    if origin in proposals:
        _WAITING.write(connection, _Waiting({other: one for other, one in proposals.items() if other != origin}))
        write_bytes(connection, _content_name(origin), None)


def _all(connection: Connection) -> list[Proposal]:
    draft = DRAFT.read(connection)
    waiting = list(_WAITING.read(connection).proposals.values())[::-1]
    return [Proposal(draft.id, "draft"), *waiting] if draft.operations else waiting


def _find(connection: Connection, id: str) -> Proposal:
    for proposal in _all(connection):
        if proposal.id == id:
            return proposal
    raise DaywiseError(faults.NoLongerPending())


def _outcome(head: Head, proposal: Proposal) -> Outcome:
    if proposal.origin == "draft":
        state, conflicts = _with_draft(head)
    else:
        if proposal.origin == "back":
            state = read_state(head.connection, int(proposal.name))
        else:
            content = read_bytes(head.connection, _content_name(proposal.origin))
            state = head.with_version(load_programme(content or b""))
        conflicts = state.replay.conflicts
    return Outcome(head.edition.revision, state, compare(head.live, state.replay.programme), conflicts)


def _with_draft(head: Head) -> tuple[State, tuple[Conflict, ...]]:
    operations = DRAFT.read(head.connection).operations
    result, conflicts = replay(head.live, operations)
    failed = {conflict.operation.key for conflict in conflicts}
    applied = [as_applied(operation, result) for operation in operations if operation.key not in failed]
    overlay = head.state.overlay
    merged = extended(head.state.source, overlay.operations, applied)
    return head.with_overlay(replace(overlay, operations=merged)), conflicts


def _put_draft(connection: Connection, operations: tuple[Operation, ...]) -> None:
    DRAFT.write(connection, Draft(_new_id(), operations))


def _content_name(origin: Origin) -> str:
    return f"waiting/{origin}"


def _new_id() -> str:
    return secrets.token_hex(8)
