"""The pages for editing rooms and the time that drop-ins take."""

from collections import Counter
from collections.abc import Mapping

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from daywise.formats.values.details import parse_floor
from daywise.formats.values.text import line
from daywise.formats.venue import ROOM_COLUMNS
from daywise.programme import DaywiseError, Programme, Room, fold
from daywise.service.organising import venue
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

MAX_CAPACITY = 10**7
MAX_REVISION = 10**9
router = APIRouter()


@router.get("/rooms")
def rooms_page(context: SignedIn) -> Response:
    programme = context.programme
    rooms = sorted(programme.rooms, key=lambda room: fold(room.name))
    return context.render(
        "rooms",
        listing=context.listing(rooms, lambda room: f"{room.name} {room.building}", size=60),
        showings=Counter(showing.room for _, showing in programme.showings.values()),
        edited=venue.current_edits(context.store).rooms,
    )


@router.post("/rooms")
def edit_rooms(context: SignedIn, form: PostedForm) -> Response:
    seen = _revision_seen(form)
    if "forget" in form:
        venue.forget_rooms(context.store, seen=seen)
    elif "file" in form:
        venue.upload_rooms(context.store, forms.upload(form), seen=seen)
    else:
        rooms = [_room(row) for row in forms.rows(form, *ROOM_COLUMNS)]
        new_room = rooms.pop() if "adds" in form and rooms else None  # the last row is for adding one
        venue.save_rooms(context.store, [room for room in rooms if room], new_room, seen=seen)
    return context.redirect("rooms", "saved")


@router.get("/drop-ins")
def drop_ins_page(context: SignedIn) -> Response:
    """A search finds any activity, so that one that was taken for a talk can become a drop-in."""
    edits = venue.current_edits(context.store)
    activities = context.programme.activities if context.search else venue.drop_ins(context.programme, edits)
    by_title = sorted(activities, key=lambda activity: activity.title.casefold())
    listing = context.listing(by_title, lambda activity: activity.title, size=40)
    return context.render("drop-ins", listing=listing, edited=edits.durations, minutes=venue.visit_minutes)


@router.post("/drop-ins")
def edit_drop_ins(context: SignedIn, form: PostedForm) -> Response:
    seen = _revision_seen(form)
    if "forget" in form:
        venue.forget_visit_minutes(context.store, seen=seen)
    else:
        venue.save_visit_minutes(context.store, _changed_minutes(form, context.programme), seen=seen)
    return context.redirect("drop-ins", "saved")


def _revision_seen(form: FormData) -> int | None:
    return forms.whole_number(forms.text(form, "revision"), "the revision", 1, MAX_REVISION)


def _room(row: Mapping[str, str]) -> Room | None:
    """None for an empty row."""
    if not any(row.values()):
        return None
    name = row["room"]
    if not name:
        raise DaywiseError("the new room needs a name")
    try:
        capacity = forms.whole_number(row["capacity"], "the capacity", 0, MAX_CAPACITY)
        latitude = forms.degrees(row["latitude"])
        longitude = forms.degrees(row["longitude"])
        floor = parse_floor(row["floor"]) if row["floor"] else None
    except DaywiseError as error:
        raise DaywiseError(f"{name}: {error}") from None
    return Room(name, latitude, longitude, floor, line(row["building"]), capacity)


def _changed_minutes(form: FormData, programme: Programme) -> dict[str, int]:
    """Only the rows that were typed in, so that the others go on following the programme's file."""
    changed = {}
    for row in forms.rows(form, "activity", "minutes"):
        activity = programme.activity(row["activity"])
        shown = str(venue.visit_minutes(activity) or "")
        if row["minutes"] != shown:
            what = f"the minutes for “{activity.title}”"
            minutes = forms.whole_number(row["minutes"], what, 1, forms.MINUTES_IN_A_DAY)
            changed[activity.id] = minutes or venue.WHOLE_WINDOW
    return changed
