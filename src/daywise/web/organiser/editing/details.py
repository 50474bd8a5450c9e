"""The page on which an activity's details are corrected, whether they were read or guessed."""

from dataclasses import replace

from fastapi import APIRouter, Response

from daywise.formats.messages.corrections import BadValue
from daywise.programme import Activity, DaywiseError
from daywise.service.organising.details import activity_details, correct, showing_details
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn

router = APIRouter()


@router.get("/details")
def details_page(context: SignedIn, activity: str = "") -> Response:
    """One activity's form, or else a list: of what a search finds, or of those that are marked in any way."""
    programme = context.programme
    if activity in programme.index:
        chosen = programme.activity(activity)
        showings = [(showing, showing_details(chosen, showing)) for showing in chosen.showings]
        return context.render("activity", activity=chosen, details=activity_details(chosen), showings=showings)
    found = [one for one in programme.activities if context.search or _marks(one)]
    found.sort(key=lambda one: one.title.casefold())
    listing = context.listing(found, lambda one: " ".join([one.title, *_marks(one)]), size=40)
    return context.render("details", listing=listing, marks=_marks)


@router.post("/details")
def correct_details(context: SignedIn, form: PostedForm) -> Response:
    """Only what differs from what the page showed is set, so the rest goes on following the file."""
    rows = forms.rows(form, "target", "field", "shown", "value")
    changed = {(row["target"], row["field"]): row["value"] for row in rows if row["value"] != row["shown"]}
    try:
        correct(context.store, changed)
    except DaywiseError as error:
        if isinstance(error.message, BadValue):
            raise DaywiseError(replace(error.message, name=forms.field_name(error.message.name))) from None
        raise
    return context.redirect("details", "saved")


def _marks(activity: Activity) -> list[str]:
    """What changes how it is planned."""
    marks = [
        activity.meal,
        "never suggested" if activity.filler else "",
        "plenary" if activity.plenary else "",
        activity.cohort and f"for {activity.cohort}",
        activity.series and f"part {activity.part} of {activity.series}",
        activity.one_of and f"one of {activity.one_of}",
        activity.one_a_day and f"one a day of {activity.one_a_day}",
        *sorted({showing.state.value.replace("-", " ") for showing in activity.showings} - {"open"}),
    ]
    return [mark for mark in marks if mark]
