"""Second thoughts while an event is set up: another file, or the same file read with other answers."""

from dataclasses import replace
from datetime import datetime

from daywise.changes.operations import shifted_activity
from daywise.changes.overlay import Overlay
from daywise.changes.succession import Past, first_version, next_version
from daywise.programme import DaywiseError, Programme
from daywise.store.programmes.history import Head, State


def afresh(head: Head, programme: Programme, *, reread: bool) -> State:
    """The state with this source. The organiser's changes stay, unless it is another event's.

    A file that is `reread` in another zone or from another first day moves as a whole, and the changes move with it.
    """
    old = _aligned(head.state, programme) if reread else head.state
    cancelled = head.edition.cancelled
    try:
        source = next_version(Past(old.source, old.replay.programme, (), cancelled), programme)
    except DaywiseError:
        used = [*old.source.ids, *head.live.ids, *cancelled]
        return State(first_version(programme, used), Overlay(title=old.overlay.title))
    return head.state if source == head.state.source else State(source, old.overlay.rebased(old.source, source))


def _aligned(state: State, programme: Programme) -> State:
    by = _start(programme) - _start(state.source)

    def shift(instant: datetime) -> datetime:
        return programme.clock.local(instant + by)

    activities = tuple(shifted_activity(activity, shift) for activity in state.source.activities)
    operations = tuple(operation.shifted(shift) for operation in state.overlay.operations)
    source = replace(state.source, clock=programme.clock, activities=activities)
    return State(source, replace(state.overlay, operations=operations))


def _start(programme: Programme) -> datetime:
    return min(showing.opens for _, showing in programme.showings.values())
