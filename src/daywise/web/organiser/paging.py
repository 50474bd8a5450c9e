"""Searches a long list and cuts it into pages, as a request's query asks."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar
from urllib.parse import urlencode

from daywise.programme import fold

Row = TypeVar("Row")
MAX_SEARCH_LENGTH = 100


@dataclass(frozen=True, slots=True)
class Listing(Generic[Row]):
    """One page of a long list.

    Attributes:
        first: The position of its first row among the `total` that match the search.
        earlier, later: Links to the pages beside it, or empty.
    """

    rows: Sequence[Row]
    first: int
    total: int
    earlier: str
    later: str


def search_of(query: Mapping[str, str]) -> str:
    return query.get("q", "")[:MAX_SEARCH_LENGTH].strip()


def paginate(
    query: Mapping[str, str], name: str, rows: Iterable[Row], text: Callable[[Row], str], size: int
) -> Listing[Row]:
    """Of the rows whose text holds every word of the search, `size` from the position that the query has as `name`."""
    search = search_of(query)
    words = fold(search).split()

    def matches(row: Row) -> bool:
        folded = fold(text(row))
        return all(word in folded for word in words)

    kept = {"of": query["of"]} if "of" in query else {}  # which proposal a preview shows

    def link(position: int) -> str:
        return f"?{urlencode({**kept, 'q': search, name: position})}#{name}"

    found = [row for row in rows if not words or matches(row)]
    first = _position(query.get(name, ""), len(found))
    return Listing(
        rows=found[first : first + size],
        first=first,
        total=len(found),
        earlier=link(max(0, first - size)) if first > 0 else "",
        later=link(first + size) if first + size < len(found) else "",
    )


def _position(asked: str, total: int) -> int:
    """The start of the list, unless `asked` is a position within it."""
    if re.fullmatch("[0-9]{1,9}", asked) and int(asked) < total:
        return int(asked)
    return 0
