"""Parses JSON as sites really serve it, scripts that hold data, YAML, and the data in web pages. Nothing is run."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from daywise.formats.messages.faults import DamagedVariable, NestedTooDeeply
from daywise.formats.messages.feeds import DamagedYaml, TooManyValues
from daywise.formats.values.json import as_list, as_object, parse_json
from daywise.programme import DaywiseError

MAX_DEPTH = 64  # real feeds nest under ten deep
MAX_REPEATED_VALUES = 500_000  # a few lines of aliases or ids can stand for billions
_TEXT_PER_VALUE = 20  # characters: towards that limit, a long text counts as many values
MAX_VARIABLES = 100
_ASSIGNMENT = re.compile(
    r"(?:^|(?<=[;/]))[ \t]*+(?:export\s+)?(?:(?:var|let|const)\s+|\w++\.)?(\w++)"
    r"(?:(?<=default)|(?::[^=\n]{1,80}+)?[ \t]*+=)\s*+(?=[\[{])",
    re.MULTILINE,
)
_CALLBACK = re.compile(r"\s*[\w.$]+\(\s*(?=[\[{])")
_BETWEEN_VALUES = re.compile(r"[\s;,]*")
_LINKED_DATA = re.compile(rb"<script[^<>]{0,200}ld\+json[^<>]{0,200}>([^<]*+(?:<(?!/?script)[^<]*+)*+)", re.IGNORECASE)
_YAML_WORDS = {"": None, "~": None, "null": None, "true": True, "false": False}


def parse_data(text: str) -> Any:
    """JSON; several values in a row, as a list; a callback's argument; or a script's variables, by name."""
    if callback := _CALLBACK.match(text):
        text = text[callback.end() :].rstrip("); \r\n")
    try:
        return parse_json(text)
    except DaywiseError:
        with suppress(ValueError, RecursionError):
            values = list(_json_values(text.strip()))
            return values[0] if len(values) == 1 else values
        with suppress(ValueError):
            return _literal(text, whole=True)
        if variables := _variables(text):
            return variables
        raise


def _json_values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(strict=False)  # which lets control characters through
    position = 0
    while position < len(text):
        value, position = decoder.raw_decode(text, position)
        yield value
        if gap := _BETWEEN_VALUES.match(text, position):
            position = gap.end()


def _literal(text: str, whole: bool) -> Any:
    """The JavaScript value that the text begins with: it may have comments, bare keys and trailing commas."""
    import pyjson5

    try:
        return pyjson5.decode(text, maxdepth=MAX_DEPTH, some=not whole)
    except pyjson5.Json5Exception as error:
        raise ValueError(error.message) from None


def _variables(script: str) -> dict[str, Any]:
    variables = {}
    for assignment in islice(_ASSIGNMENT.finditer(script), MAX_VARIABLES):
        name = assignment[1]
        try:
            variables[name] = _literal(script[assignment.end() :], whole=False)
        except ValueError as error:
            raise DaywiseError(DamagedVariable(name, str(error)[:200])) from None
    return variables


def linked_events(page: bytes) -> list[Any]:
    """The blocks of JSON-LD in a web page, if they hold more than the one schema.org event that the page is about."""
    blocks = [block for block in _LINKED_DATA.findall(page) if b'"startDate"' in block]
    if sum(block.count(b'"startDate"') for block in blocks) < 2:
        return []
    return [item for block in blocks for item in as_list(parse_data(block.decode()))]


def parse_yaml(text: str) -> Any:
    """Scalars stay text, because YAML's own types would make 630 of 10:30. Several documents become a list."""
    import yaml

    builder = _YamlBuilder()
    try:
        for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
            if isinstance(event, yaml.ScalarEvent):
                value = event.value if event.style else _YAML_WORDS.get(event.value, event.value)
                builder.add(value, event.anchor)
            elif isinstance(event, yaml.AliasEvent):
                builder.repeat(event.anchor or "")
            elif isinstance(event, yaml.CollectionStartEvent):
                builder.open(event.anchor)
            elif isinstance(event, yaml.CollectionEndEvent):
                builder.close(as_mapping=isinstance(event, yaml.MappingEndEvent))
    except yaml.YAMLError as error:
        raise DaywiseError(DamagedYaml(" ".join(str(error).replace('in "<unicode string>",', "at").split()))) from None
    documents = [document for document in builder.items if document is not None]
    return documents[0] if len(documents) == 1 else documents


class _YamlBuilder:
    """Builds values from the parser's events, and counts what aliases stand for. PyYAML's loaders have no limits."""

    def __init__(self) -> None:
        self.items: list[Any] = []
        self._outer: list[tuple[list[Any], str | None, int]] = []
        self._anchors: dict[str, tuple[Any, int]] = {}
        self._values = 0
        self._aliased = 0

    def add(self, value: Any, anchor: str | None, since: int | None = None) -> None:
        """`since` is the count of values at which a collection began."""
        since = self._values if since is None else since
        self.items.append(value)
        self._values += 1 + (len(value) // _TEXT_PER_VALUE if isinstance(value, str) else 0)
        if anchor:
            self._anchors[anchor] = value, self._values - since

    def repeat(self, anchor: str) -> None:
        if anchor not in self._anchors:
            raise DaywiseError(DamagedYaml(f"*{anchor[:40]} is not defined"))
        value, size = self._anchors[anchor]
        self.items.append(value)
        self._values += size
        self._aliased += size
        if self._aliased > MAX_REPEATED_VALUES:
            raise DaywiseError(TooManyValues(MAX_REPEATED_VALUES))

    def open(self, anchor: str | None) -> None:
        if len(self._outer) == MAX_DEPTH:
            raise DaywiseError(NestedTooDeeply(MAX_DEPTH))
        self._outer.append((self.items, anchor, self._values))
        self.items = []

    def close(self, as_mapping: bool) -> None:
        value = _mapping(self.items) if as_mapping else self.items
        self.items, anchor, since = self._outer.pop()
        self.add(value, anchor, since)


def _mapping(items: list[Any]) -> dict[str, Any]:
    mapping = {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}
    for merged in as_list(mapping.pop("<<", None)):
        mapping = as_object(merged) | mapping
    return mapping
