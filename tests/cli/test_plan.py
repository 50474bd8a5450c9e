import json
import os
import subprocess
import sys
from datetime import datetime

import pytest
from icalendar import Calendar

import daywise as library

JAZZ = ("plan", "example", "--interest", "jazz", "--interest", "astronomy")


@pytest.fixture
def small(tmp_path):
    (tmp_path / "programme.csv").write_text(
        "id,title,start,end,room\n"
        'a,"[red]Evil\x1b[2J, really",2027-07-23 10:00,2027-07-23 11:00,A\n'
        "b,Second,2027-07-23 10:30,2027-07-23 11:30,B\n"
        "c,Third,2027-07-23 12:00,2027-07-23 13:00,B\n"
    )
    (tmp_path / "scores.csv").write_text("attendee,activity,score\nx,a,3\nx,b,2\nx,c,0.5\ny,b,4\n")
    (tmp_path / "picks.csv").write_text("attendee,activity,level\nx,a,must\nx,b,must\ny,c,like\n")
    return tmp_path


def test_a_terminal_that_is_not_utf8_still_gets_its_plan():
    command, environment = [sys.executable, "-m", "daywise", *JAZZ], os.environ | {"PYTHONIOENCODING": "ascii"}
    assert b"matches 'jazz'" in subprocess.run(command, capture_output=True, env=environment, check=True).stdout


def test_the_timeline_shows_days_reasons_and_breaks(daywise):
    ran = daywise(*JAZZ, "--break", "12:00-14:00/45")
    for expected in ("fictional", "Saturday 24 July 2027", "matches 'jazz'", "matches 'astronomy'", "Break", " min "):
        assert expected in ran.out


def test_scores_are_maximised_exactly(daywise, small):
    ran = daywise(
        "plan", small / "programme.csv", "--timezone", "UTC", "--scores", small / "scores.csv", "--everyone", "--json"
    )
    found = [(p["attendee"], p["score"], p["bound"], [v["activity"] for v in p["visits"]]) for p in ran.lines]
    assert found == [("x", 3.5, 3.5, ["a", "c"]), ("y", 4, 4, ["b"])]
    assert ran.lines[0]["visits"][0]["start"] == "2027-07-23T10:00:00+00:00"
    assert ran.err.count("taken as 5 minutes") == 1


def test_one_persons_conflict_does_not_stop_everyone(daywise, small):
    words = ("plan", small / "programme.csv", "--timezone", "UTC", "--picks", small / "picks.csv")
    assert [line["attendee"] for line in daywise(*words, "--everyone", "--json").lines] == ["x", "y"]
    ran = daywise(*words, "--attendee", "x")
    assert ran.code == 2 and "Second" in ran.err and "\x1b" not in ran.err


def test_titles_stay_text(daywise, small):
    ran = daywise("plan", small / "programme.csv", "--timezone", "UTC", "--like", "a", "--ics", small / "a.ics")
    assert "[red]Evil" in ran.out and "\x1b" not in ran.out
    assert str(Calendar.from_ical((small / "a.ics").read_bytes()).events[0]["summary"]).endswith("[2J, really")


def test_the_calendar_holds_the_plan_under_stable_uids(daywise, tmp_path):
    def events(*more):
        visits = daywise(*JAZZ, *more, "--ics", tmp_path / "a.ics", "--json").lines[0]["visits"]
        found = Calendar.from_ical((tmp_path / "a.ics").read_bytes()).events
        assert [event.start for event in found] == [datetime.fromisoformat(visit["start"]) for visit in visits]
        return {(event["summary"], event.start.date()): event["uid"] for event in found}

    first, second = events(), events("--like", "sourdough", "--pace", "3")
    assert len(set(first.values())) == len(first)
    assert len(first.keys() & second.keys()) > 3
    assert all(first[key] == second[key] for key in first.keys() & second.keys())


def test_replanning_keeps_the_past_and_avoids_the_full_room(daywise, tmp_path):
    words = (*JAZZ, "--day", "sat", "--fill", "--json")
    ran = daywise(*words)
    (tmp_path / "plan.json").write_text(ran.out)
    before = ran.lines[0]["visits"]
    lost = before[3]
    more = ("--now", lost["start"][11:16], "--at", lost["room"], "--full", lost["room"])
    after = daywise(*words, "--previous", tmp_path / "plan.json", *more).lines[0]["visits"]
    kept = [visit["activity"] for visit in after]
    assert lost["activity"] not in kept
    assert {visit["activity"] for visit in before} - set(kept) == {lost["activity"]}


def test_appointments_hours_and_places(daywise):
    more = ("--day", "2027-07-24", "--hours", "11-18", "--start", "boathouse", "--fill", "--json")
    plan = daywise(*JAZZ, *more, "--appointment", "Sat 15:00-16:00 Tea with Gran@attic").lines[0]
    assert [(own["title"], own["room"]) for own in plan["appointments"]] == [("Tea with Gran", "Attic")]
    spans = [(visit["start"][11:16], visit["end"][11:16]) for visit in plan["visits"]]
    assert spans and all(a >= "11:00" and b <= "18:00" and (b <= "15:00" or a >= "16:00") for a, b in spans)


def test_a_group_gets_one_plan(daywise, small):
    words = ("plan", small / "programme.csv", "--timezone", "UTC", "--scores", small / "scores.csv", "--everyone")
    [plan] = daywise(*words, "--together", "--json").lines
    assert [visit["activity"] for visit in plan["visits"]] == ["b", "c"]
    assert plan["shares"] == pytest.approx({"x": 2.5 / 3.5, "y": 1})


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--day", "2027-01-01"], "2027-07-23"),
        (["--break", "noon"], "12:00-14:00"),
        (["--start", "nowhere"], "no room matches"),
        (["--solver", "magic"], "unknown solver"),
        (["--time-limit", "0"], "above zero"),
        (["--buffer", "-5"], "buffer"),
        (["--appointment", "lunch"], "not an appointment"),
        (["--now", "14:10"], "which day"),
        (["--previous", __file__], "not one plan"),
        (["--ics", "/no/such/folder/a.ics"], "a.ics"),
    ],
)
def test_bad_input_names_its_cause(daywise, words, cause):
    ran = daywise(*JAZZ, *words)
    assert ran.code == 2 and cause in ran.err


def test_every_chi_attendee_gets_a_feasible_plan(data):
    folder = data / "conferences/chi2014"
    programme = library.read_programme(folder / "programme.csv", timezone="America/Toronto")
    crowd, wishes = (
        library.read_picks(folder / "picks.csv", programme),
        library.Wishes(breaks=[library.Break.parse("12-14/45")]),
    )
    plans = library.Guide(programme, crowd).plan_everyone(crowd, wishes)
    for attendee, plan in zip(crowd, plans, strict=True):
        assert plan.visits and library.faults(plan, programme, wishes, attendee) == []


def test_a_dropped_day_and_an_offered_split_reach_the_plan(daywise, small):
    clash = ("plan", str(small / "programme.csv"), "--timezone", "UTC", "--like", "a", "--like", "b", "--json")
    offer = json.loads(daywise(*clash).out)["missed"][0]["split"]
    visits = json.loads(daywise(*clash, "--split", f"{offer['first']}+{offer['second']}").out)["visits"]
    assert (visits[0]["end"], visits[1]["start"]) == (offer["leave"], offer["arrive"])

    def yoga_days(*options):
        visits = json.loads(daywise("plan", "example", "--daily", "yoga", "--json", *options).out)["visits"]
        return [visit["day"] for visit in visits if "yoga" in visit["title"].lower()]

    first, *others = yoga_days()
    assert yoga_days("--not-on", f"{first}=yoga") == others
