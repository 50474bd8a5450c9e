"""The secrets that stand for an attendee, of which only digests are stored, and who follows whose share link."""

import hashlib
import secrets
import time
from enum import StrEnum

from sqlalchemy import Connection, delete, func, insert, select

from daywise.programme import DaywiseError
from daywise.store.database import Database
from daywise.store.schema import follows, tokens

MOST_TOKENS, MOST_FRIENDS = 50, 30
TRANSFER_SECONDS = 15 * 60


class Kind(StrEnum):
    """What a token opens: everything; the calendar feed; the visits; or, once, a session on another device."""

    SESSION = "session"
    CALENDAR = "calendar"
    SHARE = "share"
    TRANSFER = "transfer"


def digest(token: str) -> str:
    """Tokens are random and long, so a fast hash without salt is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def mint(connection: Connection, attendee: int, kind: Kind) -> str:
    token = secrets.token_urlsafe(24)
    row = {"digest": digest(token), "attendee": attendee, "kind": kind.value, "created": int(time.time())}
    connection.execute(insert(tokens), row)
    return token


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(self, attendee: int, kind: Kind) -> str:
        """A new token. Earlier ones stay valid, except for transfers."""
        mine = (tokens.c.attendee == attendee) & (tokens.c.kind == kind.value)
        with self._database.write() as connection:
            if kind is Kind.TRANSFER:
                connection.execute(delete(tokens).where(mine))
            elif connection.execute(select(func.count()).where(mine)).scalar_one() >= MOST_TOKENS:
                raise DaywiseError(f"you have {MOST_TOKENS} {kind} links already; revoke them to make a new one")
            return mint(connection, attendee, kind)

    def revoke(self, attendee: int, kind: Kind, *, but: str = "") -> None:
        mine = (tokens.c.attendee == attendee) & (tokens.c.kind == kind.value)
        with self._database.write() as connection:
            connection.execute(delete(tokens).where(mine, tokens.c.digest != digest(but)))

    def counts(self, attendee: int) -> dict[str, int]:
        query = select(tokens.c.kind, func.count()).where(tokens.c.attendee == attendee).group_by(tokens.c.kind)
        with self._database.read() as connection:
            return {kind.value: 0 for kind in Kind} | {row[0]: row[1] for row in connection.execute(query)}

    def redeem(self, transfer: str) -> str | None:
        """Spends a transfer token for a session token, unless it is unknown, used or too old."""
        fresh = tokens.c.created > time.time() - TRANSFER_SECONDS
        spend = delete(tokens).where(tokens.c.digest == digest(transfer), tokens.c.kind == Kind.TRANSFER.value, fresh)
        with self._database.write() as connection:
            attendee = connection.execute(spend.returning(tokens.c.attendee)).scalar()
            return None if attendee is None else mint(connection, attendee, Kind.SESSION)

    def follow(self, follower: int, friend: int, share: str) -> None:
        friends = self.friends(follower)
        if friend == follower:
            raise DaywiseError("this is your own link: send it to a friend")
        if friend in friends:
            return
        if len(friends) >= MOST_FRIENDS:
            raise DaywiseError(f"you can follow at most {MOST_FRIENDS} friends")
        with self._database.write() as connection:
            connection.execute(insert(follows), {"follower": follower, "link": digest(share)})

    def unfollow(self, follower: int, friend: int) -> None:
        links = select(tokens.c.digest).where(tokens.c.attendee == friend)
        with self._database.write() as connection:
            connection.execute(delete(follows).where(follows.c.follower == follower, follows.c.link.in_(links)))

    def friends(self, follower: int) -> list[int]:
        query = select(tokens.c.attendee).join(follows).where(follows.c.follower == follower).distinct()
        with self._database.read() as connection:
            return sorted(connection.scalars(query))
