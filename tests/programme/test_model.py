from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

import pytest
from builders import activity, at, programme, showing

from daywise.programme import Attendee, Break, Clock, DaywiseError, Pace, Room, Showing, Walks, find_activity
from daywise.programme.wishes import parse_time

BERLIN = ZoneInfo("Europe/Berlin")


def test_the_small_hours_belong_to_the_evening_before():
    clock = Clock("Europe/Berlin")
    assert clock.day_of(datetime(2027, 7, 24, 4, 59, tzinfo=BERLIN)) == date(2027, 7, 23)
    assert clock.day_of(datetime(2027, 7, 24, 3, 0, tzinfo=UTC)) == date(2027, 7, 24)
    assert clock.at(date(2027, 7, 23), time(1)).isoformat() == "2027-07-24T01:00:00+02:00"


def test_lengths_are_real_across_a_change_of_the_clocks():
    opens, closes = datetime(2027, 10, 31, 1, tzinfo=BERLIN), datetime(2027, 10, 31, 4, tzinfo=BERLIN)
    assert not Showing("", opens, closes, timedelta(hours=4)).drop_in
    since, until = Clock("Europe/Berlin").span(date(2027, 10, 30))
    assert until - since == timedelta(hours=25)


def test_a_ship_changes_zone():
    clock = Clock("America/New_York", ((datetime(2027, 1, 5, 7, tzinfo=UTC), "America/Puerto_Rico"),))
    assert [clock.at(date(2027, 1, day), time(12)).isoformat()[-6:] for day in (4, 5)] == ["-05:00", "-04:00"]


@pytest.mark.parametrize(
    ("build", "cause"),
    [
        (lambda: Showing("", datetime(2027, 1, 1), at("10:00"), timedelta(1)), "no time zone"),
        (lambda: showing("11:00-10:00"), "does not end after"),
        (lambda: showing("10:00-11:00", minutes=90), "duration"),
        (lambda: Room("A", latitude=50), "both a latitude and a longitude"),
        (lambda: Room("A", 500, 4), "not on Earth"),
        (lambda: Clock("Mars/Olympus"), "unknown time zone"),
        (lambda: programme(*[activity("a", showing("10:00-11:00"))] * 2), "'a' occurs twice"),
        (lambda: Break.parse("12:00-12:30/45"), "does not fit"),
        (lambda: Break.parse("lunch"), "not a stretch of time"),
        (lambda: Attendee.of(programme(), interests="jazz"), "as lists"),
        (lambda: Pace(speed=float("nan")), "pace"),
    ],
)
def test_invalid_values_are_refused(build, cause):
    with pytest.raises(DaywiseError, match=cause):
        build()


@pytest.mark.parametrize("text", ["14:00", "14.00", "14", "1400", "2pm", " 2:00 P.M."])
def test_times_as_people_type_them(text):
    assert parse_time(text) == time(14)


def test_walks_use_the_best_evidence():
    rooms = (
        Room("here", 50, 4, 0, "H"),
        Room("north", 50.0045, 4, 2, "N"),  # 500 m away: 650 m of path at 75 m a minute, and two floors
        Room("next door", 50, 4, 0, "H"),
        Room("annex", building="H"),
        Room("elsewhere", building="E"),
        Room("unknown"),
        Room("stated", 51, 4),
    )
    event = programme(activity("a", showing("10:00-11:00", "here")), rooms=rooms, travel={("stated", "here"): 1.5})
    walks = Walks(event)
    assert [walks.between("here", room.name) / 60 for room in rooms] == [0, 10, 2, 3, 8, 5, 1.5]
    assert walks.assumed[0].nonzero()[0].tolist() == [5]
    assert Walks(event, Pace(speed=2.25)).between("here", "north") == 19 * 60


def test_an_activity_is_found_by_id_or_part_of_its_title():
    titles = ["Café Concert", "Rust", "Rust in Space", "Trusting Trust"]
    event = programme(*(activity(f"t{k}", showing("10:00-11:00"), title=title) for k, title in enumerate(titles)))
    assert [find_activity(event, text).id for text in ("t3", "CAFE", "rust", "in  space")] == ["t3", "t0", "t1", "t2"]
    with pytest.raises(DaywiseError, match=r"(?s)more than one.*Rust in Space \(id t2\)"):
        find_activity(event, "rus")
    with pytest.raises(DaywiseError, match=r"nearest are:\n  Rust in Space"):
        find_activity(event, "rust in spcae")
