"""From one state of an account to the next: undoing an action, and telling what a revision did."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Literal

from daywise.formats.plans.records import stop, visit_stop
from daywise.formats.plans.stored import StoredVisit, showing_of
from daywise.programme import DaywiseError, Pick, Plan, Programme, Showing, Visit
from daywise.service.messages import NothingToUndo
from daywise.store import Account
from daywise.store.replanning import Change, Undo


def merged_picks(picks: Mapping[str, Pick], edits: Mapping[str, Pick | None]) -> dict[str, Pick]:
    """An edit of None removes a pick."""
    return {id: pick for id, pick in {**picks, **edits}.items() if pick}


def undoable(old: Account, new: Account) -> Account:
    """`new`, with what it takes to return to `old`. A first plan cannot be undone."""
    if not old.plan:
        return replace(new, undo=None)
    touched = (id for id in old.picks.keys() | new.picks.keys() if old.picks.get(id) != new.picks.get(id))
    undo = Undo({id: old.picks.get(id) for id in touched}, old.interests, old.wishes, old.replanning, old.plan)
    return replace(new, undo=undo.dump())


def undone(account: Account) -> Account:
    """As before the last action. Changes that the attendee has seen since stay dismissed."""
    if account.undo is None:
        raise DaywiseError(NothingToUndo())
    before = Undo.load(account.undo)
    return replace(
        account,
        picks=merged_picks(account.picks, before.picks),
        interests=before.interests,
        wishes=before.wishes,
        replanning=replace(before.replanning, changes=account.replanning.changes),
        plan=before.plan,
        undo=None,
    )


def changes(programme: Programme, before: Sequence[StoredVisit], plan: Plan) -> Iterator[Change]:
    """What became of each earlier visit that is not the same in a revised programme's plan."""
    by_showing = {visit.showing.id: visit for visit in plan.visits}
    by_activity = {visit.activity.id: visit for visit in plan.visits}
    times_planned = Counter(visit["activity"] for visit in before)
    for was in before:
        showing = showing_of(programme, was)
        successor = by_showing.get(showing.id) if showing else None
        # For an activity that is done every day, a visit on another day is no stand-in.
        if successor is None and times_planned[was["activity"]] == 1:
            successor = by_activity.get(was["activity"])
        if kind := _kind_of_change(was, showing, successor):
            now = visit_stop(successor) if successor else None
            yield Change(activity=was["activity"], title=was["title"], kind=kind, was=stop(was), now=now)


def _kind_of_change(
    was: StoredVisit, showing: Showing | None, successor: Visit | None
) -> Literal["cancelled", "retimed", "moved", "displaced"] | None:
    if showing is None:
        return "cancelled"
    if showing.opens != datetime.fromisoformat(was["opens"]):
        return "retimed"
    if successor and successor.end != datetime.fromisoformat(was["end"]):
        return "retimed"
    if showing.room != was["room"]:
        return "moved"
    return None if successor else "displaced"
