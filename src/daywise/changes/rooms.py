"""Which room of a new version is which of the old. Rooms have only names, so their showings have to tell."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from difflib import SequenceMatcher

from daywise.programme.lookup import MAX_COMPARED_NAME, fold
from daywise.programme.model import Programme

MIN_NAME_SIMILARITY = 0.8  # a slip of the pen, but not "Hall North" for "Hall West"


def replaced_rooms(old: Programme, new: Programme) -> dict[str, str]:
    """Each room that falls out of use, with the newly used one that takes most of its showings. Ids must be lasting."""
    used_before = {listed.showing.room for listed in old.showings.values()} | {""}
    used_now = {listed.showing.room for listed in new.showings.values()} | {""}
    destinations: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for id, (_, showing) in old.showings.items():
        if showing.room not in used_now and id in new.showings:
            destinations[showing.room][new.showings[id].showing.room] += 1
    heirs = {}
    for name, counts in destinations.items():
        [(heir, count)] = counts.most_common(1)
        if heir not in used_before and 2 * count > counts.total():
            heirs[name] = heir
    return heirs


def renamed_rooms(old: Programme, new: Programme) -> dict[str, str]:
    """Those of `replaced_rooms` whose new name is a correction of the old."""
    return {name: heir for name, heir in replaced_rooms(old, new).items() if name_one_room(name, heir)}


def name_one_room(one: str, other: str) -> bool:
    """Whether two names differ only by a slip, or in what follows the name proper, as in "Lounge, Deck 2"."""
    first = name_proper(one)
    second = name_proper(other)
    if first == second:
        return True
    if _labels(first) != _labels(second):
        return False
    if set(first) <= set(second) or set(second) <= set(first):
        return True
    return SequenceMatcher(None, " ".join(first), " ".join(second)).ratio() >= MIN_NAME_SIMILARITY


def with_room_names(programme: Programme, names: Mapping[str, str]) -> Programme:
    """Only the programme's rooms and walks, under their new names."""
    rooms = {room.name: room for room in programme.rooms if room.name not in names}
    for room in programme.rooms:
        if room.name in names:
            rooms.setdefault(names[room.name], replace(room, name=names[room.name]))
    travel = {(names.get(a, a), names.get(b, b)): minutes for (a, b), minutes in programme.travel.items()}
    return replace(programme, activities=(), rooms=tuple(rooms.values()), travel=travel)


def name_proper(name: str) -> list[str]:
    """The words of a room's name up to a comma or a bracket, after which comes where it is."""
    proper = re.split(r"[,(]", name[:MAX_COMPARED_NAME])[0]
    return re.findall(r"\d+|[^\W\d]+", fold(proper) or fold(name)) or [name]


def _labels(words: list[str]) -> list[str]:
    """Numbers and single letters, which are all that tells "Hall A" from "Hall B"."""
    return [word for word in words if word.isdigit() or len(word) == 1]
