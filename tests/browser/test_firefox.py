"""The main journeys in a second engine."""

import json

import pytest
from browsing import program
from firefox import firefox


@pytest.fixture
def tab(tmp_path):
    with firefox(program("Firefox", "DAYWISE_FIREFOX", "firefox-esr", "firefox"), tmp_path) as tab:
        yield tab
        assert tab.errors == []


def test_a_first_plan_its_changes_and_opening_it_offline(site, tab):
    tab.open(site.url)
    tab.type("An interest", "jazz, astronomy")
    tab.press("Add")
    tab.sees("jazz", ".chip.own")
    tab.press("Next")
    tab.press("Like:")
    tab.press("Next")
    tab.press("Plan my day")
    tab.sees("Friday 23 July", "h1")
    assert tab.run("document.documentElement.scrollWidth") <= 360

    before = tab.me
    title = before["plan"]["visits"][0]["title"]
    tab.press(f"Skip: {title}", times=2)
    tab.sees(title, "#toast")
    assert [pick["title"] for pick in tab.me["picks"] if pick["level"] == "skip"] == [title]
    tab.press("Undo")
    tab.sees("Undone", "#toast")
    assert tab.me["plan"]["visits"] == before["plan"]["visits"]

    tab.press("Swap: ")
    tab.until("document.querySelector('dialog h3')")
    offered = tab.run("document.querySelector('dialog h3').textContent")
    tab.press("Choose: ")
    tab.sees("Swapped.", "#toast")
    assert offered in [visit["title"] for visit in tab.me["plan"]["visits"]]

    tab.press("Browse")
    tab.press("Grid")
    tab.until(f"document.querySelectorAll('.slot').length == {len(site.programme.on(site.programme.days[0]))}")
    tab.press("Settings")
    tab.until("!document.querySelector('.toast')")  # it would cover the box
    tab.press("Researchers may use")
    tab.sees("Saved.", "#toast")
    assert tab.me["consent"]
    tab.press("Now")
    tab.sees("Up next", ".hero")

    tab.press("My day")
    tab.run("navigator.serviceWorker.ready.then(() => true)")
    site.stop()
    tab.reload()
    tab.sees("Offline.", "#banner")
    tab.until(f"document.querySelector('.timeline').textContent.includes({json.dumps(offered)})")
