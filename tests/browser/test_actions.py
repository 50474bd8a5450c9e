"""An action does what it showed, happens once, and can be undone."""

import re
from dataclasses import replace

from playwright.sync_api import expect

from daywise.store.organisers import CONTROLS

FRIDAY = "2027-07-23"
SATURDAY = "2027-07-24"
BUSY = {"interests": ["jazz", "comedy"], "wishes": {"fill": True}}


def must(*ids):
    return [{"activity": id, "level": "must"} for id in ids]


def test_a_double_tap_on_skip_or_undo_counts_once(device):
    device.join(**BUSY)
    device.call("PATCH", "me", name="Kim")
    device.open(f"day/{FRIDAY}")
    before = device.planned
    device.double_tap(device.button(f"Skip: {before[1][0]}"))
    device.sees(before[1][0], "#toast")
    assert list(device.levels.values()) == ["skip"]
    device.double_tap(device.page.get_by_role("button", name="Undo: "))
    device.sees("Undone", "#toast")
    assert (device.planned, device.me["name"]) == (before, "Kim")


def test_a_double_tap_adds_one_break_and_reports_one_full_room(site, device):
    site.set_clock("09:30")
    device.join(**BUSY)
    device.open("settings")
    device.press("Add a break")
    device.page.locator("dialog").get_by_label("Name").fill("Nap")
    device.double_tap(device.page.locator("dialog").get_by_role("button", name="Add"))
    device.sees("Nap · 45 min between 18:00 and 20:00")
    assert len(device.me["wishes"]["breaks"]) == 1
    device.open("now")
    device.double_tap(device.page.locator(".hero").get_by_role("button", name="Room is full"))
    device.sees("Replanned.", "#toast")
    assert len(device.me["history"]) == 2


def test_a_like_whose_answer_is_lost_is_made_once(device):
    device.join()
    device.open("activity/black-holes")
    device.expect_refusal("net::ERR_")
    device.page.route("**/me/picks", lambda route: (route.fetch(), route.abort()), times=1)
    device.tap(device.page.locator(".large .like"))
    device.sees("1 change will be sent later", "#banner")
    device.come_back()
    device.sees("Liked.", "#toast")
    assert len(device.me["history"]) == 1


def test_undo_goes_back_several_steps_and_the_forms_follow(device):
    page = device.page
    device.join("black-holes")
    device.open("settings")
    page.get_by_label("Minutes to spare").fill("7")
    device.press("Save: Getting about")
    device.sees("Saved.", "#toast")
    device.press("Undo")
    expect(page.get_by_label("Minutes to spare")).to_have_value("0")
    page.get_by_label("Minutes to spare").fill("7")
    device.press("Save: Getting about")
    device.sees("Saved.", "#toast")
    device.press("Dismiss")

    page.get_by_label("Researchers may use").check()
    device.press("Undo")
    expect(page.get_by_label("Researchers may use")).not_to_be_checked()
    device.open("friends")
    page.get_by_label("Your name").fill("Kim")
    device.press("Save")
    device.sees("Saved.", "#toast")
    me = device.me
    assert (me["wishes"]["buffer"], me["consent"], me["name"]) == (7, False, "Kim")

    device.open("day")
    for step in me["history"]:
        device.press(f"Undo: {step['text']}")
    expect(page.get_by_role("button", name="Undo: ")).to_have_count(0)
    assert (device.me["wishes"]["buffer"], device.me["name"]) == (0, "")


def test_finding_something_pushes_nothing_out(device):
    device.join("black-holes", "supper", wishes={"fullness": "light"})
    device.open(f"day/{FRIDAY}")
    before = device.planned
    device.press("Find something")
    title = device.page.locator("dialog h3").first.text_content()
    device.press(f"Choose: {title}")
    device.sees(title, "#toast")
    assert {title, *dict(before)} <= dict(device.planned).keys()


def test_an_offer_that_no_longer_holds_changes_nothing(device):
    device.join(**BUSY)
    device.open(f"day/{FRIDAY}")
    title = device.planned[1][0]
    device.press(f"Swap: {title}")
    choose = device.page.get_by_role("button", name="Choose: ").first
    choose.wait_for()
    device.call("PATCH", "me", wishes={"days": [SATURDAY]})
    before = device.me
    device.expect_refusal("4\\d\\d")
    device.tap(choose)
    expect(device.page.locator("dialog #toast p")).to_be_visible()
    expect(device.page.locator("#toast")).not_to_contain_text("Swapped")
    assert device.me["version"] == before["version"]


def test_one_day_of_an_every_day_pick_is_dropped_and_brought_back(site, device):
    def days():
        return [start[:10] for title, start in device.planned if title == site.title("yoga")]

    device.join(picks=[{"activity": "yoga", "level": "must", "daily": True}])
    device.open(f"day/{SATURDAY}")
    device.press(f"Skip: {site.title('yoga')}")
    device.sees("Skipped.", "#toast")
    assert (days(), device.levels) == ([FRIDAY, "2027-07-25"], {"yoga": "must"})
    device.open("picks")
    device.press("Bring back Sat 24 Jul")
    device.sees("Must-go set.", "#toast")
    assert len(days()) == 3


def test_an_every_day_pick_is_not_lost_to_one_of_its_rows_or_to_i_went(site, device):
    title = site.title("yoga")
    device.join(picks=[{"activity": "yoga", "level": "must", "daily": True}])
    device.open("browse?q=yoga")
    device.tap(device.button(f"Must: {title}").nth(1))
    device.sees("Skipped.", "#toast")
    assert [start[:10] for name, start in device.planned if name == title] == [FRIDAY, "2027-07-25"]
    site.set_clock("23:00")
    device.open("now")
    device.page.reload()
    device.sees("Now, 23:0")
    expect(device.button(f"I went: {title}")).to_have_count(0)


def test_a_must_go_whose_room_is_reopened_comes_back_as_one(site, device):
    def mark(*showings):
        CONTROLS.change(site.event.store.documents, lambda old: replace(old, full=type(old.full)(showings)))
        site.event.refresh()

    device.join(picks=must("saxophone"))
    mark(site.programme.activity("saxophone").showings[0].id)
    device.call("POST", "me/full", activity="saxophone")
    mark()
    device.open("now")
    device.follow("See what going would change")
    device.tap(device.page.locator("[data-offer]").first)
    device.sees("Why it is in your plan")
    assert device.levels == {"saxophone": "must"}


def test_a_first_like_is_not_compared_with_a_plan_that_was_never_shown(site, device):
    device.open("activity/black-holes")
    device.press(f"Like: {site.title('black-holes')}")
    device.sees("Liked.", "#toast")
    expect(device.page.locator("#toast")).not_to_contain_text(re.compile("In:|Out:"))


def test_a_row_likes_its_own_showing_and_a_day_off_is_said(site, device):
    title = site.title("gravity")
    device.join(wishes={"days": [FRIDAY, SATURDAY]})
    device.open("browse?q=gravity+suggestion")
    likes = device.button(f"Like: {title}")
    device.tap(likes.nth(1))
    device.sees("Liked.", "#toast")
    assert (title, f"{SATURDAY}T14:00:00+01:00") in device.planned
    expect(likes.nth(0)).to_have_attribute("aria-pressed", "false")
    device.open("activity/buns")
    device.press(f"Like: {site.title('buns')}")
    device.sees(site.title("buns"), "#toast")
    assert site.title("buns") not in dict(device.planned)


def test_what_adding_would_do_is_what_it_does(site, device):
    device.join(**BUSY)
    absent = next(
        one for one in site.programme.activities if len(one.showings) > 1 and one.title not in dict(device.planned)
    )
    device.open(f"activity/{absent.id}")
    option = device.page.locator(".side li.stack").first
    option.wait_for()
    shown = option.locator(".effects li").all_text_contents()
    with device.page.expect_response("**/me/offers") as taken:
        device.tap(option.get_by_role("button"))
    assert shown and taken.value.json()["report"]["lines"] == shown
    device.sees("Why it is in your plan")


def test_backing_out_of_a_clash_changes_nothing(site, device):
    device.join(picks=must("saxophone"))
    device.open("activity/juno-akande")
    device.expect_refusal(409)
    device.press(f"Must: {site.title('juno-akande')}")
    device.sees("does not fit", "dialog")
    device.check_page()
    device.page.keyboard.press("Escape")
    expect(device.button(f"Must: {site.title('juno-akande')}")).to_have_attribute("aria-pressed", "false")
    assert device.levels == {"saxophone": "must"}


def test_a_clash_with_lunch_has_a_way_out(site, device):
    device.join(wishes={"breaks": [{"since": "13:00", "until": "14:00", "minutes": 60}]})
    device.open("activity/cheese")
    device.expect_refusal(409)
    device.press(f"Must: {site.title('cheese')}")
    device.tap(device.page.locator("dialog .primary"))
    device.sees("Must-go set.", "#toast")
    assert site.title("cheese") in dict(device.planned)


def test_two_clashes_queued_offline_are_both_asked_about(site, device):
    ticket = {"activity": "sourdough", "level": "must", "start": f"{FRIDAY}T10:00"}
    device.join(picks=[*must("saxophone"), ticket, {"activity": "juno-akande"}, {"activity": "black-holes"}])
    with device.page.expect_response("**/me/activities") as stocked:
        device.open("day")
    stocked.value.finished()
    device.sees("My day", "main")
    device.expect_refusal("(409|net::ERR_)")
    device.context.set_offline(True)
    for id in ("juno-akande", "black-holes"):
        device.open(f"activity/{id}")
        device.press(f"Must: {site.title(id)}")
    device.open("picks")
    expect(device.page.get_by_text("Not sent yet")).to_have_count(2)
    device.sees("Fri 23 Jul, 10:30–11:20")

    device.context.set_offline(False)
    for id in ("juno-akande", "black-holes"):
        device.sees(site.title(id), "dialog h2")
        device.page.reload()
        device.tap(device.page.locator("dialog .primary").first)
    expect(device.page.get_by_text("Not sent yet")).to_have_count(0)
    assert device.levels == {"saxophone": "like", "sourdough": "like", "juno-akande": "must", "black-holes": "must"}
