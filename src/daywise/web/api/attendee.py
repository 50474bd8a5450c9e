"""An attendee's own picks, settings and plan. Every change answers with their whole new state."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Request, Response

from daywise.formats import parse_stars
from daywise.programme import DaywiseError, Level, Pick, Wishes, find_room
from daywise.service.documents import activity_json
from daywise.service.plans import Agenda
from daywise.service.schemas import ActivityJson, Me, Preview, Welcome
from daywise.service.wishes import applicable
from daywise.store import Account
from daywise.web.api.inputs import Full, Id, Late, Picks, Seen, Settings, SignUp, distinct
from daywise.web.api.session import Calling, Visiting, answer
from daywise.web.middleware import client_address

router = APIRouter(prefix="/api", tags=["attendee"])
_FILE = {"requestBody": {"content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}}}


@router.post("/attendees", response_model=Welcome, status_code=201)
def sign_up(caller: Visiting, body: SignUp) -> Response:
    """Makes an attendee, and their first plan."""
    caller.request.app.state.sign_ups.take(client_address(caller.request.scope))
    programme = caller.event.snapshot().programme
    newcomer = Account(interests=distinct(body.interests), wishes=body.wishes.over(Wishes(), programme))
    first = caller.as_is(newcomer).picked(body.of(programme))
    return caller.welcome(*caller.store.accounts.create(first), bearer=body.bearer)


@router.get("/me", response_model=Me, responses={204: {"description": "The request carries no token"}})
def me(caller: Calling) -> Response:
    """The plan as it was left. Only a new revision of the programme makes it differ."""
    return answer(caller.me(caller.agenda().account)) if caller.token else Response(status_code=204)


@router.patch("/me", response_model=Me)
def settings(caller: Calling, body: Settings) -> Response:
    """Changes settings. Wishes that clash with a must-go are refused with 409."""

    def edit(agenda: Agenda) -> Account:
        account, wishes = agenda.account, applicable(agenda.programme, agenda.account.wishes)
        interests = account.interests if body.interests is None else distinct(body.interests)
        wishes = body.wishes.over(wishes, agenda.programme) if body.wishes else wishes
        if (interests, wishes) != (account.interests, account.wishes):
            account = agenda.wished(interests, wishes)
        return replace(account, **body.model_dump(include={"name", "consent"}, exclude_none=True))

    return caller.change(edit, body.version)


@router.post("/me/picks", response_model=Me)
def pick(caller: Calling, body: Picks) -> Response:
    """Sets or takes back picks, all or none. A must-go that clashes is refused with 409."""
    return caller.change(lambda agenda: agenda.picked(body.of(agenda.programme)))


async def _content(request: Request) -> bytes:
    return await request.body()


@router.post("/me/stars", response_model=Me, openapi_extra=_FILE)
def import_stars(caller: Calling, content: Annotated[bytes, Depends(_content)]) -> Response:
    """Adds the stars in a file from another app. Verdicts given here already are kept."""

    def edit(agenda: Agenda) -> Account:
        stars: dict[str, Pick] = {}
        for star in parse_stars(content, agenda.programme):
            # Stars on several showings of one activity leave the choice to the planner.
            one_showing = stars.get(star.activity, star).start == star.start
            level = Level.LIKE if star.level is Level.MUST else star.level  # so that one clash cannot fail the lot
            stars[star.activity] = replace(star, level=level, start=star.start if one_showing else None)
        if not stars:
            raise DaywiseError("nothing in this file matches the programme")
        return agenda.picked({id: star for id, star in stars.items() if id not in agenda.account.picks})

    return caller.change(edit)


@router.post("/me/undo", response_model=Me)
def undo(caller: Calling, body: Seen) -> Response:
    """Takes back the last change, and restores the plan exactly."""
    return caller.change(Agenda.undone, body.version)


@router.post("/me/plan", response_model=Me)
def plan_afresh(caller: Calling) -> Response:
    """Plans what is still ahead from scratch, by all that is known now."""
    return caller.change(Agenda.afresh)


@router.post("/me/late", response_model=Me)
def running_late(caller: Calling, body: Late) -> Response:
    """Replans the rest of the day after a delay."""
    return caller.change(lambda agenda: agenda.late(body.minutes, body.room and find_room(agenda.programme, body.room)))


@router.post("/me/full", response_model=Me)
def room_is_full(caller: Calling, body: Full) -> Response:
    """Replans without a showing that the attendee cannot get into. Other attendees are not affected."""
    return caller.change(lambda agenda: agenda.turned_away(body.activity))


@router.delete("/me/changes", response_model=Me)
def dismiss_changes(caller: Calling) -> Response:
    """Marks what revisions did to the plan as seen."""
    return caller.change(Agenda.seen)


@router.get("/me/preview", response_model=Preview)
def preview(caller: Calling, activity: Annotated[Id, Query()]) -> Response:
    """What adding an activity would displace. Nothing is changed."""
    agenda = caller.agenda()
    return answer(agenda.preview(agenda.programme.activity(activity)))


@router.get("/me/activities", response_model=list[ActivityJson])
def planned_activities(caller: Calling) -> Response:
    """The details of every visit, fallback and like, to keep for when there is no network."""
    agenda = caller.agenda()
    ids = {one["activity"] for visit in agenda.stored for one in (visit, visit["fallback"]) if one}
    ids |= {pick.activity for pick in agenda.account.attendee(agenda.programme).picks if pick.level is not Level.SKIP}
    return answer([activity_json(agenda.programme, agenda.programme.activity(id)) for id in sorted(ids)])


@router.get("/me/export")
def export(caller: Calling) -> Response:
    """All that is stored of the attendee, as a file."""
    account = caller.agenda().account
    links, friends = caller.store.tokens.counts(account.id), caller.store.tokens.friends(account.id)
    extra = {"circumstances": account.circumstances, "links": links, "following": friends}
    response = answer({"format": 1, "event": caller.event.snapshot().programme.title, **caller.me(account), **extra})
    response.headers["Content-Disposition"] = 'attachment; filename="daywise.json"'
    return response


@router.delete("/me", status_code=204)
def delete(caller: Calling) -> Response:
    """Deletes the attendee with their picks, plan and links, for good."""
    caller.store.accounts.delete(caller.account().id)
    return caller.farewell()
