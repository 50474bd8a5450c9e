"""The timetable that the organiser's own sites may show in a frame. It has no script, and knows of no attendee."""

import secrets
from datetime import date, datetime
from itertools import groupby
from typing import Annotated

from babel import Locale
from babel.dates import format_skeleton, format_time
from fastapi import APIRouter, Query, Response
from fastapi.responses import HTMLResponse

from daywise.service import browsing, search_index
from daywise.service.look.colours import palette
from daywise.service.look.settings import look_of
from daywise.web import languages
from daywise.web.api.session import CurrentEvent
from daywise.web.assets import assets_path
from daywise.web.pages import templates

PAGE_SIZE = 200
POLICY = (
    "default-src 'none'; style-src 'self' 'nonce-{nonce}'; img-src 'self'; font-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors {ancestors}"
)
router = APIRouter(include_in_schema=False)


@router.get("/embed")
def timetable(
    event: CurrentEvent, day: date | None = None, offset: Annotated[int, Query(ge=0, le=10**7)] = 0
) -> Response:
    """One day: that which is asked for, or today, or else the first."""
    snapshot = event.snapshot()
    programme = snapshot.programme
    clock = programme.clock
    locale = Locale.parse(languages.current().tag, sep="-")
    look = look_of(event.store)
    shown = next(one for one in (day, clock.day_of(event.now()), programme.days[0]) if one in programme.days)
    results = browsing.search(snapshot, search_index.Query(day=shown), slice(offset, offset + PAGE_SIZE))

    def time(moment: datetime) -> str:
        return format_time(clock.local(moment).time(), "short", locale=locale)

    nonce = secrets.token_urlsafe()
    html = templates.get_template("embed.html").render(
        title=programme.title,
        zone=clock.zone,
        assets=assets_path(),
        nonce=nonce,
        look=look,
        palette=look.colour and palette(look.colour),
        days={one: format_skeleton("MMMEd", one, locale=locale) for one in programme.days},
        shown=shown,
        slots=groupby(results.hits, lambda hit: time(hit.showing.opens)),
        time=time,
        more=offset + PAGE_SIZE if offset + PAGE_SIZE < results.total else None,
    )
    policy = POLICY.format(nonce=nonce, ancestors=" ".join(look.embedders) or "'none'")
    return HTMLResponse(html, headers={"Content-Security-Policy": policy})
