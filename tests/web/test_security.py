"""Identity, other sites, limits and bad input."""

import logging

from attending import Person
from fastapi.testclient import TestClient

from daywise.web import Limits, create_app
from daywise.web.limits import Rate

LIKE = {"picks": [{"activity": "piano"}]}


def test_browsers_get_a_protected_cookie_and_other_apps_a_token(app, visitor):
    browser = TestClient(app, base_url="https://testserver").post("/api/attendees", json={})
    assert browser.json()["token"] is None
    assert all(flag in browser.headers["set-cookie"].lower() for flag in ("httponly", "samesite=strict", "secure"))
    token = visitor.post("/api/attendees", json={"bearer": True}).json()["token"]
    assert visitor.post("/api/me/picks", json=LIKE).status_code == 401
    assert visitor.post("/api/me/picks", json=LIKE, headers={"Authorization": f"Bearer {token}"}).status_code == 200


def test_no_link_works_as_a_session_and_no_token_is_logged(join, visitor, caplog):
    caplog.set_level(logging.INFO, "daywise.access")
    person = join()
    tokens = [person.link(kind) for kind in ("calendar", "share", "transfer")]
    for token in tokens:
        assert visitor.get("/api/me", headers={"Authorization": f"Bearer {token}"}).status_code == 401
    assert [visitor.get(f"/calendar/{token}.ics").status_code for token in tokens] == [200, 404, 404]
    logged = "\n".join(record.getMessage() for record in caplog.records if record.name.startswith("daywise"))
    assert "GET /calendar/{token}.ics 200" in logged
    assert not any(token in logged for token in (*tokens, *person.cookies.values()))


def test_other_sites_cannot_write(join):
    person = join()
    for headers in ({"Sec-Fetch-Site": "cross-site"}, {"Sec-Fetch-Site": "same-site"}, {"Origin": "null"}):
        assert person.post("/api/me/picks", json=LIKE, headers=headers).status_code == 403
    assert person.me["picks"] == []
    assert person.post("/api/me/picks", json=LIKE, headers={"Origin": "http://testserver"}).status_code == 200


def test_every_answer_has_the_strict_policy_and_private_ones_are_not_cached(join):
    person = join()
    for path in ("/", "/api/me", "/none"):
        policy = person.get(path).headers["content-security-policy"]
        assert "default-src 'none'" in policy and "unsafe" not in policy
    assert person.get("/api/me").headers["cache-control"] == "no-store"


def test_a_large_body_is_refused_whether_or_not_it_declares_its_size(join):
    person, body = join(), b" " * (Limits().body + 1)
    for content in (body, iter([body])):
        refused = person.post("/api/me/picks", content=content, headers={"Content-Type": "application/json"})
        assert refused.status_code == 413 and "256 KB" in refused.json()["detail"]


def test_one_attendees_flood_does_not_lock_out_their_neighbours(event):
    app = create_app(event, Limits(attendee=Rate(3, 0.01)))
    flooder, neighbour = Person(app), Person(app)
    answers = [flooder.get("/api/me") for _ in range(4)]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 429]
    assert int(answers[-1].headers["retry-after"]) > 0
    assert neighbour.get("/api/me").status_code == 200


def test_sign_ups_from_one_address_are_limited(event):
    client = TestClient(create_app(event, Limits(sign_ups=Rate(1, 0.01))))
    assert [client.post("/api/attendees", json={}).status_code for _ in range(2)] == [201, 429]


def test_bad_input_is_refused_with_a_reason_and_changes_nothing(join):
    person = join()
    meeting = {"title": "x", "start": "2027-07-23T10:00", "end": "2027-07-23T11:00"}
    wishes = [
        {"start": "Nowhere"},
        {"buffer": 10**30},
        {"budget": -1},
        {"pace": {"speed": 0}},
        {"days": ["9999-12-31"]},
        {"hours": [{"since": "10:00Z", "until": "12:00"}]},
        {"breaks": [{"since": "12:00", "until": "12:10", "minutes": 45}]},
        {"appointments": [meeting | {"start": "0001-01-01T00:00+14:00"}]},
        {"appointments": [meeting | {"end": "2999-01-01T00:00"}]},
        {"appointments": [meeting | {"room": "\x00"}]},
        {"unknown": 1},
    ]
    picks = [
        {"activity": "none"},
        {"activity": "\x00", "level": None},
        {"activity": "piano", "start": "2027-07-23T03:00"},
    ]
    refusals = [
        *(person.patch("/api/me", json={"wishes": one}) for one in wishes),
        *(person.post("/api/me/picks", json={"picks": [one]}) for one in picks),
        person.patch("/api/me", json={"name": "a\x00b"}),
        person.patch("/api/me", content=rb'{"name": "\ud800"}', headers={"Content-Type": "application/json"}),
        person.patch(
            "/api/me", content=b'{"wishes": {"max_price": NaN}}', headers={"Content-Type": "application/json"}
        ),
        person.post("/api/me/picks", content=b"[" * 100_000, headers={"Content-Type": "application/json"}),
        person.post("/api/me/undo", json={}),
        person.post("/api/shared", json={"token": "\x00"}),
        person.get("/api/showings?offset=-1"),
        person.get("/api/me/preview?activity=none"),
    ]
    for refusal in refusals:
        assert refusal.status_code in (400, 422) and refusal.json()["detail"], refusal.request.content[:200]
    assert person.me["version"] == 0
