"""Following friends' share links, and planning together."""

from fastapi import APIRouter, Response

from daywise.service.attending.sharing import friends, joint
from daywise.web.api import own_views
from daywise.web.api.inputs import Group, Shared
from daywise.web.api.lanes import PlanningRoute
from daywise.web.api.schemas import Friend, JointPlanJson, Me, Together
from daywise.web.api.session import CurrentChange, CurrentEvent, CurrentSession
from daywise.web.api.views import json_response

router = APIRouter(prefix="/api", tags=["friends"], route_class=PlanningRoute)


@router.post("/shared", response_model=Friend)
def shared(event: CurrentEvent, body: Shared) -> Response:
    """The plan behind a share link. It is a POST only to keep the token out of the URL."""
    return json_response(own_views.friend(friends.behind_link(event, body.token)))


@router.get("/me/friends", response_model=list[Friend], name="friends")
def list_friends(session: CurrentSession) -> Response:
    """Where the friends that the attendee follows will be."""
    return json_response([own_views.friend(friend) for friend in friends.followed(session)])


@router.post("/me/friends", status_code=204)
def follow(session: CurrentSession, body: Shared) -> None:
    """Follows a share link, until its owner revokes it."""
    friends.follow(session, body.token)


@router.delete("/me/friends/{id}", status_code=204)
def unfollow(session: CurrentSession, id: int) -> None:
    """Stops following a friend."""
    friends.unfollow(session, id)


@router.post("/me/together", response_model=Together)
def together(session: CurrentSession, body: Group) -> Response:
    """One plan for the attendee and these friends, under the attendee's wishes. Nothing is changed.

    A friend's taste is taken from their shared visits alone, so the result gives away no private pick.
    """
    plans = session.open_plan()
    draft = joint.draft(plans, joint.friends_named(session, body.friends))
    return json_response(own_views.together(plans.programme, draft))


@router.post("/me/joint", response_model=Me)
def propose(change: CurrentChange, body: Group) -> Response:
    """Proposes a joint plan to these friends, and joins it. If the same people have one already, it joins that."""
    invited = joint.friends_named(change.session, body.friends)
    return change.answer(lambda plans: joint.propose(change.session.event.store, plans, invited))


@router.get("/me/joint", response_model=list[JointPlanJson])
def joint_plans(session: CurrentSession) -> Response:
    """The joint plans that the attendee has proposed or is invited to, each with an offer to join it."""
    plans = session.open_plan()
    found = joint.joint_plans(session.event.store, plans)
    return json_response([own_views.joint_plan(plans.account, one) for one in found])


@router.delete("/me/joint", response_model=Me)
def leave(change: CurrentChange) -> Response:
    """Leaves the joint plan. If the attendee proposed it, it is withdrawn."""
    return change.answer(joint.leave)
