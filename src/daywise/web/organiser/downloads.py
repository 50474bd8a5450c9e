"""The files that an organiser can fetch: reports and their charts, the programme, the rooms and the research export."""

import logging

from fastapi import APIRouter, HTTPException, Response

from daywise.formats import write_picks, write_programme, write_rooms
from daywise.formats.tables import csv_bytes
from daywise.service.organising.reporting.figures import FIGURES, ask_for_figures
from daywise.service.organising.reporting.previews import PREVIEW
from daywise.web.organiser.access import SignedIn

_IMAGE_POLICY = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}
"""A chart can be opened on its own, and holds titles that anyone may have written."""
log = logging.getLogger(__name__)
router = APIRouter()


@router.get("/downloads")
def downloads_page(context: SignedIn) -> Response:
    summary, freshness = ask_for_figures(context.store, context.snapshot.revision)
    return context.render("downloads", summary=summary, freshness=freshness)


@router.get("/programme.csv")
def download_programme(context: SignedIn) -> Response:
    return _attachment("programme.csv", csv_bytes(lambda file: write_programme(file, context.programme)))


@router.get("/rooms.csv")
def download_rooms(context: SignedIn) -> Response:
    return _attachment("rooms.csv", csv_bytes(lambda file: write_rooms(file, context.programme)))


@router.get("/research.csv")
def download_research(context: SignedIn) -> Response:
    crowd = context.store.crowds.for_research(context.programme)
    log.info("The organiser exported the picks of %d attendees who agreed to it.", len(crowd))
    return _attachment("research.csv", csv_bytes(lambda file: write_picks(file, crowd)))


@router.get("/figures/{name}")
def figures_file(context: SignedIn, name: str) -> Response:
    return _report_file(name, FIGURES.file(context.store, name))


@router.get("/preview/{name}")
def preview_file(context: SignedIn, name: str) -> Response:
    return _report_file(name, PREVIEW.file(context.store, name))


def _report_file(name: str, content: bytes | None) -> Response:
    if not content:
        raise HTTPException(404, "There is no such file, or it has not been worked out yet.")
    if name.endswith(".svg"):
        return Response(content, media_type="image/svg+xml", headers=_IMAGE_POLICY)
    return _attachment(name, content)


def _attachment(name: str, content: bytes) -> Response:
    media_type = "text/html" if name.endswith(".html") else "text/csv"
    return Response(content, media_type=media_type, headers={"Content-Disposition": f'attachment; filename="{name}"'})
