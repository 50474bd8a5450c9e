"""Messages that say where another one applies. Each holds that one as its `cause`."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from daywise.programme import DaywiseError
from daywise.programme.messages import Message, Text


@dataclass(frozen=True)
class InFile(Message, kind="in-file"):
    template = "{name}: {cause}"
    name: str
    cause: Message


@dataclass(frozen=True)
class At(Message, kind="at"):
    """`where` is a place in a file, such as "row 3" or "event 12 (Welcome)"."""

    template = "{where}: {cause}"
    where: str
    cause: Message


@dataclass(frozen=True)
class InColumn(Message, kind="in-column"):
    template = "the {column} {cause}"
    column: str
    cause: Message


@dataclass(frozen=True)
class NoUsableEntry(Message, kind="no-usable-entry"):
    template = "it has no usable entry; {cause}"
    cause: Message


@dataclass(frozen=True)
class EntrySkipped(Message, kind="entry-skipped"):
    template = "skipped {cause}"
    cause: Message


@dataclass(frozen=True)
class EntriesSkipped(Message, kind="entries-skipped"):
    template = "skipped {cause}; and {others} more"
    cause: Message
    others: int


def causes(message: Message) -> Iterator[Message]:
    """The message, then its cause, and so on to the innermost."""
    yield message
    cause = message.values.get("cause")
    if isinstance(cause, Message):
        yield from causes(cause)


def commonest_cause(faults: Sequence[At]) -> At:
    """The first of these that has the kind of cause which most have."""
    counts = Counter(fault.cause.kind for fault in faults)
    return max(faults, key=lambda fault: counts[fault.cause.kind])


def as_message(cause: Message | Exception | str) -> Message:
    """The message of one of Daywise's errors; anything else, as its text."""
    if isinstance(cause, DaywiseError):
        return cause.message
    return cause if isinstance(cause, Message) else Text(str(cause))
