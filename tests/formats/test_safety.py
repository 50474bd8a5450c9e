"""Damaged and oversized files, and the promise that writing then reading changes nothing."""

import csv
import io
import zipfile
from contextlib import suppress
from datetime import UTC, datetime, time, timedelta

import orjson
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from samples import SAMPLES, calendar, event, frab, workbook

from daywise.formats import (
    Upload,
    dump_programme,
    example,
    limits,
    load_programme,
    parse_programme,
    parse_stars,
    write_programme,
    write_rooms,
    write_travel,
)
from daywise.programme import Activity, Clock, DaywiseError, Programme, Room, Showing

SCRAPS = [
    b"",
    b"\n",
    b'"',
    b"\x00",
    b"\xff",
    b"9" * 30,
    b"-1",
    b"0",
    b"<",
    b"&",
    b";",
    b",",
    b":",
    b"9999",
    b"\xc2\xb2",
]
VALUES = [None, True, -1, 1e308, "", "x", "9999-12-31T23:59:59-23:00", "0001-01-01", [], [None], [[]], {}, {"name": 1}]


def survives(content):
    with suppress(DaywiseError):
        assert parse_programme(content, "damaged", timezone="Europe/Berlin").days


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=120)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 2, 5, 10**6]), st.sampled_from(SCRAPS)), max_size=3))
def test_damaged_bytes_give_an_error_or_a_programme(name, wounds):
    content = SAMPLES[name]
    for share, length, scrap in wounds:
        at = int(share * len(content))
        content = content[:at] + scrap + content[at + length :]
    survives(content)


def mutants(value):
    yield from VALUES
    if isinstance(value, dict):
        yield from (value | {key: mutant} for key in value for mutant in mutants(value[key]))
    elif isinstance(value, list):
        yield from ([mutant] for item in value for mutant in mutants(item))


@pytest.mark.parametrize("name", [name for name, content in SAMPLES.items() if content[0] in b"[{"])
def test_json_of_the_wrong_shape_gives_an_error_or_a_programme(name):
    for document in mutants(orjson.loads(SAMPLES[name])):
        survives(orjson.dumps(document))


def test_xml_entities_are_neither_expanded_nor_fetched(read, tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    head = f'<!DOCTYPE schedule [<!ENTITY inner "expanded"><!ENTITY outer SYSTEM "{secret.as_uri()}">]>'
    title = read(head + frab(event("Soil &inner; &outer;"))).activities[0].title
    assert "expanded" not in title and "hunter2" not in title


@pytest.mark.parametrize(
    "content",
    ["[" * 10**5, "var program = " + "[" * 10**5, "<a>" * 10**5, calendar("BEGIN:X\n" * 5000 + "END:X\n" * 5000)],
    ids=["json", "script", "xml", "calendar"],
)
def test_deep_nesting_is_refused(content, read):
    with pytest.raises(DaywiseError):
        read(content)


def test_a_large_file_is_refused_unread(daywise, tmp_path):
    with (path := tmp_path / "large.csv").open("wb") as file:
        file.truncate(limits.MAX_BYTES + 1)
    assert "limit of 200 MB" in daywise("inspect", path).err


def test_a_workbook_counts_at_its_unpacked_size(read):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for part in range(21):
            archive.writestr(f"xl/worksheets/sheet{part}.xml", bytes(10**7))
    with pytest.raises(DaywiseError, match="unpacked workbook is larger"):
        read(packed.getvalue())


def test_a_sheet_with_one_distant_cell_is_refused(read):
    with pytest.raises(DaywiseError, match="spans more than"):
        read(workbook({"Far": [["title"]]}, lambda book: book["Far"].cell(1_000_000, 16_000, "x")))


@pytest.mark.parametrize(
    "content",
    ["title,start,end\n" + "a,2027-07-23 10:00,11:00\n" * 11, frab(*[event()] * 11), calendar(*["UID:1"] * 11)],
    ids=["table", "frab", "calendar"],
)
def test_too_many_showings_are_refused(content, read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SHOWINGS", 10)
    with pytest.raises(DaywiseError, match="limit of 10 showings"):
        read(content)


def test_stars_that_are_no_export_are_refused():
    for content in (b"", b"\xff", b"{}", b"BEGIN:VCALENDAR", b"https://ggt.gaa.st/#see=abc"):
        with pytest.raises(DaywiseError):
            parse_stars(content, example())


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


def test_a_description_of_endless_tags_is_refused(read):
    with pytest.raises(DaywiseError, match="limit of 5,000 HTML tags"):
        read("title,start,end,description\nSoil,2027-07-23 10:00,11:00," + "<div>" * 10**6)
