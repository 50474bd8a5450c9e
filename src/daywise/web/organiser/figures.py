"""The forecast and the other figures, the settings that they depend on, and the downloads."""

import logging
from dataclasses import replace
from typing import Any

import orjson
from fastapi import APIRouter, HTTPException, Response

from daywise.formats import write_picks
from daywise.formats.tables import csv_bytes
from daywise.service.organising.pending import DRAFT
from daywise.service.organising.polling import FOLLOWING
from daywise.service.organising.reports import FIGURES, PREVIEW, PREVIEWED, SUMMARY, WANTED, Summary
from daywise.store.organisers import CONTROLS
from daywise.web.organiser.access import Organising, Posted
from daywise.web.organiser.context import Desk, attachment, text, whole

MOST_EXPECTED = 10_000_000
log = logging.getLogger(__name__)
router = APIRouter()


@router.get("/forecast")
@router.get("/clashes")
@router.get("/swaps")
@router.get("/flow")
@router.get("/statistics")
def figures(desk: Organising) -> Response:
    name, (summary, state) = desk.request.url.path.rpartition("/")[2], _asked_for(desk)
    report = shelved(desk, f"{FIGURES}{name}.json", 10 if name == "statistics" else 25)
    return desk.page("figures", report=report, summary=summary, state=state, controls=CONTROLS.get(desk.documents))


@router.post("/forecast")
def set_controls(desk: Organising, form: Posted) -> Response:
    expected, steering = whole(text(form, "expected"), "the expected crowd", 1, MOST_EXPECTED), "steering" in form
    CONTROLS.change(desk.documents, lambda controls: replace(controls, expected=expected, steering=steering))
    desk.documents.put({WANTED: b"", PREVIEWED.name: None})
    log.info(
        "The organiser expects %s people, with steering %s.", expected or "only the known", "on" if steering else "off"
    )
    return desk.to("forecast", "saved")


@router.get("/waiting")
def waiting(desk: Organising) -> dict[str, bool]:
    """What the keeper has yet to finish. Pages ask until their part is done."""
    draft, following = DRAFT.get(desk.documents), FOLLOWING.get(desk.documents)
    return {
        "figures": desk.documents.get(WANTED) is not None,
        "preview": draft.changes_anything and PREVIEWED.get(desk.documents).draft != draft.id,
        "following": bool(following.url) and not following.checked,
    }


@router.get("/downloads")
def downloads(desk: Organising) -> Response:
    summary, state = _asked_for(desk)
    return desk.page("downloads", summary=summary, state=state)


@router.get("/research.csv")
def research(desk: Organising) -> Response:
    crowd = desk.store.crowds.for_research(desk.event.snapshot().programme)
    log.info("The organiser exported the picks of %d attendees who agreed to it.", len(crowd))
    return attachment("research.csv", csv_bytes(lambda file: write_picks(file, crowd)))


@router.get("/figures/{name}")
@router.get("/preview/{name}")
def file(desk: Organising, name: str) -> Response:
    folder = PREVIEW if desk.request.url.path.startswith("/organiser/preview/") else FIGURES
    if not (name.isascii() and name.isprintable() and (content := desk.documents.get(folder + name))):
        raise HTTPException(404, "There is no such file, or it has not been worked out yet.")
    if name.endswith(".svg"):
        policy = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
        return Response(content, media_type="image/svg+xml", headers=policy)
    return attachment(name, content)


def shelved(desk: Desk, name: str, size: int) -> dict[str, Any] | None:
    """A report's page, with each table cut down to the numbered rows that the request asks for."""
    report = orjson.loads(desk.documents.get(name) or b"null")
    for table in (table for section in (report["sections"] if report else ()) for table in section["tables"]):
        table["leaf"] = desk.leaf(enumerate(table["rows"]), lambda row: " ".join(row[1]), name=table["name"], size=size)
    return report


def _asked_for(desk: Desk) -> tuple[Summary, str]:
    """The last figures, and whether they are "outdated", "updating" or "fresh". The keeper is told if not fresh."""
    summary, asked = SUMMARY.get(desk.documents), desk.documents.get(WANTED) is not None
    current = summary.answers(desk.event.snapshot().revision, CONTROLS.get(desk.documents))
    if current and summary.fresh and not asked:
        return summary, "fresh"
    if not asked:
        desk.documents.put({WANTED: b""})
    return summary, "updating" if current else "outdated"
