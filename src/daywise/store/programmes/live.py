"""The programme that attendees see, and the changes to it that take effect at once."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from sqlalchemy import select

from daywise.changes.edits import Edits
from daywise.changes.operations import Operation
from daywise.changes.overlay import Overlay, extended
from daywise.programme import DaywiseError, Programme
from daywise.store import faults
from daywise.store.database import Database
from daywise.store.programmes.afresh import afresh
from daywise.store.programmes.history import (
    Edition,
    Entry,
    Head,
    Origin,
    State,
    read_edition,
    read_entries,
    read_overlay,
    read_state,
)
from daywise.store.programmes.proposals import settled
from daywise.store.programmes.starts import Adoption, first_start, restart
from daywise.store.schema import event


class Programmes:
    """Activities and showings keep the ids that they were first stored under, so a revision rewrites no account.

    Each change is one transaction. With `seen`, it is refused unless the programme is still at that revision.
    """

    def __init__(self, database: Database) -> None:
        self._database = database

    def revision(self) -> int:
        """Zero until a programme is stored."""
        with self._database.read() as connection:
            return connection.scalar(select(event.c.revision)) or 0

    def current(self) -> Edition:
        """The programme that attendees see."""
        with self._database.snapshot() as connection:
            return read_edition(connection)

    def state(self) -> State:
        """The source and the overlay behind the current programme."""
        with self._database.snapshot() as connection:
            return read_state(connection)

    def overlay(self) -> Overlay:
        with self._database.read() as connection:
            return read_overlay(connection)

    def history(self, before: int | None = None, limit: int = 100) -> list[Entry]:
        """The entries with numbers below `before`, the latest first."""
        with self._database.read() as connection:
            return read_entries(connection, before, limit)

    def adopt(
        self, programme: Programme, *, simulated: bool = False, name: str = "", title: str = "", digest: str = ""
    ) -> Adoption:
        """Takes the programme that a server starts with: as the first, or as a version if it is not the last start's.

        Args:
            name: The file's, for the history.
            title: The event's name, in place of the programme's and of every later version's.
            digest: Of the file's bytes, which shows the same file even where it is now read differently.
        """
        with self._database.exclusive() as connection:
            if connection.scalar(select(event.c.id)) is None:
                first_start(connection, programme, name, title, digest, simulated=simulated)
                return Adoption.TAKEN
            try:
                return restart(connection, programme, name, title, digest)
            except DaywiseError as error:
                raise DaywiseError(faults.OtherEventStored(self._database.name, error.message)) from None

    def revise(self, programme: Programme, *, seen: int | None = None) -> None:
        """Takes a new version of the source. Raises DaywiseError for an empty or unrelated one."""
        self._publish(lambda head: head.with_version(programme), "upload", seen)

    def start_over(self, programme: Programme, *, name: str, reread: bool) -> None:
        """Takes a programme in place of the source, even another event's. See `afresh`."""
        with self._database.exclusive() as connection:
            head = Head(connection)
            head.publish(afresh(head, programme, reread=reread), "upload", name)

    def retitle(self, title: str) -> None:
        """Names the event, whatever its versions call it."""
        self._change(lambda overlay, _: replace(overlay, title=title), None)

    def edit(self, change: Callable[[Edits, Programme], Edits], *, seen: int | None = None) -> None:
        """Changes the details of rooms and drop-ins, given them and the current programme."""
        self._change(lambda overlay, head: overlay.with_edits(change(overlay.edits, head.live)), seen)

    def operate(self, make: Callable[[Programme], Iterable[Operation]], *, seen: int | None = None) -> None:
        """Adds the operations that `make` returns for the current programme, without a draft."""

        def change(overlay: Overlay, head: Head) -> Overlay:
            return replace(overlay, operations=extended(head.state.source, overlay.operations, make(head.live)))

        self._change(change, seen)

    def settle(self, key: str, *, keep: bool) -> None:
        """Drops one of the organiser's operations, or insists on it against the source."""

        def change(overlay: Overlay, head: Head) -> Overlay:
            return replace(overlay, operations=settled(head.state.source, overlay.operations, key, keep=keep))

        self._change(change, None)

    def settle_room(self, name: str, *, same: bool) -> None:
        """Says whether a stranded room is the one that took its showings."""

        def change(overlay: Overlay, _: Head) -> Overlay:
            if name not in overlay.stranded:
                raise DaywiseError(faults.RevisedMeanwhile())
            return overlay.settled_room(name, same=same)

        self._change(change, None)

    def _change(self, change: Callable[[Overlay, Head], Overlay], seen: int | None) -> None:
        self._publish(lambda head: head.with_overlay(change(head.state.overlay, head)), "edit", seen)

    def _publish(self, make: Callable[[Head], State], origin: Origin, seen: int | None) -> None:
        with self._database.exclusive() as connection:
            head = Head(connection)
            head.check_seen(seen)
            head.publish(make(head), origin)
