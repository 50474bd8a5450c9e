"""The form that adds a session, or edits or removes one."""

from datetime import date, datetime, time
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from fastapi.responses import RedirectResponse
from starlette.datastructures import FormData

from daywise.service.organising.sessions import Session, add_session, edit_session, remove_session
from daywise.web.organiser import forms
from daywise.web.organiser.access import PostedForm, SignedIn
from daywise.web.organiser.context import RequestContext

router = APIRouter()


@router.get("/session")
def session_page(context: SignedIn, showing: str = "", title: str = "", day: str = "") -> Response:
    programme = context.programme
    listed = programme.showings.get(showing)
    if listed:
        session = Session.of(programme, listed)
    elif showing:
        return context.redirect("timetable", "gone")
    else:
        shown = next((one for one in programme.days if one.isoformat() == day), programme.days[0])
        session = Session(title, "", shown, time(12), time(13))
    return context.render("setup/session", session=session, listed=listed)


@router.post("/session")
def save_session(context: SignedIn, form: PostedForm) -> Response:
    id = forms.text(form, "showing")
    if "remove" in form:
        shown = _session(form, "shown-")
        remove_session(context.store, id)
        return _to_timetable(_day_of(context, shown), "removed")
    typed = _session(form)
    if id:
        edit_session(context.store, id, _session(form, "shown-"), typed)
    else:
        add_session(context.store, typed)
    return _to_timetable(_day_of(context, typed), "saved" if id else "added")


def _session(form: FormData, prefix: str = "") -> Session:
    def text(name: str) -> str:
        return forms.text(form, prefix + name)

    return Session(
        title=text("title"),
        room=text("room"),
        day=forms.day(text("day")),
        start=forms.time_of_day(text("start")),
        end=forms.time_of_day(text("end")),
        people=text("people"),
        description=text("description"),
        filler="yes" if text("filler") == "yes" else "no",
    )


def _day_of(context: RequestContext, session: Session) -> date:
    clock = context.programme.clock
    return clock.day_of(clock.instant(datetime.combine(session.day, session.start)))


def _to_timetable(day: date, done: str) -> Response:
    return RedirectResponse(f"timetable?{urlencode({'day': day, 'done': done})}", 303)
