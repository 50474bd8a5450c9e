"""An attendee's own picks, settings and plan. Every change answers with their whole new state."""

from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from daywise.programme import Wishes
from daywise.service.attending import friends, links, offers, stars
from daywise.service.attending.plans import PlanService
from daywise.service.attending.session import Action, Session
from daywise.store import Account
from daywise.web.api import views
from daywise.web.api.inputs import Full, Id, Late, Moment, Picks, Settings, SignUp, Versioned, distinct
from daywise.web.api.schemas import ActivityJson, Entry, Me, Preview, Welcome
from daywise.web.api.session import CurrentEvent, CurrentSession, signed_in_response, signed_out_response
from daywise.web.api.views import json_response
from daywise.web.middleware import client_address

EXPORT_FORMAT = 1
FILE_BODY = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}

router = APIRouter(prefix="/api", tags=["attendee"])


def _change(session: Session, action: Action, version: int | None = None) -> Response:
    return json_response(views.me(session.change(action, version)))


async def _raw_body(request: Request) -> bytes:
    return await request.body()


@router.post("/attendees", response_model=Welcome, status_code=201)
def sign_up(request: Request, event: CurrentEvent, body: SignUp) -> Response:
    """Makes an attendee, and their first plan."""
    request.app.state.sign_ups.take(client_address(request.scope))
    programme = event.snapshot().programme
    wishes = body.wishes.applied_to(Wishes(), programme)
    session, plans = Session.sign_up(event, distinct(body.interests), wishes, body.to_picks(programme))
    return signed_in_response(request, session, plans, bearer=body.bearer)


@router.get("/me", response_model=Me, responses={204: {"description": "The request carries no token"}})
def me(session: CurrentSession) -> Response:
    """The plan as it was left. Only a new revision of the programme makes it differ."""
    if not session.token:
        return Response(status_code=204)
    return json_response(views.me(session.open_plan()))


@router.patch("/me", response_model=Me)
def settings(session: CurrentSession, body: Settings) -> Response:
    """Changes settings. Wishes that clash with a must-go are refused with 409."""

    def action(plans: PlanService) -> Account:
        return plans.change_settings(
            name=body.name,
            consent=body.consent,
            interests=None if body.interests is None else distinct(body.interests),
            wishes=None if body.wishes is None else body.wishes.applied_to(plans.wishes, plans.programme),
        )

    return _change(session, action, body.version)


@router.post("/me/picks", response_model=Me)
def pick(session: CurrentSession, body: Picks) -> Response:
    """Sets or takes back picks, all or none. A must-go that clashes is refused with 409."""
    return _change(session, lambda plans: plans.set_picks(body.to_picks(plans.programme)))


@router.post("/me/stars", response_model=Me, openapi_extra=FILE_BODY)
def import_stars(session: CurrentSession, content: Annotated[bytes, Depends(_raw_body)]) -> Response:
    """Adds the stars in a file from another app. Picks made here already are kept."""
    return _change(session, lambda plans: stars.import_stars(plans, content))


@router.post("/me/undo", response_model=Me)
def undo(session: CurrentSession, body: Versioned) -> Response:
    """Takes back the last change, and restores the plan exactly."""
    return _change(session, PlanService.undo, body.version)


@router.post("/me/plan", response_model=Me)
def plan_afresh(session: CurrentSession) -> Response:
    """Plans what is still ahead from scratch, by all that is known now."""
    return _change(session, PlanService.plan_afresh)


@router.post("/me/late", response_model=Me)
def running_late(session: CurrentSession, body: Late) -> Response:
    """Replans the rest of the day after a delay."""
    return _change(session, lambda plans: plans.report_delay(body.minutes, body.room_in(plans.programme)))


@router.post("/me/full", response_model=Me)
def room_is_full(session: CurrentSession, body: Full) -> Response:
    """Replans without a showing that the attendee cannot get into. Other attendees are not affected."""
    return _change(session, lambda plans: plans.report_full(body.activity))


@router.delete("/me/changes", response_model=Me)
def dismiss_changes(session: CurrentSession) -> Response:
    """Marks what revisions did to the plan as seen."""
    return _change(session, PlanService.dismiss_changes)


@router.get("/me/preview", response_model=Preview)
def preview(session: CurrentSession, activity: Annotated[Id, Query()]) -> Response:
    """What adding an activity would displace. Nothing is changed."""
    return json_response(views.preview(offers.preview(session.open_plan(), activity)))


@router.get("/me/alternatives", response_model=list[Entry])
def alternatives(session: CurrentSession, since: Moment, until: Moment) -> Response:
    """The best things to do instead, in this stretch of the plan, that leave time to walk from and to the rest."""
    plans = session.open_plan()
    clock = plans.programme.clock
    hits = offers.alternatives(plans, clock.instant(since), clock.instant(until))
    return json_response(views.entries(plans.programme, hits))


@router.get("/me/activities", response_model=list[ActivityJson])
def planned_activities(session: CurrentSession) -> Response:
    """The details of every visit, fallback and like, to keep for when there is no network."""
    plans = session.open_plan()
    return json_response([views.activity(plans.programme, activity) for activity in plans.relevant_activities()])


@router.get("/me/export")
def export(session: CurrentSession) -> Response:
    """All that is stored of the attendee, as a file."""
    plans = session.open_plan()
    content = {
        "format": EXPORT_FORMAT,
        "event": plans.programme.title,
        **views.me(plans),
        "circumstances": views.replanning_state(plans),
        "links": links.count(session),
        "following": friends.followed_ids(session),
    }
    response = json_response(content)
    response.headers["Content-Disposition"] = 'attachment; filename="daywise.json"'
    return response


@router.delete("/me", status_code=204)
def delete(session: CurrentSession) -> Response:
    """Deletes the attendee with their picks, plan and links, for good."""
    session.delete_account()
    return signed_out_response(session)
