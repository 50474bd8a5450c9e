"""What the organiser's routes share: the request's view of the event, pages, downloads and form fields."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from fastapi import Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from starlette.datastructures import FormData, UploadFile

from daywise.formats import Upload
from daywise.programme import DaywiseError, fold
from daywise.service.event import Event
from daywise.web.assets import assets_path

Row = TypeVar("Row")
DONE = {
    "saved": "Saved.",
    "applied": "The new programme is live. Attendees see what touched their plan when they next open the app.",
    "discarded": "The draft is discarded, and the programme is as it was.",
}
templates = Environment(
    loader=PackageLoader("daywise.web.organiser"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    auto_reload=False,
)


@dataclass(frozen=True, slots=True)
class Leaf(Generic[Row]):
    """One page of a long list. `earlier` and `later` are links, or empty."""

    rows: Sequence[Row]
    first: int
    total: int
    earlier: str
    later: str


class Desk:
    def __init__(self, request: Request) -> None:
        self.request = request
        self.event: Event = request.app.state.event
        self.store, self.documents = self.event.store, self.event.store.documents
        self.cookie = f"daywise_organiser_{self.event.snapshot().edition.uid}"
        self.token = request.cookies.get(self.cookie, "")
        self.root = "../" * (request.url.path.count("/") - 1)
        self.search = request.query_params.get("q", "")[:100].strip()

    def page(self, template: str, *, status: int = 200, **values: Any) -> Response:
        live = self.event.snapshot()
        clock = live.programme.clock

        def when(moment: datetime) -> str:
            local = clock.local(moment)
            return f"{local:%a} {local.day} {local:%H:%M}"

        html = templates.get_template(f"{template}.html").render(
            live=live,
            here=self.request.url.path.rpartition("/")[2],
            root=self.root,
            assets=self.root + assets_path(),
            search=self.search,
            done=DONE.get(self.request.query_params.get("done", "")),
            when=when,
            local=clock.local,
            ago=_ago,
            **values,
        )
        return HTMLResponse(html, status)

    def leaf(self, rows: Iterable[Row], text: Callable[[Row], str], *, name: str = "list", size: int = 25) -> Leaf[Row]:
        """Of the rows whose text holds every word of the search, those that the query's `name` asks for."""
        words, query = fold(self.search).split(), self.request.query_params
        found = [row for row in rows if not words or all(map(fold(text(row)).__contains__, words))]
        first = int(asked) if re.fullmatch("[0-9]{1,9}", asked := query.get(name, "")) else 0
        first = first if first < len(found) else 0

        def link(start: int) -> str:
            return f"?{urlencode({'q': self.search, name: start})}#{name}"

        earlier, later = link(max(0, first - size)) * (first > 0), link(first + size) * (first + size < len(found))
        return Leaf(found[first : first + size], first, len(found), earlier, later)

    def to(self, page: str, done: str = "") -> Response:
        """Leads on from a form. Back on the same page, the search and the place in the list are kept."""
        query = dict(self.request.query_params) if self.request.url.path.endswith(f"/{page}") else {}
        return RedirectResponse(f"{page}?{urlencode(query | {'done': done})}" if done else page, 303)


def _ago(seconds: float) -> str:
    minutes = int(time.time() - seconds) // 60
    if minutes < 120:
        return f"{minutes} min ago" if minutes > 0 else "just now"
    return f"on {datetime.fromtimestamp(seconds, UTC):%d %b at %H:%M} UTC"


def attachment(name: str, content: bytes) -> Response:
    kind = "text/html" if name.endswith(".html") else "text/csv"
    return Response(content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'})


def texts(form: FormData, name: str) -> list[str]:
    return [value.strip() for value in form.getlist(name) if isinstance(value, str)]


def text(form: FormData, name: str) -> str:
    return next(iter(texts(form, name)), "")


def table(form: FormData, *names: str) -> list[tuple[str, ...]]:
    """The rows of a form that repeats these fields."""
    columns = [texts(form, name) for name in names]
    if len(set(map(len, columns))) > 1:
        raise DaywiseError(f"each row needs all of {', '.join(names)}")
    return list(zip(*columns, strict=True))


def whole(typed: str, what: str, least: int, most: int) -> int | None:
    """None for an empty field. Thousands may be marked in any country's way."""
    if not typed:
        return None
    is_number = re.fullmatch(r"[0-9]{1,9}|[0-9]{1,3}([,.'\s][0-9]{3}){1,2}", typed)
    if is_number and least <= (number := int(re.sub("[^0-9]", "", typed))) <= most:
        return number
    raise DaywiseError(f"{what} must be a whole number from {least:,} to {most:,}, not {typed[:40]!r}")


def upload(form: FormData) -> Upload:
    file = form.get("file")
    if not (isinstance(file, UploadFile) and file.filename):
        raise DaywiseError("choose a file first")
    return Upload(file.file.read(), file.filename[-200:])
