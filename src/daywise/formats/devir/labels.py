"""An event's categories and tags, from its own lists or from the tables that repeat them."""

import ast
from collections import defaultdict
from contextlib import suppress

from daywise.formats.devir.folder import Folder
from daywise.programme import SUBCATEGORY, DaywiseError

MAX_LIST_LENGTH = 20_000  # characters; Python's parser is not safe on longer ones


class Labels:
    """The data set knows a category or a tag by its link, which may or may not end in a slash."""

    def __init__(self, folder: Folder) -> None:
        self._names = {link.rstrip("/"): name for link, name in folder.rows("tag", "tag_link", "tag_name")}
        self._parents = {}
        for link, name, parent in folder.rows("category", "category_link", "category_name", "parent_link"):
            self._names[link.rstrip("/")] = name
            self._parents[link.rstrip("/")] = parent.rstrip("/")
        self._related = defaultdict(list)
        for kind in ("category", "tag"):
            for event, link in folder.rows(f"event-{kind}", "event_id", f"{kind}_link"):
                self._related[kind, event].append(link.rstrip("/"))

    def tags(self, event: str, cell: str) -> tuple[str, ...]:
        return tuple(self._names_by_link("tag", event, cell).values())

    def categories(self, event: str, cell: str) -> tuple[str, ...]:
        """Each subcategory joined to its main one, which is then not listed by itself."""
        names = self._names_by_link("category", event, cell)
        parents = {link: self._parents.get(link, link.rpartition("/")[0]) for link in names}
        categories = []
        for link, name in names.items():
            if link not in parents.values():
                main = names.get(parents[link]) or self._names.get(parents[link])
                categories.append(f"{main}{SUBCATEGORY}{name}" if main else name)
        return tuple(categories)

    def _names_by_link(self, kind: str, event: str, cell: str) -> dict[str, str]:
        own = {link.rstrip("/") or name: name for name, link in _parse_pairs(cell)}
        return own or {link: self._names.get(link, link) for link in self._related[kind, event]}


def _parse_pairs(cell: str) -> list[tuple[str, str]]:
    """A cell holds a Python list of [name, link] pairs."""
    if not cell:
        return []
    if len(cell) <= MAX_LIST_LENGTH:
        with suppress(ValueError, SyntaxError, TypeError, MemoryError, RecursionError):
            pairs = ast.literal_eval(cell)
            if isinstance(pairs, list) and all(isinstance(pair, list | tuple) for pair in pairs):
                return [(str(name), str(link)) for name, link in pairs]
    raise DaywiseError(f"{cell[:60]!r} is not a list of [name, link] pairs of up to {MAX_LIST_LENGTH:,} characters")
