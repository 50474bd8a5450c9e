"""The secrets that stand for an attendee, of which only digests are stored, and who follows whose share link."""

import hashlib
import secrets
import time
from enum import StrEnum

from sqlalchemy import ColumnElement, Connection, delete, func, insert, select

from daywise.programme import DaywiseError
from daywise.store import faults
from daywise.store.database import Database
from daywise.store.schema import follows, tokens

MAX_TOKENS = 50  # of each kind for one attendee, so that nobody fills the disk with links
MAX_FRIENDS = 30  # each one's plan is read whenever the friends are shown
TOKEN_BYTES = 24
ID_LENGTH = 12
TRANSFER_SECONDS = 15 * 60


class Kind(StrEnum):
    """What a token opens: everything; the calendar feed; the visits; one new session; or any number of those."""

    SESSION = "session"
    CALENDAR = "calendar"
    SHARE = "share"
    TRANSFER = "transfer"
    RECOVERY = "recovery"


SIGNING_IN = (Kind.TRANSFER, Kind.RECOVERY)
"""The links that give a session. An attendee has at most one of each."""


def digest(token: str) -> str:
    """Tokens are random and long, so a fast hash without salt is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


def public_id(digested: str) -> str:
    """Lets a device tell whether a link that it has kept is still valid."""
    return digested[:ID_LENGTH]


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
        """A new token. Earlier ones stay valid, except for those that sign in."""
        mine = (tokens.c.attendee == attendee) & (tokens.c.kind == kind.value)
        with self._database.write() as connection:
            if kind in SIGNING_IN:
                connection.execute(delete(tokens).where(mine))
            elif connection.execute(select(func.count()).where(mine)).scalar_one() >= MAX_TOKENS:
                raise DaywiseError(faults.TooManyLinks(MAX_TOKENS, kind.value))
            return mint(connection, attendee, kind)

    def revoke(self, attendee: int, kind: Kind, *, but: str = "") -> None:
        """Ends the attendee's tokens of this kind, except `but`. With the sessions go the links that give new ones."""
        kinds = (kind, *SIGNING_IN) if kind is Kind.SESSION else (kind,)
        mine = (tokens.c.attendee == attendee) & tokens.c.kind.in_([one.value for one in kinds])
        with self._database.write() as connection:
            connection.execute(delete(tokens).where(mine, tokens.c.digest != digest(but)))

    def counts(self, attendee: int) -> dict[str, int]:
        """How many tokens of each kind the attendee has."""
        query = select(tokens.c.kind, func.count()).where(tokens.c.attendee == attendee).group_by(tokens.c.kind)
        with self._database.read() as connection:
            return {kind.value: 0 for kind in Kind} | dict(connection.execute(query.where(_unexpired())).all())

    def link_ids(self, attendee: int) -> list[str]:
        """The public ids of the attendee's valid links."""
        query = select(tokens.c.digest).where(tokens.c.attendee == attendee, tokens.c.kind != Kind.SESSION.value)
        with self._database.read() as connection:
            return sorted(map(public_id, connection.scalars(query.where(_unexpired()))))

    def redeem(self, token: str) -> str | None:
        """A session token for a valid recovery token, or for a valid transfer token, which is spent by it."""
        valid = (tokens.c.digest == digest(token)) & _unexpired()
        spend = delete(tokens).where(valid, tokens.c.kind == Kind.TRANSFER.value).returning(tokens.c.attendee)
        recover = select(tokens.c.attendee).where(valid, tokens.c.kind == Kind.RECOVERY.value)
        with self._database.write() as connection:
            attendee = connection.scalar(spend) or connection.scalar(recover)
            if attendee is None:
                return None
            sessions = (tokens.c.attendee == attendee) & (tokens.c.kind == Kind.SESSION.value)
            newest = select(tokens.c.digest).where(sessions).order_by(tokens.c.created.desc()).limit(MAX_TOKENS - 1)
            connection.execute(delete(tokens).where(sessions, tokens.c.digest.not_in(newest)))
            return mint(connection, attendee, Kind.SESSION)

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

    def followers(self, friend: int) -> list[int]:
        """Those who follow the attendee."""
        query = select(follows.c.follower).join(tokens).where(tokens.c.attendee == friend).distinct()
        with self._database.read() as connection:
            return sorted(connection.scalars(query))


def _unexpired() -> ColumnElement[bool]:
    return (tokens.c.kind != Kind.TRANSFER.value) | (tokens.c.created > time.time() - TRANSFER_SECONDS)
