"""What is wrong with a correction."""

from dataclasses import dataclass

from daywise.programme.messages import Message


@dataclass(frozen=True)
class NotACorrection(Message, kind="not-a-correction"):
    template = "{text!r} is not a correction such as 'Gala: meal=dinner'"
    text: str


@dataclass(frozen=True)
class NotCorrectable(Message, kind="not-correctable"):
    template = "there is no field {name!r} to correct; there are {known}"
    name: str
    known: tuple[str, ...]


@dataclass(frozen=True)
class BadValue(Message, kind="bad-value"):
    template = "{name} takes {takes}, not {value!r}"
    name: str
    value: str
    takes: str
