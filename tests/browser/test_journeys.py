"""What an attendee does, on a phone and on a laptop."""

import json
import re
from dataclasses import replace
from datetime import datetime, timedelta

import pytest
from browsing import SIZES
from playwright.sync_api import expect

FRIDAY = "2027-07-23"

on_both_sizes = pytest.mark.parametrize("size", SIZES)


def day_of(site, id):
    return f"day/{site.programme.clock.day_of(site.programme.activity(id).showings[0].opens)}"


@on_both_sizes
def test_from_a_link_to_a_plan(device):
    page = device.page
    page.goto(device.site.url)
    page.locator(".chip").first.click()
    page.get_by_label("An interest").fill("astronomy")
    device.check_page()
    device.press("Next")
    page.get_by_role("button", name="Like:").first.click()
    device.check_page()
    device.press("Next")
    page.get_by_label("From", exact=True).fill("10:00")
    device.check_page()
    device.press("Plan my day")

    device.sees("Friday 23 July", "h1")
    me = device.me
    first = me["plan"]["visits"][0]
    assert "astronomy" in me["interests"] and len(me["picks"]) == 1
    # On the event's clocks, though the device is in Tokyo.
    assert first["start"].endswith("+01:00") and first["start"][11:16] >= "10:00"
    expect(device.visit(first["title"])).to_contain_text(re.compile(f"{first['start'][11:16]}.*{first['room']}"))
    for text in ("Lunch", "min walk"):
        device.sees(text, ".timeline")
    expect(page.get_by_role("img", name="A map of the route")).to_be_visible()
    device.check_page()


@on_both_sizes
def test_skip_swap_and_undo_by_keyboard(device):
    device.join(interests=["jazz", "comedy"])
    device.open(f"day/{FRIDAY}")
    visit = next(visit for visit in device.me["plan"]["visits"] if visit["fallback"])
    title, other, keys = visit["title"], visit["fallback"]["title"], device.page.keyboard
    device.button(f"Like: {title}").focus()
    keys.press("Space")
    device.sees("Liked.", "#toast")
    expect(device.button(f"Like: {title}")).to_have_attribute("aria-pressed", "true")
    expect(device.button(f"Like: {title}")).to_be_focused()

    for key in ("Tab", "Tab", "Enter"):
        keys.press(key)
    expect(device.visit(title)).to_have_count(0)
    device.press("Undo")
    expect(device.visit(title)).to_be_visible()

    device.press(f"Swap: {title}")
    device.check_page()
    device.press(f"Choose: {other}")
    expect(device.visit(other)).to_be_visible()
    expect(device.visit(title)).to_have_count(0)


def test_clashing_must_gos_are_explained_and_nothing_is_lost(site, device):
    device.join(picks=[{"activity": "saxophone", "level": "must"}])
    device.open("activity/juno-akande")
    device.sees(site.title("saxophone"), ".side")
    device.expect_refusal(409)
    device.press(f"Must: {site.title('juno-akande')}")
    device.sees(site.title("saxophone"), "dialog")
    device.tap(device.page.locator("dialog .primary").first)
    device.sees("Must-go set.", "#toast")
    assert device.levels == {"juno-akande": "must", "saxophone": "like"}
    device.open(day_of(site, "saxophone"))
    expect(device.page.locator(".panel", has_text="Likes that did not fit")).to_contain_text(site.title("saxophone"))


@on_both_sizes
def test_browsing_without_a_plan_and_a_first_like(site, device):
    page, gravity = device.page, site.programme.activity("gravity")
    device.open("browse")
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".row")).to_have_count(80)
    page.get_by_label("Room", exact=True).select_option(gravity.showings[0].room)
    page.get_by_label("Category").select_option(gravity.categories[0])
    page.get_by_role("searchbox").fill(gravity.title.upper())
    expect(page.locator(".row h3")).to_have_text([gravity.title] * 3)
    device.check_page()

    device.follow(gravity.title)
    device.sees("3 showings")
    device.sees("Similar")
    page.get_by_role("button", name="This one").last.click()
    device.sees("Why it is in your plan")
    device.check_page()
    device.press("Back")
    expect(page.get_by_role("searchbox")).to_have_value(gravity.title.upper())
    expect(page.locator(".row").last).to_contain_text("In your plan")

    device.open("browse?view=for-you")
    expect(page.locator(".row .reason").first).to_be_visible()
    device.follow("Grid")
    expect(page.locator(".slot")).to_have_count(len(site.programme.on(site.programme.days[0])))
    device.check_page()


@on_both_sizes
def test_now_with_a_full_room_a_delay_and_i_went(site, device):
    site.set_clock("09:30")
    device.join(interests=["jazz", "comedy"], wishes={"fill": True})
    visits = [visit for visit in device.me["plan"]["visits"] if visit["day"] == FRIDAY]
    done, ahead = next((a, b) for a, b in zip(visits, visits[1:], strict=False) if b["walk"])  # noqa: RUF007
    site.set_clock(datetime.fromisoformat(done["end"]))
    device.open("now")
    leave = datetime.fromisoformat(ahead["start"]) - timedelta(minutes=ahead["walk"])
    for text in (ahead["title"], ahead["room"], f"leave at {leave:%H:%M}"):
        device.sees(text, ".hero")
    device.check_page()

    device.press(f"I went: {done['title']}")
    device.sees("Noted", "#toast")
    assert device.levels == {done["activity"]: "attended"}
    device.press(f"Room is full: {ahead['title']}")
    expect(device.page.locator(".hero h2")).not_to_have_text(ahead["title"])

    device.press("I’m running late")
    device.page.get_by_label("When can you set off?").select_option("120")
    with device.page.expect_response("**/me/late"):
        device.press("Replan the rest of my day")
    starts = [datetime.fromisoformat(visit["start"]) for visit in device.me["plan"]["visits"]]
    now = datetime.fromisoformat(done["end"])
    assert not [start for start in starts if now <= start < now + timedelta(hours=2)]


@on_both_sizes
def test_settings_in_two_tabs_an_appointment_and_stars(site, new_device):
    device, other = new_device(), new_device()
    device.join()
    device.open("settings")
    page, tab = device.page, device.context.new_page()
    tab.goto(f"{site.url}#/settings")
    device.check_page()
    tab.get_by_label("Minutes to spare").fill("7")
    tab.get_by_role("button", name="Save: Getting about").click()
    expect(tab.locator("#toast")).to_contain_text("Saved.")
    expect(page.get_by_label("Minutes to spare")).to_have_value("7")
    page.get_by_label("Pace").select_option("3")
    page.get_by_label("Start each day at").select_option("Orchard")
    device.press("Save: Getting about")
    device.sees("Saved.", "#toast")

    device.press("Add an appointment")
    sheet = page.locator("dialog")
    for label, value in {"What": "Night <b>walk</b>", "From": "00:30", "Until": "00:15"}.items():
        sheet.get_by_label(label, exact=True).fill(value)
    device.tap(sheet.get_by_role("button", name="Add"))
    device.sees("does not end after it starts", "dialog")
    sheet.get_by_label("Until", exact=True).fill("01:00")
    device.tap(sheet.get_by_role("button", name="Add"))
    expect(sheet).to_be_hidden()
    wishes = device.me["wishes"]
    assert (wishes["buffer"], wishes["pace"]["speed"], wishes["start"]) == (7, 3, "Orchard")
    assert wishes["appointments"][0]["start"] == "2027-07-24T00:30:00+01:00"

    other.join("black-holes")
    stars = other.context.request.get(f"{site.url}api/me/plan.ics").body()
    page.get_by_label("Import a file").set_input_files({"name": "a.ics", "mimeType": "text/calendar", "buffer": stars})
    device.sees("Imported", "#toast")
    device.open("picks")
    device.sees(site.title("black-holes"))
    device.open(f"day/{FRIDAY}")
    device.sees("Night <b>walk</b>", ".timeline")


def test_calendar_and_print(site, device):
    device.join("black-holes")
    device.open("day")
    device.press("Calendar")
    device.sees("lag by hours", "dialog")
    device.press("Make a calendar link")
    feed = device.page.get_by_label("Calendar link").input_value()
    assert "BEGIN:VEVENT" in device.context.request.get(feed).text()
    with device.page.expect_download() as download:
        device.follow("Download it once")
    assert b"BEGIN:VEVENT" in download.value.path().read_bytes()
    device.press("Revoke the calendar link")
    device.sees("Revoked.", "dialog")
    assert device.context.request.get(feed).status == 404

    device.page.keyboard.press("Escape")
    device.follow("Print")
    device.sees(site.title("black-holes"), ".printed")
    device.check_page()
    device.page.emulate_media(media="print")
    expect(device.page.get_by_role("navigation")).to_have_count(0)


def test_friends_share_follow_plan_together_and_revoke(site, new_device):
    kim, lee = new_device(), new_device()
    kim.join("black-holes")
    kim.open("friends")
    kim.page.get_by_label("Your name").fill("Kim")
    kim.press("Save")
    kim.sees("Saved.", "#toast")
    kim.press("Make a share link")

    lee.page.goto(kim.page.get_by_label("Share link").input_value())
    lee.sees("Kim’s plan", "h1")
    lee.press("Follow")
    lee.sees("You follow")
    lee.open(day_of(site, "black-holes").replace("day", "friends"))
    expect(lee.visit(site.title("black-holes"))).to_contain_text("Kim")
    lee.check_page()
    lee.press("Plan together")
    lee.sees(re.compile(r"Kim \d+%"), "dialog")
    lee.press("Propose this plan")
    lee.sees("You too", ".timeline")

    kim.press("Revoke the share link")
    kim.sees("Revoked.", "#toast")
    lee.page.reload()
    lee.sees("Better together")


def test_a_revision_is_shown_and_programme_text_stays_text(site, device):
    device.join("black-holes", "sourdough")
    device.open("day")
    device.sees("My day", "main")
    gone, markup = site.title("black-holes"), '<img src=x onerror="alert(1)">'

    def revised(one):
        later = tuple(
            replace(s, opens=s.opens + timedelta(hours=1), closes=s.closes + timedelta(hours=1)) for s in one.showings
        )
        return replace(one, showings=later, description=markup, link="javascript:alert(1)")

    site.revise(lambda one: {"sourdough": revised(one), "black-holes": None}.get(one.id, one))
    device.page.reload()
    device.sees(f"{gone}Cancelled.", ".alert")
    device.sees(f"{site.title('sourdough')}Now ", ".alert")
    device.check_page()
    device.press("Got it")
    expect(device.page.locator(".alert")).to_have_count(0)
    device.follow("My picks")
    device.sees(f"{gone} Cancelled")
    device.follow(site.title("sourdough"))
    device.sees(markup, ".prose")
    expect(device.page.locator("main img, main a[href^=javascript]")).to_have_count(0)


def test_offline_the_plan_opens_and_likes_are_sent_later(site, device):
    page, talk = device.page, site.programme.activity("black-holes")
    device.join(talk.id)
    with page.expect_response("**/me/activities") as stocked:
        device.open(day_of(site, talk.id))
    stocked.value.finished()
    page.evaluate("navigator.serviceWorker.ready")
    assert device.context.new_cdp_session(page).send("Page.getAppManifest")["errors"] == []

    device.expect_refusal("net::ERR_")
    device.context.set_offline(True)
    page.reload()
    device.sees("Offline.", "#banner")
    device.follow(talk.title)
    device.sees(talk.description[:40], ".prose")
    device.press(f"Must: {talk.title}")
    page.reload()
    device.sees("1 change will be sent later", "#banner")
    expect(device.button(f"Must: {talk.title}")).to_have_attribute("aria-pressed", "true")

    device.context.set_offline(False)
    device.sees("Must-go set.", "#toast")
    assert device.levels == {talk.id: "must"}

    # A network that is there but reaches nothing.
    site.stop()
    device.open(day_of(site, talk.id))
    page.reload()
    expect(device.visit(talk.title)).to_be_visible()
    device.sees("Offline.", "#banner")


def test_a_second_device_export_and_deletion(site, new_device):
    first, second = new_device(), new_device()
    first.join("black-holes")
    first.open("settings")
    first.page.get_by_label("Researchers may use").check()
    first.sees("Saved.", "#toast")
    first.press("Use another device")
    second.page.goto(first.page.get_by_label("Private link").input_value())
    second.press("Use my plan on this device")
    second.sees("Friday 23 July", "h1")

    second.follow("Settings")
    with second.page.expect_download() as download:
        second.follow("Export my data")
    exported = json.loads(download.value.path().read_text())
    assert exported["consent"] and exported["picks"][0]["activity"] == "black-holes"
    second.press("Delete my data")
    second.press("Delete for good")
    second.sees("What are you here for?", "h1")
    first.expect_refusal(401)
    first.page.reload()
    first.sees("No plan yet")
    assert site.event.store.accounts.activity()[0] == 0
    for device in (first, second):
        assert "black-holes" not in device.page.evaluate("JSON.stringify(localStorage)")
