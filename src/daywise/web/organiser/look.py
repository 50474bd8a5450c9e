"""The pages for an event's own look, its floor plan and the embedded timetable."""

import math

from fastapi import APIRouter, Response

from daywise.programme import DaywiseError, fold
from daywise.service.look import floor_plan, pictures, settings
from daywise.service.look.colours import palette
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

USUAL_COLOUR = "#bd3a12"
MAX_REVISION = 10**9
router = APIRouter()


@router.get("/look")
def look_page(context: SignedIn) -> Response:
    look = settings.look_of(context.store)
    return context.render(
        "look",
        look=look,
        colour=look.colour or USUAL_COLOUR,
        palette=palette(look.colour or USUAL_COLOUR),
        embed=f"{context.request.base_url}embed",
        max_welcome=settings.MAX_WELCOME,
        max_megabytes=pictures.MAX_MEGABYTES,
    )


@router.post("/look")
def change_look(context: SignedIn, form: PostedForm) -> Response:
    store = context.store
    if any(name in form for name in ("colour", "welcome", "site", "privacy")):
        colour = forms.text(form, "colour")
        settings.save_words(
            store,
            colour="" if colour == USUAL_COLOUR or "usual" in form else colour,
            welcome=forms.text(form, "welcome"),
            site=forms.text(form, "site"),
            privacy=forms.text(form, "privacy"),
        )
    if "embedders" in form:
        settings.save_embedders(store, forms.text(form, "embedders"))
    if "remove" in form:
        settings.remove_logo(store)
    elif getattr(form.get("file"), "filename", ""):
        settings.save_logo(store, forms.upload(form).content)
    return context.redirect("look", "saved")


@router.get("/floor-plan")
def floor_plan_page(context: SignedIn) -> Response:
    look = settings.look_of(context.store)
    programme = context.programme
    return context.render(
        "floor-plan",
        look=look,
        rooms=sorted((room.name for room in programme.rooms if not room.online), key=fold),
        places=floor_plan.places(look, programme),
        size=floor_plan.size_in_metres(look),
        max_megabytes=pictures.MAX_MEGABYTES,
    )


@router.post("/floor-plan")
def change_floor_plan(context: SignedIn, form: PostedForm) -> Response:
    if "remove" in form:
        floor_plan.remove(context.store)
    elif "file" in form:
        floor_plan.save_picture(context.store, forms.upload(form).content)
    else:
        start = _point(forms.text(form, "start"))
        end = _point(forms.text(form, "end"))
        scale = settings.Scale(start, end, _metres(forms.text(form, "metres")))
        points = {row["room"]: _point(row["place"]) for row in forms.rows(form, "room", "place") if row["place"]}
        seen = forms.whole_number(forms.text(form, "revision"), "the revision", 1, MAX_REVISION)
        floor_plan.save_places(context.store, scale, points, seen=seen)
    return context.redirect("floor-plan", "saved")


def _point(text: str) -> settings.Point:
    across, _, down = text.partition(" ")
    point = (_number(across), _number(down))
    if not all(0 <= share <= 1 for share in point):
        raise DaywiseError("a place must lie on the picture")
    return point


def _metres(typed: str) -> float:
    metres = _number(typed.removesuffix("m"))
    if not metres > 0:
        raise DaywiseError("say how many metres lie between the two ends of the scale, such as 40 or 12.5")
    return metres


def _number(typed: str) -> float:
    """NaN if it is none."""
    try:
        return float(typed.replace(",", "."))
    except ValueError:
        return math.nan
