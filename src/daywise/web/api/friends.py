"""Following friends' share links, and planning together."""

from fastapi import APIRouter, Response

from daywise.service.attending import friends
from daywise.web.api import views
from daywise.web.api.inputs import Group, Shared
from daywise.web.api.schemas import Friend, Together
from daywise.web.api.session import CurrentEvent, CurrentSession
from daywise.web.api.views import json_response

router = APIRouter(prefix="/api", tags=["friends"])


@router.post("/shared", response_model=Friend)
def shared(event: CurrentEvent, body: Shared) -> Response:
    """The plan behind a share link. It is a POST only to keep the token out of the URL."""
    return json_response(views.friend(friends.behind_link(event, body.token)))


@router.get("/me/friends", response_model=list[Friend], name="friends")
def list_friends(session: CurrentSession) -> Response:
    """Where the friends that the attendee follows will be."""
    return json_response([views.friend(friend) for friend in friends.followed(session)])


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
    joint = friends.plan_together(session, body.friends)
    return json_response(views.together(session.event.snapshot().programme, joint))
