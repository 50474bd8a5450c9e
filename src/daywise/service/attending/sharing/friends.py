"""Friends see each other's visits, by share link, and nothing more: no picks, reasons or appointments."""

from dataclasses import dataclass

from daywise.planning import allowance
from daywise.programme import Visit
from daywise.service.attending.plans import PlanService
from daywise.service.attending.session import Session, open_plan
from daywise.service.attending.sharing.links import share_link_owner
from daywise.service.event import Event
from daywise.store import Account


@dataclass(frozen=True, slots=True)
class Friend:
    """Someone who shares their plan. `name` is empty if they gave none."""

    id: int
    name: str
    visits: tuple[Visit, ...]


def behind_link(event: Event, token: str) -> Friend:
    """The owner of a share link."""
    return _friend(event, share_link_owner(event, token))


def followed_ids(session: Session) -> list[int]:
    return session.event.store.tokens.friends(session.account().id)


def followed(session: Session) -> list[Friend]:
    accounts = map(session.event.store.accounts.get, followed_ids(session))
    return [_friend(session.event, account) for account in accounts if account]


def follow(session: Session, token: str) -> None:
    """Follows a share link, until its owner revokes it."""
    follower = session.account()
    owner = share_link_owner(session.event, token)
    session.event.store.tokens.follow(follower.id, owner.id, token)


def unfollow(session: Session, friend_id: int) -> None:
    if friend_id in followed_ids(session):  # any other number might not even fit the database's integers
        session.event.store.tokens.unfollow(session.account().id, friend_id)


def _friend(event: Event, account: Account) -> Friend:
    """With no time left to plan for them after a revision, it is what remains of their last plan."""
    if allowance.is_spent():
        plans = PlanService(event.snapshot(account.revision), account, event.now())
    else:
        plans = open_plan(event, account)
    return Friend(account.id, account.name, plans.visits)
