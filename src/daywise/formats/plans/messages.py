"""Any `Message` as JSON and back. The JSON describes itself, so a new kind of message needs no code here."""

from datetime import date, datetime, time, timedelta
from importlib import import_module
from typing import Any

import numpy as np

from daywise.programme import DaywiseError
from daywise.programme.messages import Message

EncodedMessage = dict[str, Any]
"""`{"kind": "liked", ...}`, with the message's fields under their names."""

PACKAGES_WITH_KINDS = ("daywise.planning", "daywise.scoring")
"""Importing these defines every kind that a plan can hold. They are heavy, so that waits until a kind is missing."""

# A datetime is also a date, so it comes first.
_ISO_TYPES: dict[str, type[date] | type[time]] = {"datetime": datetime, "date": date, "time": time}


def encode(message: Message) -> EncodedMessage:
    return {"kind": message.kind, **{name: _encode_value(value) for name, value in message.values.items()}}


def decode(encoded: EncodedMessage) -> Message:
    values = {name: _decode_value(value) for name, value in encoded.items() if name != "kind"}
    return _class_of(encoded["kind"])(**values)


def _class_of(kind: str) -> type[Message]:
    if kind not in Message.kinds:
        for package in PACKAGES_WITH_KINDS:
            import_module(package)
    if kind not in Message.kinds:
        raise DaywiseError(f"this plan holds a message of an unknown kind, {kind!r}; upgrade Daywise to read it")
    return Message.kinds[kind]


def _encode_value(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, Message):
        return encode(value)
    if isinstance(value, tuple):
        return [_encode_value(item) for item in value]
    if isinstance(value, timedelta):
        return {"seconds": value.total_seconds()}
    for name, iso_type in _ISO_TYPES.items():
        if isinstance(value, iso_type):
            return {name: value.isoformat()}
    raise TypeError(f"a message cannot hold a {type(value).__name__}")


def _decode_value(value: Any) -> object:
    if isinstance(value, list):
        return tuple(_decode_value(item) for item in value)
    if not isinstance(value, dict):
        return value
    if "kind" in value:
        return decode(value)
    [(name, content)] = value.items()
    return timedelta(seconds=content) if name == "seconds" else _ISO_TYPES[name].fromisoformat(content)
