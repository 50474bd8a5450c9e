"""Every screen follows the server: friends, links, joint plans and restores."""

from playwright.sync_api import expect

from daywise.store.backups import backup, restore

FRIDAY = "2027-07-23"


def befriend(follower, followed):
    follower.call("POST", "me/friends", token=followed.call("POST", "me/links/share")["token"])


def test_a_joint_plan_is_proposed_joined_and_left(new_device):
    kim, lee = new_device(), new_device()
    for device, name, interest in ((kim, "Kim", "jazz"), (lee, "Lee", "astronomy")):
        device.join(interests=[interest])
        device.call("PATCH", "me", name=name)
    befriend(kim, lee)
    befriend(lee, kim)
    own = lee.planned
    lee.open("day")
    kim.open("friends")
    kim.press("Plan together")
    kim.press("Propose this plan")
    kim.sees("Lee has not joined")

    lee.come_back()
    lee.sees("Kim proposes a joint plan")
    lee.follow("See it")
    lee.press("See it and join")
    lee.check_page()
    lee.press("Join this plan")
    lee.sees("You are in")
    assert lee.planned == kim.planned != own
    kim.come_back()
    kim.sees("Lee is in")
    lee.press("Leave it")
    lee.sees("back on your own plan", "#toast")
    assert (lee.me["joint"], lee.me["picks"]) == (None, [])


def test_a_first_visit_goes_on_without_a_like_that_was_cancelled_meanwhile(site, device):
    device.open("welcome/2")
    likes = device.page.get_by_role("button", name="Like:")
    gone, kept = (likes.nth(k).get_attribute("aria-label").removeprefix("Like: ") for k in (0, 1))
    for title in (gone, kept):
        device.press(f"Like: {title}")
    device.press("Next")
    site.revise(lambda one: None if one.title == gone else one)
    device.expect_refusal("(410|422)")
    device.press("Plan my day")
    device.sees("has left the programme", "#toast")
    device.sees("My day", "main")
    assert [pick["title"] for pick in device.me["picks"]] == [kept]


def test_a_friend_who_has_gone_is_gone_from_now(site, new_device):
    kim, lee = new_device(), new_device()
    for device in (kim, lee):
        device.join(picks=[{"activity": "swim", "level": "must", "start": f"{FRIDAY}T07:30"}])
    befriend(lee, kim)
    lee.open("now")
    lee.sees("With A friend", ".hero")
    kim.call("DELETE", "me")
    lee.page.reload()
    lee.sees(site.title("swim"), ".hero")
    expect(lee.page.locator(".hero")).not_to_contain_text("With")


def test_a_link_that_was_replaced_elsewhere_is_no_longer_offered(device):
    device.join()
    device.open("friends")
    device.press("Make a share link")
    expect(device.page.get_by_label("Share link")).to_be_visible()
    device.call("DELETE", "me/links/share")
    device.call("POST", "me/links/share")
    device.come_back()
    device.sees("A link from another device is still valid.")
    expect(device.page.get_by_label("Share link")).to_have_count(0)


def test_a_pasted_recovery_link_opens_the_plan_in_a_cleared_browser(site, new_device):
    old, new = new_device(), new_device()
    old.join("black-holes", "gravity", "swim")
    old.open("day")
    old.press("Get a link")
    old.press("Make a recovery link")
    link = old.page.get_by_label("Recovery link", exact=True).input_value()
    old.check_page()
    assert link.rpartition("/")[2] not in old.page.evaluate("JSON.stringify(localStorage)")

    new.open()
    new.follow("I have a plan already")
    new.page.get_by_label("Your recovery link").fill("my plan")
    new.press("Use my plan on this device")
    new.sees("Paste the whole link")
    new.page.get_by_label("Your recovery link").fill(f"Festival: {link} ")
    new.press("Use my plan on this device")
    new.sees(site.title("black-holes"), ".timeline")


def test_an_open_app_shows_a_restored_state_and_can_change_it(site, device, tmp_path):
    database, copy = str(tmp_path / "event.db"), tmp_path / "copy.db"
    device.join("black-holes")
    backup(database, copy)
    for id in ("gravity", "swim"):
        device.call("POST", "me/picks", picks=[{"activity": id}])
    device.open("picks")
    device.sees(site.title("swim"))
    restore(copy, database, replace=True)
    site.event.refresh()
    device.come_back()
    expect(device.page.locator("main h3")).to_have_text([site.title("black-holes")])
    device.open("settings")
    device.page.get_by_label("Researchers may use").check()
    device.sees("Saved.", "#toast")
