"""A joint plan is one thing, which a member proposes and the others join or leave."""

import pytest
from attending import levels, planned, set_clock, shown


def follow(person, friend):
    person.ok("POST", "/api/me/friends", token=friend.link("share"))
    return [one["id"] for one in person.ok("GET", "/api/me/friends")]


@pytest.fixture
def pair(join):
    one = join(interests=["jazz"], picks=[{"activity": "piano", "level": "must"}])
    other = join(interests=["stars"], picks=[{"activity": "comets"}])
    one.ok("POST", "/api/me/joint", friends=follow(one, other))
    return one, other


def test_joining_gives_one_plan_and_leaving_brings_back_old_likes(pair):
    one, other = pair
    [joint] = other.ok("GET", "/api/me/joint")
    me = other.take(joint["offer"])
    assert shown(me["report"]) == shown(joint["offer"])
    assert planned(me) == planned(one.me) == [visit["activity"] for visit in joint["visits"]]
    assert levels(me) == {"comets": "like"} and "joint plan" in me["plan"]["missed"][0]["reason"]
    assert [member["joined"] for member in one.ok("GET", "/api/me/joint")[0]["members"]] == [True, True]
    assert "comets" in planned(other.ok("DELETE", "/api/me/joint"))


def test_two_who_each_plan_together_get_the_same_plan(pair):
    one, other = pair
    me = other.ok("POST", "/api/me/joint", friends=follow(other, one))
    assert (me["joint"], planned(me)) == (one.me["joint"], planned(one.me))


def test_skips_and_a_delay_hold_in_a_joint_plan(event, pair):
    one, other = pair
    last = planned(one.me)[-1]
    other.pick(**{last: "skip"})
    set_clock(event, "09:50")
    other.ok("POST", "/api/me/late", minutes=20)
    [joint] = other.ok("GET", "/api/me/joint")
    assert [visit["activity"] for visit in joint["apart"]] == ["piano", last]
    me = other.take(joint["offer"])
    assert planned(me) == planned(one.me)[1:-1] and levels(me)[last] == "skip"


@pytest.mark.parametrize(("who", "path"), [(1, "/api/me/links/share"), (0, "/api/me"), (0, "/api/me/joint")])
def test_an_invitation_ends_with_the_link_the_proposer_or_their_leaving(pair, who, path):
    _, other = pair
    [joint] = other.ok("GET", "/api/me/joint")
    pair[who].ok("DELETE", path)
    assert other.ok("GET", "/api/me/joint") == []
    assert other.post("/api/me/offers", json={"offer": joint["offer"]["offer"]}).status_code == 409
