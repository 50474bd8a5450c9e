import re
from pathlib import Path

import pytest
from attending import set_clock
from pydantic import TypeAdapter

from daywise.web.api import schemas


def found(client, search):
    return [entry["activity"] for entry in client.get(f"/api/showings?{search}").json()["entries"]]


@pytest.mark.parametrize(
    ("search", "expected"),
    [
        ("q=JAZZ+pi", ["piano"]),
        ("q=cafe", ["bread"]),
        ("q=horns", ["brass"]),
        ("q=nothing", []),
        ("day=2027-07-24", ["brass", "moons"]),
        ("category=Music", ["piano", "drums"]),
        ("category=Music > Jazz&room=B", ["drums"]),
        ("room=Nowhere", []),
        ("day=2027-07-23&order=room&offset=2&limit=2", ["moons", "comets"]),
    ],
)
def test_search_and_filters(visitor, search, expected):
    assert found(visitor, search) == expected


def test_what_is_over_can_be_left_out_until_the_event_ends(event, visitor):
    set_clock(event, "16:00")
    assert found(visitor, "upcoming=true") == ["pots/2", "brass", "moons"]
    set_clock(event, "16:00", day=5)
    assert len(found(visitor, "upcoming=true")) == 9


def test_for_you_lists_each_unpicked_activity_once_with_a_reason(join):
    person = join(picks=[{"activity": "comets"}])
    entries = person.ok("GET", "/api/showings?order=for-you")["entries"]
    ids = [entry["activity"] for entry in entries]
    assert ids[0] == "moons" and entries[0]["reason"]
    assert "comets" not in ids and len(ids) == len(set(ids))


def test_alternatives_leave_time_to_walk_to_the_next_visit(join):
    def instead_of_piano(**wishes):
        person = join(picks=[{"activity": "piano"}, {"activity": "bread"}], wishes=wishes)
        found = person.ok("GET", "/api/me/alternatives?since=2027-07-23T10:00&until=2027-07-23T10:50")
        return [entry["activity"] for entry in found]

    assert instead_of_piano() == ["comets"]
    assert instead_of_piano(pace={"speed": 1}) == []


def test_an_activity_has_its_showings_its_like_and_only_a_web_link(visitor):
    moons, pots, choir = (visitor.get(f"/api/activities/{id}").json() for id in ("moons", "pots%2F2", "choir"))
    assert [showing["day"] for showing in moons["showings"]] == ["2027-07-23", "2027-07-24"]
    assert moons["similar"][0]["activity"] == "comets"
    assert (pots["link"], choir["link"]) == ("https://example.org/pots", "")
    assert visitor.get("/api/activities/none").status_code == 404


def test_answers_have_the_shapes_that_openapi_states(app, join):
    person = join(picks=[{"activity": "piano"}, {"activity": "comets"}], interests=["jazz"])
    for path, shape in {
        "event": schemas.EventJson,
        "me": schemas.Me,
        "showings": schemas.Listing,
        "starters?interest=jazz": list[schemas.Entry],
        "activities/moons": schemas.ActivityPage,
        "me/activities": list[schemas.ActivityJson],
        "me/preview?activity=bread": schemas.Preview,
        "me/links": schemas.Links,
    }.items():
        TypeAdapter(shape).validate_json(person.get(f"/api/{path}").content, extra="forbid")
    assert "/api/me/picks" in person.get("/openapi.json").json()["paths"]
    assert person.get("/healthz").json() == {"status": "ok", "revision": 1}


def test_the_docs_list_exactly_the_routes_that_exist(app):
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    paths = {path: methods for path, methods in app.openapi()["paths"].items() if not path.startswith("/organiser")}
    served = {f"{method.upper()} {path}" for path, methods in paths.items() for method in methods}
    assert set(re.findall(r"^\| `([A-Z]+ /\S+)`", page, re.MULTILINE)) == served


def test_the_server_says_when_each_day_begins_and_ends(visitor):
    spans = visitor.get("/api/event").json()["day_spans"]
    assert [(span["day"], span["start"][:16], span["end"][:16]) for span in spans] == [
        ("2027-07-22", "2027-07-22T05:00", "2027-07-23T05:00"),
        ("2027-07-23", "2027-07-23T05:00", "2027-07-24T05:00"),
        ("2027-07-24", "2027-07-24T05:00", "2027-07-25T05:00"),
    ]


def test_alternatives_keep_the_attendees_hours(join):
    def offered(**wishes):
        person = join(picks=[{"activity": "bread"}], wishes=wishes)
        found = person.ok("GET", "/api/me/alternatives?since=2027-07-23T10:00&until=2027-07-23T10:50")
        return [entry["activity"] for entry in found]

    assert offered()
    assert offered(hours=[{"since": "11:00", "until": "18:00"}]) == []


def test_static_files_are_kept_for_good_only_under_their_own_version(visitor):
    script = re.search(r'type="module" src="(\S+)"', visitor.get("/").text)[1]
    current = visitor.get(f"/{script}")
    assert "javascript" in current.headers["content-type"]
    assert "immutable" in current.headers["cache-control"]
    earlier = visitor.get("/static/earlier/js/main.js")
    assert (earlier.content, earlier.headers["cache-control"]) == (current.content, "no-store")
    assert visitor.get("/static/earlier/js/none.js").status_code == 404
