"""What the ids in a feed stand for: its rooms, people, tracks and sessions, wherever it lists them."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from typing import Any

from daywise.formats.programmes.readers.feeds.keys import SESSIONS, SHOWINGS, Keys, stem
from daywise.formats.tables import column_key

_ID_KEYS = {"id", "uuid", "guid", "uid", "code", "key", "slug", "pk", "tag", "value", "url", "uri", "resourceuri"}
_LINKED_FIELDS = {"room", "building", "people", "moderators", "block", "categories", "tags", "date"}
_MIN_STEM = 4  # letters
_MAX_DEPTH = 4  # lists of rooms and people stand near the top


class References:
    """Looks an id up in the list that its key names ("roomId" in "rooms"), else in one of the same kind."""

    def __init__(self, document: Any, keys: Keys) -> None:
        self._keys = keys
        self._lists: list[tuple[str, Any]] = list(_lists(document, _MAX_DEPTH))
        self._table = cache(lambda key: self._table_of(stem(key), self._kind(key)))
        self._table_of = cache(self._build_table)

    def resolved(self, key: str, value: Any) -> Any:
        """The value, with each id in it replaced by what that stands for."""
        table = self._table(key)
        if not table:
            return value
        if isinstance(value, list):
            return [_look_up(table, item) for item in value]
        return _look_up(table, value)

    def _kind(self, key: str) -> str:
        if stem(key) in SESSIONS:
            return "sessions"
        if stem(key) in SHOWINGS:
            return "showings"
        field = self._keys.field(key)
        return field if field in _LINKED_FIELDS else ""

    def _build_table(self, word: str, kind: str) -> dict[str, Any]:
        if not kind:  # only a map or list that is named after the key, as "blokken" is after "blok"
            plurals = (pair for pair in self._lists if len(word) >= _MIN_STEM and stem(pair[0]).startswith(word))
            found = next((_by_id(name, items) for name, items in plurals), {})
            return {id: item for id, item in found.items() if self._has_start(item)}
        named = [(name, items) for name, items in self._lists if stem(name) == word]
        akin = [(name, items) for name, items in self._lists if self._kind(name) == kind or name == "@graph"]
        table: dict[str, Any] = {}
        for name, items in reversed(named or akin):  # so that the first list has the last word
            table |= _by_id(name, items)
        return table

    def _has_start(self, item: Any) -> bool:
        return isinstance(item, dict) and "start" in self._keys.fields(tuple(item))


def _lists(node: Any, depth: int) -> Iterator[tuple[str, Any]]:
    """The lists and maps near the top of the document, each with its key."""
    if isinstance(node, list) and len(node) == 1:
        node = node[0]
    if not depth or not isinstance(node, dict):
        return
    for key, value in node.items():
        if isinstance(value, list | dict):
            yield key, value
            if stem(key) not in SESSIONS - {"event", "program", "programme"} and not key[:1].isdecimal():
                yield from _lists(value, depth - 1)


def _by_id(name: str, items: Any) -> dict[str, Any]:
    if isinstance(items, dict):
        is_one_object = not {"id", "name", "title"}.isdisjoint(items)
        return {} if is_one_object else {key: item for key, item in items.items() if isinstance(item, dict | str)}
    is_id = cache(lambda key: column_key(key) in _ID_KEYS or column_key(key) == f"{stem(name)}id")
    by_key: dict[str, dict[str, Any]] = defaultdict(dict)
    for item in items:
        for key, value in item.items() if isinstance(item, dict) and len(item) > 1 else ():
            if is_id(key) and isinstance(value, str | int):
                by_key[key].setdefault(str(value), item)
    table: dict[str, Any] = {}
    for key in sorted(by_key, key=lambda key: key == "id"):  # so that "id" has the last word
        table |= by_key[key]
    return table


def _look_up(table: dict[str, Any], value: Any) -> Any:
    if isinstance(value, dict) and value.keys() <= {"id", "@id", "type", "@type"}:
        return table.get(str(value.get("id", value.get("@id"))), value)
    return table.get(str(value), value) if isinstance(value, str | int) else value
