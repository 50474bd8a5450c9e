"""The devices that get reminders, and what each has been sent. A subscription ends with its device's session."""

import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, dataclass

import orjson
from sqlalchemy import Connection, delete, exists, insert, or_, select, update

from daywise.store.attendees.tokens import digest
from daywise.store.database import Database
from daywise.store.documents import read_bytes, write_bytes
from daywise.store.schema import attendees, event, subscriptions, tokens

KEY = "push-key"
KEY_BYTES = 32
_REVISION = select(event.c.revision).scalar_subquery()


@dataclass(frozen=True, slots=True)
class Device:
    """Where a browser's push service takes messages for it, and the keys with which they are encrypted.

    Attributes:
        contact: The server's own address, by which it names itself to the push service.
    """

    endpoint: str
    p256dh: str
    auth: str
    language: str
    contact: str


@dataclass(frozen=True, slots=True)
class Subscription:
    """`session` is the digest of the device's token, and `sent` holds the state last told of each subject."""

    session: str
    attendee: int
    device: Device
    sent: Mapping[str, str]


class Subscriptions:
    """Attendees' requests name a device by its session's token."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def key(self) -> bytes:
        """The event's secret for signing messages. It is made at first use, and browsers subscribe to it alone."""
        with self._database.read() as connection:
            if key := read_bytes(connection, KEY):
                return key
        with self._database.exclusive() as connection:
            key = read_bytes(connection, KEY) or secrets.token_bytes(KEY_BYTES)
            write_bytes(connection, KEY, key)
            return key

    def put(self, token: str, device: Device) -> None:
        """Replaces the session's subscription, and any other of the same browser. What was sent stays sent."""
        session = digest(token)
        mine = subscriptions.c.session == session
        with self._database.exclusive() as connection:
            sent = connection.scalar(select(subscriptions.c.sent).where(mine)) or "{}"
            connection.execute(delete(subscriptions).where(mine | (subscriptions.c.endpoint == device.endpoint)))
            connection.execute(insert(subscriptions), {"session": session, "sent": sent, **asdict(device)})

    def endpoint_of(self, token: str) -> str | None:
        with self._database.read() as connection:
            return connection.scalar(select(subscriptions.c.endpoint).where(subscriptions.c.session == digest(token)))

    def endpoints(self, attendee: int) -> list[str]:
        """Of all the attendee's devices."""
        query = select(subscriptions.c.endpoint).join(tokens).where(tokens.c.attendee == attendee)
        with self._database.read() as connection:
            return sorted(connection.scalars(query))

    def remove(self, endpoint: str) -> None:
        with self._database.write() as connection:
            connection.execute(delete(subscriptions).where(subscriptions.c.endpoint == endpoint))

    def due(self, now: int) -> list[Subscription]:
        """Those whose time has come, and those whose plan or programme has changed since they were looked at."""
        is_due = or_(
            subscriptions.c.due <= now,
            subscriptions.c.version.is_distinct_from(attendees.c.version),
            attendees.c.revision != _REVISION,
        )
        query = select(subscriptions, tokens.c.attendee).select_from(subscriptions.join(tokens).join(attendees))
        with self._database.read() as connection:
            rows = connection.execute(query.where(is_due)).all()
        return [
            Subscription(
                row.session,
                row.attendee,
                Device(row.endpoint, row.p256dh, row.auth, row.language, row.contact),
                orjson.loads(row.sent),
            )
            for row in rows
        ]

    def claim(self, subscription: Subscription, version: int, sent: Mapping[str, str], due: int | None) -> bool:
        """Records reminders as sent before they are, so that only one of several workers goes on to send them.

        It also fails unless the account still has this `version`, and a plan for the current programme.
        """
        plan_holds = exists().where(
            attendees.c.id == subscription.attendee, attendees.c.version == version, attendees.c.revision == _REVISION
        )
        statement = update(subscriptions).where(
            subscriptions.c.session == subscription.session,
            subscriptions.c.sent == _dump(subscription.sent),
            plan_holds,
        )
        with self._database.write() as connection:
            return bool(connection.execute(statement.values(sent=_dump(sent), version=version, due=due)).rowcount)

    def release(self, subscription: Subscription, subjects: list[str], due: int) -> None:
        """Takes back the claim on these subjects, so that they are tried again when `due`."""
        mine = subscriptions.c.session == subscription.session
        with self._database.write() as connection:
            sent = orjson.loads(connection.scalar(select(subscriptions.c.sent).where(mine).with_for_update()) or "{}")
            sent |= {subject: subscription.sent.get(subject, "") for subject in subjects}
            connection.execute(update(subscriptions).where(mine).values(sent=_dump(sent), due=due))


@contextmanager
def keeping_subscriptions(connection: Connection) -> Iterator[None]:
    """Around a restore: reminders stay on or off as they are, and none is sent again."""
    key = read_bytes(connection, KEY)
    live = connection.execute(select(subscriptions)).all()
    yield
    sessions = set(connection.scalars(select(tokens.c.digest)))
    connection.execute(delete(subscriptions))
    if kept := [row._asdict() for row in live if row.session in sessions]:
        connection.execute(insert(subscriptions), kept)
        write_bytes(connection, KEY, key)


def _dump(sent: Mapping[str, str]) -> str:
    return orjson.dumps(sent, option=orjson.OPT_SORT_KEYS).decode()
