"""Serves the app itself: its one page, and what makes it installable."""

from pathlib import Path

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from jinja2 import Environment, FileSystemLoader

from daywise.web import languages
from daywise.web.assets import asset_names, assets_path
from daywise.web.messages import AppDescription

BACKGROUND_COLOUR = "#faf6ef"
REVALIDATE = {"Cache-Control": "no-cache"}
templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)
languages.translate_templates(templates)
router = APIRouter(include_in_schema=False)


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    html = templates.get_template("app.html").render(title=_title(request), assets=assets_path(), files=asset_names())
    return HTMLResponse(html, headers=REVALIDATE)


@router.get("/worker.js")
async def service_worker() -> Response:
    """At the root, because a service worker controls only what lies below it."""
    needed_offline = [f"{assets_path()}/{name}" for name in asset_names() if not name.endswith((".png", ".txt"))]
    version = f"{assets_path()} {languages.current().fingerprint}"  # the page holds the translations
    script = templates.get_template("worker.js").render(version=version, shell=["./", *needed_offline])
    return Response(script, media_type="text/javascript", headers=REVALIDATE)


@router.get("/manifest.webmanifest")
async def manifest(request: Request) -> Response:
    content = {
        "name": f"{_title(request)} · Daywise",
        "short_name": "Daywise",
        "description": languages.current().phrase(AppDescription()),
        "lang": languages.current().tag,
        "start_url": "./",
        "display": "standalone",
        "background_color": BACKGROUND_COLOUR,
        "theme_color": BACKGROUND_COLOUR,
        "icons": [
            {"src": f"{assets_path()}/icon.svg", "sizes": "any", "type": "image/svg+xml"},
            {"src": f"{assets_path()}/icon.png", "sizes": "512x512", "type": "image/png", "purpose": "any maskable"},
        ],
    }
    return JSONResponse(content, media_type="application/manifest+json")


def _title(request: Request) -> str:
    return request.app.state.event.snapshot().programme.title
