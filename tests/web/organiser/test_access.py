import re
import time

from fastapi.routing import iter_route_contexts
from fastapi.testclient import TestClient

from daywise.store.organisers import ACCESS, SESSION_SECONDS

OPEN = {"/organiser", "/organiser/static/{name}.{kind}"}
SECRET_INTEREST, SECRET_APPOINTMENT, SECRET_PICK = "xylography", "Rendezvous", "Pottery"


def routes(app):
    """Every route that the app has, whether or not its spec lists it. Deleting an account comes last."""
    found = [
        (method, route.path) for route in iter_route_contexts(app.routes) for method in sorted(route.methods or ())
    ]
    return sorted(found, key=lambda route: (route == ("DELETE", "/api/me"), route[0] == "DELETE"))


def walk(app, token, friend):
    """Presents the token to every route in every place where one can go: header, cookies, path, query and body."""
    uid = app.state.event.snapshot().edition.uid
    cookies = {"Cookie": f"daywise_{uid}={token}; daywise_organiser_{uid}={token}"}
    values = {"token": token, "id": friend, "kind": "share", "name": "forecast.csv", "version": "1"}
    bodies = ({"json": {}}, {"json": {"token": token}}, {"json": {"friends": [friend]}}, {"data": {"secret": token}})
    client = TestClient(app, follow_redirects=False)
    for method, path in routes(app):
        url = re.sub(r"\{(\w+).*?\}", lambda match: str(values[match[1]]), path)
        for headers in ({"Authorization": f"Bearer {token}"}, cookies):
            for body in bodies if method in ("POST", "PATCH") else ({},):
                app.state.attendees._buckets.clear()  # A 429 would hide what lies behind it.
                app.state.guesses._buckets.clear()
                response = client.request(method, url, headers=headers, params={"token": token}, **body)
                client.cookies.clear()
                yield path, response


def test_no_token_reaches_anothers_private_data_or_the_organisers_pages(app, store, organiser, join):
    tea = {"title": SECRET_APPOINTMENT, "start": "2027-07-23T12:15", "end": "2027-07-23T12:45"}
    victim, other = join("piano", interests=[SECRET_INTEREST], wishes={"appointments": [tea]}), join("drums")
    victim.pick(**{"pots/2": "skip"})
    organiser.page("forecast")
    organiser.wait()
    share, calendar = victim.link("share"), victim.link("calendar")
    other.ok("POST", "/api/me/friends", token=share)
    friend, before = other.ok("GET", "/api/me/friends")[0]["id"], victim.me | {"now": None}
    assert all(secret in str(before) for secret in (SECRET_INTEREST, SECRET_APPOINTMENT, SECRET_PICK))
    tokens = {"share": share, "calendar": calendar, "none": "x", "session": next(iter(other.cookies.values()))}

    for kind, token in tokens.items():
        answered, guarded = set(), set()
        for path, response in walk(app, token, friend):
            where = f"{kind}: {response.request.method} {path}"
            assert response.status_code < 500 and response.status_code != 429, where
            if path.startswith("/organiser"):
                assert not response.is_redirect and "set-cookie" not in response.headers, where
                if path not in OPEN:
                    assert response.status_code == 401, where
                    guarded.add(path)
            elif response.is_success:
                answered.add(path)
            assert SECRET_INTEREST not in response.text, where
            assert f'"title":"{SECRET_PICK}","level"' not in response.text, where
            # The calendar link is the attendee's own view of their day.
            assert SECRET_APPOINTMENT not in response.text or (kind == "calendar" and path.endswith(".ics")), where
        assert len(guarded) >= 20
        assert any(path.startswith("/api/me") for path in answered) == (kind == "session")
        assert ("/api/shared" in answered, "/calendar/{token}.ics" in answered) == (kind == "share", kind == "calendar")
    assert victim.me | {"now": None} == before
    assert store.programmes.revision() == 1


def test_the_first_secret_is_set_on_a_link_that_works_once_and_is_stored_as_a_digest(store, app):
    earlier, link = store.organisers.first_link(), store.organisers.first_link()
    client, secret = TestClient(app, follow_redirects=False), "four words of mine"
    assert [client.get(f"/organiser/welcome?t={t}").status_code for t in ("", earlier, link)] == [401, 401, 200]
    assert store.organisers.sign_in(link) is None
    tries = ("short", secret, "someone else's secret")
    answers = [client.post("/organiser/welcome", data={"token": link, "secret": typed}) for typed in tries]
    assert [answer.status_code for answer in answers] == [422, 303, 401]
    assert client.get("/organiser/rooms").status_code == 200 and store.organisers.first_link() is None
    token = store.organisers.sign_in(secret)
    stored = store.documents.get(ACCESS.name).decode()
    assert store.organisers.admits(token) and secret not in stored and token not in stored


def test_nothing_opens_the_pages_before_there_is_a_secret(app):
    assert TestClient(app).post("/organiser", data={"secret": ""}).status_code == 401


def test_guessing_is_limited_but_locks_out_nobody_who_is_in(app, organiser):
    stranger = TestClient(app)
    statuses = [stranger.post("/organiser", data={"secret": f"guess {k}"}).status_code for k in range(12)]
    assert statuses[:9] == [401] * 9 and statuses[-1] == 429
    assert stranger.post("/organiser", data={"secret": organiser.secret}).status_code == 429
    assert "Doors" in organiser.words("doors")


def test_a_session_ends_by_signing_out_by_a_reset_or_in_time(store, database, daywise, organiser, monkeypatch):
    token = next(iter(organiser.cookies.values()))
    organiser.submit("sign-out")
    assert not store.organisers.admits(token)

    token, ran = store.organisers.sign_in(organiser.secret), daywise("reset-secret", "--database", database)
    assert not store.organisers.admits(token) and store.organisers.sign_in(organiser.secret) is None

    token, later = store.organisers.sign_in(ran.out.strip()), time.time() + SESSION_SECONDS + 1
    assert store.organisers.admits(token)
    monkeypatch.setattr(time, "time", lambda: later)
    assert not store.organisers.admits(token)


def test_the_cookie_is_guarded_and_other_sites_change_nothing(app, organiser):
    secure = TestClient(app, base_url="https://testserver", follow_redirects=False)
    cookie = secure.post("/organiser", data={"secret": organiser.secret}).headers["set-cookie"].lower()
    assert all(flag in cookie for flag in ("httponly", "samesite=strict", "secure"))
    assert organiser.post("/organiser/forecast", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403
    assert TestClient(app).post("/organiser", data={"secret": "x" * 300_000}).status_code == 413
