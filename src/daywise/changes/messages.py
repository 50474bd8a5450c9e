"""Why one of the organiser's changes does not apply to a version of the source."""

from dataclasses import dataclass
from datetime import datetime

from daywise.programme.messages import Message


class NoLongerListed(Message, kind="no-longer-listed"):
    template = "it is no longer in the programme"


@dataclass(frozen=True)
class PlacedOtherwise(Message, kind="placed-otherwise"):
    template = "the programme has since put it somewhere else: {room}, {opens:%a %d %H:%M}"
    room: str
    opens: datetime
