"""The page for those at the doors, who mark showings as full."""

from fastapi import APIRouter, Response

from daywise.service.organising.doors import Door, list_doors, mark_showing
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

router = APIRouter()


@router.get("/doors")
def doors_page(context: SignedIn) -> Response:
    now = context.event.now()
    listing = context.listing(list_doors(context.snapshot, now), _searched_text, size=60)
    return context.render("doors", listing=listing, now=now)


@router.post("/doors")
def mark(context: SignedIn, form: PostedForm) -> Response:
    full = forms.text(form, "full") == "yes"
    mark_showing(context.store, context.programme, forms.text(form, "showing"), full=full)
    return context.redirect("doors", "saved")


def _searched_text(door: Door) -> str:
    titles = [activity.title for activity, _ in door.showings]
    return " ".join([door.room, *titles])
