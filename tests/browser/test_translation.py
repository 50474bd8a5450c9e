"""An attendee in German, the switch between languages, and the app below a path."""

import re

import pytest
from browsing import SIZES
from playwright.sync_api import expect

from daywise.web.languages.catalogues import MESSAGES, PAGES, read_catalogue
from daywise.web.languages.sources import forms

MIN_PHRASE = 7  # shorter English also occurs in the festival's own titles
ALL_TEXT = """() => [
  document.body.innerText,
  ...[...document.querySelectorAll('[aria-label], [placeholder], [title]')].flatMap((one) =>
    [one.ariaLabel, one.placeholder, one.title]),
].join('\\n')"""
CUT_OFF = """() => [...document.querySelectorAll('.button, .chip, .badge, nav a, h1, .field > span, .controls button')]
  .filter((one) => one.checkVisibility() && one.clientWidth > 1 && one.scrollWidth > one.clientWidth + 1)
  .map((one) => one.textContent)"""


def english_phrases():
    """The stretches between placeholders that the German has no use for."""
    entries = [entry for domain in (PAGES, MESSAGES) for entry in read_catalogue("de", domain) if entry.id]
    german = " ".join(text for entry in entries for text in forms(entry.string))
    pieces = {piece.strip() for entry in entries for text in forms(entry.id) for piece in re.split(r"\{\w+\}", text)}
    return {piece for piece in pieces if len(piece) >= MIN_PHRASE and piece not in german}


@pytest.mark.parametrize("size", SIZES)
def test_an_attendee_in_german(site, new_device, tmp_path):
    device = new_device(locale="de-AT")
    page = device.page
    programmes_own = repr(site.programme.activities)
    english = {phrase for phrase in english_phrases() if phrase not in programmes_own}

    def look(name):
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        page.screenshot(path=tmp_path / f"{name}.png", full_page=not page.locator("dialog[open]").count())
        text = page.evaluate(ALL_TEXT)
        assert [phrase for phrase in english if re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text)] == []
        assert page.evaluate(CUT_OFF) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]

    device.open()
    expect(page.locator("html")).to_have_attribute("lang", "de")
    page.get_by_label("Ein Interesse").fill("jazz")
    look("interests")
    device.press("Weiter")
    device.tap(page.get_by_role("button", name="Favorit:").first)
    look("reactions")
    device.press("Weiter")
    device.sees("Wann bist du da?")
    look("hours")
    device.press("Meinen Tag planen")
    device.sees("Freitag, 23. Juli", "h1")
    device.sees("Mittagessen", ".timeline")

    device.call("PATCH", "me", interests=["music"], wishes={"fill": True})
    device.call("POST", "me/picks", picks=[{"activity": "black-holes", "level": "must"}, {"activity": "swim"}])
    site.revise(lambda one: None if one.id == "swim" else one)
    device.come_back()
    device.sees("Abgesagt. Der Termin war am Sa., 24. Juli, 07:30.")
    for text in ("Min. zu Fuß", "zu „music“"):
        device.sees(text, ".timeline")
    look("day")
    device.tap(page.get_by_role("button", name="Tauschen:").first)
    device.sees("Statt „", "#sheet")
    look("swap")
    site.set_clock("09:00")
    pages = {
        "now": "Als Nächstes",
        "browse": "Nach Zeit",
        "activity/gravity": "Ähnliches",
        "picks": "Ein Muss",
        "friends": "Teile deinen Plan",
        "settings": "Gehtempo",
    }
    for route, text in pages.items():
        device.open(route)
        device.come_back()
        device.sees(text, "main")
        look(route.partition("/")[0])


def test_the_switch_overrules_the_browser_and_lasts_offline(new_device):
    device = new_device(locale="de-DE")
    device.join(
        "black-holes", wishes={"breaks": [{"name": "Lunch", "since": "12:00", "until": "14:00", "minutes": 30}]}
    )
    device.open("day")
    device.sees("ein Favorit")
    device.page.wait_for_function("() => navigator.serviceWorker.controller")
    device.press("Sprache: DE")
    device.sees("von einem Sprachmodell", "#sheet")
    device.check_page()
    device.press("Français")
    device.sees("n de vos favoris")
    device.sees("Déjeuner", ".timeline")
    expect(device.page.locator("html")).to_have_attribute("lang", "fr")
    assert device.page.evaluate(CUT_OFF) == []

    device.expected = "Failed to load resource"
    device.context.set_offline(True)
    device.page.reload()
    device.sees("Hors ligne", "#banner")
    device.press("Langue\u00a0: FR")
    device.press("English")
    device.sees("pas de connexion", "#toast")

    device.context.set_offline(False)
    device.press("Langue\u00a0: FR")
    device.press("Comme mon navigateur")
    device.sees("ein Favorit")


def test_the_pages_work_below_a_path(site, device):
    """A proxy in the browser strips the path."""
    below = f"{site.url}events/fair/"
    asked = []

    def proxy(route):
        asked.append(route.request.url)
        route.fulfill(response=route.fetch(url=route.request.url.replace(below, site.url)))

    device.join("black-holes")
    device.page.add_init_script("delete Navigator.prototype.serviceWorker")  # its requests would pass the proxy by
    device.page.route("**/*", proxy)
    for route, title in (("picks", "My picks"), ("friends", "Friends"), ("settings", "Settings"), ("day", "Friday")):
        device.page.goto(f"{below}#/{route}")
        device.sees(title, "h1")
    assert all(url.startswith(below) for url in asked)
    device.page.goto("about:blank")  # or it would go on asking without the proxy
    device.page.unroute_all(behavior="ignoreErrors")
