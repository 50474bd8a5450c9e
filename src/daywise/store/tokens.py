"""The secrets that stand for an attendee, of which only digests are stored, and who follows whose share link."""

import hashlib
import secrets
import time
from enum import StrEnum

from sqlalchemy import Connection, delete, func, insert, select

from daywise.programme import DaywiseError
from daywise.store import faults
from daywise.store.database import Database
from daywise.store.schema import follows, tokens

MAX_TOKENS = 50  # of each kind for one attendee, so that nobody fills the disk with links
MAX_FRIENDS = 30  # each one's plan is read whenever the friends are shown
TOKEN_BYTES = 24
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


def new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)


def mint(connection: Connection, attendee: int, kind: Kind) -> str:
    """Stores the digest of a new token inside the caller's transaction, and returns the token."""
    token = new_token()
    row = {"digest": digest(token), "attendee": attendee, "kind": kind.value, "created": int(time.time())}
    connection.execute(insert(tokens), row)
    return token


class Tokens:
    """Attendees are named by their accounts' ids."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(self, attendee: int, kind: Kind) -> str:
        """A new token. Earlier ones stay valid, except for transfers."""
        mine = (tokens.c.attendee == attendee) & (tokens.c.kind == kind.value)
        with self._database.write() as connection:
            if kind is Kind.TRANSFER:
                connection.execute(delete(tokens).where(mine))
            elif connection.execute(select(func.count()).where(mine)).scalar_one() >= MAX_TOKENS:
                raise DaywiseError(faults.TooManyLinks(MAX_TOKENS, kind.value))
            return mint(connection, attendee, kind)

    def revoke(self, attendee: int, kind: Kind, *, but: str = "") -> None:
        """Ends all of the attendee's tokens of this kind, except the token `but`."""
        mine = (tokens.c.attendee == attendee) & (tokens.c.kind == kind.value)
        with self._database.write() as connection:
            connection.execute(delete(tokens).where(mine, tokens.c.digest != digest(but)))

    def counts(self, attendee: int) -> dict[str, int]:
        """How many tokens of each kind the attendee has."""
        query = select(tokens.c.kind, func.count()).where(tokens.c.attendee == attendee).group_by(tokens.c.kind)
        with self._database.read() as connection:
            return {kind.value: 0 for kind in Kind} | dict(connection.execute(query).all())

    def redeem(self, transfer: str) -> str | None:
        """Spends a transfer token for a session token, unless it is unknown, used or too old."""
        fresh = tokens.c.created > time.time() - TRANSFER_SECONDS
        spend = delete(tokens).where(tokens.c.digest == digest(transfer), tokens.c.kind == Kind.TRANSFER.value, fresh)
        with self._database.write() as connection:
            attendee = connection.execute(spend.returning(tokens.c.attendee)).scalar()
            return None if attendee is None else mint(connection, attendee, Kind.SESSION)

    def follow(self, follower: int, friend: int, share: str) -> None:
        """Follows the friend through their token `share`, for as long as that is valid."""
        friends = self.friends(follower)
        if friend == follower:
            raise DaywiseError(faults.OwnShareLink())
        if friend in friends:
            return
        if len(friends) >= MAX_FRIENDS:
            raise DaywiseError(faults.TooManyFriends(MAX_FRIENDS))
        with self._database.write() as connection:
            connection.execute(insert(follows), {"follower": follower, "link": digest(share)})

    def unfollow(self, follower: int, friend: int) -> None:
        links = select(tokens.c.digest).where(tokens.c.attendee == friend)
        with self._database.write() as connection:
            connection.execute(delete(follows).where(follows.c.follower == follower, follows.c.link.in_(links)))

    def friends(self, follower: int) -> list[int]:
        """Those whom the attendee follows."""
        query = select(tokens.c.attendee).join(follows).where(follows.c.follower == follower).distinct()
        with self._database.read() as connection:
            return sorted(connection.scalars(query))
