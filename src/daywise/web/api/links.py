"""Private links: the calendar feed, the share link, and the move to another device."""

from typing import Literal

import orjson
import segno
from fastapi import APIRouter, HTTPException, Response

from daywise.formats.plans.ical import calendar
from daywise.service.documents import plan_of
from daywise.service.plans import Agenda
from daywise.service.schemas import Link, Links, Welcome
from daywise.store import Kind
from daywise.web.api.inputs import Token, Transfer
from daywise.web.api.session import Calling, Visiting, answer

# Browsers never send what follows the #, so those tokens stay out of every proxy's log.
PATHS = {Kind.CALENDAR: "calendar/{}.ics", Kind.SHARE: "#/shared/{}", Kind.TRANSFER: "#/transfer/{}"}
router = APIRouter(tags=["links"])


class Calendar(Response):
    media_type = "text/calendar"


@router.get("/api/me/links", response_model=Links)
def links(caller: Calling) -> Response:
    """How many devices and links are valid."""
    counts = caller.store.tokens.counts(caller.account().id)
    return answer({kind: counts[kind] for kind in Links.__annotations__})


@router.post("/api/me/links/{kind}", response_model=Link, status_code=201)
def make_link(caller: Calling, kind: Literal["calendar", "share", "transfer"]) -> Response:
    """A new link. `calendar` and `share` are read-only; `transfer` signs in one more device, within 15 minutes."""
    token = caller.store.tokens.issue(caller.account().id, Kind(kind))
    url = f"{caller.request.base_url}{PATHS[Kind(kind)].format(token)}"
    return answer({"token": token, "url": url, "qr": segno.make_qr(url[:2000]).svg_data_uri(light="#fff")}, 201)


@router.delete("/api/me/links/{kind}", status_code=204)
def revoke_links(caller: Calling, kind: Kind) -> None:
    """Revokes every link of this kind. `session` signs out all other devices."""
    caller.store.tokens.revoke(caller.account().id, kind, but=caller.token)


@router.post("/api/sessions", response_model=Welcome, status_code=201)
def transfer(caller: Visiting, body: Transfer) -> Response:
    """Spends a transfer link's token on a session for this device."""
    token = caller.store.tokens.redeem(body.token)
    account = token and caller.store.accounts.find(token, Kind.SESSION)
    if not (token and account):
        raise HTTPException(404, "This link has been used or has run out. Make a new one on your other device.")
    return caller.welcome(caller.agenda(account).account, token, bearer=body.bearer)


@router.get("/api/me/plan.ics", response_class=Calendar)
def download(caller: Calling) -> Response:
    """The plan as a calendar file."""
    return Calendar(_calendar(caller.agenda()), headers={"Content-Disposition": 'attachment; filename="daywise.ics"'})


@router.get("/calendar/{token}.ics", response_class=Calendar)
def feed(caller: Visiting, token: Token) -> Response:
    """A calendar subscription that follows the plan."""
    if (account := caller.store.accounts.find(token, Kind.CALENDAR)) is None:
        raise HTTPException(404, "This calendar link has been revoked.")
    return Calendar(_calendar(caller.agenda(account)))


def _calendar(agenda: Agenda) -> bytes:
    stored = orjson.loads(agenda.account.plan or b"")
    return calendar(
        plan_of(agenda.programme, f"{agenda.live.edition.uid}-{agenda.account.id}", stored), agenda.programme
    )
