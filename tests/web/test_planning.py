"""What an attendee's actions, the clock and revisions do to their plan."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from attending import PROGRAMME, levels, planned, revise, set_clock
from builders import at, showing
from fastapi.testclient import TestClient

from daywise.programme import Pick
from daywise.store import Account
from daywise.web import Event, create_app


def must(activity):
    return {"picks": [{"activity": activity, "level": "must"}]}


def test_signing_up_gives_a_plan_with_reasons_fallbacks_and_a_break(join):
    lunch = {"since": "12:00", "until": "14:00", "minutes": 45}
    me = join(interests=["jazz"], picks=[{"activity": "piano"}], wishes={"breaks": [lunch]}).me
    first = me["plan"]["visits"][0]
    assert (first["activity"], first["start"], first["room"]) == ("piano", "2027-07-23T10:00:00+00:00", "A")
    assert all(visit["reason"] for visit in me["plan"]["visits"])
    assert first["fallback"]["activity"] == "comets"
    assert "12:00" <= me["plan"]["breaks"][0]["start"][11:16] <= "13:15"


def test_a_like_changes_the_plan_and_undo_restores_it_exactly(join):
    person = join(interests=["jazz"])
    before = person.me
    liked = person.pick(comets="like")
    assert "comets" in planned(liked) and "piano" in planned(before) and "piano" not in planned(liked)
    assert person.post("/api/me/undo", json={"version": before["version"]}).status_code == 412
    after = person.ok("POST", "/api/me/undo", version=liked["version"])
    assert (after["plan"], after["picks"], after["can_undo"]) == (before["plan"], [], False)


def test_a_like_that_does_not_fit_says_why(join):
    [missed] = join().pick(piano="must", comets="like")["plan"]["missed"]
    assert missed["activity"] == "comets" and "Jazz piano" in missed["reason"]


@pytest.mark.parametrize("clock", [None, "08:00"])
def test_a_conflicting_must_go_is_refused_and_loses_nothing(event, join, clock):
    if clock:
        set_clock(event, clock)
    person = join()
    before = person.pick(piano="must")
    for refused in (
        person.post("/api/me/picks", json=must("comets")),
        person.patch("/api/me", json={"wishes": {"hours": [{"since": "11:00", "until": "18:00"}]}}),
    ):
        assert refused.status_code == 409
        assert "Jazz piano" in refused.json()["detail"] and "piano" in refused.json()["activities"]
    assert person.me | {"now": ""} == before | {"now": "", "report": None}


def test_a_pick_can_name_a_showing_or_ask_for_every_day(join):
    def days(**pick):
        me = join(picks=[{"activity": "moons", **pick}]).me
        return [visit["day"] for visit in me["plan"]["visits"] if visit["activity"] == "moons"]

    assert days(start="2027-07-24T14:00") == ["2027-07-24"]
    assert days(daily=True) == ["2027-07-23", "2027-07-24"]


def test_a_drop_in_that_is_swapped_in_comes_when_it_was_offered(event, join):
    revise(event, choir=showing("16:00-16:50", "B"))
    person = join(picks=[{"activity": "choir"}], wishes={"hours": [{"since": "15:45", "until": "17:00"}]})
    offered = person.me["plan"]["visits"][0]["fallback"]
    taken = person.pick(**{"choir": "skip", "pots/2": "like"})["plan"]["visits"][0]
    assert (taken["activity"], taken["start"]) == ("pots/2", offered["start"])


def test_the_preview_says_what_would_be_displaced_and_changes_nothing(join):
    person = join()
    version = person.pick(piano="like", drums="must")["version"]
    preview = person.ok("GET", "/api/me/preview?activity=comets")
    assert [stop["activity"] for stop in preview["displaced"]] == ["piano"]
    assert "Jazz drums" in person.ok("GET", "/api/me/preview?activity=bread")["conflict"]
    assert person.me["version"] == version


def test_other_peoples_likes_leave_a_plan_as_it_is(event, join):
    person = join(interests=["jazz"])
    before, guide = person.me["plan"], event.snapshot().guide
    event.store.accounts.add(Account(picks={id: Pick(id) for id in ("comets", "bread")}) for _ in range(200))
    event.store.crowds.pack(PROGRAMME)
    event.refresh()
    assert event.snapshot().guide is not guide
    assert person.me["plan"] == before


def test_settings_change_only_what_they_name(join):
    person = join(wishes={"buffer": 5})
    tea = {"title": "Tea", "start": "2027-07-23T10:15", "end": "2027-07-23T10:45", "room": "c"}
    me = person.ok("PATCH", "/api/me", consent=True, wishes={"appointments": [tea]})
    assert (me["consent"], me["wishes"]["buffer"], me["plan"]["appointments"][0]["room"]) == (True, 5, "C")
    assert not {"piano", "comets"} & set(planned(me))
    assert person.patch("/api/me", json={"name": "Late", "version": me["version"] - 1}).status_code == 412


def test_tabs_on_two_workers_lose_none_of_each_others_likes(event, join):
    person = join()
    tabs = [person, TestClient(create_app(Event(event.store)), cookies=dict(person.cookies))]
    second = person.ok("POST", "/api/me/links/transfer")["token"]
    tabs[1].post("/api/sessions", json={"token": second})

    def like(k):
        return tabs[k % 2].post("/api/me/picks", json={"picks": [{"activity": PROGRAMME.ids[k]}]}).status_code

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(like, range(8))) == {200}
    assert set(levels(person.me)) == set(PROGRAMME.ids)


def test_a_full_room_is_left_out_for_good_but_only_for_that_attendee(event, join):
    person, other = (join(picks=[{"activity": "piano"}]) for _ in range(2))
    assert person.post("/api/me/full", json={"activity": "piano"}).status_code == 422
    set_clock(event, "09:55")
    assert "piano" not in planned(person.ok("POST", "/api/me/full", activity="piano"))
    assert "piano" not in planned(person.pick(brass="like"))
    assert "piano" in planned(other.pick(brass="like"))


def test_running_late_keeps_the_past_and_replans_the_rest(event, join):
    person = join(picks=[{"activity": id} for id in ("piano", "drums", "choir")])
    set_clock(event, "10:52")
    for me in (person.ok("POST", "/api/me/late", minutes=20, room="A"), person.pick(brass="like")):
        assert planned(me)[0] == "piano" and "choir" in planned(me)
        assert not {"drums", "bread"} & set(planned(me))


def test_a_like_on_the_way_to_a_visit_does_not_cost_that_visit(event, join):
    person = join(picks=[{"activity": id} for id in ("piano", "drums")])
    set_clock(event, "10:59")
    assert planned(person.pick(brass="like"))[:2] == ["piano", "drums"]


def test_i_went_feeds_the_recommendations(event, join):
    def best():
        return person.ok("GET", "/api/showings?order=for-you&day=2027-07-24")["entries"][0]["activity"]

    set_clock(event, "19:00")
    person = join()
    person.pick(comets="attended")
    assert best() == "moons"
    person.pick(comets=None, piano="attended", drums="attended")
    assert best() == "brass"


def test_the_organisers_full_room_applies_only_at_the_next_replan(event, join):
    person = join(picks=[{"activity": "piano"}])
    before = person.me["plan"]
    snapshot = replace(event.snapshot(), full=frozenset(PROGRAMME.activity("piano").showings))
    event.snapshot = lambda revision=0: snapshot
    assert (person.me["plan"], person.me["full"]) == (before, ["piano"])
    assert "piano" not in planned(person.pick(brass="like"))


def test_a_steered_visit_says_so_for_as_long_as_it_stays(event, join):
    def steered(me):
        return {visit["activity"] for visit in me["plan"]["visits"] if visit["steered"]}

    person = join(wishes={"fill": True})
    crowded = frozenset(showing for id in planned(person.me) for showing in PROGRAMME.activity(id).showings)
    snapshot = replace(event.snapshot(), crowded=crowded)
    event.snapshot = lambda revision=0: snapshot
    assert steered(person.me) == set()
    moved = steered(person.ok("POST", "/api/me/plan"))
    assert moved and moved <= steered(person.pick(brass="like"))


def test_a_revision_says_what_touched_the_plan(event, join):
    picks = [{"activity": id} for id in ("piano", "drums", "brass")] + [
        {"activity": "choir", "start": "2027-07-23T14:00"}
    ]
    person = join(picks=picks)
    revise(event, piano=None, drums=showing("11:00-11:50", "A"), choir=showing("13:00-13:50", "B"))
    me = person.me
    kinds = {change["activity"]: change["kind"] for change in me["changes"]}
    assert kinds == {"piano": "cancelled", "drums": "moved", "choir": "retimed"}
    picks = {pick["activity"]: pick for pick in me["picks"]}
    assert (picks["piano"]["title"], picks["piano"]["cancelled"]) == ("Jazz piano", True)
    assert picks["choir"]["start"] == at("13:00").isoformat()
    assert person.get("/api/activities/piano").status_code == 410
    assert person.pick(piano=None)["changes"] == me["changes"]
    assert person.ok("DELETE", "/api/me/changes")["changes"] == []


def test_must_gos_that_a_revision_sets_against_each_other_lock_nobody_out(event, join):
    person = join()
    person.pick(piano="must", drums="must")
    revise(event, drums=showing("10:00-10:50", "B"))
    me = person.pick(choir="must")
    assert len({"piano", "drums"} & set(planned(me))) == 1
    assert levels(me) == {"piano": "must", "drums": "must", "choir": "must"}
    assert "counts as a like" in me["plan"]["notes"][0]


def test_a_worker_that_lags_behind_a_revision_catches_up(event, join):
    person = join(picks=[{"activity": "piano"}])
    lagging = TestClient(create_app(Event(event.store)), cookies=dict(person.cookies))
    revise(event, piano=None)
    assert person.me["revision"] == lagging.get("/api/me").json()["revision"] == 2


def test_stars_from_a_calendar_become_likes(join):
    source, person = join(picks=[{"activity": "comets"}, {"activity": "bread"}]), join()
    person.pick(bread="skip")
    me = person.post("/api/me/stars", content=source.get("/api/me/plan.ics").content).json()
    assert (levels(me)["comets"], levels(me)["bread"]) == ("like", "skip")
    for content in (b"", b"\x00\xff\xfe", b"BEGIN:VCALENDAR", b"[[[[", b"title\nNo such thing\n"):
        assert person.post("/api/me/stars", content=content).status_code == 422


def test_an_appointment_in_the_small_hours_belongs_to_the_evening_before(join):
    person = join()
    party = {"title": "Party", "day": "2027-07-23", "since": "23:00", "until": "01:00"}
    [placed] = person.ok("PATCH", "/api/me", wishes={"appointments": [party]})["plan"]["appointments"]
    assert (placed["day"], placed["end"]) == ("2027-07-23", at("01:00", 1).isoformat())
    for unclear in ({"start": "2027-07-23T23:00"}, {"until": None}, {"until": "01:00Z"}, {"day": "9999-12-31"}):
        assert person.patch("/api/me", json={"wishes": {"appointments": [party | unclear]}}).status_code == 422


def test_changes_are_put_into_words(event, join):
    person = join(picks=[{"activity": id} for id in ("piano", "drums", "choir")])
    revise(event, piano=None, drums=showing("11:00-11:50", "A"), choir=showing("01:00-01:50", "C", day=1))
    assert {change["activity"]: change["text"] for change in person.me["changes"]} == {
        "piano": "Cancelled. It was on Fri 23 Jul 10:00.",
        "drums": "Now in A, not B.",
        "choir": "Now Fri 23 Jul night 01:00–01:50, not 14:00–14:50. Now in C, not B.",
    }


def test_stars_that_match_nothing_are_named(join):
    content = join(picks=[{"activity": "comets"}, {"activity": "drums"}]).get("/api/me/plan.ics").content
    me = join().post("/api/me/stars", content=content.replace(b"Comets and stars", b"Knitting")).json()
    assert me["unmatched"] == ["Knitting"]
    assert me["report"]["lines"][-1] == "“Knitting” was starred, but is not in this programme."


def test_bad_input_is_refused_in_our_own_words(join):
    person = join()
    for wishes, detail in (
        ({"hours": [{"since": "15:00", "until": "10:00"}]}, "15:00 to 10:00 ends before it starts."),
        (
            {"hours": [{"since": "noon", "until": "18:00"}]},
            "“wishes.hours.0.since” has to be a time of day, such as 14:30.",
        ),
        ({"age": 7.5}, "“wishes.age” has to be a whole number."),
        ({"fullness": "huge"}, "“wishes.fullness” has to be one of: light, normal, packed."),
        ({"start": "A\x00"}, "“wishes.start” holds a character that is not allowed there."),
        ({"languages": ["en"] * 51}, "“wishes.languages” can have at most 50 entries."),
        ({"colour": 1}, "There is no field “wishes.colour”."),
    ):
        refused = person.patch("/api/me", json={"wishes": wishes})
        assert (refused.status_code, refused.json()["detail"]) == (422, detail)
    person.ok("PATCH", "/api/me", wishes={"hours": [{"since": "20:00", "until": "06:00"}]})
