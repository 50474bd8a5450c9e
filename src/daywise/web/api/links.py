"""Private links: the calendar feed, the share link, the move to another device, and the recovery link."""

from typing import Literal

import segno
from fastapi import APIRouter, Request, Response

from daywise.service.attending.sharing import links
from daywise.store import Kind
from daywise.store.attendees.tokens import digest, public_id
from daywise.web import languages
from daywise.web.api.inputs import Token, Transfer
from daywise.web.api.lanes import PlanningRoute
from daywise.web.api.schemas import Link, Links, Welcome
from daywise.web.api.session import CurrentEvent, CurrentSession, signed_in_response
from daywise.web.api.views import json_response

# Browsers never send what follows the #, so those tokens stay out of every proxy's log.
PATHS = {
    Kind.CALENDAR: "calendar/{}.ics",
    Kind.SHARE: "#/shared/{}",
    Kind.TRANSFER: "#/transfer/{}",
    Kind.RECOVERY: "#/recover/{}",
}
MAX_QR_LENGTH = 2000
"""A QR code holds little more, and the address's length is up to the client's Host header."""

router = APIRouter(tags=["links"], route_class=PlanningRoute)


class CalendarResponse(Response):
    media_type = "text/calendar"


@router.get("/api/me/links", response_model=Links, name="links")
def count_links(session: CurrentSession) -> Response:
    """How many devices and links are valid."""
    counts = links.count(session)
    return json_response({**counts, "ids": links.valid_ids(session)})


@router.post("/api/me/links/{kind}", response_model=Link, status_code=201)
def make_link(
    request: Request, session: CurrentSession, kind: Literal["calendar", "share", "transfer", "recovery"]
) -> Response:
    """A new link. `calendar` and `share` are read-only.

    `transfer` signs in one more device, within 15 minutes. `recovery` signs in any number, until it is replaced.
    """
    token = links.issue(session, Kind(kind))
    url = f"{request.base_url}{PATHS[Kind(kind)].format(token)}"
    code = languages.current().code
    if kind == "calendar" and code != languages.ENGLISH:
        url += f"?lang={code}"
    qr = segno.make_qr(url[:MAX_QR_LENGTH]).svg_data_uri(light="#fff")
    return json_response(Link(id=public_id(digest(token)), token=token, url=url, qr=qr), 201)


@router.delete("/api/me/links/{kind}", status_code=204)
def revoke_links(session: CurrentSession, kind: Kind) -> None:
    """Revokes every link of this kind. `session` signs out all other devices, and ends the links that sign in."""
    links.revoke(session, kind)


@router.post("/api/sessions", response_model=Welcome, status_code=201)
def transfer(request: Request, event: CurrentEvent, body: Transfer) -> Response:
    """A session for this device, for the token of a transfer or recovery link."""
    session = links.redeem(event, body.token)
    return signed_in_response(request, session, session.open_plan(), bearer=body.bearer)


@router.get("/api/me/plan.ics", response_class=CalendarResponse)
def download(session: CurrentSession) -> Response:
    """The plan as a calendar file."""
    headers = {"Content-Disposition": 'attachment; filename="daywise.ics"'}
    return CalendarResponse(links.calendar_file(session.open_plan(), languages.current().phrase), headers=headers)


@router.get("/calendar/{token}.ics", response_class=CalendarResponse)
def feed(event: CurrentEvent, token: Token, lang: str = languages.ENGLISH) -> Response:
    """A calendar subscription that follows the plan. It keeps the language of its link, whichever calendar asks."""
    language = languages.language(lang)
    content = links.calendar_feed(event, token, language.phrase)
    return CalendarResponse(content, headers={"Content-Language": language.code})
