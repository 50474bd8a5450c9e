"""What a session takes from the objects, keys and headings around it, and where it finds a title if it has none."""

from collections.abc import Sequence
from typing import Any

from daywise.formats.programmes.readers.feeds.cells import TIMES, day_in, has_clock, has_day, is_opaque
from daywise.formats.programmes.readers.feeds.keys import PARTS, SESSIONS, is_reference, stem
from daywise.formats.programmes.readers.feeds.objects import Row, Session, is_time_key
from daywise.formats.values.details import parse_bool

_MAX_STAND_IN_TITLE = 120  # characters
OF_THE_EVENT = ("date", "timezone")
INHERITED = (*OF_THE_EVENT, "room", "building", "block", "state")
SLOT = ("start", "end", "duration")


def only(row: Row, *names: str) -> Row:
    return {name: row[name] for name in names if name in row}


def day_headed(item: Session) -> str:
    """The day of the items below, if this one is only a heading among them."""
    is_heading = "start" not in item.row and item.keys.keys() <= {"title", "id", "categories"}
    return day_in(item.row.get("title", "")[:80]) if is_heading else ""


def handed_down(own: Session, depth: int) -> Row:
    """The event's own venue, state and hours, at the top, are not its sessions'."""
    row = only(own.row, *(INHERITED if depth > 1 else OF_THE_EVENT))
    start = own.row.get("start", "")
    first_day = day_in(start)
    last_day = day_in(own.row.get("end") or own.row.get("end_date", ""))
    if first_day and last_day and first_day != last_day and not (has_clock(start) and depth > 1):
        return row
    if first_day:
        row.setdefault("date", first_day)
    if has_clock(start) and depth > 1:
        row |= {name: own.row.get(name, "") for name in SLOT}
        if "title" in own.row:
            row.setdefault("block", own.row["title"])
    return row


def cells_by_room(slot: dict[str, Any], rooms: Sequence[str]) -> list[Row]:
    """The titles in a slot that lists one for each room."""
    for key, value in slot.items():
        is_row = isinstance(value, list) and len(value) == len(rooms) > 1 and stem(key) in SESSIONS | {"cell", "title"}
        if is_row and all(isinstance(title, str | None) for title in value):
            return [{"title": title, "room": room} for title, room in zip(value, rooms, strict=True) if title]
    return []


def from_key(key: str, place: str) -> Row:
    """What a key says of the sessions under it, if it is a time, a day, or one of a map of the kind `place`."""
    if is_time_key(key):
        return {"start": key, "end": "", "duration": ""}
    if place:
        return {"block" if place == "track" else "room": key}
    day = "" if stem(key) in PARTS else day_in(key[:80])
    return {"date": day} if day else {}


def find_title(own: Session, activity: Session | None) -> None:
    """A showing has its activity's fields. Other sessions without a title go by their topic, text or speaker."""
    if activity and "start" in own.row:
        shared = {name: text for name, text in activity.row.items() if name not in TIMES}
        own.row = shared | own.row | only(shared, "id", "description")
        own.keys = activity.keys | own.keys
        return
    for key, text in own.others.items():
        if stem(key) in SESSIONS and not is_reference(key) and parse_bool(text) is None and not is_opaque(text):
            own.row["title"] = own.others.pop(key)  # as in "break: Lunch"
            return
    for name in ("plenary", "tags", "description", "abstract", "people"):  # "keynote" may be a flag or a title
        text = own.row.get(name, "")
        is_text = 0 < len(text) <= _MAX_STAND_IN_TITLE and parse_bool(text) is None
        if is_text and (name != "tags" or stem(own.keys[name]) == "topic"):
            own.row["title"] = text.rstrip(";").replace(";", ", ")
            if name != "people":
                del own.row[name]
            return


def is_vaguer(day: str, other: str) -> bool:
    """As "Thursday" and "2" are than "2027-07-22"."""
    return other[:4].isdecimal() and not (has_day(day) and any(map(str.isdecimal, day)) and not day.startswith("Day"))
