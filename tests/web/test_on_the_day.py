"""Delays, full rooms, and what the organiser changes."""

from dataclasses import replace

from attending import PROGRAMME, planned, revise, set_clock, times
from builders import showing

from daywise.store.organisers import CONTROLS


def mark_full(event, *activities):
    full = [event.snapshot().programme.activity(id).showings[0].id for id in activities]
    CONTROLS.change(event.store.documents, lambda controls: replace(controls, full=type(controls.full)(full)))
    event.refresh()


def notices(me):
    return [(change["activity"], change["text"]) for change in me["changes"]]


def restore_programme(event):
    event.store.programmes.revise(PROGRAMME)
    event.refresh()


def test_a_full_room_does_not_forget_a_delay(event, join):
    revise(event, choir=showing("11:45-12:30", "B"), drums=showing("11:35-12:00", "B"))
    person = join(picks=[{"activity": "choir"}])
    set_clock(event, "11:27")
    person.ok("POST", "/api/me/late", minutes=13, room="B")
    me = person.ok("POST", "/api/me/full", activity="choir")
    assert not [visit for visit in me["plan"]["visits"] if "23T11:27" < visit["start"][8:16] < "23T11:40"]
    assert person.ok("GET", "/api/me/export")["circumstances"]["free_from"][11:16] == "11:40"


def test_a_delay_does_not_forget_the_door(event, join):
    person = join(picks=[{"activity": "comets"}])
    set_clock(event, "09:58")
    person.ok("POST", "/api/me/full", activity="comets")
    person.ok("POST", "/api/me/late", minutes=15)
    assert person.ok("GET", "/api/me/export")["circumstances"]["room"] == "B"


def test_an_appointment_out_of_reach_is_flagged_and_a_break_that_is_over_stays(event, join):
    tea = {"title": "Tea", "start": "2027-07-23T13:30", "end": "2027-07-23T13:50", "room": "C"}
    lunch = {"since": "12:00", "until": "14:00", "minutes": 30}
    person = join(picks=[{"activity": "bread"}], wishes={"appointments": [tea], "breaks": [lunch]})
    before = person.me
    set_clock(event, "13:10")
    me = person.ok("POST", "/api/me/late", minutes=19, room="B")
    assert before["warnings"] == [] and me["warnings"][0].startswith("You cannot be at “Tea” by 13:30.")
    assert me["plan"]["breaks"] == before["plan"]["breaks"]


def test_a_full_room_gives_the_printed_fallback_which_can_be_reached_from_its_door(event, join):
    revise(event, bread=showing("10:15-10:50", "C"))
    person = join(interests=["stars"], picks=[{"activity": "piano"}])
    set_clock(event, "09:59")
    fallback = person.me["plan"]["visits"][0]["fallback"]
    assert fallback["activity"] == "bread"  # the comets would suit them better, but start as the door shuts
    first = person.ok("POST", "/api/me/full", activity="piano")["plan"]["visits"][0]
    assert (first["activity"], first["start"]) == ("bread", fallback["start"])


def test_a_fallback_is_no_longer_printed_once_it_is_out_of_reach(event, join):
    person = join(picks=[{"activity": "piano"}])
    set_clock(event, "09:50")
    assert person.me["plan"]["visits"][0]["fallback"]["activity"] == "comets"
    set_clock(event, "10:00")
    assert person.me["plan"]["visits"][0]["fallback"] is None


def test_a_room_that_the_organiser_reopens_is_told_and_open_again(event, join):
    person = join(picks=[{"activity": "piano"}])
    set_clock(event, "09:45")
    mark_full(event, "piano")
    me = person.ok("POST", "/api/me/full", activity="piano")
    assert "piano" not in planned(me) and notices(me) == []
    mark_full(event)
    assert notices(person.me) == [("piano", "No longer full: you can go after all.")]
    me = person.take(person.ok("GET", "/api/me/preview?activity=piano")["like"])
    assert "piano" in planned(me) and notices(me) == []


def test_a_talk_that_is_cancelled_and_restored_has_one_true_notice(event, join):
    person = join(interests=["jazz"])
    before = planned(person.me)
    revise(event, piano=None)
    assert notices(person.me) == [("piano", "Cancelled. It was on Fri 23 Jul 10:00.")]
    restore_programme(event)
    assert notices(person.me) == [("piano", "On again, and in your plan on Fri 23 Jul 10:00.")]
    assert planned(person.me) == before


def test_a_talk_that_is_restored_after_its_notice_was_dismissed_is_named_once(event, join):
    person = join(picks=[{"activity": "piano", "level": "must"}])
    revise(event, piano=None)
    assert "piano" not in planned(person.me)
    person.ok("DELETE", "/api/me/changes")
    restore_programme(event)
    me = person.me
    assert ("piano", "On again, and in your plan on Fri 23 Jul 10:00.") in notices(me)
    assert "piano" not in [stop["activity"] for stop in me["stand_ins"]]


def test_a_showing_that_is_shortened_under_a_new_title_is_not_called_cancelled(event, join):
    def publish(*activities):
        others = (one for one in PROGRAMME.activities if one.id != "moons")
        event.store.programmes.revise(replace(PROGRAMME, activities=(*others, *activities)))
        event.refresh()

    moons = PROGRAMME.activity("moons")
    first = moons.showings[0]
    second, shorter = (replace(showing(span, "A", day=1), uid="a" * 32) for span in ("14:00-14:50", "14:00-14:30"))
    publish(replace(moons, showings=(first, second)))
    person = join(interests=["moons"], picks=[{"activity": "moons", "level": "must", "daily": True}])
    publish(replace(moons, showings=(first,)), replace(moons, id="late", title="Moons, briefly", showings=(shorter,)))
    me = person.me
    assert notices(me) == [("moons", "Now Sat 24 Jul 14:00–14:30, not 14:00–14:50.")]
    assert "Moons, briefly" not in [stop["title"] for stop in me["stand_ins"]]


def test_a_talk_that_is_retimed_twice_has_one_notice_and_none_once_it_is_back(event, join):
    person = join(picks=[{"activity": "choir"}])
    for span in ("12:00-12:50", "13:00-13:50"):
        revise(event, choir=showing(span, "B"))
        assert times(person.me, "choir") == [f"23 {span[:5]}"]
    assert notices(person.me) == [("choir", "Now Fri 23 Jul 13:00–13:50, not 14:00–14:50.")]
    restore_programme(event)
    assert "choir" not in dict(notices(person.me))


def test_a_cancelled_like_outside_the_plan_is_told_once(event, join):
    person = join(picks=[{"activity": "piano", "level": "must"}, {"activity": "comets"}])
    revise(event, comets=None)
    assert notices(person.me) == [("comets", "Cancelled.")]
    person.ok("DELETE", "/api/me/changes")
    revise(event, brass=showing("10:00-10:50", "C", day=1), bread=None)
    assert "comets" not in dict(notices(person.me))
    restore_programme(event)
    assert dict(notices(person.me))["comets"] == "On again, but not in your plan."


def test_a_like_that_was_missed_is_the_fallback_and_takes_the_slot(event, join):
    revise(event, bread=showing("10:15-10:50", "C"))
    person = join(picks=[{"activity": "piano", "level": "must"}, {"activity": "comets"}])
    set_clock(event, "09:50")
    assert person.me["plan"]["visits"][0]["fallback"]["activity"] == "comets"
    assert planned(person.ok("POST", "/api/me/full", activity="piano"))[0] == "comets"
