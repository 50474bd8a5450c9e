"""Showings get ids, by which plans, picks and marks name them; and the texts of plans become messages.

It works on plain JSON and imports nothing of Daywise, so that it stays right however the model changes.
"""

from collections.abc import Iterable, Iterator
from datetime import date, datetime, time, timedelta
from hashlib import blake2b
from typing import Any
from zoneinfo import ZoneInfo

import orjson
import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Json = dict[str, Any]
BATCH = 500  # attendees in memory at a time
moment = datetime.fromisoformat

event = sa.table("event", sa.column("programme", sa.LargeBinary), sa.column("unedited", sa.LargeBinary))
documents = sa.table("documents", sa.column("name", sa.Text), sa.column("content", sa.LargeBinary))
attendees = sa.table(
    "attendees",
    sa.column("id"),
    sa.column("plan", sa.LargeBinary),
    sa.column("circumstances"),
    sa.column("undo", sa.LargeBinary),
)
picks = sa.table("picks", sa.column("attendee"), sa.column("activity"), sa.column("start"), sa.column("showing"))


def upgrade() -> None:
    op.add_column("picks", sa.Column("showing", sa.Text))
    connection = op.get_bind()
    stored = connection.execute(sa.select(event)).first()
    if stored is None:
        return
    programme = _with_ids(stored.programme)
    unedited = _with_ids(stored.unedited)
    connection.execute(sa.update(event).values(programme=orjson.dumps(programme), unedited=orjson.dumps(unedited)))
    showings = _Showings(programme)
    _upgrade_documents(connection, showings)
    for rows in _batches(connection):
        _upgrade_attendees(connection, showings, rows)


def _with_ids(content: bytes) -> Json:
    """The ids depend on what, where and when, so the live programme, the unedited and a pending one agree on them."""
    programme = orjson.loads(content)
    taken = set()
    for activity in programme["activities"]:
        for showing in activity["showings"]:
            id = _digest(f"{activity['id']}|{showing['room']}|{moment(showing['opens']).timestamp()}")
            while id in taken:
                id = _digest(id)
            taken.add(id)
            showing["id"] = id
    return programme


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=6).hexdigest()


class _Showings:
    """Finds the live programme's showings by the rules under which the old rows were written."""

    def __init__(self, programme: Json) -> None:
        self._clock = programme["clock"]
        self._by_activity: dict[str, list[Json]] = {one["id"]: one["showings"] for one in programme["activities"]}

    def opening(self, activity: str, opens: str) -> list[Json]:
        return [one for one in self._by_activity.get(activity, ()) if moment(one["opens"]) == moment(opens)]

    def marked(self, marks: Iterable[list[str]]) -> list[str]:
        """A mark was a room and a start, and held for all that had them."""
        wanted = {(room, moment(opens)) for room, opens in marks}
        everything = (one for showings in self._by_activity.values() for one in showings)
        return [one["id"] for one in everything if (one["room"], moment(one["opens"])) in wanted]

    def visited(self, visit: Json) -> str:
        """The plan may be older than the programme. Empty if the showing has been cancelled since."""
        showings = self._by_activity.get(visit["activity"], [])
        if len(showings) == 1:
            return showings[0]["id"]
        at_that_time = self.opening(visit["activity"], visit["opens"])
        if in_that_room := [one for one in at_that_time if one["room"] == visit["room"]]:
            return in_that_room[0]["id"]
        same_uid = [one for one in showings if one["uid"] and one["uid"] == visit["uid"]]
        same_day = [one for one in showings if self._day_of(moment(one["opens"])).isoformat() == visit["day"]]
        return next((found[0]["id"] for found in (same_uid, at_that_time, same_day) if len(found) == 1), "")

    def picked(self, activity: str, start: str, plan: Json | None) -> str:
        """The one showing that opens then. If none does any more, the pick follows the plan's visit."""
        if opening := self.opening(activity, start):
            return opening[0]["id"] if len(opening) == 1 else ""
        visits = plan["visits"] if plan else ()
        return next((visit["showing"] for visit in visits if visit["activity"] == activity), "")

    def _day_of(self, instant: datetime) -> date:
        zones = [self._clock["zone"], *(zone for since, zone in self._clock["changes"] if moment(since) <= instant)]
        local = instant.astimezone(ZoneInfo(zones[-1]))
        return local.date() - timedelta(days=local.time() < time.fromisoformat(self._clock["day_change"]))


def _upgrade_documents(connection: sa.Connection, showings: _Showings) -> None:
    name = documents.c.name
    # The organiser's figures name showings in the old way. They are worked out again when they are asked for.
    connection.execute(sa.delete(documents).where(name.startswith("~figures") | name.startswith("~draft-figures")))
    query = sa.select(documents).where((name == "controls") | name.startswith("~draft-programme-"))
    for row in connection.execute(query).all():
        if row.name == "controls":
            content = orjson.loads(row.content)
            for marks in ("full", "crowded"):
                content[marks] = showings.marked(content.get(marks, ()))
        else:
            content = _with_ids(row.content)
        connection.execute(sa.update(documents).where(name == row.name).values(content=orjson.dumps(content)))


def _batches(connection: sa.Connection) -> Iterator[list[sa.Row[Any]]]:
    query = sa.select(attendees).order_by(attendees.c.id).limit(BATCH)
    last = 0
    while rows := list(connection.execute(query.where(attendees.c.id > last))):
        yield rows
        last = rows[-1].id


def _upgrade_attendees(connection: sa.Connection, showings: _Showings, rows: list[sa.Row[Any]]) -> None:
    plans = {row.id: _plan(showings, row.id, row.plan) for row in rows if row.plan}
    upgraded = [
        {
            "who": row.id,
            "plan": orjson.dumps(plans[row.id]) if row.plan else None,
            "circumstances": orjson.dumps(_replanning(showings, orjson.loads(row.circumstances))).decode(),
            "undo": _undo(showings, row.id, row.undo) if row.undo else None,
        }
        for row in rows
    ]
    connection.execute(sa.update(attendees).where(attendees.c.id == sa.bindparam("who")), upgraded)

    timed = sa.select(picks).where(picks.c.attendee.between(rows[0].id, rows[-1].id), picks.c.start.is_not(None))
    named = [
        {"who": pick.attendee, "what": pick.activity, "showing": showing}
        for pick in connection.execute(timed).all()
        if (showing := showings.picked(pick.activity, pick.start, plans.get(pick.attendee)))
    ]
    if named:
        same_pick = (picks.c.attendee == sa.bindparam("who")) & (picks.c.activity == sa.bindparam("what"))
        connection.execute(sa.update(picks).where(same_pick), named)


def _plan(showings: _Showings, attendee: int, content: bytes) -> Json:
    plan = orjson.loads(content)
    fallbacks = [visit["fallback"] for visit in plan["visits"] if visit["fallback"]]
    for visit in (*plan["visits"], *fallbacks):
        visit["showing"] = showings.visited(visit)
    for explained in (*plan["visits"], *fallbacks, *plan["missed"]):
        explained["reason"] = _message(explained["reason"])
    plan["notes"] = [_message(note) for note in plan["notes"]]
    return plan | {"attendee": str(attendee), "watch_later": [], "shares": {}}


def _message(text: str) -> Json:
    return {"kind": "text", "text": text}


def _replanning(showings: _Showings, circumstances: Json) -> Json:
    full = (showings.opening(activity, opens) for activity, opens in circumstances.get("full", ()))
    return circumstances | {
        "full": [{"showing": one["id"], "opens": one["opens"]} for opening in full for one in opening]
    }


def _undo(showings: _Showings, attendee: int, content: bytes) -> bytes:
    head, _, tail = content.partition(b"\n")
    undo = orjson.loads(head)
    plan = _plan(showings, attendee, tail)
    undo["replanning"] = _replanning(showings, undo.pop("circumstances"))
    for pick in undo["picks"].values():
        if pick and pick["start"]:
            pick["showing"] = showings.picked(pick["activity"], pick["start"], plan)
    return orjson.dumps(undo) + b"\n" + orjson.dumps(plan)
