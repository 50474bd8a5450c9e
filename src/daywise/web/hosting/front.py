"""What any visitor of a site sees: the public events, or that an address has none."""

from datetime import UTC, datetime

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import RedirectResponse

from daywise.service.hosting.messages import NoSuchEvent
from daywise.store.sites import Listing
from daywise.web.hosting.rendering import render, root_of, site_of
from daywise.web.messages import DatabaseUnavailable

METHODS = ["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE"]
router = APIRouter()


@router.api_route("/", methods=["GET", "HEAD"])
def front_page(request: Request) -> Response:
    return _public_events(request, 200)


@router.get("/healthz")
def health(request: Request) -> dict[str, str]:
    """200 while the database answers, else 503."""
    site_of(request).listings()
    return {"status": "ok"}


@router.get("/worker.js")
async def retire_service_worker() -> Response:
    """A browser that has had one event at this address would go on showing that in place of the front page."""
    script = 'addEventListener("install", () => skipWaiting().then(() => registration.unregister()));'
    return Response(script, media_type="text/javascript")


@router.api_route("/{path:path}", methods=METHODS)
def no_event(request: Request, path: str) -> Response:
    """An unpublished event is answered for as if there were none."""
    if getattr(request.state, "unavailable", False):
        raise HTTPException(503, DatabaseUnavailable())
    listing = site_of(request).listings().get(path.rstrip("/").lower())
    if listing and listing.published and path != f"{listing.slug}/":  # typed from a poster
        return RedirectResponse(f"{root_of(request)}{listing.slug}/")
    if request.method == "GET" and "text/html" in request.headers.get("accept", ""):
        return _public_events(request, 404)
    raise HTTPException(404, NoSuchEvent())


def _public_events(request: Request, status: int) -> Response:
    today = datetime.now(UTC).date()

    def order(listing: Listing) -> tuple[bool, int]:
        """The next first, and then those that are over, from the latest back."""
        first, last = listing.days or (today, today)
        return (True, -last.toordinal()) if last < today else (False, first.toordinal())

    listings = sorted((one for one in site_of(request).listings().values() if one.public), key=order)
    return render(request, "front", status=status, listings=listings, missing=status != 200)
