import csv
import io

import numpy as np
import pytest
from builders import activity, at, programme, showing

from daywise.evaluation.simulate import simulate_attendance, simulate_crowd, simulate_programme, simulate_traces
from daywise.formats import Upload, read_picks, write_picks
from daywise.formats.picks.attendance import Presence, attendance
from daywise.formats.picks.traces import read_traces
from daywise.programme import DaywiseError, Level, Room

METRE = 1 / 111_195  # degrees of latitude
EVENT = programme(
    activity("first", showing("10:00-11:00", "Hall")),
    activity("second", showing("11:00-12:00", "Hall")),
    activity("upstairs", showing("10:00-11:00", "Loft")),
    activity("next door", showing("10:00-11:00", "Annexe")),
    activity("signing", showing("09:00-18:00", "Annexe", minutes=6)),
    rooms=(Room("Hall", 0, 0, 0), Room("Loft", 0, 0, 1), Room("Annexe", 25 * METRE, 0, 0)),
)


def fixes(span, north=0, floor=0):
    """One a minute, so many metres north of the hall."""
    since, until = (int(at(clock).timestamp()) for clock in span.split("-"))
    return [[time, north, floor] for time in range(since, until, 60)]


def attended(rows):
    text = "attendee,time,latitude,longitude,floor\n" + "".join(f"me,{t},{n * METRE:.8f},0,{f}\n" for t, n, f in rows)
    return list(from_text(text).attendee("me").levels)


def from_text(text, event=EVENT, **presence):
    return attendance(read_traces(Upload(text.encode(), "traces.csv"), event), event, Presence(**presence))


def test_one_stay_covers_consecutive_talks_if_it_holds_half_of_each():
    assert attended(fixes("10:20-11:40")) == ["first", "second"]
    assert attended(fixes("10:40-11:40")) == ["second"]


def test_the_floor_tells_stacked_rooms_apart(caplog):
    assert attended(fixes("10:00-11:00", floor=1)) == ["upstairs"]
    assert attended(fixes("10:00-12:00", floor="")) == ["second"]
    assert attended(fixes("10:00-11:00", floor="")) == []
    assert "fit several activities" in caplog.text


def test_passing_by_is_not_attending_however_often():
    rows = [
        row for hour in range(12, 17) for row in fixes(f"{hour}:00-{hour}:03", 25) + fixes(f"{hour}:03-{hour}:59", 200)
    ]
    assert attended(rows) == []


def test_noise_and_stray_fixes_do_not_move_anyone():
    rows, random = fixes("10:00-11:00"), np.random.default_rng(0)
    for k, row in enumerate(rows):
        row[1:] = (400 if k % 9 == 4 else random.normal(0, 8)), int(k % 11 == 5)
    assert attended(rows[::-1]) == ["first"]


def test_a_talk_outweighs_a_drop_in_in_its_room():
    assert attended(fixes("10:00-11:00", 25)) == ["next door"]


def test_a_drop_in_is_ordered_by_arrival_also_once_saved():
    text = "Badge scans\nUser;Room;Timestamp\nme;ANNEXE;23.07.2027 14:10\n\nme;hall;23.07.2027 10:58\n"
    saved = io.StringIO()
    write_picks(saved, from_text(text))
    picks = read_picks(Upload(saved.getvalue().encode(), "picks.csv"), EVENT).attendee("me").picks
    assert [(p.activity, p.level, p.start) for p in picks] == [
        ("second", Level.ATTENDED, at("11:00")),
        ("signing", Level.ATTENDED, at("14:10")),
    ]
    assert not from_text(text, hold=2).attendee("me").picks


def test_simulated_visits_are_recovered():
    event = simulate_programme(activities=80, days=2, drop_ins=0)
    truth, table = simulate_attendance(simulate_crowd(event, 25)), io.StringIO()
    csv.writer(table).writerows([("attendee", "time", "lat", "lon", "floor"), *simulate_traces(truth, noise=5)])
    real, found = (
        {(person.id, pick) for person in crowd for pick in person.picks}
        for crowd in (truth, from_text(table.getvalue(), event))
    )
    assert len(real & found) >= 0.97 * len(real | found) > 100


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("attendee,time\nme,2027-07-23 10:00", "no column for room or latitude"),
        ("attendee,time,room\n", "no rows"),
        ("attendee,time,room\nme,2027-07-23 10:00,Hall\nme,10:05,Hall", "row 3: '10:05' is not a date with a time"),
        ("attendee,time,room\n,2027-07-23 10:00,Hall", "row 2: it names no attendee"),
        ("attendee,time,latitude\nme,2027-07-23 10:00,1", "row 2: a position needs"),
        ("attendee,time,latitude,longitude\nme,2027-07-23 10:00,120,1", "row 2: a position needs"),
    ],
)
def test_bad_traces_are_refused(text, message):
    with pytest.raises(DaywiseError, match=f"traces.csv: .*{message}"):
        from_text(text)


def test_coordinates_need_rooms_that_have_some():
    with pytest.raises(DaywiseError, match="no room has any"):
        from_text("attendee,time,lat,lon\nme,2027-07-23 10:00,1,1", programme(*EVENT.activities))
