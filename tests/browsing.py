"""A running site, and the devices that visit it."""

import os
import re
import shutil
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from threading import Thread

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect
from uvicorn import Server

from daywise.web import Event

# The two sizes also cover the two colour schemes. Neither is in the festival's time zone.
SIZES = {
    "phone": {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True, "color_scheme": "dark"},
    "laptop": {"viewport": {"width": 1280, "height": 800}, "color_scheme": "light"},
}
expect.set_options(timeout=20_000)
DOUBLE_TAP_MS = 400


def program(browser, setting, *names):
    """A browser's path. Without one the test is skipped, or in CI fails."""
    path = next(filter(None, map(shutil.which, filter(None, (os.environ.get(setting), *names)))), None)
    if path is None:
        stop = pytest.fail if os.environ.get("CI", "").lower() == "true" else pytest.skip
        stop(f"needs {browser}: put it on the PATH, or set {setting}")
    return path


@dataclass
class Site:
    url: str
    event: Event
    server: Server
    thread: Thread

    @property
    def programme(self):
        return self.event.snapshot().programme

    def title(self, id):
        return self.programme.activity(id).title

    def set_clock(self, moment):
        """To an instant, or a time on the first day."""
        if isinstance(moment, str):
            moment = self.programme.clock.at(self.programme.days[0], time.fromisoformat(moment))
        self.event.shift = moment - datetime.now(UTC)

    def revise(self, change):
        """`change` gives each activity's new version, or None to cancel it."""
        activities = tuple(filter(None, map(change, self.programme.activities)))
        self.event.store.programmes.revise(replace(self.programme, activities=activities))
        self.event.refresh()

    def stop(self):
        self.server.should_exit = True
        self.thread.join()


class Device:
    def __init__(self, browser, site, size):
        self.site, self.errors, self.expected = site, [], None
        self.is_phone = "is_mobile" in size
        self.context = browser.new_context(**size, timezone_id="Asia/Tokyo", reduced_motion="reduce")
        self.context.on("weberror", lambda error: self.errors.append(error.error.stack))
        self.context.on("console", self._logged)
        self.context.add_init_script("addEventListener('click', (tap) => (window.tapped = tap.timeStamp), true)")
        self.page = self.context.new_page()

    def _logged(self, message):
        if message.type == "error" and not (self.expected and re.search(self.expected, message.text)):
            self.errors.append(message.text)

    def expect_refusal(self, status):
        """Chromium logs every refused request as an error, even one that the app expects and explains."""
        self.expected = f"Failed to load resource: .*{status}"

    def join(self, *liked, **body):
        picks = [{"activity": id} for id in liked]
        assert self.context.request.post(f"{self.site.url}api/attendees", data={"picks": picks, **body}).ok

    @property
    def me(self):
        return self.context.request.get(f"{self.site.url}api/me").json()

    def open(self, route=""):
        self.page.goto(f"{self.site.url}#/{route}")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.tap(self.button(name).first)

    def tap(self, control):
        """As a person does who has looked at the page first, and so never as the second half of a double tap."""
        control.wait_for()
        since = self.page.evaluate("performance.now() - (window.tapped ?? -Infinity)")
        self.page.wait_for_timeout(max(0, DOUBLE_TAP_MS - since))
        control.click()

    def double_tap(self, control, pause=150):
        """Each tap counts as a first one, as on an iPhone."""
        control.evaluate("(element) => element.scrollIntoView({ block: 'center' })")
        box = control.bounding_box()
        self.tap(control)
        # The second tap carries the time at which a finger would have made it, however busy the machine is.
        moment = self.page.evaluate("performance.timeOrigin + window.tapped") + pause
        spot = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        self.page.wait_for_timeout(pause)
        session = self.context.new_cdp_session(self.page)
        for kind in ("mousePressed", "mouseReleased"):
            press = {"type": kind, "button": "left", "clickCount": 1, "timestamp": moment / 1000}
            session.send("Input.dispatchMouseEvent", press | spot)

    def call(self, method, path, **body):
        """Behind the page's back, as from another device."""
        answer = self.context.request.fetch(f"{self.site.url}api/{path}", method=method, data=body or None)
        assert answer.ok, answer.text()
        return answer.json() if answer.body() else None

    def come_back(self):
        """To the app, which then asks the server what is new."""
        self.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")

    @property
    def levels(self):
        return {pick["activity"]: pick["level"] for pick in self.me["picks"]}

    @property
    def planned(self):
        return [(visit["title"], visit["start"]) for visit in self.me["plan"]["visits"]]

    def follow(self, name):
        self.tap(self.page.get_by_role("link", name=name, exact=True).first)

    def sees(self, text, where="body"):
        expect(self.page.locator(where)).to_contain_text(text)

    def visit(self, title):
        return self.page.locator(".stop").filter(has=self.page.get_by_role("heading", name=title, exact=True))

    def check_page(self):
        """No serious axe-core finding, and nothing wider than the screen."""
        expect(self.page.locator("[aria-busy=true]")).to_have_count(0)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE_SCRIPT)
        found = self.page.evaluate("axe.run({ preload: false, resultTypes: ['violations'] }).then((r) => r.violations)")
        serious = [one for one in found if one["impact"] in ("serious", "critical")]
        assert [(one["id"], one["nodes"][0]["html"], one["nodes"][0]["failureSummary"]) for one in serious] == []
        assert self.page.evaluate("document.documentElement.scrollWidth") <= self.page.viewport_size["width"]
