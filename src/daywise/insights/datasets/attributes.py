"""Checks a data set for the attributes that the 2019 paper requires (its section 2.2 and Table 1)."""

from collections.abc import Sequence
from dataclasses import dataclass

from daywise.programme import Crowd


@dataclass(frozen=True, slots=True)
class Attribute:
    """Something that research needs of a data set. `count` of `total` things of a `kind` have it."""

    name: str
    needed_for: str
    count: int
    total: int
    kind: str

    @property
    def verdict(self) -> str:
        """Whether the data set has it: "yes", "partly" or "no"."""
        if not self.count:
            return "no"
        return "yes" if self.count == self.total else "partly"


def check_attributes(editions: Sequence[Crowd]) -> tuple[Attribute, ...]:
    """Each attribute, counted over all editions. Fillers are left out."""
    activities = [activity for crowd in editions for activity in crowd.programme.activities if not activity.filler]
    showings = [showing for activity in activities for showing in activity.showings]
    rooms = [room for crowd in editions for room in crowd.programme.rooms]

    def having(name: str, needed_for: str, kind: str, flags: Sequence[object]) -> Attribute:
        return Attribute(name, needed_for, sum(map(bool, flags)), len(flags), kind)

    return (
        having("Time windows", "itineraries", "showings", [showing.closes > showing.opens for showing in showings]),
        having("Coordinates", "both", "rooms", [room.latitude is not None for room in rooms]),
        having("Service time", "itineraries", "showings", [showing.duration for showing in showings]),
        having("Categories", "both", "activities", [activity.categories for activity in activities]),
        having("History of picks", "both", "editions", [len(crowd.who) for crowd in editions]),
        having("Locations", "both", "showings", [showing.room for showing in showings]),
        having("Descriptions", "both", "activities", [activity.description for activity in activities]),
        having("Service time shorter than the window", "optional", "showings", [s.drop_in for s in showings]),
        having("Friends", "optional", "editions", [crowd.friends for crowd in editions]),
        having("Prices", "optional", "activities", [activity.price is not None for activity in activities]),
        having("Age limits", "optional", "activities", [activity.min_age is not None for activity in activities]),
    )
