"""What the organiser's changes have done to a plan.

A notice remembers only how a visit was when the attendee last looked. The rest is worked out again with every plan,
so there is one notice for each visit, and it is true.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from daywise.formats.plans.records import Stop, stop
from daywise.formats.plans.stored import StoredVisit
from daywise.programme import Level, Pick, Programme, Showing
from daywise.programme.identity import find_showing
from daywise.programme.model import State
from daywise.service.snapshot import Snapshot
from daywise.store.attendees.replanning import Change, ChangeKind, FoundFull, ReplanningState

MAX_NOTICES = 50
"""So that an account stays small."""


def watching(
    snapshot: Snapshot, state: ReplanningState, picks: Mapping[str, Pick], visits: Sequence[StoredVisit]
) -> ReplanningState:
    """Before a plan catches up: with a notice for all that a revision may have touched. `refreshed` sorts them out."""
    programme = snapshot.programme
    noticed = {change.get("showing") for change in state.changes}
    successors = [change["now"] for change in state.changes]
    of_visits = [
        _notice(visit["activity"], visit["title"], "displaced", stop(visit), visit["showing"], visit["opens"])
        for visit in visits
        if visit["showing"] not in noticed and stop(visit) not in successors
    ]
    told = {change["activity"] for change in (*state.changes, *of_visits)}
    liked = [id for id, pick in picks.items() if pick.level in (Level.LIKE, Level.MUST)]
    cancelled = tuple(id for id in liked if is_cancelled(programme, id))
    of_likes = [
        _notice(id, snapshot.title_of(id), "cancelled")
        for id in liked
        if (id in cancelled) != (id in state.cancelled) and id not in told
    ]
    return replace(state, changes=(*state.changes, *of_visits, *of_likes), cancelled=cancelled)


def refreshed(
    programme: Programme, state: ReplanningState, picks: Mapping[str, Pick], visits: Sequence[StoredVisit]
) -> ReplanningState:
    """With each notice as it holds for this plan, and without those that have nothing left to say."""
    changes = []
    for change in state.changes:
        pick = picks.get(change["activity"])
        successor = _successor(change, visits, daily=bool(pick and pick.daily))
        kind = _kind(programme, change, successor)
        came_unseen = kind == "displaced" and change.get("showing") in state.stand_ins
        if kind and not came_unseen:
            changes.append(change | {"kind": kind, "now": stop(successor) if successor else None})
    told = [change["now"] for change in changes]
    new = (visit for visit in visits if visit["showing"] in state.stand_ins)
    stand_ins = tuple(visit["showing"] for visit in new if stop(visit) not in told)
    return replace(state, changes=tuple(changes[-MAX_NOTICES:]), stand_ins=stand_ins)


def answered(state: ReplanningState, activities: Collection[str]) -> ReplanningState:
    """Without the notices that a new pick has overtaken. That something is cancelled stays true."""
    kept = (one for one in state.changes if one["activity"] not in activities or one["kind"] == "cancelled")
    return replace(state, changes=tuple(kept))


def dismissed(snapshot: Snapshot, state: ReplanningState) -> ReplanningState:
    still_full = tuple(found for found in state.full if not _is_reopened(snapshot, found))
    return replace(state, changes=(), stand_ins=(), full=still_full)


def reopened(
    snapshot: Snapshot, state: ReplanningState, visits: Sequence[StoredVisit], now: datetime
) -> Iterator[Change]:
    """The showings that the attendee gave up to the organiser's mark, and can go to now that it is lifted."""
    for found in state.full:
        if _is_reopened(snapshot, found) and all(visit["showing"] != found.showing for visit in visits):
            activity, showing = snapshot.programme.showings[found.showing]
            if now < showing.closes:
                yield _notice(activity.id, activity.title, "reopened", showing=showing.id)


def restored_showings(programme: Programme, changes: Iterable[Change]) -> list[str]:
    """The ids of the showings that left the plan by being cancelled, and are on again."""
    lost = (change for change in changes if change["kind"] == "cancelled" and change["now"] is None)
    return [showing.id for change in lost if (showing := _showing(programme, change))]


def is_cancelled(programme: Programme, activity_id: str) -> bool:
    if activity_id not in programme.index:
        return True
    return all(showing.state is State.CANCELLED for showing in programme.activity(activity_id).showings)


def _notice(
    activity: str, title: str, kind: ChangeKind, was: Stop | None = None, showing: str = "", opens: str = ""
) -> Change:
    return Change(activity=activity, title=title, kind=kind, was=was, now=None, showing=showing, opens=opens)


def _is_reopened(snapshot: Snapshot, found: FoundFull) -> bool:
    listed = snapshot.programme.showings.get(found.showing)
    return found.marked and listed is not None and listed.showing not in snapshot.full


def _showing(programme: Programme, change: Change) -> Showing | None:
    """What has become of the showing that was planned; None if it is cancelled."""
    was = change["was"]
    if was is None:
        return None
    start = datetime.fromisoformat(was["start"])
    showing = find_showing(programme, was["activity"], change.get("showing", ""), room=was["room"], start=start)
    listed = programme.showings.get(change.get("showing", ""))
    if showing is None and listed and was["activity"] in programme.index:  # a new title made it another activity's
        showing = listed.showing
    now = change["now"]
    if showing is None and now and change["kind"] != "cancelled":  # a notice that was stored without the showing's id
        showing = find_showing(
            programme, now["activity"], "", room=now["room"], start=datetime.fromisoformat(now["start"])
        )
    return showing if showing and showing.state is not State.CANCELLED else None


def _successor(change: Change, visits: Sequence[StoredVisit], *, daily: bool) -> StoredVisit | None:
    own = [one for one in visits if one["activity"] == change["activity"] or one["showing"] == change.get("showing")]
    was = change["was"]
    if daily and was:  # a visit on another day is no stand-in
        own = [visit for visit in own if visit["showing"] == change.get("showing") or visit["day"] == was["day"]]
    return own[0] if own else None


def _kind(programme: Programme, change: Change, successor: StoredVisit | None) -> ChangeKind | None:
    was = change["was"]
    if was is None:
        return "cancelled" if is_cancelled(programme, change["activity"]) else "restored"
    showing = _showing(programme, change)
    if showing is None:
        return "cancelled"
    if change["kind"] in ("cancelled", "restored"):
        return "restored"
    if successor:
        if (successor["start"], successor["end"]) != (was["start"], was["end"]):
            return "retimed"
        return "moved" if successor["room"] != was["room"] else None
    if showing.opens != datetime.fromisoformat(change.get("opens", was["start"])):
        return "retimed"
    return "moved" if showing.room != was["room"] else "displaced"
