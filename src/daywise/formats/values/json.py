"""Parses JSON, and reads values whose shape cannot be trusted."""

from typing import Any

import orjson

from daywise.formats.messages.faults import DamagedJson
from daywise.programme import DaywiseError


def parse_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise DaywiseError(DamagedJson(error.lineno, error.colno, error.msg)) from None


def as_list(value: Any) -> list[Any]:
    """The items of what should be a list; a lone value counts as one."""
    if isinstance(value, list):
        return value
    return [] if value is None else [value]


def as_object(value: Any) -> dict[str, Any]:
    """What should be an object; anything else has no fields."""
    return value if isinstance(value, dict) else {}
