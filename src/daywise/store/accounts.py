"""Attendees with their picks, wishes and plans."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from typing import Any, NamedTuple

import numpy as np
import orjson
from pydantic import TypeAdapter
from sqlalchemy import (
    BigInteger,
    ColumnElement,
    Connection,
    Row,
    Select,
    bindparam,
    cast,
    delete,
    func,
    insert,
    select,
    true,
    update,
)

from daywise.programme import LEVELS, Attendee, Crowd, Level, Pick, Programme, Wishes
from daywise.store.attendees.history import History, Undo
from daywise.store.attendees.replanning import ReplanningState
from daywise.store.attendees.tokens import Kind, digest, mint
from daywise.store.database import Database
from daywise.store.schema import attendees, deleted, picks, steps, tokens

WISHES = TypeAdapter(Wishes)
REPLANNING = TypeAdapter(ReplanningState)
HISTORY = TypeAdapter(History)

HASH_RANGE = 2**32
HASH_MULTIPLIER = 2654435769  # the range over the golden ratio, whose multiples fall most evenly on a circle

# Built once: these run on every like.
_BY_ID = select(attendees).where(attendees.c.id == bindparam("id"))
_BY_TOKEN = (
    select(attendees).join(tokens).where(tokens.c.digest == bindparam("digest"), tokens.c.kind == bindparam("kind"))
)
_PICKS = select(picks).where(picks.c.attendee == bindparam("id"))
_SAVE = update(attendees).where(attendees.c.id == bindparam("who"), attendees.c.version == bindparam("seen"))
_DELETE_PICK = delete(picks).where(picks.c.attendee == bindparam("who"), picks.c.activity == bindparam("what"))
_INSERT_PICK = insert(picks)
_DELETE_STEP = delete(steps).where(steps.c.attendee == bindparam("who"), steps.c.id == bindparam("which"))
_INSERT_STEP = insert(steps)


class StaleError(Exception):
    """The account was changed or deleted since it was read."""


@dataclass(frozen=True, slots=True)
class Account:
    """All that is stored of one attendee.

    Attributes:
        version: Counts the saves, so that of two at once only one succeeds. It never goes back.
        updated: When it was last saved, in Unix seconds.
        consent: Whether their picks may go into the research export.
        picks: By activity id, including cancelled activities.
        revision: The revision of the programme that `plan` was made for.
        plan: From `formats.plans.stored.dump_plan`. It stays bytes, since many requests never look inside.
        undo: What a step that is not saved yet replaced. `Accounts.undo_of` reads that of a saved one.
    """

    id: int = 0
    version: int = 0
    updated: int = field(default=0, compare=False)
    name: str = ""
    consent: bool = False
    interests: tuple[str, ...] = ()
    picks: Mapping[str, Pick] = field(default_factory=dict)
    wishes: Wishes = field(default_factory=Wishes)
    revision: int = 0
    plan: bytes | None = None
    replanning: ReplanningState = field(default_factory=ReplanningState)
    history: History = field(default_factory=History)
    undo: Undo | None = None

    def attendee(self, programme: Programme) -> Attendee:
        """The person as scoring and planning know them, without the picks of cancelled activities."""
        current = tuple(pick for pick in self.picks.values() if pick.activity in programme.index)
        return Attendee(str(self.id), self.interests, current)


class Usage(NamedTuple):
    attendees: int
    saves: int
    last_id: int


class Accounts:
    """Reads and writes whole accounts, with optimistic locking."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def create(self, account: Account) -> tuple[Account, str]:
        """Stores a new attendee, and returns them with their session token."""
        with self._database.write() as connection:
            [id] = _insert(connection, [account])
            return replace(account, id=id), mint(connection, id, Kind.SESSION)

    def add(self, accounts: Iterable[Account]) -> list[int]:
        """Stores many attendees at once, without tokens."""
        with self._database.write() as connection:
            return _insert(connection, list(accounts))

    def get(self, id: int) -> Account | None:
        return self._one(_BY_ID, {"id": id})

    def find(self, token: str, kind: Kind) -> Account | None:
        """The owner of a token of this kind."""
        return self._one(_BY_TOKEN, {"digest": digest(token), "kind": kind.value})

    def save(self, old: Account, new: Account) -> Account:
        """Writes the difference in one transaction. Raises StaleError unless `old` is still what is stored."""
        with self._database.write() as connection:
            return _save(connection, old, new)

    def change(self, id: int, edit: Callable[[Account], Account]) -> Account:
        """Saves an edit of the latest state while other writers wait. Raises StaleError if it has been deleted."""
        with self._database.write() as connection:
            old = _read(connection, _BY_ID.with_for_update(), {"id": id})
            if old is None:
                raise StaleError
            new = edit(old)
            return old if new is old else _save(connection, old, new)

    def undo_of(self, id: int, step: int) -> Undo:
        """What a step of the attendee's history replaced. Raises StaleError if it has left the history."""
        with self._database.read() as connection:
            content = connection.scalar(select(steps.c.undo).where(steps.c.attendee == id, steps.c.id == step))
        if content is None:
            raise StaleError
        return Undo.load(content)

    def delete(self, id: int) -> None:
        """Removes the attendee with their picks, steps, tokens and follows. Only the id stays, for restores."""
        with self._database.write() as connection:
            if connection.execute(delete(attendees).where(attendees.c.id == id)).rowcount:
                connection.execute(insert(deleted), {"attendee": id})
        self._database.empty_log()

    def activity(self) -> Usage:
        """What differs whenever the crowd may."""
        query = select(func.count(), func.sum(attendees.c.version), func.max(attendees.c.id))
        with self._database.read() as connection:
            count, saves, last_id = connection.execute(query).one()
        return Usage(count, saves or 0, last_id or 0)

    def crowd(self, programme: Programme, *, limit: int | None = None, consenting: bool = False) -> Crowd:
        """Levels and interests, which is what a scorer learns from: everyone's, or those of about `limit` people."""
        index = programme.index
        codes = {level.value: code for code, level in enumerate(LEVELS)}
        with self._database.snapshot() as connection:
            chosen = _sampled(connection, limit)
            if consenting:
                chosen &= attendees.c.consent
            query = select(attendees.c.id, attendees.c.interests).where(chosen).order_by(attendees.c.id)
            people = connection.execute(query).all()
            positions = {person.id: position for position, person in enumerate(people)}
            rows = connection.execute(select(*picks.c["attendee", "activity", "level"]).where(_picks_of(chosen)))
            known = ((positions[who], index[id], codes[level]) for who, id, level in rows if id in index)
            who, activity, level = np.fromiter(known, np.dtype((np.int32, 3))).T.copy()
        interests = {str(id): tuple(orjson.loads(typed)) for id, typed in people if typed != "[]"}
        return Crowd(programme, tuple(map(str, positions)), who, activity, level.astype(np.int8), interests=interests)

    def sample(self, limit: int) -> list[Account]:
        """Everyone, or about `limit` people spread evenly over the order in which they came."""
        pick_rows: dict[int, list[Row[Any]]] = {}
        with self._database.snapshot() as connection:
            chosen = _sampled(connection, limit)
            for pick in connection.execute(select(picks).where(_picks_of(chosen))):
                pick_rows.setdefault(pick.attendee, []).append(pick)
            rows = connection.execute(select(attendees).where(chosen).order_by(attendees.c.id)).all()
        return [_account(row, pick_rows.get(row.id, ())) for row in rows]

    def _one(self, query: Select[Any], values: Mapping[str, object]) -> Account | None:
        with self._database.read() as connection:
            return _read(connection, query, values)


def _read(connection: Connection, query: Select[Any], values: Mapping[str, object]) -> Account | None:
    row = connection.execute(query, values).first()
    return row and _account(row, connection.execute(_PICKS, {"id": row.id}).all())


def _save(connection: Connection, old: Account, new: Account) -> Account:
    saved = replace(new, version=old.version + 1, updated=int(time.time()), undo=None)
    if not connection.execute(_SAVE, _row(saved) | {"who": old.id, "seen": old.version}).rowcount:
        raise StaleError
    if gone := [{"who": old.id, "what": key} for key, pick in old.picks.items() if new.picks.get(key) != pick]:
        connection.execute(_DELETE_PICK, gone)
    if added := [_pick_row(old.id, pick) for key, pick in new.picks.items() if old.picks.get(key) != pick]:
        connection.execute(_INSERT_PICK, added)
    if forgotten := [{"who": old.id, "which": one.id} for one in old.history.steps if one not in new.history.steps]:
        connection.execute(_DELETE_STEP, forgotten)
    if new.undo:
        connection.execute(_INSERT_STEP, {"attendee": old.id, "id": new.history.steps[-1].id, "undo": new.undo.dump()})
    return saved


def _sampled(connection: Connection, limit: int | None) -> ColumnElement[bool]:
    """The condition for about `limit` attendees, by Fibonacci hashing: the sample has no period, and changes slowly."""
    count = connection.execute(select(func.count()).select_from(attendees)).scalar_one()
    if limit is None or count <= limit:
        return true()
    return cast(attendees.c.id, BigInteger) * HASH_MULTIPLIER % HASH_RANGE < limit * HASH_RANGE // count


def _picks_of(chosen: ColumnElement[bool]) -> ColumnElement[bool]:
    return picks.c.attendee.in_(select(attendees.c.id).where(chosen))


def _insert(connection: Connection, accounts: list[Account]) -> list[int]:
    """Returns the new ids, in the order of the accounts."""
    if not accounts:
        return []
    statement = insert(attendees).returning(attendees.c.id, sort_by_parameter_order=True)
    ids = list(connection.scalars(statement, [_row(account) for account in accounts]))
    if rows := [_pick_row(id, pick) for id, one in zip(ids, accounts, strict=True) for pick in one.picks.values()]:
        connection.execute(_INSERT_PICK, rows)
    return ids


def _account(row: Row[Any], pick_rows: Iterable[Row[Any]]) -> Account:
    # Sorted here, because the two databases order text differently.
    picked = sorted(map(_pick, pick_rows), key=lambda pick: pick.activity)
    return Account(
        id=row.id,
        version=row.version,
        updated=row.updated,
        name=row.name,
        consent=row.consent,
        interests=tuple(orjson.loads(row.interests)),
        picks={pick.activity: pick for pick in picked},
        wishes=WISHES.validate_json(row.wishes),
        revision=row.revision,
        plan=row.plan,
        replanning=REPLANNING.validate_json(row.circumstances),
        history=HISTORY.validate_json(row.history),
    )


def _pick(row: Sequence[Any]) -> Pick:
    _, activity, level, start, daily, showing, days = row  # by position, which is several times as fast as by name
    moment = datetime.fromisoformat(start) if start else None
    except_days = tuple(map(date.fromisoformat, days.split())) if days else ()
    return Pick(activity, Level(level), moment, daily, showing or "", except_days)


def _row(account: Account) -> dict[str, object]:
    return {
        "version": account.version,
        "updated": account.updated or int(time.time()),
        "name": account.name,
        "consent": account.consent,
        "interests": orjson.dumps(account.interests).decode(),
        "wishes": WISHES.dump_json(account.wishes, exclude_defaults=True).decode(),
        "revision": account.revision,
        "plan": account.plan,
        "circumstances": REPLANNING.dump_json(account.replanning, exclude_defaults=True).decode(),
        "history": HISTORY.dump_json(account.history, exclude_defaults=True).decode(),
    }


def _pick_row(attendee: int, pick: Pick) -> dict[str, object]:
    return {
        "attendee": attendee,
        "activity": pick.activity,
        "level": pick.level.value,
        "start": pick.start.isoformat() if pick.start else None,
        "daily": pick.daily,
        "showing": pick.showing or None,
        "except_days": " ".join(map(str, pick.except_days)) or None,
    }
