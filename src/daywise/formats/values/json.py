"""JSON of any shape."""

from typing import Any

import orjson

from daywise.programme import DaywiseError


def parse_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise DaywiseError(f"line {error.lineno}, column {error.colno}: damaged JSON ({error.msg})") from None


def as_list(value: Any) -> list[Any]:
    """The items of what should be a JSON list; a lone value counts as one."""
    return value if isinstance(value, list) else [] if value is None else [value]


def as_object(value: Any) -> dict[str, Any]:
    """What should be a JSON object; anything else has no fields."""
    return value if isinstance(value, dict) else {}
