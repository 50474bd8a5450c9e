"""Revising the programme: upload, follow or try moves; preview; apply."""

from datetime import datetime, timedelta

from fastapi import APIRouter, Response

from daywise.formats import write_programme
from daywise.formats.files import blaming, is_url
from daywise.formats.tables import csv_bytes
from daywise.programme import DaywiseError, Programme, find_room
from daywise.service.organising import pending as drafts
from daywise.service.organising.polling import FOLLOWING, Following
from daywise.service.organising.reading import read_revision
from daywise.service.organising.reports import PREVIEW, PREVIEWED
from daywise.web.organiser.access import Organising, Posted
from daywise.web.organiser.context import attachment, table, text, upload, whole
from daywise.web.organiser.figures import shelved

router = APIRouter()


@router.get("/programme")
def programme(desk: Organising) -> Response:
    rows = desk.event.snapshot().search_index.rows if desk.search else []
    leaf = desk.leaf(rows, lambda row: f"{row[0].title} {row[1].room}", size=8)
    draft, following = drafts.pending(desk.store), FOLLOWING.get(desk.documents)
    return desk.page("programme", draft=draft, following=following, leaf=leaf)


@router.post("/programme")
def upload_programme(desk: Organising, form: Posted) -> Response:
    file = upload(form)
    revised = read_revision(desk.store, file, desk.event.snapshot().programme)
    with blaming(file.name):
        drafts.propose(desk.store, revised, file.name, "upload")
    return desk.to("preview")


@router.get("/programme.csv")
def download_programme(desk: Organising) -> Response:
    return attachment("programme.csv", csv_bytes(lambda file: write_programme(file, desk.event.snapshot().programme)))


@router.post("/following")
def set_following(desk: Organising, form: Posted) -> Response:
    url = "" if "stop" in form else text(form, "url")
    if "stop" not in form and not (is_url(url) and url.isprintable() and len(url) <= 2000):
        raise DaywiseError("give an address that starts with https://, http:// or webcal://")
    minutes = whole(text(form, "minutes"), "the minutes between checks", 1, 1440) or Following().minutes
    FOLLOWING.put(desk.documents, Following(url, minutes, "automatic" in form))
    return desk.to("programme", "saved")


@router.post("/moves")
def try_moves(desk: Organising, form: Posted) -> Response:
    running = desk.event.snapshot().programme
    opens = _start(running, typed) if (typed := text(form, "start")) else None
    moves = [drafts.Move(key, room and find_room(running, room), opens) for key, room in table(form, "showing", "room")]
    if not moves:
        raise DaywiseError("choose a showing to move")
    drafts.try_moves(desk.store, [move._replace(repeat="repeat" in form) for move in moves])
    return desk.to("preview")


@router.get("/preview")
def preview(desk: Organising) -> Response:
    draft, summary = drafts.pending(desk.store), PREVIEWED.get(desk.documents)
    if not draft.id:
        return desk.to("programme")
    ready = summary.draft == draft.id
    report = shelved(desk, f"{PREVIEW}preview.json", 15) if ready else None
    leaf = desk.leaf(draft.differences, lambda difference: f"{difference.kind} {difference.title}", size=15)
    return desk.page("preview", draft=draft, leaf=leaf, report=report, ready=ready)


@router.post("/preview")
def decide(desk: Organising, form: Posted) -> Response:
    if "discard" in form:
        drafts.proposed(desk.store, text(form, "draft"))  # refuses if another draft has taken its place
        drafts.discard(desk.store)
        return desk.to("programme", "discarded")
    drafts.apply(desk.store, text(form, "draft"))
    return desk.to("programme", "applied")


def _start(programme: Programme, typed: str) -> datetime:
    try:
        moment = datetime.fromisoformat(typed)
    except ValueError:
        raise DaywiseError(f"{typed[:40]!r} is not a time such as 2027-07-23T14:30") from None
    week = timedelta(days=7)
    if not programme.days[0] - week <= moment.date() <= programme.days[-1] + week:
        raise DaywiseError(f"{moment.date()} is more than a week from the event's days")
    return programme.clock.instant(moment)
