"""The pages can be translated, and served below a path."""

import json
import re

from babel.messages.extract import extract_from_dir
from playwright.sync_api import expect

from daywise.web.assets import STATIC

CALLS = {"_": None, "ngettext": (1, 2), "pgettext": ((1, "c"), 2)}


def extracted():
    return list(extract_from_dir(STATIC / "js", [("**.js", "javascript")], keywords=CALLS))


def marked_catalogue():
    """Each text in brackets, so that what is outside them came from elsewhere."""
    catalogue = {}
    for _file, _line, text, _comments, context in extracted():
        if isinstance(text, tuple):
            catalogue[text[0]] = {"one": f"⟦{text[0]}⟧", "other": f"⟦{text[1]}⟧"}
        else:
            catalogue[f"{context}\x04{text}" if context else text] = f"⟦{text}⟧"
    return catalogue


def test_babel_finds_every_call():
    sources = [path.read_text() for path in (STATIC / "js").rglob("*.js")]
    calls = [call for source in sources for call in re.findall(r"\b(?:_|[np]gettext)\(\s*[\"']", source)]
    assert len(extracted()) == len(calls) > 300


def test_the_pages_take_their_language_from_the_page_and_work_below_a_path(site, device):
    """A proxy in the browser strips the path, and gives the page a language and a catalogue."""
    below = f"{site.url}events/fair/"
    catalogue = f'<script type="application/json" id="catalogue">{json.dumps(marked_catalogue())}</script>'
    asked = []

    def proxy(route):
        asked.append(route.request.url)
        answer = route.fetch(url=route.request.url.replace(below, site.url))
        if route.request.resource_type != "document":
            return route.fulfill(response=answer)
        html = answer.text().replace('lang="en-GB"', 'lang="de"').replace("</head>", f"{catalogue}</head>")
        return route.fulfill(response=answer, body=html)

    device.join("black-holes")
    device.page.add_init_script("delete Navigator.prototype.serviceWorker")  # its requests would pass the proxy by
    device.page.route("**/*", proxy)
    controls = (
        "button, label, legend, nav a, h1, h2:not(.hero *, thead *), .lead, .muted:not(.side *), .badge, th[scope]"
    )
    for route in ("day", "now", "picks", "friends", "recover", "welcome/3", "settings"):
        device.page.goto(f"{below}#/{route}")
        expect(device.page.locator("main")).to_contain_text("⟦")
        texts = device.page.locator(controls).evaluate_all("(all) => all.map((one) => one.textContent)")
        given = {
            site.programme.title,
            "Englisch",
            "Spanisch",
            *(topic.replace(" > ", " › ") for topic in site.event.snapshot().topics),
        }
        dates = re.compile(r"\d+\. Juli|^(Fr|Sa|So) \d+")
        assert [
            text for text in texts if text and "⟦" not in text and text not in given and not dates.search(text)
        ] == []
    device.page.goto(f"{below}#/day")
    device.sees("Freitag, 23. Juli", "h1")
    assert all(url.startswith(below) for url in asked)
    device.page.goto("about:blank")  # or it would go on asking without the proxy
    device.page.unroute_all(behavior="ignoreErrors")
