"""Knows an answer that is one of several pages, and joins the pages."""

from typing import Any

from daywise.formats.messages.feeds import LonePage, PagesDiffer
from daywise.formats.tables import column_key
from daywise.formats.values.json import as_object
from daywise.programme import DaywiseError

_HOLDERS = {"links", "meta", "paging", "pagination", "pageinfo", "page"}
_NEXT = {"next", "nexturl", "nextpage", "nextpageurl", "nextlink", "odatanextlink", "nextresturl"}
_MORE = {"nextpagetoken", "nextcursor", "hasmore", "hasmoreitems", "hasnext", "hasnextpage"}
_PREVIOUS = {"previous", "prev", "prevpageurl", "previousresturl"}
_PAGE_COUNTS = {"totalpages", "pagecount", "lastpage", "pages"}
_TOTALS = {"total", "count", "totalcount", "totalitems", "totalresults"}
_PAGE_SIZES = {"perpage", "pagesize", "limit"}


def _marks(page: Any) -> dict[str, Any]:
    """What the page says of itself, at its top or in an object such as "links"."""
    marks = {column_key(key): value for key, value in as_object(page).items()}
    for holder in _HOLDERS & marks.keys():
        inner = as_object(marks[holder])
        marks |= {column_key(key): value for key, value in (inner | as_object(inner.get("pagination"))).items()}
    links = {key: value.get("href") for key, value in marks.items() if isinstance(value, dict)}
    return {key: value for key, value in (marks | links).items() if value and isinstance(value, str | int)}


def next_link(page: Any) -> str:
    """The address of the next page, which may be relative; empty if there is none."""
    marks = _marks(page)
    links = (str(marks[key]) for key in sorted(_NEXT & marks.keys()))
    return next((link for link in links if "/" in link or "?" in link), "")


def check_whole(document: Any) -> None:
    """Refuses a page that has others before or after it."""
    marks = _marks(document)

    def most(keys: set[str]) -> int:
        return max((number for key in keys if isinstance(number := marks.get(key), int)), default=0)

    has_neighbour = not marks.keys().isdisjoint(_NEXT | _MORE | _PREVIOUS)
    if has_neighbour or most(_PAGE_COUNTS) > 1 or most(_TOTALS) > most(_PAGE_SIZES) > 0:
        raise DaywiseError(LonePage())


def joined(pages: list[Any]) -> dict[str, Any]:
    """One document with the lists of all the pages, from the first to the last, and nothing about pages."""
    if not _PREVIOUS.isdisjoint(_marks(pages[0])):
        raise DaywiseError(LonePage())
    about_pages = _HOLDERS | _NEXT | _MORE | _PREVIOUS | _PAGE_COUNTS | _TOTALS
    whole = {key: value for key, value in pages[0].items() if column_key(key) not in about_pages}
    for page in pages[1:]:
        if not _extend(whole, page, depth=3):
            raise DaywiseError(PagesDiffer())
    return whole


def _extend(whole: Any, page: Any, depth: int) -> bool:
    """Adds the page's lists to those in the same places. False if it has none."""
    if isinstance(whole, list) and isinstance(page, list):
        whole += page
        return True
    shared = as_object(whole).keys() & as_object(page).keys() if depth else ()
    extended = [_extend(whole[key], page[key], depth - 1) for key in shared]
    return any(extended)
