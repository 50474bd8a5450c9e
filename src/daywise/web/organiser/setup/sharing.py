"""The last step: publishing, and then the event's address and its poster."""

from ipaddress import ip_address
from typing import Any

import segno
from babel import Locale
from babel.dates import format_interval
from fastapi import APIRouter, Response

from daywise.formats.guard import guarding
from daywise.programme import DaywiseError
from daywise.service.look.colours import palette
from daywise.service.look.settings import look_of
from daywise.service.organising import polling
from daywise.service.setting_up.progress import progress
from daywise.web.api.links import MAX_QR_LENGTH
from daywise.web.languages import ENGLISH, codes, current, speaking
from daywise.web.organiser.access import PostedForm, SignedIn
from daywise.web.organiser.context import RequestContext

router = APIRouter()


@router.get("/share")
def share_page(context: SignedIn) -> Response:
    if not context.published:
        return context.render("setup/publish", progress=progress(context.store))
    return context.render("setup/share", is_local=_is_local(context.request.url.hostname or ""), **_address(context))


@router.post("/share")
def publish(context: SignedIn, form: PostedForm) -> Response:
    if context.hosted is None:
        raise DaywiseError("this server has one event, which is always published")
    if "withdraw" in form:
        context.hosted.unpublish()
        return context.redirect("share", "withdrawn")
    context.hosted.publish(listed="listed" in form)
    if "save" in form:
        return context.redirect("share", "saved")
    if url := progress(context.store).url:
        if "follow" in form:
            with guarding(progress(context.store).guarded):  # as whoever gave the link, not whoever publishes
                polling.start_polling(context.store, url, None, automatic=True)
        else:
            polling.stop_polling(context.store)
    return context.redirect("share", "published")


@router.get("/poster")
def poster_page(context: SignedIn, lang: str = "") -> Response:
    """Attendees read it, so it comes in each of their languages."""
    look = look_of(context.store)
    colour = palette(look.colour).light if look.colour else ""
    with speaking(lang if lang in codes() else ENGLISH):
        days = context.programme.days
        dates = format_interval(days[0], days[-1], "yMMMd", locale=Locale.parse(current().tag, sep="-"))
        return context.render("setup/poster", dates=dates, logo=look.logo, colour=colour, **_address(context))


def _address(context: RequestContext) -> dict[str, Any]:
    address = str(context.request.base_url)
    # A poster gets creased and is scanned from afar, so the code has more error correction than it needs on a screen.
    code = segno.make_qr(address[: MAX_QR_LENGTH // 2], error="q")
    return {"address": address, "qr": code.svg_data_uri(light="#fff", omitsize=True)}


def _is_local(host: str) -> bool:
    """Whether only the server's own computer can open an address."""
    try:
        return ip_address(host).is_loopback or ip_address(host).is_unspecified
    except ValueError:
        return host.rpartition(".")[2] == "localhost"
