"""Writing then reading changes nothing."""

import csv
import io
from datetime import UTC, datetime, time, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from daywise.formats import (
    Upload,
    dump_programme,
    load_programme,
    parse_programme,
    write_programme,
    write_rooms,
    write_travel,
)
from daywise.programme import Activity, Clock, DaywiseError, Programme, Room, Showing

pieces = st.sampled_from([*"ab=+-@'\",;é<>&#1\\", " ", "<p>", "&amp;", "title", "日本"])
lines = st.lists(pieces, min_size=1, max_size=5).map(lambda parts: " ".join("".join(parts).split())).filter(bool)
lists = st.lists(lines.filter(lambda text: ";" not in text), max_size=2, unique=True).map(tuple)
CLOCK_CHANGE = datetime(2027, 10, 31, tzinfo=UTC)


@st.composite
def programmes(draw):
    changes = draw(st.sampled_from([(), ((CLOCK_CHANGE + timedelta(hours=3), "Europe/London"),)]))
    clock = Clock("Europe/Berlin", changes, draw(st.sampled_from([time(0), time(5)])))
    position = st.sampled_from([(None, None), (50.812, -4.125), (1e-05, 0.0)])
    rooms = [
        Room(
            name,
            *draw(position),
            draw(st.none() | st.integers(-2, 9)),
            draw(st.just("") | lines),
            draw(st.none() | st.integers(0, 5000)),
        )
        for name in draw(st.lists(lines, min_size=2, max_size=3, unique=True))
    ]

    def showing():
        opens, length = CLOCK_CHANGE + timedelta(minutes=draw(st.integers(-300, 300))), draw(st.integers(1, 600))
        times = map(clock.local, (opens, opens + timedelta(minutes=length)))
        room = draw(st.sampled_from(["", *(room.name for room in rooms)]))
        return Showing(room, *times, timedelta(minutes=draw(st.integers(1, length))), draw(st.just("") | lines))

    activities = [
        Activity(
            id,
            draw(lines),
            tuple(showing() for _ in range(draw(st.integers(1, 2)))),
            "\n".join(draw(st.lists(lines, max_size=2))),
            *(draw(lists) for _ in range(3)),
            block=draw(st.just("") | lines),
            price=draw(st.sampled_from([None, 0, 7.5, 1200, 1.125])),
            min_age=draw(st.none() | st.integers(0, 99)),
            recorded=draw(st.none() | st.booleans()),
            filler=draw(st.booleans()),
        )
        for id in draw(st.lists(lines, min_size=1, max_size=3, unique=True))
    ]
    return Programme(draw(lines), clock, tuple(activities), tuple(rooms), {(rooms[0].name, rooms[1].name): 2.125})


@given(programmes())
def test_write_then_read_is_the_identity_and_holds_no_formula(programme):
    tables = []
    for write in (write_programme, write_rooms, write_travel):
        write(text := io.StringIO(), programme)
        tables.append(Upload(text.getvalue().encode(), "table.csv"))
    assert not any(
        cell.startswith(tuple("=+-@")) for row in csv.reader(io.StringIO(tables[0].content.decode())) for cell in row
    )
    assert parse_programme(tables[0].content, "table.csv", rooms=tables[1], travel=tables[2]) == programme
    assert load_programme(dump_programme(programme)) == programme


def test_the_first_stored_version_still_loads():
    stored = (
        b'{"daywise":1,"title":"T","clock":{"zone":"UTC","changes":[],"day_change":"05:00:00"},"activities":[{"id":"a",'
        b'"title":"A","showings":[{"room":"","opens":"2027-07-23T10:00:00+00:00","closes":"2027-07-23T11:00:00+00:00",'
        b'"duration":600.0,"uid":""}],"categories":[],"tags":[],"people":["Ada"]}],"rooms":[],"travel":[],"skipped":[]}'
    )
    assert load_programme(stored).activities[0].showings[0].duration == timedelta(minutes=10)
    with pytest.raises(DaywiseError, match="later release"):
        load_programme(stored.replace(b'"daywise":1', b'"daywise":2'))
