"""An action happens once and whole, can be undone, and leaves the past alone."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from attending import PROGRAMME, levels, planned, revise, set_clock
from builders import showing
from fastapi.testclient import TestClient

from daywise.store import backup, restore
from daywise.web import Event, create_app

LUNCH = {"since": "12:00", "until": "14:00", "minutes": 45}


def state(me):
    return {name: me[name] for name in ("name", "consent", "picks", "wishes", "plan")}


def test_several_steps_are_undone_exactly_with_name_and_consent(join):
    person = join(interests=["jazz"])
    states = [person.me, person.pick(comets="like")]
    states += [person.ok("PATCH", "/api/me", **change) for change in ({"name": "Kim"}, {"consent": True})]
    while len(states) > 1:
        step = states.pop()["report"]["step"]
        for _ in range(2):
            assert state(person.ok("POST", "/api/me/undo", step=step)) == state(states[-1])
    assert not person.me["can_undo"]


def test_an_undo_is_refused_rather_than_take_back_something_else(join):
    person = join()
    step = person.pick(comets="like")["report"]["step"]
    person.pick(bread="like")
    refused = person.post("/api/me/undo", json={"step": step})
    assert refused.status_code == 409 and "Baking bread" in refused.json()["detail"]
    assert set(levels(person.me)) == {"comets", "bread"}


def test_an_undo_outlasts_a_revision(event, join):
    person = join(picks=[{"activity": "piano"}])
    person.pick(piano="skip")
    revise(event, piano=showing("09:00-09:50"))
    first = person.ok("POST", "/api/me/undo")["plan"]["visits"][0]
    assert (first["activity"], first["start"][11:16]) == ("piano", "09:00")


def test_a_request_that_is_sent_again_is_carried_out_once(join):
    person = join()
    like = {"json": {"picks": [{"activity": "piano"}]}, "headers": {"Idempotency-Key": "one"}}
    first = person.post("/api/me/picks", **like).json()
    person.pick(piano="skip")
    again = person.post("/api/me/picks", **like).json()
    assert levels(again) == {"piano": "skip"}
    assert (again["report"]["repeated"], again["report"]["step"]) == (True, first["report"]["step"])


def test_double_taps_count_once(event, join):
    person = join(picks=[{"activity": "moons"}, {"activity": "piano"}])
    set_clock(event, "09:00")
    for method, path, body in (
        ("POST", "/api/me/picks", {"picks": [{"activity": "drums", "level": "skip"}]}),
        ("POST", "/api/me/full", {"activity": "piano"}),
        ("POST", "/api/me/full", {"activity": "moons"}),
        ("POST", "/api/me/late", {"minutes": 10}),
        ("PATCH", "/api/me", {"wishes": {"breaks": [LUNCH, LUNCH]}}),
    ):
        first, second = (person.ok(method, path, **body) for _ in range(2))
        assert first["report"]["step"] and second["version"] == first["version"]
    assert "moons" in planned(person.me) and len(person.me["wishes"]["breaks"]) == 1


def test_four_writers_lose_no_like(event, join):
    person = join()
    recovery = {"token": person.link("recovery")}
    devices = [TestClient(create_app(Event(event.store))) for _ in range(4)]

    def write(number):
        devices[number].post("/api/sessions", json=recovery)
        picks = [{"activity": PROGRAMME.ids[number], "level": level} for level in ("skip", "like") * 6]
        return {devices[number].post("/api/me/picks", json={"picks": [pick]}).status_code for pick in picks}

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(write, range(4))) == [{200}] * 4
    assert levels(person.me) == dict.fromkeys(PROGRAMME.ids[:4], "like")


def test_the_past_stays_after_the_last_showing(event, join):
    person = join(interests=["jazz"])
    before = planned(person.me)
    set_clock(event, "16:00", day=1)
    me = person.pick(comets="like", piano="skip")
    assert planned(me) == before and [one["activity"] for one in me["report"]["unplaced"]] == ["comets"]
    newcomer = join(interests=["jazz"])  # who is trying out a programme that is over
    assert "comets" in planned(newcomer.pick(comets="like"))


def test_a_restore_wins_but_brings_back_nothing_that_was_withdrawn(event, join, visitor, tmp_path):
    person, leaver = join(), join()
    person.ok("PATCH", "/api/me", consent=True)
    share, leavers_share = person.link("share"), leaver.link("share")
    backup(event.store.url, tmp_path / "backup")
    person.pick(piano="like")
    person.ok("DELETE", "/api/me/links/share")
    latest = person.ok("PATCH", "/api/me", consent=False)
    leaver.ok("DELETE", "/api/me")
    for _ in range(2):
        assert restore(tmp_path / "backup", event.store.url, replace=True) == 1
        event.refresh()
        me = person.me
        assert me["version"] > latest["version"] and (me["picks"], me["consent"]) == ([], False)
        assert {visitor.post("/api/shared", json={"token": one}).status_code for one in (share, leavers_share)} == {404}
        latest = person.ok("PATCH", "/api/me", name="Kim", version=me["version"])


def test_deleted_data_is_in_no_file_of_sqlite(event, join):
    if not event.store.database.sqlite:
        pytest.skip("PostgreSQL's files are its own affair")
    person = join(interests=["xylophones"])
    person.ok("PATCH", "/api/me", name="Quirinella", interests=["zithers"])
    person.pick(piano="like")
    folder = Path(event.store.database.name).parent

    def found():
        content = b"".join(file.read_bytes() for file in folder.glob("event.db*"))
        return [word for word in (b"Quirinella", b"xylophones", b"zithers") if word in content]

    assert len(found()) == 3
    person.ok("DELETE", "/api/me")
    assert found() == []
