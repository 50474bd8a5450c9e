"""What an attendee has done lately: the steps that can be undone, and the requests that must not run again."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from daywise.formats.plans.messages import EncodedMessage
from daywise.programme import Pick, Wishes
from daywise.store.attendees.replanning import ReplanningState


@dataclass(frozen=True, slots=True)
class Step:
    """An action that can be undone. Its `id` is the version that it gave the account, and `about` names it."""

    id: int
    about: EncodedMessage


@dataclass(frozen=True, slots=True)
class History:
    """Read with every account, so it is small: what each step replaced is an `Undo` in a table of its own.

    Attributes:
        steps: The latest last.
        undone: The ids of the steps that were undone last.
        requests: By idempotency key, the id of the step that the request made, if any.
    """

    steps: tuple[Step, ...] = ()
    undone: tuple[int, ...] = ()
    requests: Mapping[str, int | None] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Undo:
    """What a step replaced.

    Attributes:
        picks: Only those that it touched, with None where there was none.
        name, consent: None unless it changed them.
        revision: The revision of the programme that `plan` was made for.
    """

    picks: Mapping[str, Pick | None]
    interests: tuple[str, ...]
    wishes: Wishes
    replanning: ReplanningState
    revision: int
    name: str | None = None
    consent: bool | None = None
    plan: bytes = b""

    def dump(self) -> bytes:
        """One line of JSON. The stored plan follows on the next, so that it need not be encoded again."""
        return _UNDO.dump_json(self, exclude={"plan"}) + b"\n" + self.plan

    @staticmethod
    def load(content: bytes) -> "Undo":
        head, _, plan = content.partition(b"\n")
        return replace(_UNDO.validate_json(head), plan=plan)


_UNDO = TypeAdapter(Undo)
