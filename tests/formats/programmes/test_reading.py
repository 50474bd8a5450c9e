"""Every format, and what real files demand of all of them."""

import json
import time
from datetime import date, datetime, timedelta

import orjson
import pytest
from samples import SAMPLES, event, frab

from daywise.formats import Upload, read_programme
from daywise.programme import DaywiseError


@pytest.mark.parametrize("name", SAMPLES)
def test_every_format_gives_the_same_talk(name, read, spans):
    programme = read(SAMPLES[name])
    [talk] = programme.activities
    assert (talk.id, talk.title, talk.description) == ("1", "Soil", "Worms & roots")
    assert (talk.people, talk.categories, talk.showings[0].room) == (("Ada Moss",), ("Earth",), "Hall")
    assert spans(programme) == ["2027-07-23 10:00+02:00 2027-07-23 11:00+02:00"]


@pytest.mark.parametrize("name", ["frab", "conclar", "csv"])
def test_a_file_without_a_zone_asks_for_one(name, read):
    with pytest.raises(DaywiseError, match=r"^event: it does not name the event's time zone$"):
        read(SAMPLES[name], timezone=None)


@pytest.mark.parametrize("name", ["schedule.json", "pretalx calendar"])
def test_an_offset_or_a_tzid_is_a_zone(name, read, spans):
    assert spans(read(SAMPLES[name], timezone=None)) == ["2027-07-23 10:00+02:00 2027-07-23 11:00+02:00"]


def test_the_machines_zone_is_never_used(read, monkeypatch):
    expected = [read(content) for content in SAMPLES.values()]
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Pacific/Kiritimati")
        time.tzset()
        found = [read(content) for content in SAMPLES.values()]
    time.tzset()
    assert found == expected


@pytest.mark.parametrize("content", ["<schedule><day><entry/></day></schedule>", "hello\nworld", '{"a": 1}', "[]"])
def test_an_unknown_format_is_called_that(content, read):
    with pytest.raises(DaywiseError, match="unknown format"):
        read(content)


def test_entries_across_midnight_and_the_day_change_stay_with_their_day(read, spans):
    programme = read(frab(event("Late", "23:30"), event("Later", "04:30", "02:00", id="2")))
    assert spans(programme) == [
        "2027-07-23 23:30+02:00 2027-07-24 00:30+02:00",
        "2027-07-24 04:30+02:00 2027-07-24 06:30+02:00",
    ]
    assert programme.days == (date(2027, 7, 23),)


def test_the_files_day_change_counts(read):
    programme = read(frab(event(start="02:00"), conference="<day_change>00:00</day_change>"))
    assert programme.activities[0].showings[0].opens.day == programme.days[0].day == 23


def test_offsets_are_those_of_each_instant_across_daylight_saving(read, spans):
    programme = read(frab(event(start="23:00", duration="06:00"), day="2027-10-30"))
    assert spans(programme) == ["2027-10-30 23:00+02:00 2027-10-31 04:00+01:00"]


def test_a_ship_changes_zone(read, spans):
    changes = Upload(b"# sailing\n20270724T000000Z\tEEST\tEurope/Athens\n", "changes.txt")
    table = "title,start,end\nOut,2027-07-23 10:00,11:00\nBack,2027-07-24 10:00,2027-07-24T08:00Z\n"
    assert spans(read(table, zone_changes=changes)) == [
        "2027-07-23 10:00+02:00 2027-07-23 11:00+02:00",
        "2027-07-24 10:00+03:00 2027-07-24 11:00+03:00",
    ]


@pytest.mark.parametrize(
    ("duration", "more", "minutes"),
    [("01:30", "", 90), ("1:02:00", "", 1560), ("00:45:00", "", 45), ("45", "", 45), ("01:30", "<end>10:20</end>", 20)],
)
def test_durations_and_an_explicit_end(duration, more, minutes, read):
    [showing] = read(frab(event(duration=duration, more=more))).activities[0].showings
    assert showing.closes - showing.opens == timedelta(minutes=minutes)


def test_unusable_entries_are_listed_with_the_reason(read, caplog):
    entries = event(), event("Vague", "TBA"), event("Blink", duration="00:00"), event("Open", duration=""), event("")
    reasons = {entry.where: entry.reason for entry in read(frab(*entries)).skipped}
    assert reasons == {
        "line 1 (Vague)": "'TBA' is not a date or a time",
        "line 1 (Blink)": "it does not end after it starts",
        "line 1": "it has no title",
    }
    assert "and 2 more" in caplog.text


def test_text_that_is_not_html_keeps_its_brackets(read):
    text = frab(event(more="<abstract>Vec&lt;T&gt; if a &lt; b, at ?a=1&amp;copy=2</abstract>"))
    assert read(text).activities[0].description == "Vec<T> if a < b, at ?a=1&copy=2"


def test_only_web_links_are_kept(read):
    assert read(frab(event(more="<url>javascript:alert(1)</url>"))).activities[0].link == ""


def test_rooms_may_be_missing_and_days_empty(read):
    text = f'<schedule><day date="2027-07-22"/><day date="2027-07-23">{event()}</day></schedule>'
    assert (read(text).rooms, read(text).days) == ((), (date(2027, 7, 23),))


def test_details_of_a_flat_list(read):
    entry = {"title": "Forge", "start": "2027-07-23 10:00", "end": "2027-07-23 11:00", "venue": "Shed, Deck 3"}
    entry |= {"latlon": [52.5, -2.25], "cost": "£7.50", "age_range": "12+", "video_privacy": "none", "lang": "en"}
    programme = read(orjson.dumps([entry]))
    [forge], [shed] = programme.activities, programme.rooms
    assert (forge.price, forge.min_age, forge.recorded, forge.language) == (7.5, 12, False, "en")
    assert (shed.latitude, shed.longitude, shed.floor) == (52.5, -2.25, 3)


def test_real_programmes_are_read_whole(data):
    folder = data / "programmes"
    for case in json.loads((folder / "expected.json").read_text()):
        if word := case.get("refusal_mentions"):
            with pytest.raises(DaywiseError, match=word):
                read_programme(folder / case["file"], timezone=case["timezone"])
            continue
        programme = read_programme(folder / case["file"], timezone=case.get("timezone"))
        found = [(a.title, s.opens, s.closes) for a in programme.activities for s in a.showings]
        assert len(found) + len(programme.skipped) == case["entries"]
        assert len(programme.skipped) <= case["unusable"]
        for spot in case["spots"]:
            assert (spot["title"], *map(datetime.fromisoformat, (spot["start"], spot["end"]))) in found
    cruise = read_programme(folder / "joco-2024.xlsx", timezone="America/New_York", first_day=date(2024, 3, 9))
    assert (cruise.days[0], cruise.days[-1]) == (date(2024, 3, 9), date(2024, 3, 15))
