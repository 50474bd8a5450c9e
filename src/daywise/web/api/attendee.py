"""An attendee's own picks, settings and plan. Every change answers with their whole new state."""

from functools import partial
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from daywise.programme import ConflictError, Wishes
from daywise.service.attending import actions, history, offers, options, picking
from daywise.service.attending.plans import PlanService
from daywise.service.attending.session import Session
from daywise.service.attending.sharing import friends, joint, links
from daywise.store import Account
from daywise.web.api import own_views, views
from daywise.web.api.inputs import (
    Full,
    Id,
    Late,
    Moment,
    OfferIn,
    Picks,
    RoomName,
    Settings,
    SignUp,
    UndoIn,
    distinct,
    known_showing,
)
from daywise.web.api.lanes import PlanningRoute
from daywise.web.api.schemas import ActivityJson, Alternative, Clash, Me, Preview, Welcome
from daywise.web.api.session import CurrentChange, CurrentEvent, CurrentSession, signed_in_response, signed_out_response
from daywise.web.api.views import json_response
from daywise.web.errors import problem
from daywise.web.messages import StarNotFound, StarsNotFound
from daywise.web.middleware import client_address
from daywise.web.wording import full_sentence

EXPORT_FORMAT = 1
MAX_STARS_NAMED = 10
FILE_BODY = {
    "requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}
}

router = APIRouter(prefix="/api", tags=["attendee"], route_class=PlanningRoute)


async def _raw_body(request: Request) -> bytes:
    return await request.body()


@router.post("/attendees", response_model=Welcome, status_code=201)
def sign_up(request: Request, event: CurrentEvent, body: SignUp) -> Response:
    """Makes an attendee, and their first plan."""
    request.app.state.sign_ups.take(client_address(request.scope))
    programme = event.snapshot().programme
    wishes = body.wishes.applied_to(Wishes(), programme)
    session, plans = Session.sign_up(event, distinct(body.interests), wishes, body.to_picks(programme, {}))
    return signed_in_response(request, session, plans, bearer=body.bearer)


@router.get("/me", response_model=Me, responses={204: {"description": "The request carries no token"}})
def me(session: CurrentSession) -> Response:
    """The plan as it was left. Only a new revision of the programme makes it differ."""
    if not session.token:
        return Response(status_code=204)
    return json_response(own_views.me(session.open_plan()))


@router.patch("/me", response_model=Me)
def settings(change: CurrentChange, body: Settings) -> Response:
    """Changes settings. Wishes that clash with a must-go are refused with 409."""

    def action(plans: PlanService) -> Account:
        return actions.change_settings(
            plans,
            name=body.name,
            consent=body.consent,
            interests=None if body.interests is None else distinct(body.interests),
            wishes=None if body.wishes is None else body.wishes.applied_to(plans.wishes, plans.programme),
        )

    return change.answer(action, body.version)


@router.post("/me/picks", response_model=Me, responses={409: {"model": Clash}})
def pick(change: CurrentChange, body: Picks) -> Response:
    """Sets or takes back picks, all or none. A must-go that clashes is refused with 409, and the ways out."""
    try:
        return change.answer(
            lambda plans: picking.set_picks(plans, body.to_picks(plans.programme, plans.account.picks))
        )
    except ConflictError as conflict:
        plans = change.session.open_plan()
        picks = body.to_picks(plans.programme, plans.account.picks)
        clash = options.clash(plans, picks, conflict)
        ways_out = list(map(own_views.offer, clash.ways_out))
        return problem(409, full_sentence(clash.message), clash.activities, ways_out=ways_out)


@router.post("/me/stars", response_model=Me, openapi_extra=FILE_BODY)
def import_stars(change: CurrentChange, content: Annotated[bytes, Depends(_raw_body)]) -> Response:
    """Adds the stars in a file from another app. Picks made here already are kept; `unmatched` names the rest."""
    picks, unmatched = picking.read_stars(change.session.open_plan(), content)
    outcome = change.session.change(lambda plans: picking.add_picks(plans, picks), key=change.key)
    report = own_views.report(outcome)
    report["lines"] += (full_sentence(StarNotFound(name)) for name in unmatched[:MAX_STARS_NAMED])
    if len(unmatched) > MAX_STARS_NAMED:
        report["lines"].append(full_sentence(StarsNotFound(len(unmatched))))
    return json_response({**own_views.me(outcome.after, report), "unmatched": unmatched})


@router.post("/me/undo", response_model=Me)
def undo(change: CurrentChange, body: UndoIn) -> Response:
    """Takes back the last change, and restores the plan. If that is not the `step` meant, it is refused with 409."""
    accounts = change.session.event.store.accounts
    return change.answer(lambda plans: history.undo(plans, accounts, body.step), body.version)


@router.post("/me/plan", response_model=Me)
def plan_afresh(change: CurrentChange) -> Response:
    """Plans what is still ahead from scratch, by all that is known now."""
    return change.answer(actions.plan_afresh)


@router.post("/me/late", response_model=Me)
def running_late(change: CurrentChange, body: Late) -> Response:
    """Replans the rest of the day after a delay."""
    return change.answer(lambda plans: actions.report_delay(plans, body.minutes, body.room_in(plans.programme)))


@router.post("/me/full", response_model=Me)
def room_is_full(change: CurrentChange, body: Full) -> Response:
    """Replans without a showing that the attendee cannot get into. Other attendees are not affected."""
    return change.answer(lambda plans: actions.report_full(plans, body.activity))


@router.delete("/me/changes", response_model=Me)
def dismiss_changes(change: CurrentChange) -> Response:
    """Marks what the organiser's changes did to the plan as seen."""
    return change.answer(actions.dismiss_changes)


@router.get("/me/preview", response_model=Preview)
def preview(session: CurrentSession, activity: Annotated[Id, Query()], showing: RoomName = "") -> Response:
    """Offers to add an activity, or one `showing` of it, as a like and as a must-go. Nothing is changed."""
    plans = session.open_plan()
    if showing:
        known_showing(plans.programme.activity(activity), showing)
    return json_response(own_views.preview(options.preview(plans, activity, showing)))


@router.get("/me/alternatives", response_model=list[Alternative])
def alternatives(session: CurrentSession, since: Moment, until: Moment, replacing: RoomName = "") -> Response:
    """Offers for this stretch of the plan that leave the rest as it is. `replacing` is a planned showing's id."""
    plans = session.open_plan()
    clock = plans.programme.clock
    found = options.alternatives(plans, clock.instant(since), clock.instant(until), replacing)
    return json_response([own_views.alternative(plans.programme, visit, offer) for visit, offer in found])


@router.post("/me/offers", response_model=Me)
def take_offer(change: CurrentChange, body: OfferIn) -> Response:
    """Does exactly what the offer showed. If that cannot be done any more, it is refused with 409."""
    store = change.session.event.store
    return change.answer(lambda plans: offers.take(plans, body.offer, partial(joint.join, store)))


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
        **own_views.me(plans),
        "circumstances": own_views.replanning_state(plans),
        "links": links.count(session),
        "reminders": session.event.store.subscriptions.endpoints(plans.account.id),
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
