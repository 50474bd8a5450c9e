"""The pages of the organiser's own changes with their conflicts, and of the history."""

from fastapi import APIRouter, Response

from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

ENTRIES_ON_A_PAGE = 20
MAX_ENTRY = 10**9
router = APIRouter()


@router.get("/changes")
def changes_page(context: SignedIn) -> Response:
    state = context.store.programmes.state()
    conflicts = state.replay.conflicts
    failed = {conflict.operation.key for conflict in conflicts}
    applied = [operation for operation in reversed(state.overlay.operations) if operation.key not in failed]
    listing = context.listing(applied, lambda operation: operation.title, size=30)
    return context.render("changes", conflicts=conflicts, stranded=state.overlay.stranded, listing=listing)


@router.post("/changes")
def settle(context: SignedIn, form: PostedForm) -> Response:
    keep = "keep" in form
    if "room" in form:
        context.store.programmes.settle_room(forms.text(form, "room"), same=keep)
    else:
        context.store.programmes.settle(forms.text(form, "operation"), keep=keep)
    return context.redirect("changes", "saved")


@router.get("/history")
def history_page(context: SignedIn, before: str = "") -> Response:
    number = forms.whole_number(before, "the entry", 1, MAX_ENTRY)
    entries = context.store.programmes.history(number, ENTRIES_ON_A_PAGE)
    return context.render("history", entries=entries, latest=number is None)


@router.post("/history")
def go_back(context: SignedIn, form: PostedForm) -> Response:
    number = forms.whole_number(forms.text(form, "entry"), "the entry", 1, MAX_ENTRY)
    context.store.proposals.offer_way_back(number or 0)
    return context.preview("back")
