"""Links as people copy them, and answers in pages, against a server on the loopback interface."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from samples import SAMPLES

from daywise.formats import read_programme
from daywise.formats.programmes import links
from daywise.programme import DaywiseError

SHEETS = "https://docs.google.com/spreadsheets"


@pytest.fixture
def site(tmp_path, monkeypatch):
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    site = SimpleNamespace(files={})

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(200 if self.path in site.files else 404)
            self.end_headers()
            self.wfile.write(site.files.get(self.path, b""))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}"
        site.titles = lambda path: [a.title for a in read_programme(site.url + path, timezone="UTC").activities]
        yield site
        server.shutdown()


def page(title, following, previous=None):
    talk = {"title": title, "start": "2027-07-23T10:00", "end": "2027-07-23T11:00"}
    return json.dumps({"count": 3, "next": following, "previous": previous, "results": [talk]}).encode()


def test_pages_are_followed_from_the_first(site):
    site.files = {"/a": page("A", "?p=2"), "/a?p=2": page("B", f"{site.url}/c", "/a"), "/c": page("C", None, "/a?p=2")}
    assert site.titles("/a") == ["A", "B", "C"]
    with pytest.raises(DaywiseError, match="only one page"):
        site.titles("/a?p=2")


def test_a_page_on_another_origin_is_not_asked_for(site):
    same_server_by_another_name = site.url.replace("127.0.0.1", "localhost")
    site.files = {"/a": page("A", f"{same_server_by_another_name}/b"), "/b": page("B", None)}
    with pytest.raises(DaywiseError, match="another site"):
        site.titles("/a")


def test_pages_in_a_circle_or_past_the_limit_are_refused(site, monkeypatch):
    site.files = {"/a": page("A", "/b"), "/b": page("B", "/c"), "/c": page("C", "/a")}
    with pytest.raises(DaywiseError, match="do not continue"):
        site.titles("/a")
    monkeypatch.setattr(links, "MAX_PAGES", 2)
    with pytest.raises(DaywiseError, match="limit of 2 pages"):
        site.titles("/a")


@pytest.mark.parametrize(
    ("copied", "sign", "export"),
    [
        ("/fair/talk/ABC/", '<meta name="generator" content="pretalx">', "/fair/schedule/export/schedule.json"),
        ("/event/7/timetable/", "<p>Powered by Indico", "/export/timetable/7.json"),
    ],
)
def test_an_events_page_leads_to_its_export(site, copied, sign, export):
    site.files = {copied: f"<!DOCTYPE html>{sign}".encode(), export: SAMPLES["frab"]}
    assert site.titles(copied) == ["Soil"]


@pytest.mark.parametrize(
    ("copied", "export"),
    [
        (f"{SHEETS}/u/0/d/1a-B/edit?usp=sharing#gid=5", f"{SHEETS}/d/1a-B/export?format=xlsx"),
        (f"{SHEETS}/d/e/2P-a/pubhtml?gid=0", f"{SHEETS}/d/e/2P-a/pub?output=xlsx"),
        (f"{SHEETS}/d/1a-B/export?format=csv", None),
        ("https://fair.sched.com/event/1a/soil?iframe=no", "https://fair.sched.com/all.ics"),
        ("https://fair.sched.com/ada.ics", None),
        ("https://fair.sessionize.com/schedule", "https://fair.sessionize.com/api/schedule"),
        ("https://sessionize.com/api/v2/ab12/view/GridSmart", "https://sessionize.com/api/v2/ab12/view/All"),
    ],
)
def test_a_link_tells_its_export(copied, export):
    assert links.export_of(copied) == (export or copied)
