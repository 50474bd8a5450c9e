"""What the big tools' exports get wrong, or write in ways of their own."""

import json

import pytest
from samples import calendar, event, frab

from daywise.formats import Upload, parse_stars

YOGA = "UID:yoga\nSUMMARY:Yoga\nDTSTART;TZID=Europe/Berlin:20270723T090000\nDURATION:PT1H\n"
DAILY = YOGA + "RRULE:FREQ=DAILY;COUNT=3\n"
MOVED = "UID:yoga\nSUMMARY:Yoga\nDTSTART:20270724T090000Z\nDURATION:PT1H\n"


def hours(programme):
    return [f"{s.opens:%d %H}-{s.closes:%H}" for activity in programme.activities for s in activity.showings]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([MOVED + "SEQUENCE:2", YOGA + "SEQUENCE:1"], ["24 11-12"]),
        ([DAILY, MOVED + "RECURRENCE-ID;RANGE=THISANDFUTURE:20270724T070000Z"], ["23 09-10", "24 11-12", "25 11-12"]),
        ([DAILY, MOVED + "RECURRENCE-ID:20270724T070000Z\nSTATUS:CANCELLED"], ["23 09-10", "25 09-10"]),
        ([DAILY + "EXDATE;VALUE=DATE:20270724"], ["23 09-10", "25 09-10"]),
        ([YOGA + "RDATE;VALUE=PERIOD:20270724T120000Z/PT3H"], ["23 09-10", "24 14-17"]),
        ([YOGA, "UID:club\nSUMMARY:Club\nDTSTART:20200105T190000Z\nRRULE:FREQ=WEEKLY"], ["23 09-10"]),
    ],
    ids=["sequence", "range", "cancelled once", "date-only exception", "period", "endless"],
)
def test_a_calendars_versions_and_exceptions(events, expected, read):
    assert hours(read(calendar(*events))) == expected


def test_a_line_may_be_folded_inside_a_character(read):
    content = calendar(YOGA.replace("Yoga", "Café")).encode().replace(b"\xc3\xa9", b"\xc3\r\n \xa9")
    assert read(content).activities[0].title == "Café"


def test_frabs_calendar_has_the_speakers_in_its_titles(read):
    text = calendar(YOGA.replace("Yoga", "Yoga - slow - Ada Moss\\, Ira Vole"))
    [yoga] = read(text.replace("VCALENDAR", "VCALENDAR\nPRODID:-//com.denhaven2/NONSGML ri_cal gem//EN", 1)).activities
    assert (yoga.title, yoga.people) == ("Yoga - slow", ("Ada Moss", "Ira Vole"))


@pytest.mark.parametrize("control", ["\f", "&#11;", "&#x1B;"])
def test_a_control_character_costs_nothing(control, read):
    assert read(frab(event(f"Wet{control}soil"))).activities[0].title == "Wet soil"


def test_an_entry_listed_twice_is_kept_once(read):
    programme = read(frab(event(), event()))
    assert (len(hours(programme)), programme.skipped[0].reason) == (1, "it is listed twice")


def test_conclars_references_and_roles(read):
    item = {"date": "2027-07-23", "time": "11:00", "mins": "50", "loc": ["Hall"]}
    first = item | {"title": "Ink", "tags": [{"value": "t", "category": "Track", "label": "Art"}]}
    second = item | {
        "title": "Oil",
        "tags": [{"value": "t"}],
        "people": [{"id": "p"}, {"name": "Ada Moss (moderator)"}],
    }
    oil = read(json.dumps([first, second]) + '\n[{"id": "p", "name": ["Ada", "Moss"]}]').activities[1]
    assert (oil.block, oil.people) == ("Art", ("Ada Moss",))


@pytest.mark.parametrize(("ship_times", "expected"), [(None, "24 17-18"), ("exact", "24 18-19")])
def test_scheds_times_stay_as_typed_when_the_ship_changes_zone(ship_times, expected, read):
    dinner = calendar("SUMMARY:Dinner\nDTSTART:20270724T150000Z\nDURATION:PT1H\nURL:https://ship.sched.com/event/1")
    changes = Upload(b"2027-07-24T01:00Z,Europe/Athens", "zones")
    assert hours(read(dinner, zone_changes=changes, ship_times=ship_times)) == [expected]


@pytest.mark.parametrize("when", ["Saturday, July 24, 2027, 9:00 AM CEST", "Samstag, 24. Juli 2027, 09:00 MESZ"])
def test_eventfahrplans_text_names_a_showing(when, read):
    shared = f"Gone\n{when} (Europe/Berlin), Hall\n\nhttps://a.example/1\n\n---\n\nYoga\n{when} (Europe/Berlin), Hall"
    programme = read(calendar(DAILY))
    [pick] = parse_stars(shared.encode(), programme)
    assert pick.start == programme.activities[0].showings[1].opens
