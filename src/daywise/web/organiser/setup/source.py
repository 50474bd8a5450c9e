"""The first two steps: choosing the programme's file, and answering what it leaves unsaid."""

from functools import cache
from typing import Any
from zoneinfo import available_timezones

from fastapi import APIRouter, Response
from starlette.datastructures import FormData

from daywise.formats.values.text import line
from daywise.programme import DaywiseError, fold
from daywise.service.setting_up import progress as setting_up
from daywise.service.setting_up.inquiry import Answers
from daywise.service.setting_up.progress import Outcome, Progress
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn
from daywise.web.organiser.context import RequestContext

COLUMNS = {
    "title": "Title",
    "start": "Start",
    "end": "End",
    "date": "Day",
    "room": "Room or stage",
    "people": "Speakers or performers",
    "categories": "Kind or topic",
    "description": "Description",
}
"""The fields whose columns an organiser can name, with their labels."""
MAX_TITLE_LENGTH = 200
MAX_ZONE_CHANGES_LENGTH = 10_000
_CONTINENTS = ("Africa", "America", "Antarctica", "Asia", "Atlantic", "Australia", "Europe", "Indian", "Pacific")
router = APIRouter()


@router.get("/setup")
def source_page(context: SignedIn) -> Response:
    if _is_live(context):
        return context.redirect("timetable")
    return context.render("setup/source", progress=setting_up.progress(context.store))


@router.post("/setup")
def choose_source(context: SignedIn, form: PostedForm) -> Response:
    if _is_live(context):
        raise DaywiseError("the event is published; upload a new version on the page Programme")
    if "example" in form:
        setting_up.choose_example(context.store)
        return context.redirect("timetable")
    if "url" in form:
        setting_up.choose_link(context.store, forms.text(form, "url"))
    else:
        setting_up.choose_file(context.store, forms.upload(form))
    return context.redirect("questions")


@router.get("/questions")
def questions_page(context: SignedIn) -> Response:
    progress = setting_up.progress(context.store)
    if not progress.digest:
        return context.redirect("setup")
    return context.render("setup/questions", progress=progress, columns=COLUMNS, zones=_zones())


@router.post("/questions")
def answer_questions(context: SignedIn, form: PostedForm) -> Response:
    title = line(forms.text(form, "title"))[:MAX_TITLE_LENGTH]
    if not title:
        raise DaywiseError("give the event a name")
    answers = _answers(form, setting_up.progress(context.store))
    match setting_up.answer(context.store, forms.text(form, "digest"), title, answers, live=_is_live(context)):
        case Outcome.MORE_QUESTIONS:
            return context.redirect("questions", "more")
        case Outcome.WAITS:
            return context.preview("upload")
        case Outcome.KEPT_FOR_LATER:
            return context.redirect("programme", "answered")
        case Outcome.TAKEN:
            return context.redirect("timetable")


def _is_live(context: RequestContext) -> bool:
    """The history can lead a published event back to before its first file."""
    return context.published and context.has_programme


def _answers(form: FormData, progress: Progress) -> Answers:
    zone = _zone(forms.text(form, "timezone"))
    first_day = forms.text(form, "first_day")
    last_day = forms.text(form, "last_day")
    return Answers(
        timezone="" if zone == progress.zone else zone,
        first_day=forms.day(first_day) if first_day else None,
        last_day=forms.day(last_day) if last_day else None,
        date_order=_choice(form, "date_order", "day-first", "month-first"),
        small_hours=_choice(form, "small_hours", "as-dated", "next-day"),
        bare_hours=_choice(form, "bare_hours", "as-written"),
        undated=_choice(form, "undated", "same-day"),
        columns={field: heading for field in COLUMNS if (heading := forms.text(form, f"column-{field}"))},
        zone_changes=forms.text(form, "zone_changes")[:MAX_ZONE_CHANGES_LENGTH],
    )


def _choice(form: FormData, name: str, *choices: str) -> Any:
    typed = forms.text(form, name)
    return typed if typed in choices else None


@cache
def _zones() -> list[str]:
    return sorted(zone for zone in available_timezones() if zone.partition("/")[0] in _CONTINENTS)


def _zone(typed: str) -> str:
    """A zone also goes by its city alone, as in "new york"."""
    wanted = fold(typed.replace(" ", "_"))
    return next((zone for zone in _zones() if wanted in (fold(zone), fold(zone.rpartition("/")[2]))), typed)
