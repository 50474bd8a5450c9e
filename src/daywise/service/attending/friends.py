"""Friends see each other's visits, by share link, and nothing more: no picks, reasons or appointments."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from daywise.programme import Attendee, Level, Pick, Visit, Wishes
from daywise.service.attending.links import share_link_owner
from daywise.service.attending.plans import PlanService
from daywise.service.attending.session import Session, open_plan
from daywise.service.errors import NotFoundError
from daywise.service.event import Event
from daywise.service.messages import FriendNotFollowed
from daywise.store import Account


@dataclass(frozen=True, slots=True)
class Friend:
    """Someone who shares their plan. `name` is empty if they gave none."""

    id: int
    name: str
    visits: tuple[Visit, ...]


@dataclass(frozen=True, slots=True)
class JointPlan:
    """The visits still ahead in one plan for a group, and the share of their own best score that each member keeps."""

    visits: tuple[Visit, ...]
    own_share: float
    friends_shares: tuple[tuple[Friend, float], ...]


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


def plan_together(session: Session, friend_ids: Collection[int]) -> JointPlan:
    """One plan for the attendee and these friends, under the attendee's wishes. Nothing is saved."""
    plans = session.open_plan()
    friends = [friend for friend in followed(session) if friend.id in friend_ids]
    if len(friends) < len(set(friend_ids)):
        raise NotFoundError(FriendNotFollowed())
    own = _without_musts(plans.attendee)
    others = [_as_attendee(friend) for friend in friends]
    plan = plans.snapshot.guide.plan_together([own, *others], _wishes_from_today(plans))
    shares = [float(plan.shares[other.id]) for other in others]
    return JointPlan(
        visits=tuple(visit for visit in plan.visits if plans.now is None or visit.start >= plans.now),
        own_share=float(plan.shares[own.id]),
        friends_shares=tuple(zip(friends, shares, strict=True)),
    )


def _friend(event: Event, account: Account) -> Friend:
    return Friend(account.id, account.name, open_plan(event, account).visits)


def _as_attendee(friend: Friend) -> Attendee:
    """A friend's taste is taken from their shared visits alone, so a joint plan gives away no private pick."""
    planned = dict.fromkeys(visit.activity.id for visit in friend.visits)
    return Attendee(f"friend {friend.id}", picks=tuple(map(Pick, planned)))


def _without_musts(attendee: Attendee) -> Attendee:
    """A must-go binds its owner, not their friends, so it counts as a like."""
    picks = (replace(pick, level=Level.LIKE) if pick.level is Level.MUST else pick for pick in attendee.picks)
    return replace(attendee, picks=tuple(picks))


def _wishes_from_today(plans: PlanService) -> Wishes:
    wishes = plans.wishes
    if plans.now is None:
        return wishes
    today = plans.programme.clock.day_of(plans.now)
    remaining = tuple(day for day in wishes.days or plans.programme.days if day >= today)
    return replace(wishes, days=remaining or wishes.days)
