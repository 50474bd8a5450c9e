"""The page on which the organiser sets when the attendees' data is deleted."""

from datetime import date

from fastapi import APIRouter, HTTPException, Response

from daywise.service.organising.retention import current_retention, earliest_deletion, plan_deletion
from daywise.web.organiser.access import PostedForm, SignedIn

router = APIRouter()


@router.get("/privacy")
def privacy_page(context: SignedIn) -> Response:
    return context.render(
        "privacy",
        retention=current_retention(context.store),
        earliest=earliest_deletion(context.programme),
        attendees=context.store.accounts.activity()[0],
    )


@router.post("/privacy")
def save_privacy(context: SignedIn, form: PostedForm) -> Response:
    typed = "" if "keep" in form else str(form.get("day", "")).strip()
    try:
        day = date.fromisoformat(typed) if typed else None
    except ValueError:
        raise HTTPException(422, "Give a date such as 2027-08-31.") from None
    plan_deletion(context.store, context.programme, day)
    return context.redirect("privacy", "saved")
