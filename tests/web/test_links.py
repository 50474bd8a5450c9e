"""Calendars, friends, other devices, export and deletion."""

from attending import levels, planned, revise
from builders import showing
from icalendar import Calendar


def starts(response):
    return {str(event["summary"]): f"{event.start:%H:%M}" for event in Calendar.from_ical(response.content).events}


def test_the_calendar_follows_the_plan_and_the_programme_until_revoked(event, join, visitor):
    person = join(picks=[{"activity": "piano"}])
    url = person.ok("POST", "/api/me/links/calendar")["url"]
    assert starts(visitor.get(url))["Jazz piano"] == "10:00"
    person.pick(bread="like")
    revise(event, piano=showing("09:00-09:50"))
    assert {"Jazz piano": "09:00", "Baking bread": "11:00"}.items() <= starts(visitor.get(url)).items()
    assert starts(person.get("/api/me/plan.ics")) == starts(visitor.get(url))
    person.ok("DELETE", "/api/me/links/calendar")
    assert visitor.get(url).status_code == 404


def test_a_share_link_shows_only_where_and_when(join, visitor):
    doctor = {"title": "Doctor", "start": "2027-07-23T19:00", "end": "2027-07-23T20:00"}
    person = join(interests=["stars"], wishes={"appointments": [doctor]})
    me = person.pick(piano="must", comets="like")
    shared = visitor.post("/api/shared", json={"token": person.link("share")})
    assert [visit["activity"] for visit in shared.json()["visits"]] == planned(me)
    assert not any(word in shared.text for word in ("Doctor", "comets", "must", "reason"))


def test_following_ends_when_the_link_is_revoked(join):
    one, other = join(), join()
    other.ok("PATCH", "/api/me", name="Kim")
    token = other.link("share")
    assert other.post("/api/me/friends", json={"token": token}).status_code == 422
    for _ in range(2):
        one.ok("POST", "/api/me/friends", token=token)
    [friend] = one.ok("GET", "/api/me/friends")
    assert friend["name"] == "Kim" and other.ok("GET", "/api/me/friends") == []
    other.ok("DELETE", "/api/me/links/share")
    assert one.ok("GET", "/api/me/friends") == []
    assert one.post("/api/me/together", json={"friends": [friend["id"]]}).status_code == 404
    assert one.post("/api/shared", json={"token": token}).status_code == 404


def test_planning_together_serves_both_and_ignores_private_picks(join):
    one = join(picks=[{"activity": "choir"}])
    other = join(picks=[{"activity": "bread", "level": "must"}, {"activity": "piano", "level": "skip"}])
    shared = planned(other.me)
    one.ok("POST", "/api/me/friends", token=other.link("share"))
    [friend] = one.ok("GET", "/api/me/friends")
    joint = one.ok("POST", "/api/me/together", friends=[friend["id"]])
    assert {"choir", "bread"} <= {visit["activity"] for visit in joint["visits"]}
    assert [name for name, _ in joint["shares"]] == ["You", "A friend"]
    assert planned(other.pick(drums="like")) == shared
    assert one.ok("POST", "/api/me/together", friends=[friend["id"]]) == joint
    one.ok("DELETE", f"/api/me/friends/{friend['id']}")
    assert one.ok("GET", "/api/me/friends") == []


def test_a_second_device_gets_the_plan_once_and_can_be_signed_out(join, visitor):
    person = join(picks=[{"activity": "piano"}])
    transfer = {"token": person.link("transfer")}
    assert levels(visitor.post("/api/sessions", json=transfer).json()["me"]) == {"piano": "like"}
    assert visitor.post("/api/sessions", json=transfer).status_code == 404
    assert visitor.get("/api/me").status_code == 200
    person.ok("DELETE", "/api/me/links/session")
    assert (visitor.get("/api/me").status_code, person.get("/api/me").status_code) == (401, 200)


def test_export_then_delete(join, visitor):
    person = join(interests=["jazz"], picks=[{"activity": "piano"}])
    calendar, cookies = person.link("calendar"), dict(person.cookies)
    exported = person.ok("GET", "/api/me/export")
    assert (exported["interests"], levels(exported), exported["links"]["calendar"]) == (["jazz"], {"piano": "like"}, 1)
    person.ok("DELETE", "/api/me")
    visitor.cookies = cookies
    assert not person.cookies
    assert (visitor.get("/api/me").status_code, visitor.get(f"/calendar/{calendar}.ics").status_code) == (401, 404)


def test_a_recovery_link_works_until_the_others_are_signed_out_and_so_does_a_device_link(join, visitor):
    person = join(picks=[{"activity": "piano"}])
    recovery, transfer, share = (
        person.ok("POST", f"/api/me/links/{kind}") for kind in ("recovery", "transfer", "share")
    )
    assert set(person.ok("GET", "/api/me/links")["ids"]) == {recovery["id"], transfer["id"], share["id"]}
    for _ in range(2):
        assert levels(visitor.post("/api/sessions", json={"token": recovery["token"]}).json()["me"]) == {
            "piano": "like"
        }
    person.ok("DELETE", "/api/me/links/session")
    for link in (recovery, transfer, share):
        assert visitor.post("/api/sessions", json={"token": link["token"]}).status_code == 404
    assert person.ok("GET", "/api/me/links")["ids"] == [share["id"]]


def test_a_friend_who_deletes_their_data_is_gone(join):
    one, other = join(), join()
    one.ok("POST", "/api/me/friends", token=other.link("share"))
    other.ok("DELETE", "/api/me")
    assert one.ok("GET", "/api/me/friends") == []
