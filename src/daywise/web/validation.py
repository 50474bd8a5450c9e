"""What is wrong with a request, in sentences of our own. Pydantic's are for programmers, and in English only."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from daywise.programme.messages import Message


@dataclass(frozen=True)
class _AboutField(Message):
    field: str


@dataclass(frozen=True)
class _BeyondLimit(_AboutField):
    limit: float


class NotJson(Message, kind="web.not-json"):
    template = "the request is not valid JSON"


class FieldMissing(_AboutField, kind="web.field-missing"):
    template = "“{field}” is missing"


class FieldUnknown(_AboutField, kind="web.field-unknown"):
    template = "there is no field “{field}”"


class NotWholeNumber(_AboutField, kind="web.not-whole-number"):
    template = "“{field}” has to be a whole number"


class NotNumber(_AboutField, kind="web.not-number"):
    template = "“{field}” has to be a number"


class NotYesOrNo(_AboutField, kind="web.not-yes-or-no"):
    template = "“{field}” has to be true or false"


class NotDate(_AboutField, kind="web.not-date"):
    template = "“{field}” has to be a date, such as 2027-07-23"


class NotTime(_AboutField, kind="web.not-time"):
    template = "“{field}” has to be a time of day, such as 14:30"


class NotDateAndTime(_AboutField, kind="web.not-date-and-time"):
    template = "“{field}” has to be a date with a time, such as 2027-07-23T14:30"


class CharacterNotAllowed(_AboutField, kind="web.character-not-allowed"):
    template = "“{field}” holds a character that is not allowed there"


class FieldEmpty(_AboutField, kind="web.field-empty"):
    template = "“{field}” cannot be empty"


class WrongKind(_AboutField, kind="web.wrong-kind"):
    template = "“{field}” is not the kind of value that belongs there"


class TextTooLong(_BeyondLimit, kind="web.text-too-long"):
    template = "“{field}” can have at most {limit} characters"


class ListTooLong(_BeyondLimit, kind="web.list-too-long"):
    template = "“{field}” can have at most {limit} entries"


class TooSmall(_BeyondLimit, kind="web.too-small"):
    template = "“{field}” has to be at least {limit}"


class TooLarge(_BeyondLimit, kind="web.too-large"):
    template = "“{field}” can be at most {limit}"


@dataclass(frozen=True)
class NotAChoice(_AboutField, kind="web.not-a-choice"):
    template = "“{field}” has to be one of: {choices}"
    choices: tuple[str, ...]


# By the type of Pydantic's error, or by the first word of it.
_PLAIN: dict[str, type[_AboutField]] = {
    "missing": FieldMissing,
    "extra_forbidden": FieldUnknown,
    "unexpected_keyword_argument": FieldUnknown,
    "string_pattern_mismatch": CharacterNotAllowed,
    "string_unicode": CharacterNotAllowed,
    "string_too_short": FieldEmpty,
    "too_short": FieldEmpty,
    "int": NotWholeNumber,
    "float": NotNumber,
    "finite_number": NotNumber,
    "bool": NotYesOrNo,
    "date": NotDate,
    "time": NotTime,
    "datetime": NotDateAndTime,
}
_LIMITED: dict[str, tuple[type[_BeyondLimit], str]] = {
    "string_too_long": (TextTooLong, "max_length"),
    "too_long": (ListTooLong, "max_length"),
    "greater_than_equal": (TooSmall, "ge"),
    "less_than_equal": (TooLarge, "le"),
}


def invalid_field(field: str, error_type: str, context: Mapping[str, Any]) -> Message:
    """From the `type` and `ctx` of one of Pydantic's errors."""
    if error_type == "json_invalid":
        return NotJson()
    if error_type in ("enum", "literal_error"):
        return NotAChoice(field, tuple(context["expected"].split("'")[1::2]))
    if error_type in _LIMITED:
        kind, limit = _LIMITED[error_type]
        return kind(field, context[limit])
    return _PLAIN.get(error_type, _PLAIN.get(error_type.partition("_")[0], WrongKind))(field)
