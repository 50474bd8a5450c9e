import io
import json
import re
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from browsing import SIZES
from PIL import Image
from playwright.sync_api import expect

from daywise.service.look import settings
from daywise.service.reminding import push

WELCOME = "<b>Welcome</b> to the meadow!"


def picture(size):
    Image.new("RGB", size, "ivory").save(content := io.BytesIO(), "PNG")
    return {"name": "picture.png", "mimeType": "image/png", "buffer": content.getvalue()}


@contextmanager
def other_origin(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.mark.parametrize("size", SIZES)
def test_an_organiser_gives_the_app_a_look_and_a_floor_plan(site, device):
    page = device.page
    device.context.request.post(f"{site.url}organiser", form={"secret": site.event.store.organisers.reset_secret()})
    page.goto(f"{site.url}organiser/look")
    page.get_by_label("A picture of your logo").set_input_files(picture((300, 100)))
    device.press("Upload the logo")
    device.sees("Remove the logo")
    page.get_by_label("Colour", exact=True).fill("#ffee00")
    page.get_by_label("Welcome text").fill(WELCOME)
    page.get_by_label("Your privacy notice").fill("example.org/privacy")
    device.press("Save the look")
    device.sees("Use Daywise’s colour")
    device.check_page()

    device.follow("Floor plan")
    page.get_by_label("A picture of the venue").set_input_files(picture((800, 400)))
    device.press("Upload the picture")
    device.sees("One end", "#prompt")
    box = page.locator("#picture").bounding_box()
    rooms = page.locator(".rooms li").count()
    for across, down in [(0.25, 0.9), (0.75, 0.9), *(((k + 1) / (rooms + 1), 0.2 + k % 2 / 2) for k in range(rooms))]:
        page.locator("#picture").click(position={"x": across * box["width"], "y": down * box["height"]})
    device.sees("Every room has a place")
    page.get_by_label("Metres from A to B").fill("10")
    device.press("Save the places")
    device.sees("covers 20 by 10 m")
    device.check_page()

    device.open()
    device.sees(WELCOME)
    expect(page.get_by_role("link", name="Privacy notice")).to_have_attribute("href", "https://example.org/privacy")
    expect(page.locator("#masthead img")).to_have_js_property("naturalWidth", 240)
    shade = "rgb(255, 238, 0)" if device.is_phone else "rgb(112, 105, 0)"
    expect(device.button("Next")).to_have_css("background-color", shade)
    device.check_page()
    device.join("black-holes")
    device.open("day")
    page.reload()
    expect(page.locator(".map image")).to_be_visible()
    assert max(visit["walk"] for visit in device.me["plan"]["visits"]) <= 3
    device.check_page()


def test_the_timetable_shows_in_a_named_site_and_in_no_other(site, device, tmp_path):
    folder = tmp_path / "site"
    folder.mkdir()
    frame = f'<link rel="icon" href="data:,"><iframe src="{site.url}embed" width="100%" height="700"></iframe>'
    (folder / "index.html").write_text(frame)
    timetable = device.page.frame_locator("iframe")
    with other_origin(folder) as named, other_origin(folder) as stranger:
        settings.save_embedders(site.event.store, named)
        device.page.goto(named)
        timetable.locator("nav").get_by_role("link", name="Sat").click()
        expect(timetable.locator("[aria-current]")).to_contain_text("Sat")
        first = timetable.locator("h3 a").first
        with device.context.expect_page() as opened:
            first.click()
        expect(opened.value.locator("h1")).to_have_text(first.inner_text())

        device.expected = "frame-ancestors"
        with device.context.expect_console_message(lambda message: "frame-ancestors" in message.text):
            device.page.goto(stranger)
        expect(timetable.locator("h3")).to_have_count(0)
    device.page.goto(f"{site.url}embed")
    device.check_page()


# Subscribing for real would contact the browser's push service. The key is the curve's base point.
FAKE_SUBSCRIBING = """
  const own = { endpoint: "https://push.invalid/phone", unsubscribe: async () => localStorage.removeItem("own") };
  const p256dh = "BGsX0fLhLEJH-Lzm5WOkQPJ3A32BLeszoPShOUXYmMKWT-NC4v4af5uO5-tKfA-eFivOM1drMV7Oy7ZAaDe_UfU";
  own.toJSON = () => ({ endpoint: own.endpoint, keys: { p256dh, auth: "A".repeat(22) } });
  PushManager.prototype.getSubscription = async () => (localStorage.own ? own : null);
  PushManager.prototype.subscribe = async () => (localStorage.own = "yes") && own;
"""
FIRST_NOTIFICATION = """async () => {
  for (let tries = 0; tries < 100; tries++) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const [shown] = await (await navigator.serviceWorker.ready).getNotifications();
    if (shown) return [shown.title, shown.data];
  }
}"""


def test_reminders_are_turned_on_shown_and_turned_off(site, device, monkeypatch):
    monkeypatch.setattr(push, "KNOWN_SERVICES", re.compile("https://push.invalid/phone"))
    page = device.page
    device.context.grant_permissions(["notifications"])
    device.context.add_init_script(FAKE_SUBSCRIBING)
    device.join()
    device.open("settings")
    switch = page.get_by_label("Tell me when to leave")
    device.tap(switch)
    device.sees("Reminders are on", "#toast")
    assert device.call("GET", "me/reminders")["endpoint"] == "https://push.invalid/phone"

    message = {"title": "Leave now for Dome", "body": "Comets", "lang": "en", "tag": "leave", "page": "now"}
    browser = device.context.new_cdp_session(page)
    browser.send("ServiceWorker.enable")
    delivery = {"origin": site.url.rstrip("/"), "registrationId": "0", "data": json.dumps(message)}
    browser.send("ServiceWorker.deliverPushMessage", delivery)
    assert page.evaluate(FIRST_NOTIFICATION) == ["Leave now for Dome", f"{site.url}#/now"]

    for button, name, code in (("Language: EN", "Deutsch", "de"), ("Sprache: DE", "English", "en")):
        device.press(button)
        with page.expect_response(lambda answer: answer.request.method == "PUT") as resubscribed:
            device.press(name)
        assert resubscribed.value.ok
        assert resubscribed.value.headers["content-language"] == code
    expect(switch).to_be_checked()
    device.tap(switch)
    device.sees("Reminders are off", "#toast")
    assert device.call("GET", "me/reminders")["endpoint"] is None
