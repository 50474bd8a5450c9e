"""A running site, and the devices that visit it."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime, time
from threading import Thread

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
        self.button(name).first.click()

    def follow(self, name):
        self.page.get_by_role("link", name=name, exact=True).first.click()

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
