"""A joint plan is one thing: a member proposes it, and the others join or leave.

Whoever joins keeps their picks. Their must-gos, skips, wishes and delays still hold; their earlier likes wait.
An invitation lasts for as long as the proposer follows the friend, so revoking a share link ends it.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace

from daywise.programme import Attendee, ConflictError, DaywiseError, Level, Pick, Visit
from daywise.programme.identity import picked_showings
from daywise.service.attending import history, messages
from daywise.service.attending.offers import Edit, Offer, offer_of
from daywise.service.attending.plans import PlanService, visit_to
from daywise.service.attending.session import Session
from daywise.service.attending.sharing.friends import Friend, followed
from daywise.service.attending.situation import has_begun
from daywise.service.errors import NotFoundError
from daywise.service.messages import FriendNotFollowed
from daywise.store import Account, Store
from daywise.store.attendees.replanning import Proposal, Slot


@dataclass(frozen=True, slots=True)
class Draft:
    """The visits still ahead in one plan for a group, and the share of their own best score that each member keeps."""

    visits: tuple[Visit, ...]
    own_share: float
    friends_shares: tuple[tuple[Friend, float], ...]


@dataclass(frozen=True, slots=True)
class JointPlan:
    """A proposal as one member sees it.

    Attributes:
        members: The proposer first.
        visits: Those still ahead.
        apart: Those of them that this member does not make, or would not on joining.
        offer: To join, unless they have.
    """

    id: str
    members: tuple[Account, ...]
    visits: tuple[Visit, ...]
    apart: tuple[Visit, ...]
    offer: Offer | None


def friends_named(session: Session, ids: Collection[int]) -> list[Friend]:
    friends = [friend for friend in followed(session) if friend.id in ids]
    if len(friends) < len(set(ids)):
        raise NotFoundError(FriendNotFollowed())
    return friends


def draft(plans: PlanService, friends: list[Friend]) -> Draft:
    """One plan for the attendee and these friends, under the attendee's wishes, must-gos and delay."""
    own = plans.account.attendee(plans.programme)
    own = replace(own, picks=tuple(pick for pick in own.picks if pick.activity not in plans.account.replanning.waived))
    others = [_as_attendee(friend) for friend in friends]
    situation = replace(plans.situation(), previous=plans.begun, settled=False)
    plan = plans.snapshot.guide.plan_together([own, *others], plans.wishes, situation=situation)
    shares = [float(plan.shares[other.id]) for other in others]
    return Draft(
        visits=tuple(visit for visit in plan.visits if not has_begun(visit, plans.now)),
        own_share=float(plan.shares[own.id]),
        friends_shares=tuple(zip(friends, shares, strict=True)),
    )


def propose(store: Store, plans: PlanService, friends: list[Friend]) -> Account:
    """Proposes a plan and joins it. If there is one for the same people already, that is the one to join."""
    account = plans.account
    group = {account.id, *(friend.id for friend in friends)}
    for proposal, members in _proposals(store, account):
        if {member.id for member in members} == group:
            return _join(plans, proposal)
    slots = tuple(Slot(visit.showing.id, visit.start) for visit in draft(plans, friends).visits)
    if not slots:
        raise DaywiseError(messages.NothingLeftTogether())
    proposal = Proposal(f"{account.id}-{account.version}", tuple(friend.id for friend in friends), slots)
    return _join(plans, proposal, as_proposer=True)


def join(store: Store, plans: PlanService, id: str) -> Account:
    for proposal, _ in _proposals(store, plans.account):
        if proposal.id == id:
            return _join(plans, proposal)
    raise ConflictError(messages.ProposalWithdrawn())


def leave(plans: PlanService) -> Account:
    """The attendee's likes count again, and the rest changes as little as it can."""
    account = plans.account
    if account.replanning.joint is None:
        return account
    alone = replace(account, replanning=account.replanning.alone())
    return history.as_step(plans, plans.replan(alone, plans.visits), messages.Left())


def joint_plans(store: Store, plans: PlanService) -> Iterator[JointPlan]:
    """Those that the attendee has proposed or is invited to."""
    for proposal, members in _proposals(store, plans.account):
        joined = plans.of(_join(plans, proposal))
        offer = None if joined is plans else offer_of(plans, Edit(joint=proposal.id), joined)
        made = {visit["showing"] for visit in joined.stored_visits}
        visits = _ahead(plans, proposal)
        apart = tuple(visit for visit in visits if visit.showing.id not in made)
        yield JointPlan(proposal.id, members, visits, apart, offer)


def _proposals(store: Store, account: Account) -> Iterator[tuple[Proposal, tuple[Account, ...]]]:
    """Each with its members, the proposer first."""
    followers = filter(None, map(store.accounts.get, store.tokens.followers(account.id)))
    for proposer in (account, *followers):
        if proposal := proposer.replanning.proposal:
            invited = [id for id in store.tokens.friends(proposer.id) if id in proposal.invited]
            if proposer is account or account.id in invited:
                yield proposal, (proposer, *filter(None, map(store.accounts.get, invited)))


def _join(plans: PlanService, proposal: Proposal, *, as_proposer: bool = False) -> Account:
    account = plans.account
    if account.replanning.joint == proposal.id:
        return account
    visits = _ahead(plans, proposal)
    showings = {visit.showing for visit in visits}

    def is_served(pick: Pick) -> bool:
        return not pick.daily and not showings.isdisjoint(
            picked_showings(plans.programme.activity(pick.activity), pick)
        )

    done = {visit.activity.id for visit in plans.begun}
    likes = (pick for pick in account.attendee(plans.programme).picks if pick.level is Level.LIKE)
    state = replace(
        account.replanning,
        joint=proposal.id,
        set_aside=tuple(
            pick.activity for pick in likes if not is_served(pick) and (pick.daily or pick.activity not in done)
        ),
        proposal=proposal if as_proposer else None,
    )
    joined = plans.replan(replace(account, replanning=state), (*plans.begun, *visits))
    return history.as_step(plans, joined, messages.Joined())


def _ahead(plans: PlanService, proposal: Proposal) -> tuple[Visit, ...]:
    """As they stand in the current programme."""
    programme = plans.programme
    visits = (
        visit_to(programme, one.showing, one.start) for one in proposal.slots if one.showing in programme.showings
    )
    return tuple(visit for visit in visits if not has_begun(visit, plans.now))


def _as_attendee(friend: Friend) -> Attendee:
    """A friend's taste is taken from their shared visits alone, so a joint plan gives away no private pick."""
    planned = dict.fromkeys(visit.activity.id for visit in friend.visits)
    return Attendee(f"friend {friend.id}", picks=tuple(map(Pick, planned)))
