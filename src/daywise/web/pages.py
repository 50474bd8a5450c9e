"""Serves the app itself: its one page, what makes it installable, and the event's own pictures."""

from pathlib import Path

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import Environment, FileSystemLoader

from daywise.service.look.colours import palette
from daywise.service.look.settings import Look, PictureName, look_of, picture_of
from daywise.web import languages
from daywise.web.assets import asset_names, assets_path
from daywise.web.messages import AppDescription

BACKGROUND_COLOUR = "#faf6ef"
REVALIDATE = {"Cache-Control": "no-cache"}
FOR_GOOD = {"Cache-Control": "private, max-age=31536000, immutable"}
"""Private, since an event that is not published yet shows its pictures only to its organisers."""
MAX_SHORT_NAME = 20
"""A home screen cuts a longer name short."""
templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)
languages.translate_templates(templates)
router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
def page(request: Request) -> Response:
    look = _look(request)
    html = templates.get_template("app.html").render(
        title=_title(request), assets=assets_path(), files=asset_names(), look=look, icon=_icon(look)
    )
    return HTMLResponse(html, headers=REVALIDATE)


@router.get("/worker.js")
def service_worker(request: Request) -> Response:
    """At the root, because a service worker controls only what lies below it."""
    needed_offline = [f"{assets_path()}/{name}" for name in asset_names() if not name.endswith((".png", ".txt"))]
    icon = _icon(_look(request))
    version = f"{assets_path()} {languages.current().fingerprint} {icon}"  # the page holds the translations and icons
    script = templates.get_template("worker.js").render(version=version, shell=["./", *needed_offline], icon=icon)
    return Response(script, media_type="text/javascript", headers=REVALIDATE)


@router.get("/manifest.webmanifest")
def manifest(request: Request) -> Response:
    look = _look(request)
    title = _title(request)
    icons = [{"src": _icon(look), "sizes": "512x512", "type": "image/png", "purpose": "any maskable"}]
    if look.icon is None:
        icons.insert(0, {"src": f"{assets_path()}/icon.svg", "sizes": "any", "type": "image/svg+xml"})
    content = {
        "name": f"{title} · Daywise",
        "short_name": title if look.icon and len(title) <= MAX_SHORT_NAME else "Daywise",
        "description": look.welcome or languages.current().phrase(AppDescription()),
        "lang": languages.current().tag,
        "start_url": "./",
        "display": "standalone",
        "background_color": BACKGROUND_COLOUR,
        "theme_color": palette(look.colour).light if look.colour else BACKGROUND_COLOUR,
        "icons": icons,
    }
    return JSONResponse(content, media_type="application/manifest+json")


@router.get("/look/{version}/{name}")
def picture(request: Request, name: PictureName) -> Response:
    """The version only gives each new picture a new address."""
    content = picture_of(request.app.state.event.store, name)
    if content is None:
        raise HTTPException(404)
    return Response(content, media_type=f"image/{name.rpartition('.')[2]}", headers=FOR_GOOD)


def _look(request: Request) -> Look:
    return look_of(request.app.state.event.store)


def _icon(look: Look) -> str:
    return look.icon.path if look.icon else f"{assets_path()}/icon.png"


def _title(request: Request) -> str:
    return request.app.state.event.snapshot().programme.title
