"""What the core has to say (a reason, an obstacle, a note, the cause of an error), as data rather than as a sentence.

Each kind of message is a frozen dataclass of plain values, so it can be compared, stored and translated. The command,
the API and the pages put it into words. `str()` gives the English, which is also what Python users print.
"""

from dataclasses import dataclass
from typing import Any, ClassVar


@dataclass(frozen=True)
class Message:
    """The base of all kinds: `class Liked(Message, kind="liked")`, with a `template` that names its fields.

    A `kind` is stored with plans, so it never changes. A field holds what JSON can: text, a number, a date or a time,
    another message, or a tuple of those. `formats.plans.messages` writes and reads them.
    """

    kinds: ClassVar[dict[str, type["Message"]]] = {}  # every kind that has been defined, for reading stored ones
    kind: ClassVar[str]
    template: ClassVar[str]

    def __init_subclass__(cls, kind: str = "") -> None:
        if not kind:
            return
        if kind in Message.kinds:
            raise TypeError(f"two kinds of message are called {kind!r}")
        cls.kind = kind
        Message.kinds[kind] = cls

    @property
    def values(self) -> dict[str, Any]:
        """The fields, by name."""
        names: tuple[str, ...] = self.__match_args__  # as `dataclasses.fields`, but several times as fast
        return {name: getattr(self, name) for name in names}

    def __str__(self) -> str:
        return self.template.format_map({name: _listed(value) for name, value in self.values.items()})

    def __format__(self, specification: str) -> str:
        return format(str(self), specification)


@dataclass(frozen=True)
class Text(Message, kind="text"):
    """Words that come from outside, such as the reasons of somebody's own scorer. They are shown as they are."""

    template = "{text}"
    text: str

    def __bool__(self) -> bool:
        return bool(self.text)


def _listed(value: object) -> object:
    return ", ".join(map(str, value)) if isinstance(value, tuple) else value


def sentence(said: Message | Exception | str) -> str:
    """With a capital and a full stop. Messages are written without, so that they can follow "error: "."""
    text = str(said)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
