"""The host's pages: the list of events, and what can be done to each as a whole."""

import logging
import shutil
from collections.abc import AsyncIterator, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request, Response
from fastapi.responses import FileResponse, RedirectResponse
from starlette.background import BackgroundTask
from starlette.datastructures import FormData, UploadFile

from daywise.service.hosting import HostedEvent
from daywise.store import backup
from daywise.store.organisers import INVITATION_DAYS
from daywise.store.sites import Listing
from daywise.web.hosting.access import HostsSite, signed_in
from daywise.web.hosting.rendering import render, root_of

Action = Literal["publish", "unpublish", "archive", "reopen", "shut-out"]
CONFIRMATIONS = {
    "publish": "It is published.",
    "unpublish": "Now only you and its organisers can open it.",
    "archive": "It is archived.",
    "reopen": "It is open again.",
    "shut-out": "Its organisers are signed out, and their secret no longer works.",
    "restored": "It is restored.",
    "deleted": "The event is deleted.",
}
"""By the `done` of the address to which a form leads."""
log = logging.getLogger(__name__)
router = APIRouter(prefix="/host", dependencies=[Depends(signed_in)])


async def _read_form(request: Request, _: HostsSite) -> AsyncIterator[FormData]:
    async with request.form(max_files=1) as form:
        yield form


def _listing(site: HostsSite, slug: str) -> Listing:
    return site.listing(slug)


PostedForm = Annotated[FormData, Depends(_read_form)]
"""FastAPI's own form parameters would read an upload before knowing who sends it."""
Chosen = Annotated[Listing, Depends(_listing)]


@router.get("/events")
def events_page(request: Request, site: HostsSite, done: str = "") -> Response:
    listings = sorted(site.listings().values(), key=lambda listing: listing.archived)
    return render(request, "events", listings=listings, base=request.base_url, done=CONFIRMATIONS.get(done))


@router.post("/events")
def add_event(request: Request, site: HostsSite, form: PostedForm) -> Response:
    listing = site.add(_text(form, "title"), _text(form, "slug"))
    log.info("The host added %s.", listing.slug)
    if "invite" in form:
        return invite(request, site, listing)
    return RedirectResponse(f"{root_of(request)}{listing.slug}/organiser/setup", 303)


@router.get("/events/{slug}")
def event_page(request: Request, site: HostsSite, listing: Chosen, done: str = "", t: str = "") -> Response:
    address = f"{request.base_url}{listing.slug}/"
    with closing(site.open(listing)) as store:
        return render(
            request,
            "event",
            listing=listing,
            address=address,
            attendees=store.accounts.activity()[0],
            has_organisers=store.organisers.has_secret(),
            invitation=f"{address}organiser/welcome?t={t}" if store.organisers.is_link(t) else "",
            invitation_days=INVITATION_DAYS,
            done=CONFIRMATIONS.get(done),
        )


@router.post("/events/{slug}/invite")
def invite(request: Request, site: HostsSite, listing: Chosen) -> Response:
    with closing(site.open(listing)) as store:
        return _back(request, listing, f"t={store.organisers.invite()}")


@router.get("/events/{slug}/backup")
def download_backup(site: HostsSite, listing: Chosen) -> Response:
    folder = TemporaryDirectory()  # It also goes by itself if the backup or the download fails.
    file = Path(folder.name, f"{listing.slug}-{datetime.now(UTC):%Y-%m-%d}.backup")
    backup(site.url(listing), file)
    return FileResponse(file, filename=file.name, background=BackgroundTask(folder.cleanup))


@router.post("/events/{slug}/delete")
def delete_event(request: Request, site: HostsSite, listing: Chosen, form: PostedForm) -> Response:
    if _text(form, "slug").strip() != listing.slug:
        raise HTTPException(422, f"To delete the event, type {listing.slug}.")
    site.delete(listing)
    log.info("The host deleted %s.", listing.slug)
    return RedirectResponse(f"{root_of(request)}host/events?done=deleted", 303)


@router.post("/events/{slug}/{action}")
def act(request: Request, site: HostsSite, listing: Chosen, action: Action) -> Response:
    if action == "publish":
        HostedEvent(site, listing).publish(listed=listing.listed)
    elif action == "unpublish":
        HostedEvent(site, listing).unpublish()
    elif action == "archive":
        site.archive(listing)
    elif action == "reopen":
        site.change(listing, archived=False)
    else:
        with closing(site.open(listing)) as store:
            store.organisers.shut_out()
    return _back(request, listing, f"done={action}")


@router.post("/restore")
def add_backup(request: Request, site: HostsSite, form: PostedForm) -> Response:
    with _uploaded(form) as (file, name):
        listing = site.add_backup(file, _text(form, "slug"), name=name)
    return _back(request, listing, "done=restored")


@router.post("/restore/{slug}")
def restore_event(request: Request, site: HostsSite, listing: Chosen, form: PostedForm) -> Response:
    with _uploaded(form) as (file, name):
        site.restore(listing, file, name=name)
    return _back(request, listing, "done=restored")


def _back(request: Request, listing: Listing, query: str) -> Response:
    return RedirectResponse(f"{root_of(request)}host/events/{listing.slug}?{query}", 303)


def _text(form: FormData, name: str) -> str:
    value = form.get(name)
    return value if isinstance(value, str) else ""


@contextmanager
def _uploaded(form: FormData) -> Iterator[tuple[Path, str]]:
    """The upload as a file, and its name."""
    upload = form.get("file")
    if not isinstance(upload, UploadFile) or not upload.filename:
        raise HTTPException(422, "Choose a backup's file.")
    with TemporaryDirectory() as folder:
        file = Path(folder, "backup")
        with file.open("wb") as copy:
            shutil.copyfileobj(upload.file, copy)
        yield file, upload.filename
