"""Shapes and habits of organisers' own files that are easy to misread in silence."""

import gc
import json
from datetime import date

import pytest

from daywise.formats import parse_programme
from daywise.formats.messages.places import causes
from daywise.formats.messages.questions import MissingYear
from daywise.programme import DaywiseError

FRIDAY = date(2027, 7, 23)


def read(text, **options):
    text = text if isinstance(text, str) else json.dumps(text)
    return parse_programme(text.encode(), "file", **{"timezone": "UTC", "first_day": FRIDAY} | options)


def shown(text, **options):
    return sorted(
        f"{showing.opens:%d %H:%M} {activity.title}@{showing.room}"
        for activity in read(text, **options).activities
        for showing in activity.showings
    )


@pytest.mark.parametrize(
    ("cell", "days"),
    [
        ("23-25 July", "23 24 25"),
        ("July 23-24, 2027", "23 24"),
        ("23.-25.07.2027", "23 24 25"),
        ("2027-07-23 - 2027-07-24", "23 24"),
        ("31 July to 1 August 2027", "01 31"),
        ("Fri-Sun", "23 24 25"),
        ("Friday, Sunday", "23 25"),
        ("23 & 25 July", "23 25"),
        ("Saturday - 24 July", "24"),
        ("Day 1 - 24 July", "24"),
        ("Sat, Jul 24", "24"),
        ("24-Jul-27", "24"),
        ("24-07-2027", "24"),
    ],
)
def test_a_row_is_on_each_of_its_days(cell, days):
    assert shown(f'title,date,time\nOwls,"{cell}",10:00') == [f"{day} 10:00 Owls@" for day in days.split()]


def test_a_range_does_not_pass_for_a_year():
    with pytest.raises(DaywiseError) as raised:
        read("title,date,time\nOwls,23-24 July,10:00", first_day=None)
    assert MissingYear in map(type, causes(raised.value.message))


def test_a_cinemas_table():
    text = 'Film,Fri 23 July,Sat 24 July,Venue\nOwls,"14:00, 19:30",-,Odeon\nBees,17:00,11:00,Roxy'
    assert shown(text) == ["23 14:00 Owls@Odeon", "23 17:00 Bees@Roxy", "23 19:30 Owls@Odeon", "24 11:00 Bees@Roxy"]


@pytest.mark.parametrize(
    ("cell", "people"),
    [
        ("Ann Lee, Bo Ek, and Cy Dahl", "Ann Lee|Bo Ek|Cy Dahl"),
        ("Ann Lee, Head Gardener", "Ann Lee, Head Gardener"),
        ("Ann Lee, CTO, Acme Widgets", "Ann Lee, CTO, Acme Widgets"),
        ("Ann Lee, CTO, Bo Ek, CEO", "Ann Lee, CTO|Bo Ek, CEO"),
        ("Ann Lee (Kew, London) & <b>Bo Ek</b>", "Ann Lee (Kew, London)|Bo Ek"),
        ("Ann Lee, Acme", "Ann Lee, Acme"),
        ("Salt & Pepper", "Salt & Pepper"),
    ],
)
def test_people(cell, people):
    [talk] = read(f'talk,time,speakers\nOwls,10:00,"{cell}"').activities
    assert "|".join(talk.people) == people


def test_a_subtitle_is_no_speaker():
    talk, _ = read(
        'Time,Room A,Room B\n10:00,"Comets at night\nDeep Sky Objects\nBo Ek, Head Gardener",Soil'
    ).activities
    assert talk.people == ("Bo Ek",)


def test_two_stray_quotes_swallow_no_row():
    text = 'title,time,room\n"Bees,10:00,Barn\nOwls,11:00,Barn\nVinyl 12",12:00,Barn'
    assert shown(text) == ["23 10:00 Bees@Barn", "23 11:00 Owls@Barn", '23 12:00 Vinyl 12"@Barn']


def test_a_cell_of_several_lines_stays_whole():
    [talk] = read('title,time,description\nBees,10:00,"Buzz\n\nthen, 10:30, honey"').activities
    assert talk.description == "Buzz\n\nthen, 10:30, honey"


def slots(first, second):
    return [{"time": "10:00"} | first, {"time": "11:00"} | second]


BEES, OWLS, SOIL, JAM = ({"title": title} for title in ("Bees", "Owls", "Soil", "Jam"))
PLACED = [("Bees", "Barn", 10), ("Owls", "Mill", 10), ("Soil", "Barn", 11), ("Jam", "Mill", 11)]


@pytest.mark.parametrize(
    "document",
    [
        {"tracks": ["Barn", "Mill"], "schedule": slots({"talks": [BEES, OWLS]}, {"talks": [SOIL, JAM]})},
        {"columns": ["Time", "Barn", "Mill"], "slots": slots({"cells": ["Bees", "Owls"]}, {"cells": ["Soil", "Jam"]})},
        {"header": ["Time", "Barn", "Mill"], "rows": [["10:00", "Bees", "Owls"], ["11:00", "Soil", "Jam"]]},
        slots({"Barn": BEES, "Mill": OWLS}, {"Barn": SOIL, "Mill": JAM}),
        {
            "blokken": {"10": {"begintijd": "10:00"}, "11": {"begintijd": "11:00"}},
            "ruimtes": {"Barn": {"capaciteit": 9}, "Mill": {"capaciteit": 9}},
            "lezingen": [{"titel": title, "ruimte": room, "blok": str(hour)} for title, room, hour in PLACED],
        },
        [
            {"artistName": title, "venues": [{"venueSlugName": room, "dateTimeStartReal": f"2027-07-23T{hour}:00"}]}
            for title, room, hour in PLACED
        ],
        "time,act,location_id\n10:00,Bees,Barn\n10:00,Owls,Mill\n11:00,Soil,Barn\n11:00,Jam,Mill",
        [
            {"talk": True, "nome": title, "local": f"<a>{room}</a>", "hora": f"{hour}:00"}
            for title, room, hour in PLACED
        ],
        [
            {"name": "Morning", "start": "10:00", "rooms": {room: [{"title": title, "start": f"{hour}:00"}]}}
            for title, room, hour in PLACED
        ],
        "Time,Barn_Title,Barn_Type,Mill_Title,Mill_Type\n10:00,Bees,a,Owls,b\n11:00,Soil,b,Jam,a",
    ],
)
def test_rooms_are_found(document):
    assert shown(document) == sorted(f"23 {hour}:00 {title}@{room}" for title, room, hour in PLACED)


def test_staggered_stages_are_found_by_what_they_hold():
    times = {"Barn": ["19:00", "20:00", "21:00", "22:00", "23:00"], "Mill": ["19:00", "20:30", "21:30", "22:00"]}
    rows = [f"{stage}{time[:2]},{time},{stage}" for stage in times for time in times[stage]]
    assert "23 20:30 Mill20@Mill" in shown("\n".join(["act,time,polo", *rows]))


def test_a_sessions_own_rooms_are_no_sessions():
    assert shown([OWLS | {"start": "10:00", "rooms": [{"name": "Barn"}]}]) == ["23 10:00 Owls@Barn"]


def test_rooms_are_not_lost_in_silence(caplog):
    read(slots({"talks": [BEES, OWLS]}, {"talks": [SOIL, JAM]}))
    assert "no rooms were found" in caplog.text


@pytest.mark.parametrize(
    "document",
    [
        [{"name": "Saturday, July 24"}, {"name": "Owls", "time": "10:00"}],
        {"giorni": [{"data": "2027-07-24", "titolo": "Domenica in Albis", "eventi": [OWLS | {"ora": "10:00"}]}]},
        "Start,End,Saturday 24 July\n10:00,11:00,Owls",
        'day,time,event,host\nSaturday,10:00,"Owls\nWe go and look for them.",Ann',
        'info: "Two\nlines"\ndays:\n  - date: 2027-07-24\n    talks:\n      - time: 10:00\n        keynote: Owls',
    ],
)
def test_days_are_found(document):
    assert shown(document) == ["24 10:00 Owls@"]


def test_afternoons_can_be_overruled():
    text = "title,time\nOwls,11:00\nBats,1:45\n"
    assert "23 13:45 Bats@" in shown(text)
    assert "23 01:45 Bats@" in shown(text, bare_hours="as-written", small_hours="as-dated")
    assert "23 13:45 Bats@" in shown(text + "Disco,22:00", bare_hours="afternoon")


@pytest.mark.parametrize(
    "document",
    [
        "Time,Title\n10:00,Bees\n11:00,Owls\n\nTime,Title\n10:00,Soil\n11:00,Jam",
        [slots(BEES, OWLS), slots(SOIL, JAM)],
        "Time,Title\n9:00,Figs\n10:00,Bees\n11:00,Owls\n16:00,Tea\n9:00,Moss\n10:00,Soil\n11:00,Jam\n16:00,Elms",
    ],
)
def test_days_in_order_can_be_overruled(document):
    assert "24 11:00 Jam@" in shown(document)
    assert "23 11:00 Jam@" in shown(document, undated="same-day")


def test_the_collector_runs_again_after_a_refusal():
    with pytest.raises(DaywiseError):
        read("Hello")
    assert gc.isenabled()
