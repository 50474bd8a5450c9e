"""Short ways to write small programmes."""

from datetime import UTC, date, datetime, timedelta

from daywise.programme import Activity, Clock, Programme, Showing

DAY = date(2027, 7, 23)


def at(clock, day=0):
    hour, minute = map(int, clock.split(":"))
    return datetime(DAY.year, DAY.month, DAY.day, tzinfo=UTC) + timedelta(days=day, hours=hour, minutes=minute)


def showing(span, room="A", minutes=None, day=0):
    """From "10:00-11:00"; with `minutes`, a drop-in."""
    opens, closes = (at(clock, day) for clock in span.split("-"))
    return Showing(room, opens, closes, timedelta(minutes=minutes) if minutes else closes - opens)


def activity(name, *showings, **fields):
    return Activity(name, fields.pop("title", name), showings, **fields)


def programme(*activities, **fields):
    return Programme("Test", Clock("UTC"), activities, **fields)
