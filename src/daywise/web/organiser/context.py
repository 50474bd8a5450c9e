"""What every route of the organiser's needs: the request's view of the event, and its ways to answer."""

import time
from collections.abc import Callable, Container, Iterable
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from daywise.programme import Programme
from daywise.service.event import Event
from daywise.service.hosting import HostedEvent, is_stand_in
from daywise.service.organising.pending import open_proposal
from daywise.service.organising.reporting.stored_reports import StoredTable
from daywise.service.snapshot import Snapshot
from daywise.web.assets import assets_path
from daywise.web.languages import translate_templates
from daywise.web.middleware import route_path
from daywise.web.organiser import forms
from daywise.web.organiser.paging import Listing, Row, paginate, search_of

CONFIRMATIONS = {
    "saved": "Saved.",
    "applied": "The new programme is live. Attendees see what touched their plan when they next open the app.",
    "discarded": "It is discarded, and the programme is as it was.",
    "added": "The session is added.",
    "removed": "The session is removed. You can take that back under Changes.",
    "gone": "That session is no longer in the programme.",
    "more": "Saved. That leaves something more to settle below.",
    "answered": "Your answers hold from the next version. To apply them now, upload the latest file again.",
    "published": "It is published.",
    "withdrawn": "It is offline. Attendees' plans are kept.",
}
"""By the `done` of the address to which a form leads."""
MAX_MINUTES_AGO = 120
"""Anything older is given by its date and time."""
_templates = Environment(
    loader=PackageLoader("daywise.web.organiser"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
translate_templates(_templates)
_templates.filters["capitalize_first"] = lambda text: text[:1].upper() + text[1:]
_templates.globals["field_name"] = forms.field_name


class RequestContext:
    """One request to the organiser's pages.

    Attributes:
        cookie: The name of the session's cookie. It holds the event's uid, since cookies ignore the port.
        hosted: The event's place among a server's many; None if it is the server's only one.
        token: The session's, or empty.
        root: The app's root, relative to this page.
        page_name: The last part of the path.
        search: What was typed into the page's search box.
    """

    def __init__(self, request: Request) -> None:
        self.request = request
        self.event: Event = request.app.state.event
        self.hosted: HostedEvent | None = request.app.state.hosted
        self.store = self.event.store
        self.cookie = f"daywise_organiser_{self.snapshot.edition.uid}"
        self.token = request.cookies.get(self.cookie, "")
        self.root = "../" * (route_path(request.scope).count("/") - 1)
        self.page_name = request.url.path.rpartition("/")[2]
        self.search = search_of(request.query_params)

    @property
    def snapshot(self) -> Snapshot:
        return self.event.snapshot()

    @property
    def programme(self) -> Programme:
        return self.snapshot.programme

    @property
    def published(self) -> bool:
        return self.hosted is None or self.hosted.listing.published

    @property
    def has_programme(self) -> bool:
        return not is_stand_in(self.programme)

    def render(self, template: str, *, status: int = 200, **values: Any) -> Response:
        """A page, from a template that gets these values and those that every page has."""
        snapshot = self.snapshot
        clock = snapshot.programme.clock

        def when(moment: datetime) -> str:
            local = clock.local(moment)
            return f"{local:%a} {local.day} {local:%H:%M}"

        def dated(timestamp: float) -> str:
            local = clock.local(datetime.fromtimestamp(timestamp, UTC))
            return f"{local.day} {local:%b %Y, %H:%M}"

        html = _templates.get_template(f"{template}.html").render(
            snapshot=snapshot,
            on_site=self.hosted is not None,
            is_host=is_host(self.request),
            hosted=self.hosted,
            published=self.published,
            has_programme=self.has_programme,
            here=self.page_name,
            root=self.root,
            assets=self.root + assets_path(),
            search=self.search,
            done=CONFIRMATIONS.get(self.request.query_params.get("done", "")),
            when=when,
            dated=dated,
            local=clock.local,
            ago=_ago,
            table_listing=self.table_listing,
            **values,
        )
        return HTMLResponse(html, status)

    def listing(self, rows: Iterable[Row], text: Callable[[Row], str], size: int) -> Listing[Row]:
        """The part of the page's main list that the request asks for. The search looks in each row's `text`."""
        return paginate(self.request.query_params, "list", rows, text, size)

    def table_listing(
        self, table: StoredTable, size: int, hidden: Container[int] = ()
    ) -> Listing[tuple[int, list[str]]]:
        """The same for a table of a report. Each row comes with its number in the whole table."""
        numbered = (row for row in enumerate(table["rows"]) if row[0] not in hidden)
        return paginate(self.request.query_params, table["name"], numbered, lambda row: " ".join(row[1]), size)

    def redirect(self, page: str, done: str = "") -> Response:
        """Leads on from a form. Back on the same page, the search and the place in the list are kept."""
        if not done:
            return RedirectResponse(page, 303)
        kept = dict(self.request.query_params) if page == self.page_name else {}
        return RedirectResponse(f"{page}?{urlencode(kept | {'done': done})}", 303)

    def preview(self, origin: str) -> Response:
        """Leads on to the preview of the proposal from this origin."""
        open_proposal(self.store, origin)
        return RedirectResponse(f"preview?of={origin}", 303)


def is_host(request: Request) -> bool:
    """Whether the event is one of a site's, and the site's host is asking."""
    return getattr(request.state, "is_host", False)


def _ago(timestamp: float) -> str:
    minutes = int(time.time() - timestamp) // 60
    if minutes <= 0:
        return "just now"
    if minutes < MAX_MINUTES_AGO:
        return f"{minutes} min ago"
    return f"on {datetime.fromtimestamp(timestamp, UTC):%d %b at %H:%M} UTC"
