"""Fetches the programme that a link means: the export behind a page that someone copied, with all of its pages."""

import re
import time
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin, urlsplit

import orjson

from daywise.formats.download import MAX_TOTAL_SECONDS, Download, download
from daywise.formats.files import is_page
from daywise.formats.limits import check_size
from daywise.formats.messages.faults import DownloadTooSlow
from daywise.formats.messages.feeds import NextPageElsewhere, PagesDiffer, SheetNotShared, TooManyPages
from daywise.formats.messages.places import causes
from daywise.formats.programmes.readers.feeds import paging
from daywise.programme import DaywiseError

MAX_PAGES = 200  # 5,000 sessions, at the 25 to a page that is usual
_SHEETS = r"(https://docs\.google\.com/spreadsheets)(?:/u/\d+)?"
_REST = r"(?:[?#].*)?"
_SESSIONIZE = r"https://sessionize\.com/api/v2/(\w+)"
# The links that tell their export by themselves. A whole workbook keeps merged cells, and a sheet for each day.
_EXPORTS = {
    rf"{_SHEETS}/d/e/([\w-]+)/pubhtml.*": r"\1/d/e/\2/pub?output=xlsx",
    rf"{_SHEETS}/d/([\w-]{{2,}})(?:/(?:edit|view|htmlview|preview)?)?{_REST}": r"\1/d/\2/export?format=xlsx",
    rf"https?://((?!www\.)[\w-]+\.sched\.com)(?:/(?!api/)[^.?#]*)?{_REST}": r"https://\1/all.ics",
    rf"{_SESSIONIZE}(?:/view/(?:GridSmart|GridTable|Speakers|SpeakerWall))?/?(?:\?under=\w+)?": (
        r"https://sessionize.com/api/v2/\1/view/All"
    ),
    r"https://((?!www\.)[\w-]+\.sessionize\.com)(?:/(?!api/).*)?": r"https://\1/api/schedule",
    # Unless asked, pretalx's API gives only the ids of rooms, people and tracks.
    r"(.*/api/events/[\w.-]+/slots)/?": r"\1/?expand=room,submission,submission.speakers,submission.track",
    r"(.*/api/events/[\w.-]+/submissions)/?": r"\1/?expand=slots,slots.room,speakers,track",
}
# pretalx and Indico run on any host: a sign in the page, the link, and its export.
_HOSTED = (
    (rb'<meta name="generator" content="pretalx', r"(\w+://[^/]+/[^/?#]+).*", r"\1/schedule/export/schedule.json"),
    (rb"(?i)indico", r"(.*?)/(?:event|e)/(\d+)(?:[/?#].*)?", r"\1/export/timetable/\2.json"),
)


def fetch(url: str) -> Download:
    """As `download`, for a link to a programme."""
    export = export_of(url)
    is_sheet = re.match(_SHEETS, export) is not None
    try:
        fetched = download(export)
    except DaywiseError as error:
        if is_sheet and any(cause.values.get("status") in (401, 403) for cause in causes(error.message)):
            raise DaywiseError(SheetNotShared()) from None
        raise
    if is_page(fetched.content):
        if is_sheet:
            raise DaywiseError(SheetNotShared())
        if behind := _export_behind(export, fetched.content):
            exported = download(behind)
            return replace(exported, unsaved={**fetched.unsaved, **exported.unsaved})
    return _with_later_pages(export, fetched)


def export_of(url: str) -> str:
    """The address of the export, if the link alone tells it; else the link."""
    for pattern, export in _EXPORTS.items():
        if found := re.fullmatch(pattern, url):
            return found.expand(export)
    return url


def _export_behind(url: str, page: bytes) -> str:
    for sign, pattern, export in _HOSTED:
        if (found := re.fullmatch(pattern, url)) and re.search(sign, page):
            return found.expand(export)
    embedded = re.search(_SESSIONIZE.encode(), page)
    return export_of(embedded[0].decode()) if embedded else ""


def _with_later_pages(url: str, first: Download) -> Download:
    deadline = time.monotonic() + MAX_TOTAL_SECONDS
    pages = [_json(first.content)]
    seen = {url}
    size = len(first.content)
    oldest = first
    unsaved = dict(first.unsaved)
    while link := paging.next_link(pages[-1]):
        url = _on_same_origin(url, link)
        if url in seen:
            raise DaywiseError(PagesDiffer())
        if len(pages) == MAX_PAGES:
            raise DaywiseError(TooManyPages(MAX_PAGES))
        if time.monotonic() > deadline:
            raise DaywiseError(DownloadTooSlow(MAX_TOTAL_SECONDS))
        seen.add(url)
        page = download(url)
        unsaved |= page.unsaved
        size += len(page.content)
        check_size(size)
        pages.append(_json(page.content))
        if page.failure:
            oldest = page
    if len(pages) == 1:
        return first
    try:
        return replace(oldest, content=orjson.dumps(paging.joined(pages)), unsaved=unsaved)
    except orjson.JSONEncodeError:  # nested more deeply than it writes
        raise DaywiseError(PagesDiffer()) from None


def _on_same_origin(url: str, link: str) -> str:
    """The link in full. Behind a proxy a site often writes http for its own https, so the scheme stays as it was."""
    try:
        here = urlsplit(url)
        there = urlsplit(urljoin(url, link))
        if (there.hostname, there.port) == (here.hostname, here.port) and there.scheme in ("http", here.scheme):
            return there._replace(scheme=here.scheme, netloc=here.netloc).geturl()
    except ValueError:
        pass
    raise DaywiseError(NextPageElsewhere())


def _json(content: bytes) -> Any:
    try:
        return orjson.loads(content)
    except orjson.JSONDecodeError:
        return None
