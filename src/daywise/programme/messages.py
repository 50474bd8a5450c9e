"""What the core has to say (a reason, an obstacle, a note, the cause of an error), as data rather than as a sentence.

Each kind of message is a frozen dataclass of plain values, so it can be compared, stored and translated. The command,
the API and the pages put it into words. `str()` gives the English, which is also what Python users print.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

# What a template can ask for after a colon, besides Python's own formats.
SENTENCE = "sentence"  # a message, with a capital and a full stop
LINES = "lines"  # a tuple, each item on a line of its own
QUOTED = "quoted"  # a tuple of texts, as in 'bees' and 'comets'


@dataclass(frozen=True)
class Message:
    """The base of all kinds: `class Liked(Message, kind="liked")`, with a `template` that names its fields.

    A `kind` is stored with plans, so it never changes. A field holds what JSON can: text, a number, a date or a time,
    another message, or a tuple of those. `formats.plans.messages` writes and reads them.
    """

    kinds: ClassVar[dict[str, type["Message"]]] = {}  # every kind that has been defined, for reading stored ones
    kind: ClassVar[str]
    template: ClassVar[str]
    singular: ClassVar[str] = ""  # the template for when the field `count` is 1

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

    @property
    def parts(self) -> dict[str, Any]:
        """What the template's placeholders stand for, in any language."""
        return self.values

    def __str__(self) -> str:
        parts = {name: _Listed(part) if isinstance(part, tuple) else part for name, part in self.parts.items()}
        template = self.singular if self.singular and parts["count"] == 1 else self.template
        return template.format_map(parts)

    def __format__(self, specification: str) -> str:
        return sentence(self) if specification == SENTENCE else format(str(self), specification)


@dataclass(frozen=True)
class Text(Message, kind="text"):
    """Words that come from outside, such as the reasons of somebody's own scorer. They are shown as they are."""

    template = "{text}"
    text: str

    def __bool__(self) -> bool:
        return bool(self.text)


class _Listed(tuple[object, ...]):
    def __format__(self, specification: str) -> str:
        if specification == LINES:
            return "".join(f"\n  {item}" for item in self)
        if specification == QUOTED:
            return " and ".join(f"'{item}'" for item in self)
        if specification:  # such as the weekday, which several dates can share
            return ", ".join(dict.fromkeys(format(item, specification) for item in self))
        return ", ".join(map(str, self))


def sentence(said: Message | Exception | str) -> str:
    """With a capital and a full stop. Messages are written without, so that they can follow "error: "."""
    text = str(said)
    return text[:1].upper() + text[1:] + ("" if text.endswith((".", "?")) else ".")
