"""What a room's name says of it."""

import re
from dataclasses import replace

from daywise.programme import Room, fold

_FLOOR = re.compile(r"\b(?:decks?|floor|level|ebene) (-?\d\d?)\b|\b(\d\d?)(?:st|nd|rd|th) floor", re.IGNORECASE)
_PLATFORM = (
    r"online|virtual(?! reality)|virtuell|en ligne|en linea|remote|webinar|live ?stream"
    r"|zoom|airmeet|discord|jitsi|twitch|youtube|webex|google meet|(?:ms|microsoft) teams|bigbluebutton"
)
# The name must begin so and name no second place: "Hall A / Zoom" is a real room too.
_ONLINE = re.compile(rf"\W*(?:{_PLATFORM})\b(?!.*(?:[/+&]| and ))|https?://(?:[\w-]+\.)*(?:{_PLATFORM}|meet)\.")


def with_guesses(room: Room) -> Room:
    """With the floor of "Atrium, Deck 1", and online if it is called "Zoom 2"."""
    if floor := _FLOOR.search(room.name):
        room = replace(room, floor=int(floor[1] or floor[2]))
    return replace(room, online=True) if _ONLINE.match(fold(room.name)) else room
