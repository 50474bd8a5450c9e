"""The site's own pages. They share the organiser's styles and script."""

from typing import Any

from babel.dates import format_interval
from fastapi import Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined

from daywise.service.hosting import Site
from daywise.store.sites import Listing
from daywise.web import languages
from daywise.web.assets import assets_path

_templates = Environment(
    loader=PackageLoader("daywise.web.hosting"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)
languages.translate_templates(_templates)


def site_of(request: Request) -> Site:
    return request.app.state.site


def root_of(request: Request) -> str:
    """The path of the front page."""
    return request.base_url.path


def render(request: Request, template: str, *, status: int = 200, **values: Any) -> Response:
    root = root_of(request)
    html = _templates.get_template(f"{template}.html").render(
        root=root, days=_days, assets=root + assets_path(), **values
    )
    return HTMLResponse(html, status)


def _days(listing: Listing) -> str:
    return format_interval(*listing.days, "yMMMd", locale=languages.current().locale) if listing.days else ""
