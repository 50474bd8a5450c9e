"""Setting up through the organiser's pages, on a new event of a site."""

from contextlib import closing
from datetime import date

import pytest
from organising import Organiser

from daywise.service.hosting import HostedEvent, Site
from daywise.store import Store
from daywise.web import Event, create_app

FAIR = b"""Day,Start,End,Title,Room
Friday,10:00,11:00,Keeping bees,Barn
Friday,11:00,12:00,Comets,Dome
Saturday,10:00,11:00,Willow baskets,Barn
Saturday,TBA,,Mystery guest,Dome
"""
ANSWERS = {"title": "The Fair", "timezone": "dublin", "first_day": "2027-07-23"}
QUIZ = {"title": "Quiz", "room": "barn", "day": "2027-07-23", "start": "23:00", "end": "00:30"}


@pytest.fixture
def new(tmp_path):
    with closing(Store(str(tmp_path / "site.db"))) as store:
        site = Site(store)
        listing = site.add("Fair")
        with closing(site.open(listing)) as own:
            yield Organiser(create_app(Event(own), hosted=HostedEvent(site, listing)))


@pytest.fixture
def fair(new):
    assert new.submit("setup", FAIR) is None
    assert answer(new) is None
    return new


def answer(organiser, **answers):
    return organiser.submit("questions", digest=organiser.fields("questions", "digest"), **ANSWERS | answers)


def programme_of(organiser):
    return organiser.event.store.programmes.current().programme


def timetable(organiser):
    listings = programme_of(organiser).showings.values()
    return {activity.title: f"{one.opens:%Y-%m-%d %H:%M%z} {one.closes:%H:%M} {one.room}" for activity, one in listings}


def form_of(organiser, title):
    """A session's form as the page shows it."""
    [id] = (id for id, listed in programme_of(organiser).showings.items() if listed.activity.title == title)
    names = ("title", "room", "day", "start", "end", "people", "description", "filler")
    shown = {name: organiser.fields(f"session?showing={id}", f"shown-{name}")[0] for name in names}
    return {"showing": id, **shown, **{f"shown-{name}": value for name, value in shown.items()}}


def test_every_page_leads_to_the_first_step_and_nothing_can_be_published_before_it(new):
    for page in ("forecast", "timetable", "share", "poster", "rooms"):
        assert new.get(f"/organiser/{page}").headers["location"] == "../organiser/setup"
    new.submit("share")
    assert not new.app.state.hosted.listing.published


def test_all_questions_come_at_once_and_the_timetable_says_what_was_skipped(new):
    new.submit("setup", FAIR)
    asked = new.words("questions")
    assert "On which date does it begin?" in asked
    assert "The suggestion is this device's" in asked
    assert "Middle Earth" in answer(new, timezone="Middle Earth")
    assert "not a date" in answer(new, first_day="0027-07-23")
    answer(new)
    assert timetable(new)["Comets"] == "2027-07-23 11:00+0100 12:00 Dome"
    assert programme_of(new).title == "The Fair"
    assert "Row 5 (Mystery guest) 'TBA' is not a date or a time." in new.words("timetable")


def test_the_answers_hold_for_a_later_version_of_a_published_event(fair):
    fair.submit("share", listed="on")
    assert "published" in fair.submit("setup", example="")
    assert fair.submit("programme", FAIR.replace(b"11:00,12:00", b"14:00,15:00")) is None
    fair.apply()
    assert timetable(fair)["Comets"] == "2027-07-23 14:00+0100 15:00 Dome"
    assert programme_of(fair).title == "The Fair"

    answer(fair, timezone="Berlin")  # The first file must not come back.
    assert timetable(fair)["Comets"] == "2027-07-23 14:00+0100 15:00 Dome"
    assert fair.event.store.proposals.all() == []


def test_another_answer_on_a_published_event_waits_for_a_preview(fair):
    fair.submit("share")
    answer(fair, timezone="Berlin")
    assert programme_of(fair).clock.zone == "Europe/Dublin"
    fair.apply()
    assert timetable(fair)["Comets"] == "2027-07-23 11:00+0200 12:00 Dome"


def test_columns_are_asked_for_with_examples_and_can_be_corrected(new):
    rows = b"Aa,Bb,Cc,Dd\n" + b"".join(
        b"2027-07-23 1%d:00,Talk on topic %d,Ann %d,Barn\n" % (k, k, k) for k in range(6)
    )
    new.submit("setup", rows)
    assert "Cc (Ann 0)" in new.words("questions")
    answer(new, first_day="", **{"column-title": "Cc", "column-start": "Aa", "column-room": "Dd"})
    assert timetable(new)["Ann 1"] == "2027-07-23 11:00+0100 12:00 Barn"
    assert new.submit("programme", new.page("programme.csv").encode()) is None  # which has other headings


def test_a_guess_of_the_reader_is_a_question_and_can_be_overruled(new):
    new.submit("setup", FAIR.replace(b"11:00,12:00", b"1:30,2:30"))
    assert "When is “1:30”?" in new.words("questions")
    answer(new, bare_hours="")
    assert "13:30" in timetable(new)["Comets"]
    answer(new, bare_hours="as-written")
    assert "01:30" in timetable(new)["Comets"]
    assert "When is “1:30”?" in new.words("questions")


def test_edits_move_with_other_answers_and_outlast_a_corrected_file(fair):
    fair.submit("session", **QUIZ)
    fair.submit("session", **form_of(fair, "Comets") | {"title": "Meteors", "start": "11:30"})
    fair.submit("session", remove="", **form_of(fair, "Willow baskets"))
    answer(fair, timezone="new york", first_day="2028-07-21")
    expected = {
        "Keeping bees": "2028-07-21 10:00-0400 11:00 Barn",
        "Meteors": "2028-07-21 11:30-0400 12:00 Dome",
        "Quiz": "2028-07-21 23:00-0400 00:30 Barn",
    }
    assert timetable(fair) == expected

    fair.submit("setup", FAIR + b"Friday,08:00,09:00,Yoga,Lawn\n")
    assert fair.fields("questions", "first_day") == ["2028-07-21"]
    answer(fair, timezone="America/New_York", first_day="2028-07-21")
    assert timetable(fair) == {**expected, "Yoga": "2028-07-21 08:00-0400 09:00 Lawn"}


def test_a_file_replaces_the_example_whole(new):
    name = programme_of(new).title
    new.submit("setup", example="")
    new.submit("setup", example="")
    assert len(programme_of(new).activities) > 50
    new.submit("setup", FAIR)
    assert new.fields("questions", "title") == [name]
    answer(new)
    assert [room.name for room in programme_of(new).rooms] == ["Barn", "Dome"]


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"file": b"%PDF-1.7\n\xe2\xe3\xcf\xd3\n"}, "choose the spreadsheet"),
        ({"file": b"Dear all"}, "unknown format"),
        ({"url": "programme.csv"}, "starts with https://"),
    ],
)
def test_a_source_that_cannot_be_read_is_refused_and_the_earlier_one_stays(fair, fields, words):
    before = timetable(fair)
    assert words in fair.submit("setup", **fields)
    assert answer(fair) is None
    assert timetable(fair) == before


def test_a_files_text_stays_text(new):
    new.submit("setup", FAIR.replace(b"Room", b"Room,<i>").replace(b"Barn", b'"<i>""Barn"'))
    answer(new, title="<i>Fair")
    new.submit("share")
    id = form_of(new, "Keeping bees")["showing"]
    for page in ("questions", "timetable", f"session?showing={id}", "session?title=<i>", "share", "poster"):
        assert "<i>" not in new.page(page)


def test_a_session_is_added_to_a_live_event_once_and_can_be_liked(organiser, join):
    day = programme_of(organiser).days[0]
    room = programme_of(organiser).rooms[0].name
    quiz = QUIZ | {"title": "Otter quiz", "room": room.upper(), "day": day.isoformat()}
    for _ in range(2):
        assert organiser.submit("session", **quiz) is None
    [added] = (activity for activity in programme_of(organiser).activities if activity.title == "Otter quiz")
    assert added.showings[0].room == room
    assert join(added.id).get("/api/me").json()["picks"][0]["activity"] == added.id
    assert "later end" in organiser.submit("session", **quiz | {"end": "23:00"})
    assert "a title" in organiser.submit("session", **quiz | {"title": " "})
    assert "more than a week" in organiser.submit("session", **quiz | {"day": date(2001, 1, 1).isoformat()})


def test_two_organisers_edit_one_session_and_neither_loses(fair):
    shown = form_of(fair, "Comets")
    fair.submit("session", **shown | {"room": "Lawn", "people": "Ann; Bo"})
    fair.submit("session", **shown | {"end": "12:30"})
    assert timetable(fair)["Comets"] == "2027-07-23 11:00+0100 12:30 Lawn"
    assert form_of(fair, "Comets")["people"] == "Ann; Bo"
