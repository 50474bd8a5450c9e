"""From an empty server to published events, with nothing but a browser."""

import re
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import segno
import uvicorn
from browsing import DOUBLE_TAP_MS, SIZES, Site
from organising import as_csv
from playwright.sync_api import expect
from samples import workbook

from daywise.formats import example
from daywise.service import hosting
from daywise.store import Store
from daywise.web.hosting import SiteApp
from daywise.web.server import listen

pytestmark = pytest.mark.parametrize("size", SIZES)

GRID = {
    "Day 1": [
        ["Time", "Barn", "Dome", "Lawn"],
        ["10:00-11:00", "Keeping bees", "Comets", "Morning yoga"],
        ["11:15-12:15", "Willow baskets", "Black holes", "Kite making"],
        ["14:00-15:00", "Sourdough", "Moons of Jupiter", "Circus skills"],
    ],
    "Day 2": [
        ["Time", "Barn", "Dome", "Lawn"],
        ["10:00-11:00", "Cheese", "Eclipses", "Archery"],
        ["11:15-12:15", "Cider", "Telescopes", "Tug of war"],
    ],
}


@pytest.fixture
def site(tmp_path, monkeypatch):
    """Empty. Its `url` is the link that the command prints."""
    monkeypatch.setenv("DAYWISE_CACHE", str(tmp_path / "cache"))
    with closing(Store(str(tmp_path / "site.db"))) as store, listen("127.0.0.1", 0) as listener:
        server = uvicorn.Server(uvicorn.Config(SiteApp(hosting.Site(store)), log_config=None, access_log=False))
        thread = threading.Thread(target=server.run, args=([listener],))
        link = f"http://127.0.0.1:{listener.getsockname()[1]}/host/welcome?t={store.organisers.first_link()}"
        site = Site(link, None, server, thread)
        thread.start()
        yield site
        site.stop()


@pytest.fixture
def link(tmp_path):
    """To a programme on another server."""
    (tmp_path / "web").mkdir()
    (tmp_path / "web/festival.csv").write_bytes(as_csv(example()))
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path / "web")) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}/festival.csv"
        server.shutdown()


def arrives(device, heading):
    device.sees(heading, "h1")
    device.page.wait_for_timeout(DOUBLE_TAP_MS)  # A person looks at a new page before they tap.


def tap_again(device, control):
    """The second half of the double tap that opened this page, however long the page took to load."""
    box = control.bounding_box()
    moment = device.page.evaluate("performance.timeOrigin") + 150
    session = device.context.new_cdp_session(device.page)
    for kind in ("mousePressed", "mouseReleased"):
        press = {"type": kind, "button": "left", "clickCount": 1, "timestamp": moment / 1000}
        session.send("Input.dispatchMouseEvent", press | {"x": box["x"] + 10, "y": box["y"] + 10})


def add_event(host, name):
    host.page.get_by_label("Name", exact=True).fill(name)
    host.press("Add it and set it up")
    arrives(host, "Where is your programme?")


def publish(host):
    host.follow("Looks right")
    host.sees("Ready to publish?", "h1")
    tap_again(host, host.button("Publish"))
    arrives(host, "Ready to publish?")
    host.press("Publish")
    arrives(host, "Share")
    return host.page.locator("#address").inner_text()


def test_from_an_empty_server_to_two_events_and_a_first_plan(site, link, new_device):
    host = new_device()
    page = host.page
    host.expect_refusal(422)
    page.goto(site.url)
    host.press("Save it and sign in")

    add_event(host, "The Fair")
    host.check_page()
    file = {"name": "fair.xlsx", "mimeType": "application/octet-stream", "buffer": workbook(GRID)}
    page.get_by_label("The programme's file").set_input_files(file)
    arrives(host, "What the file does not say")
    expect(page.get_by_label("time zone")).to_have_value("Asia/Tokyo")
    page.get_by_label("On which date").fill("2099-07-24")
    page.get_by_label("time zone").fill("Narnia")
    host.press("Show the timetable")
    host.sees("Narnia", ".refusal")
    host.check_page()
    page.get_by_label("time zone").fill("Dublin")
    host.press("Show the timetable")
    arrives(host, "Is this your programme?")
    host.sees("15 sessions in 3 rooms, 24 to 25 July 2099 (Europe/Dublin)")
    bees, comets = (page.get_by_role("link", name=title).bounding_box() for title in ("Keeping bees", "Comets"))
    assert (bees["y"] == comets["y"]) != host.is_phone  # side by side, or in a list
    host.check_page()

    host.follow("Add a session")
    arrives(host, "Add a session")
    for label, value in {"Title": "Honey tasting", "Start": "16:00", "End": "17:00", "Room": "Tent"}.items():
        page.get_by_label(label, exact=True).fill(value)
    host.check_page()
    host.button("Add it").dblclick()
    arrives(host, "Is this your programme?")
    host.sees("16 sessions in 4 rooms")

    # A second thought about the zone keeps the other answer and the added session.
    host.follow("Change your answers")
    arrives(host, "What the file does not say")
    page.get_by_label("time zone").fill("Berlin")
    host.press("Show the timetable")
    arrives(host, "Is this your programme?")
    host.sees("16 sessions in 4 rooms, 24 to 25 July 2099 (Europe/Berlin)")
    fair = publish(host)
    host.check_page()
    host.follow("Get the poster")
    arrives(host, "The Fair")
    code = segno.make_qr(fair, error="q").svg_data_uri(light="#fff", omitsize=True)
    expect(page.locator(".poster .code")).to_have_attribute("src", code)
    host.check_page()
    page.go_back()

    host.follow("All events")
    add_event(host, "Wrenhaven")
    page.get_by_label("Link").fill(link)
    host.press("Read it")
    arrives(host, "The file leaves nothing open")
    host.press("Show the timetable")
    arrives(host, "Is this your programme?")
    assert publish(host) == fair.replace("the-fair", "wrenhaven")
    host.follow("Programme")
    expect(page.get_by_label("URL")).to_have_value(link)

    attendee = new_device()
    attendee.page.goto(fair.removesuffix("the-fair/"))
    attendee.sees("Wrenhaven")
    attendee.tap(attendee.page.get_by_role("link", name="The Fair"))
    attendee.page.get_by_label("An interest").fill("honey")
    for step in ("Next", "Next", "Plan my day"):
        attendee.press(step)
    expect(attendee.visit("Honey tasting")).to_contain_text(re.compile("16:00.*Tent"))
