"""What a host does with many events, and what visitors then see."""

import gc
import time
import weakref
from contextlib import closing
from dataclasses import replace

import pytest
from attending import PROGRAMME, levels
from fastapi.testclient import TestClient
from hosting import PAGE, SECRET, invitation, invited

from daywise.programme import DaywiseError
from daywise.service.hosting import HostedEvent, is_stand_in
from daywise.service.hosting import site as sites
from daywise.web.hosting import SiteApp

LIKE = {"picks": [{"activity": "moons"}]}


def attendee(app, slug):
    client = TestClient(app, base_url=f"http://testserver/{slug}/")
    client.post("api/attendees", json=LIKE).raise_for_status()
    return client


def test_the_hosts_link_works_once_and_leads_to_a_first_event(site, site_app):
    client = TestClient(site_app)
    assert client.post("/host/events", data={"title": "Fair"}).status_code == 401
    form = {"token": site.store.organisers.first_link(), "secret": SECRET}
    assert "Add an event" in client.post("/host/welcome", data=form).text
    assert TestClient(site_app).post("/host/welcome", data=form).status_code == 422

    added = client.post("/host/events", data={"title": "Fête <d'été>"}, follow_redirects=False)
    assert added.headers["location"] == "/fete-d-ete/organiser/setup"
    assert "Fête &lt;d" in client.get("/host/events").text
    with closing(site.open(site.listing("fete-d-ete"))) as store:
        assert is_stand_in(store.programmes.current().programme)
    assert client.post("/host/events/fete-d-ete/publish").status_code == 422
    client.post("/host/sign-out")
    assert client.get("/host/events").status_code == 401


def test_addresses_are_plain_and_free(site):
    assert [site.add(title).slug for title in ("Host", "Host", "祭")] == ["host-2", "host-3", "event"]
    assert site.add("Fair", " /Fair-27/ ").slug == "fair-27"
    for slug in ("fair-27", "static", "../up", "a b", "x" * 61):
        with pytest.raises(DaywiseError, match="address"):
            site.add("Fair", slug)
    with pytest.raises(DaywiseError, match="name"):
        site.add(" ")


def test_only_published_events_open_and_only_listed_ones_are_on_the_front_page(site, site_app, host, add_event):
    add_event("open", replace(PROGRAMME, title="Open day"))
    HostedEvent(site, add_event("quiet", replace(PROGRAMME, title="Quiet day"))).publish(listed=False)
    add_event("draft", replace(PROGRAMME, title="Draft day"), publish=False)
    visitor = TestClient(site_app)
    front = visitor.get("/").text
    assert "Open day" in front and "Quiet day" not in front and "Draft day" not in front
    assert "Quiet day" in visitor.get("/Quiet").text
    for path in ("", "/", "/api/event", "/api/showings", "/manifest.webmanifest", "/healthz"):
        for headers in ({}, PAGE):
            hidden, absent = (visitor.get(f"/{slug}{path}", headers=headers) for slug in ("draft", "none"))
            assert (hidden.status_code, hidden.text) == (404, absent.text)
    assert host.get("/draft/api/event").json()["title"] == "Draft day"
    assert invited(host, "draft").get("/draft/api/event").status_code == 200
    host.post("/host/events/draft/publish")
    assert visitor.get("/draft/api/event").status_code == 200


def test_links_and_cookies_stay_under_the_events_path(site_app, add_event):
    add_event("fair")
    client = TestClient(site_app, root_path="/plan", base_url="http://testserver/plan/fair/")
    client.post("api/attendees", json=LIKE).raise_for_status()
    assert [cookie.path for cookie in client.cookies.jar] == ["/plan/fair/"]
    url = client.post("api/me/links/calendar").json()["url"]
    assert url.startswith("http://testserver/plan/fair/") and "BEGIN:VEVENT" in client.get(url).text
    assert 'href="/plan/fair/"' in client.get("http://testserver/plan/").text


def test_an_invitation_works_once_and_the_host_can_end_the_access(host, add_event):
    add_event("fair")
    unused = invitation(host, "fair")
    organiser = invited(host, "fair")
    assert organiser.get("/fair/organiser/rooms").status_code == 200
    assert TestClient(host.app).get(unused).status_code == 401
    host.post("/host/events/fair/shut-out").raise_for_status()
    assert organiser.get("/fair/organiser/rooms").status_code == 401
    assert organiser.post("/fair/organiser", data={"secret": SECRET}).status_code == 401


def test_one_event_is_backed_up_and_restored_by_itself(site_app, host, add_event):
    add_event("fair"), add_event("gala")
    ann, bob = attendee(site_app, "fair"), attendee(site_app, "gala")
    file = {"file": ("monday", host.get("/host/events/fair/backup").content)}
    for one in (ann, bob):
        one.post("api/me/picks", json={"picks": [{"activity": "piano"}]}).raise_for_status()
    assert "another event" in host.post("/host/restore/gala", files=file).json()["detail"]
    damaged = host.post("/host/restore", files={"file": ("notes.txt", b"no backup" * 200)})
    assert damaged.status_code == 422 and damaged.json()["detail"].lower().startswith("notes.txt")

    host.post("/host/restore/fair", files=file).raise_for_status()
    assert set(levels(ann.get("api/me").json())) == {"moons"}
    assert set(levels(bob.get("api/me").json())) == {"moons", "piano"}
    assert "1 attendee<" in host.post("/host/restore", files=file, data={"slug": "copy"}).text


def test_an_archived_event_can_be_read_and_left_but_not_changed(site_app, host, add_event):
    add_event("fair")
    ann, bob = attendee(site_app, "fair"), attendee(site_app, "fair")
    host.post("/host/events/fair/archive").raise_for_status()
    site_app.mounts.tend()
    assert PROGRAMME.title not in host.get("/").text
    assert levels(ann.get("api/me").json()) == {"moons": "like"}
    for path in ("api/me/picks", "api/attendees"):
        refused = ann.post(path, json=LIKE)
        assert refused.status_code == 403 and "archived" in refused.text
    assert bob.delete("api/me").status_code == 204
    host.post("/host/events/fair/reopen")
    assert ann.post("api/me/picks", json=LIKE).status_code == 200


def test_a_deleted_event_leaves_nothing_to_the_next_at_its_address(site, site_app, host, add_event, monkeypatch):
    monkeypatch.setattr(sites, "LETTING_GO_SECONDS", 0)
    fair, _ = add_event("fair"), add_event("gala")
    ann, bob, organiser = attendee(site_app, "fair"), attendee(site_app, "gala"), invited(host, "fair")
    assert host.post("/host/events/fair/delete", data={"slug": "gala"}).status_code == 422
    host.post("/host/events/fair/delete", data={"slug": "fair"}).raise_for_status()
    site_app.mounts.tend()
    site.sweep()
    assert ann.get("api/me").status_code == 404 and bob.get("api/me").status_code == 200
    with pytest.raises(DaywiseError):
        site.open(fair)
    site.add("Fair")
    assert organiser.get("/fair/organiser/rooms").status_code == 401


def test_an_idle_event_is_let_go_and_comes_back_as_it_was(site, add_event):
    listing = add_event("fair")
    app = SiteApp(site, idle_seconds=0)
    assert app.mounts.awake(listing) is None
    ann = attendee(app, "fair")
    programme = weakref.ref(app.mounts.awake(listing).state.event.snapshot().programme)
    app.mounts.tend()
    assert site.listing("fair").used > 0
    for _ in range(100):  # until its threads have ended
        if programme() is None:
            break
        time.sleep(0.05)
        gc.collect()
    assert programme() is None
    assert levels(ann.get("api/me").json()) == {"moons": "like"}
    app.mounts.close()
