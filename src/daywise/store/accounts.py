"""Attendees with their picks, wishes and plans."""

import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from operator import itemgetter
from typing import Any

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
from daywise.store.database import Database
from daywise.store.replanning import ReplanningState
from daywise.store.schema import attendees, picks, tokens
from daywise.store.tokens import Kind, digest, mint

WISHES = TypeAdapter(Wishes)
REPLANNING = TypeAdapter(ReplanningState)

# Built once: these run on every like.
_BY_ID = select(attendees).where(attendees.c.id == bindparam("id"))
_BY_TOKEN = (
    select(attendees).join(tokens).where(tokens.c.digest == bindparam("digest"), tokens.c.kind == bindparam("kind"))
)
_PICKS = select(*picks.c["activity", "level", "start", "daily", "showing"]).where(picks.c.attendee == bindparam("id"))
_SAVE = update(attendees).where(attendees.c.id == bindparam("who"), attendees.c.version == bindparam("seen"))
_UNPICK = delete(picks).where(picks.c.attendee == bindparam("who"), picks.c.activity == bindparam("what"))
_PICK = insert(picks)


class StaleError(Exception):
    """The account was changed or deleted since it was read."""


@dataclass(frozen=True, slots=True)
class Account:
    """All that is stored of one attendee.

    Attributes:
        version: Counts the saves, so that of two at once only one succeeds.
        consent: Whether their picks may go into the research export.
        picks: By activity id, including cancelled activities.
        revision: The revision of the programme that `plan` was made for.
        plan: From `formats.plans.stored.dump_plan`. It stays bytes, since many requests never look inside.
        undo: From `Undo.dump`, likewise.
    """

    id: int = 0
    version: int = 0
    name: str = ""
    consent: bool = False
    interests: tuple[str, ...] = ()
    picks: Mapping[str, Pick] = field(default_factory=dict)
    wishes: Wishes = field(default_factory=Wishes)
    revision: int = 0
    plan: bytes | None = None
    replanning: ReplanningState = field(default_factory=ReplanningState)
    undo: bytes | None = None

    def attendee(self, programme: Programme) -> Attendee:
        current = tuple(pick for pick in self.picks.values() if pick.activity in programme.index)
        return Attendee(str(self.id), self.interests, current)


class Accounts:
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
        return self._one(_BY_TOKEN, {"digest": digest(token), "kind": kind.value})

    def save(self, old: Account, new: Account) -> Account:
        """Writes the difference in one transaction. Raises StaleError unless `old` is still what is stored."""
        new = replace(new, version=old.version + 1)
        gone = [{"who": old.id, "what": key} for key, pick in old.picks.items() if new.picks.get(key) != pick]
        added = [_pick_row(old.id, pick) for key, pick in new.picks.items() if old.picks.get(key) != pick]
        row = _row(new) | {"who": old.id, "seen": old.version}
        with self._database.write() as connection:
            if not connection.execute(_SAVE, row).rowcount:
                raise StaleError
            if gone:
                connection.execute(_UNPICK, gone)
            if added:
                connection.execute(_PICK, added)
        return new

    def delete(self, id: int) -> None:
        """Removes the attendee with their picks, tokens and follows."""
        with self._database.write() as connection:
            connection.execute(delete(attendees).where(attendees.c.id == id))

    def activity(self) -> tuple[int, int, int]:
        """The number of attendees, that of their saves, and the last id: it differs whenever the crowd may."""
        query = select(func.count(), func.sum(attendees.c.version), func.max(attendees.c.id))
        with self._database.read() as connection:
            count, saves, last = connection.execute(query).one()
        return count, saves or 0, last or 0

    def crowd(self, programme: Programme, *, most: int | None = None, consenting: bool = False) -> Crowd:
        """Levels and interests, which is what a scorer learns from: everyone's, or those of about `most` people."""
        index, code = programme.index, {level.value: position for position, level in enumerate(LEVELS)}
        with self._database.snapshot() as connection:
            chosen = _sample(connection, most) & (attendees.c.consent if consenting else true())
            query = select(*attendees.c["id", "interests"]).where(chosen).order_by(attendees.c.id)
            people = connection.execute(query).all()
            position = {id: k for k, (id, _) in enumerate(people)}
            rows = connection.execute(select(*picks.c["attendee", "activity", "level"]).where(_theirs(chosen)))
            known = ((position[who], index[id], code[level]) for who, id, level in rows if id in index)
            who, activity, level = np.fromiter(known, np.dtype((np.int32, 3))).T.copy()
        interests = {str(id): tuple(orjson.loads(typed)) for id, typed in people if typed != "[]"}
        return Crowd(programme, tuple(map(str, position)), who, activity, level.astype(np.int8), interests=interests)

    def sample(self, most: int) -> list[Account]:
        """Everyone, or about `most` people spread evenly over the order in which they came."""
        picked: dict[int, list[Sequence[Any]]] = {}
        with self._database.snapshot() as connection:
            chosen = _sample(connection, most)
            for who, *pick in connection.execute(select(picks).where(_theirs(chosen))):
                picked.setdefault(who, []).append(pick)
            rows = connection.execute(select(attendees).where(chosen).order_by(attendees.c.id)).all()
        return [_account(row, picked.get(row.id, ())) for row in rows]

    def _one(self, query: Select[Any], values: Mapping[str, object]) -> Account | None:
        with self._database.read() as connection:
            row = connection.execute(query, values).first()
            return row and _account(row, connection.execute(_PICKS, {"id": row.id}).all())


def _sample(connection: Connection, most: int | None) -> ColumnElement[bool]:
    """Multiples of the golden ratio fall evenly on a circle. So the sample has no period, and changes slowly."""
    count = connection.execute(select(func.count()).select_from(attendees)).scalar_one()
    if most is None or count <= most:
        return true()
    return cast(attendees.c.id, BigInteger) * 2654435769 % 2**32 < most * 2**32 // count


def _theirs(chosen: ColumnElement[bool]) -> ColumnElement[bool]:
    return picks.c.attendee.in_(select(attendees.c.id).where(chosen))


def _account(row: Row[Any], picked: Iterable[Sequence[Any]]) -> Account:
    return Account(
        row.id,
        row.version,
        row.name,
        row.consent,
        tuple(orjson.loads(row.interests)),
        {
            id: Pick(id, Level(level), start and datetime.fromisoformat(start), daily, showing or "")
            for id, level, start, daily, showing in sorted(picked, key=itemgetter(0))
        },
        WISHES.validate_json(row.wishes),
        row.revision,
        row.plan,
        REPLANNING.validate_json(row.circumstances),
        row.undo,
    )


def _insert(connection: Connection, accounts: list[Account]) -> list[int]:
    if not accounts:
        return []
    statement = insert(attendees).returning(attendees.c.id, sort_by_parameter_order=True)
    ids = list(connection.scalars(statement, [_row(account) for account in accounts]))
    if rows := [_pick_row(id, pick) for id, one in zip(ids, accounts, strict=True) for pick in one.picks.values()]:
        connection.execute(_PICK, rows)
    return ids


def _row(account: Account) -> dict[str, object]:
    return {
        "version": account.version,
        "updated": int(time.time()),
        "name": account.name,
        "consent": account.consent,
        "interests": orjson.dumps(account.interests).decode(),
        "wishes": WISHES.dump_json(account.wishes, exclude_defaults=True).decode(),
        "revision": account.revision,
        "plan": account.plan,
        "circumstances": REPLANNING.dump_json(account.replanning, exclude_defaults=True).decode(),
        "undo": account.undo,
    }


def _pick_row(attendee: int, pick: Pick) -> dict[str, object]:
    start = pick.start and pick.start.isoformat()
    return {
        "attendee": attendee,
        "activity": pick.activity,
        "level": pick.level.value,
        "start": start,
        "daily": pick.daily,
        "showing": pick.showing or None,
    }
