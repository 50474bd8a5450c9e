"""Private links: the calendar feed, the share link, the move to another device, and the recovery link."""

from collections.abc import Callable
from datetime import UTC, datetime

from daywise.formats.plans.ical import Issue, calendar
from daywise.programme.messages import Message
from daywise.service.attending.plans import PlanService
from daywise.service.attending.session import Session, open_plan
from daywise.service.errors import NotFoundError
from daywise.service.event import Event
from daywise.service.messages import CalendarLinkRevoked, ShareLinkRevoked, TransferLinkSpent
from daywise.store import Account, Kind


def count(session: Session) -> dict[str, int]:
    """How many tokens of each kind are valid."""
    return session.event.store.tokens.counts(session.account().id)


def valid_ids(session: Session) -> list[str]:
    """The public ids of the links that still work."""
    return session.event.store.tokens.link_ids(session.account().id)


def issue(session: Session, kind: Kind) -> str:
    """The token of a new link. It cannot be had again, because only its digest is stored."""
    return session.event.store.tokens.issue(session.account().id, kind)


def revoke(session: Session, kind: Kind) -> None:
    """Revokes every token of this kind, except the session's own."""
    session.event.store.tokens.revoke(session.account().id, kind, but=session.token)


def redeem(event: Event, token: str) -> Session:
    """A session for another device, from a transfer link, which is spent by it, or from a recovery link."""
    session_token = event.store.tokens.redeem(token)
    if session_token is None:
        raise NotFoundError(TransferLinkSpent())
    return Session(event, session_token)


def share_link_owner(event: Event, token: str) -> Account:
    return _owner(event, token, Kind.SHARE, ShareLinkRevoked())


def calendar_feed(event: Event, token: str, say: Callable[[Message], str]) -> bytes:
    """The calendar behind a subscription's link."""
    owner = _owner(event, token, Kind.CALENDAR, CalendarLinkRevoked())
    return calendar_file(open_plan(event, owner), say)


def calendar_file(plans: PlanService, say: Callable[[Message], str]) -> bytes:
    """The plan as iCalendar."""
    account = plans.account
    issue = Issue(account.version, datetime.fromtimestamp(account.updated, UTC))
    return calendar(plans.plan, plans.programme, issue, say=say, buffer=account.wishes.buffer)


def _owner(event: Event, token: str, kind: Kind, otherwise: Message) -> Account:
    account = event.store.accounts.find(token, kind)
    if account is None:
        raise NotFoundError(otherwise)
    return account
