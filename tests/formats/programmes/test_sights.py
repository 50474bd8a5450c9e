"""Lists of sights, with opening hours in place of dates."""

from datetime import date, timedelta

import pytest

from daywise.programme import DaywiseError, Walks

SATURDAY = date(2027, 2, 6)
TRIP = {"first_day": SATURDAY, "last_day": SATURDAY + timedelta(days=2)}


@pytest.mark.parametrize(
    ("hours", "windows"),
    [
        ("Mo-Su 09:30-17:00", "Sat 09:30-17:00, Sun 09:30-17:00, Mon 09:30-17:00"),
        ("Tu-Sa 10:00-12:00,14:00-18:00; PH off", "Sat 10:00-12:00, Sat 14:00-18:00"),
        ("10:00-16:00; Su off", "Sat 10:00-16:00, Mon 10:00-16:00"),
        ("Mon–Fri 9am–5pm, Sat & Sun 1-4pm", "Sat 13:00-16:00, Sun 13:00-16:00, Mon 09:00-17:00"),
        ("Daily 9-5, closed Mondays", "Sat 09:00-17:00, Sun 09:00-17:00"),
        ("10-17 Tue-Sun", "Sat 10:00-17:00, Sun 10:00-17:00"),
        ("Apr-Sep Mo-Su 09:00-20:00; Oct-Mar Sa 10:00-15:00", "Sat 10:00-15:00"),
        ("Fr-Sa 20:00-02:00", "Sat 20:00-02:00"),
        ("24/7", "Sat 05:00-00:00, Sun 05:00-00:00, Mon 05:00-00:00"),
    ],
)
def test_weekly_hours(hours, windows, read):
    [sight] = read(f'name,opening hours\nTower,"{hours}"', **TRIP).activities
    assert ", ".join(f"{showing.opens:%a %H:%M}-{showing.closes:%H:%M}" for showing in sight.showings) == windows


def test_a_row_gives_the_stay_and_the_place(read):
    text = "name,opens,closes,duration,lat,lon\nTower,09:30,17:00,90,55.95,-3.2\nPark,10:00:00,16:00:00,,55.96,-3.2"
    programme = read(text, first_day=SATURDAY)
    assert [showing.duration.seconds // 60 for _, showing in programme.showings.values()] == [90, 60]
    assert Walks(programme).between("Tower", "Park") == 20 * 60


def test_other_headings_and_a_further_column_of_times(read):
    text = "Place,Hours,Last entry,Stay\nTower,Mo-Su 09:30-17:00,16:00,1.5\nMill,Tu-Su 10:00-17:00,16:30,2"
    tower, mill = read(text, **TRIP).activities
    assert (len(tower.showings), len(mill.showings)) == (3, 2)
    assert tower.showings[0].duration == timedelta(minutes=90)


def test_sights_that_cannot_be_visited_are_listed(read):
    text = "name,opening_hours\nTower,9-17\nMill,We 9-17\nCrypt,ask the verger"
    closed, unclear = read(text, **TRIP).skipped
    assert "Mill" in closed.where
    assert "closed on every day" in closed.reason
    assert "'ask the verger' is not opening hours" in unclear.reason


@pytest.mark.parametrize(
    ("days", "cause"), [({}, "no dates"), ({"first_day": SATURDAY, "last_day": date(2027, 2, 5)}, "last day")]
)
def test_the_days_of_the_trip_must_be_given(days, cause, read):
    with pytest.raises(DaywiseError, match=cause):
        read("name,opening_hours\nTower,9-17", **days)
