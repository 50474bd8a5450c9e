"""An offer has been tried: taking it does what it showed, or nothing. Every change is reported by name."""

from attending import differences, levels, planned, revise, set_clock, shown, times
from builders import showing

LUNCH = {"since": "10:30", "until": "12:00", "minutes": 60}


def alternatives(person, since, until, **more):
    stretch = {"since": f"2027-07-23T{since}", "until": f"2027-07-23T{until}"}
    return person.get("/api/me/alternatives", params=stretch | more).json()


def test_a_swap_gives_what_it_offered_and_nothing_else_however_often_it_is_tapped(join):
    person = join(picks=[{"activity": "piano"}])
    before = person.me
    [offer] = alternatives(person, "10:00", "10:50", replacing=before["plan"]["visits"][0]["showing"])
    assert offer["lines"] == ["In: “Comets and stars”, Fri 23 Jul 10:00.", "Out: “Jazz piano”, Fri 23 Jul 10:00."]
    after = person.take(offer)
    assert shown(after["report"]) == shown(offer) == differences(before, after)
    assert person.take(offer)["version"] == after["version"]
    assert [step["text"] for step in after["history"]] == ["Swapped in “Comets and stars”."]


def test_an_offer_that_no_longer_holds_changes_nothing_and_says_why(event, join):
    person = join(picks=[{"activity": "piano"}])
    [offer] = alternatives(person, "10:00", "10:50")
    set_clock(event, "10:20")
    before = person.me
    refused = person.post("/api/me/offers", json={"offer": offer["offer"]})
    assert refused.status_code == 409 and "has moved on" in refused.json()["detail"]
    assert person.me["version"] == before["version"]
    for damaged in ("", "é", offer["offer"][:-8]):
        assert person.post("/api/me/offers", json={"offer": damaged}).status_code == 422


def test_offers_keep_the_hours_and_a_drop_in_comes_when_it_was_offered(event, join):
    revise(event, choir=showing("16:00-16:50", "B"))
    person = join(picks=[{"activity": "choir"}], wishes={"hours": [{"since": "15:45", "until": "17:00"}]})
    assert alternatives(person, "10:00", "12:00") == []
    [offer] = alternatives(person, "16:00", "16:50")
    picks = [{"activity": "choir", "level": "skip"}, {"activity": "pots/2", "start": offer["start"]}]
    assert shown(person.ok("POST", "/api/me/picks", picks=picks)["report"]) == shown(offer)


def test_what_is_found_for_a_gap_pushes_out_nothing(event, join):
    revise(event, bread=showing("11:00-12:30", "A"), choir=showing("12:00-12:50", "B"))
    person = join(picks=[{"activity": "piano"}, {"activity": "choir"}, {"activity": "drums"}])
    person.pick(drums=None)
    person.pick(drums="skip")
    assert alternatives(person, "10:50", "12:00") == []
    person = join(picks=[{"activity": "piano"}, {"activity": "choir"}], wishes={"budget": 10})
    assert all(not offer["went"] for offer in alternatives(person, "10:50", "12:00"))


def test_one_day_of_a_daily_must_go_can_be_skipped_swapped_and_brought_back(join):
    person = join(picks=[{"activity": "moons", "level": "must", "daily": True}])
    one_day = {"activity": "moons", "day": "2027-07-23"}
    me = person.ok("POST", "/api/me/picks", picks=[one_day | {"level": "skip"}])
    assert times(me, "moons") == ["24 14:00"] and levels(me) == {"moons": "must"}
    me = person.ok("POST", "/api/me/picks", picks=[one_day | {"level": "must"}])
    assert times(me, "moons") == ["23 14:00", "24 14:00"]
    me = person.take(alternatives(person, "14:00", "14:50")[0])
    assert (times(me, "moons"), times(me, "choir")) == (["24 14:00"], ["23 14:00"])


def test_a_dropped_day_stays_dropped_when_a_daily_pick_changes_its_level(join):
    daily = {"activity": "moons", "daily": True}
    person = join(picks=[daily])
    person.ok("POST", "/api/me/picks", picks=[{"activity": "moons", "level": "skip", "day": "2027-07-23"}])
    me = person.ok("POST", "/api/me/picks", picks=[daily | {"level": "must"}])
    assert times(me, "moons") == ["24 14:00"] and levels(me) == {"moons": "must"}


def test_the_preview_tells_when_a_must_go_would_change_day(join):
    # With these likes, the first day's showing is the one that takes no walk.
    likes = [{"activity": "bread"}, {"activity": "brass"}]
    person = join(picks=[*likes, {"activity": "moons", "level": "must"}, {"activity": "choir", "level": "skip"}])
    assert times(person.me, "moons") == ["23 14:00"]
    preview = person.ok("GET", "/api/me/preview?activity=choir")
    assert [stop["activity"] for stop in preview["displaced"]] == ["moons"]
    assert "Moved: “Moons and stars”, from Fri 23 Jul 14:00 to Sat 24 Jul 14:00." in preview["must"]["lines"]
    assert shown(person.pick(choir="must")["report"]) == shown(preview["must"])


def test_a_like_of_a_row_is_of_that_showing_and_one_on_a_day_off_is_told(event, join):
    second = event.snapshot().programme.activity("moons").showings[1]
    me = join().ok("POST", "/api/me/picks", picks=[{"activity": "moons", "showing": second.id}])
    assert times(me, "moons") == ["24 14:00"]
    report = join(wishes={"days": ["2027-07-23"]}).pick(brass="like")["report"]
    assert report["lines"] == ["“Jazz brass” is not in your plan (is on a day on which you are not coming)."]


def test_a_must_go_that_clashes_with_two_is_settled_in_one_step(event, join):
    revise(event, choir=showing("10:30-11:30", "C"))
    person = join()
    before = person.pick(piano="must", drums="must")
    refused = person.post("/api/me/picks", json={"picks": [{"activity": "choir", "level": "must"}]}).json()
    assert sorted(refused["activities"]) == ["choir", "drums", "piano"]
    assert person.me["version"] == before["version"]
    [way_out] = refused["ways_out"]
    assert levels(person.take(way_out)) == {"choir": "must", "piano": "like", "drums": "like"}
    assert levels(person.ok("POST", "/api/me/undo")) == levels(before)


def test_a_clash_with_lunch_has_a_way_out_for_that_day(join):
    person = join(picks=[{"activity": "moons", "start": "2027-07-24T14:00"}], wishes={"breaks": [LUNCH]})
    refused = person.post("/api/me/picks", json={"picks": [{"activity": "bread", "level": "must"}]}).json()
    [way_out] = refused["ways_out"]
    assert way_out["label"] == "Do without your break between 10:30 and 12:00 on Friday."
    me = person.take(way_out)
    assert "bread" in planned(me) and [pause["day"] for pause in me["plan"]["breaks"]] == ["2027-07-24"]
