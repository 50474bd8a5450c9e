"""The pages for editing rooms and the time that drop-ins take."""

from collections import Counter
from collections.abc import Mapping

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from starlette.datastructures import FormData

from daywise.formats.values.details import parse_floor
from daywise.formats.values.text import line
from daywise.programme import DaywiseError, Programme, Room, fold
from daywise.programme.messages import sentence
from daywise.service.organising import drop_ins, rooms
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

ROOM_FIELDS = ("room", "latitude", "longitude", "floor", "building", "capacity")
MAX_CAPACITY = 10**7
MAX_REVISION = 10**9
CONFIRMATIONS = {"names": "Add them as further places", "positions": "It is right: save it"}
"""The button under each kind of question."""
router = APIRouter()


@router.get("/rooms")
def rooms_page(context: SignedIn) -> Response:
    programme = context.programme
    by_name = sorted(programme.rooms, key=lambda room: fold(room.name))
    return context.render(
        "rooms",
        listing=context.listing(by_name, lambda room: f"{room.name} {room.building}", size=60),
        showings=Counter(showing.room for _, showing in programme.showings.values()),
        edited=context.store.programmes.overlay().edits.rooms,
    )


@router.post("/rooms")
def edit_rooms(context: SignedIn, form: PostedForm) -> Response:
    seen = _revision_seen(form)
    confirmed = forms.text(form, "confirmed").split()
    try:
        if "forget" in form:
            rooms.forget_rooms(context.store, seen=seen)
        elif "remove" in form:
            rooms.remove_room(context.store, forms.text(form, "remove"), seen=seen)
        elif "file" in form:
            rooms.upload_rooms(context.store, forms.upload(form), seen=seen, confirmed=confirmed)
        else:
            fields = (*ROOM_FIELDS, "online") if "online" in form else ROOM_FIELDS
            typed = [_room(row) for row in forms.rows(form, *fields)]
            new_room = typed.pop() if "adds" in form and typed else None  # the last row is for adding one
            rooms.save_rooms(context.store, list(filter(None, typed)), new_room, seen=seen, confirmed=confirmed)
    except rooms.DoubtError as error:
        answer = {"label": CONFIRMATIONS[error.doubt], "value": " ".join([*confirmed, error.doubt])}
        return JSONResponse({"detail": sentence(error), "confirm": answer}, 422)
    return context.redirect("rooms", "saved")


@router.get("/drop-ins")
def drop_ins_page(context: SignedIn) -> Response:
    """A search finds any activity, so that one that was taken for a talk can become a drop-in."""
    edits = context.store.programmes.overlay().edits
    activities = context.programme.activities if context.search else drop_ins.drop_ins(context.programme, edits)
    by_title = sorted(activities, key=lambda activity: activity.title.casefold())
    listing = context.listing(by_title, lambda activity: activity.title, size=40)
    return context.render("drop-ins", listing=listing, edited=edits.durations, minutes=drop_ins.visit_minutes)


@router.post("/drop-ins")
def edit_drop_ins(context: SignedIn, form: PostedForm) -> Response:
    seen = _revision_seen(form)
    if "forget" in form:
        drop_ins.forget_visit_minutes(context.store, seen=seen)
    else:
        drop_ins.save_visit_minutes(context.store, _changed_minutes(form, context.programme), seen=seen)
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
    return Room(name, latitude, longitude, floor, line(row["building"]), capacity, online=bool(row.get("online")))


def _changed_minutes(form: FormData, programme: Programme) -> dict[str, int]:
    """Only the rows that were typed in, so that the others go on following the programme's file."""
    changed = {}
    for row in forms.rows(form, "activity", "minutes"):
        activity = programme.activity(row["activity"])
        shown = str(drop_ins.visit_minutes(activity) or "")
        if row["minutes"] != shown:
            what = f"the minutes for “{activity.title}”"
            minutes = forms.whole_number(row["minutes"], what, 1, forms.MINUTES_IN_A_DAY)
            changed[activity.id] = minutes or drop_ins.WHOLE_WINDOW
    return changed
