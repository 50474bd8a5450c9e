"""Tells a table of picks from another app's export of stars, and hands it to the reader for that."""

from daywise.formats.files import HEAD_BYTES, Location, Upload, name_of, opened
from daywise.formats.limits import MAX_CROWD_BYTES
from daywise.formats.picks.crowds import read_pick_table
from daywise.formats.picks.stars import GIGGITY, MAX_STAR_BYTES, holds_stars, parse_stars
from daywise.programme import Attendee, Crowd, Programme


def read_picks(location: Location, programme: Programme) -> Crowd:
    """A table of everyone's picks; or another app's export of stars, as the picks of the one attendee "you"."""
    if isinstance(location, str) and GIGGITY.match(location):
        location = Upload(location.encode(), "the Giggity link")
    with opened(location, MAX_CROWD_BYTES) as stream:
        head = stream.read(HEAD_BYTES)
        if holds_stars(head):
            picks = parse_stars(head + stream.read(MAX_STAR_BYTES), programme)
            return Crowd.of(programme, [Attendee(picks=tuple(picks))])
        stream.seek(0)
        return read_pick_table(stream, name_of(location), programme)
