"""Serves the app itself: one page, its static files, and what makes it installable."""

import hashlib
from functools import cache
from pathlib import Path

import orjson
from fastapi import APIRouter, HTTPException, Request, Response
from jinja2 import Environment, FileSystemLoader

STATIC = Path(__file__).with_name("static")
TYPES = {
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
    ".png": "image/png",
    ".woff2": "font/woff2",
}
PAPER = "#faf6ef"
templates = Environment(loader=FileSystemLoader(Path(__file__).with_name("templates")), autoescape=True)
router = APIRouter(include_in_schema=False)


@cache
def files() -> dict[str, bytes]:
    found = sorted(path for path in STATIC.rglob("*") if path.suffix in TYPES)
    return {path.relative_to(STATIC).as_posix(): path.read_bytes() for path in found}


@cache
def assets() -> str:
    """The folder of the static files. It is named after their content, so that they can be cached for good."""
    return "static/" + hashlib.sha256(b"".join(files().values())).hexdigest()[:10]


@router.api_route("/", methods=["GET", "HEAD"])
async def page(request: Request) -> Response:
    title = request.app.state.event.live().programme.title
    html = templates.get_template("app.html").render(title=title, assets=assets(), files=files())
    return Response(html, media_type="text/html", headers={"Cache-Control": "no-cache"})


@router.get("/static/{version}/{name:path}")
async def static(version: str, name: str) -> Response:
    if name not in files():
        raise HTTPException(404, "There is no such file.")
    lifetime = "public, max-age=31536000, immutable" if assets() == f"static/{version}" else "no-store"
    return Response(files()[name], media_type=TYPES[Path(name).suffix], headers={"Cache-Control": lifetime})


@router.get("/worker.js")
async def worker() -> Response:
    """At the root, because a service worker controls only what lies below it."""
    shell = ["./", *(f"{assets()}/{name}" for name in files() if not name.endswith(".png"))]
    script = templates.get_template("worker.js").render(version=assets(), shell=shell)
    return Response(script, media_type="text/javascript", headers={"Cache-Control": "no-cache"})


@router.get("/manifest.webmanifest")
async def manifest(request: Request) -> Response:
    described = {
        "name": f"{request.app.state.event.live().programme.title} · Daywise",
        "short_name": "Daywise",
        "start_url": "./",
        "display": "standalone",
        "background_color": PAPER,
        "theme_color": PAPER,
        "icons": [
            {"src": f"{assets()}/icon.svg", "sizes": "any", "type": "image/svg+xml"},
            {"src": f"{assets()}/icon.png", "sizes": "512x512", "type": "image/png", "purpose": "any maskable"},
        ],
    }
    return Response(orjson.dumps(described), media_type="application/manifest+json")
