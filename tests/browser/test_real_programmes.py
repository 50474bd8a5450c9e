"""The main journey on programmes as they were published."""

import pytest
from playwright.sync_api import expect

from daywise import read_programme

VISITORS = {"fosdem-2026.xml": "python, security", "39c3.json": "privacy"}


@pytest.fixture
def programme(data, file):
    return read_programme(data / "programmes" / file)


@pytest.mark.parametrize("file", VISITORS)
def test_a_first_plan_a_swap_undo_and_the_grid(site, device, file):
    page = device.page
    device.open()
    page.get_by_label("An interest").fill(VISITORS[file])
    device.press("Add")
    expect(page.locator(".chip.own").first).to_be_visible()
    device.press("Next")
    device.sees("Any of these?")
    device.press("Next")
    device.press("Plan my day")
    device.sees("Lunch", ".timeline")
    before = device.planned

    for swap in page.get_by_role("button", name="Swap: ").all()[2:]:
        device.tap(swap)
        expect(page.locator("dialog [aria-busy]")).to_have_count(0)
        if page.locator("dialog .row").count():
            break
        device.press("Close")
    offer = page.locator("dialog .row").last
    title, time = offer.locator("h3").text_content(), offer.locator(".when b").text_content()
    device.tap(offer.get_by_role("button"))
    device.sees("Swapped.", "#toast")
    expect(device.visit(title).locator(".when b")).to_have_text(time)
    device.check_page()
    device.press("Undo")
    device.sees("Undone", "#toast")
    assert device.planned == before

    device.open("now")
    device.sees(before[0][0], "main")
    device.open("browse?view=grid")
    expect(page.locator(".slot")).to_have_count(len(site.programme.on(site.programme.days[0])))
