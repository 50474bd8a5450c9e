"""What single pages must get right: forms, Back, lists, the grid, Now and print."""

import re
from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from daywise import read_programme

FRIDAY = "2027-07-23"
LUNCH = {"name": "Lunch", "since": "12:00", "until": "14:00", "minutes": 45}


def test_the_first_visit_keeps_its_answers_and_refuses_nonsense(device):
    page = device.page
    device.open()
    page.get_by_label("An interest").fill("I am into astronmy and jazz, but not comedy")
    device.press("Next")
    device.press("Use “astronomy”")
    expect(page.locator(".chip.own")).to_have_text(["jazz", "No comedy"])
    expect(device.button("astronomy")).to_have_attribute("aria-pressed", "true")
    device.press("Remove: jazz")
    page.get_by_label("An interest").fill("qzxqzx")
    device.press("Add")
    device.sees("qzxqzx", ".remarks")
    device.check_page()
    device.press("Next")
    device.tap(page.get_by_role("button", name="Like:").first)
    device.press("Next")
    page.get_by_label("From", exact=True).fill("15:00")
    page.go_back()
    expect(page.get_by_role("button", name="Like:").first).to_have_attribute("aria-pressed", "true")
    page.go_forward()
    expect(page.get_by_label("From", exact=True)).to_have_value("15:00")

    page.get_by_label("Until", exact=True).fill("10:00")
    device.press("Plan my day")
    device.sees("15:00 to 10:00 does not end after it starts.")
    page.get_by_label("Until", exact=True).fill("01:00")
    for box in page.locator("[name=day]").all():
        box.uncheck()
    device.press("Plan my day")
    device.sees("Tick at least one day.")
    page.get_by_label("Sat 24 Jul").check()
    page.get_by_label("Keep time for lunch").uncheck()
    page.get_by_label("How full a day").select_option("light")
    device.press("Plan my day")
    device.sees("Saturday 24 July", "h1")
    me = device.me
    assert (me["interests"], me["wishes"]["fullness"]) == (["not comedy", "astronomy", "qzxqzx"], "light")


def test_settings_refuse_no_days(device):
    device.join()
    device.open("settings")
    device.sees("Days and hours")
    for box in device.page.locator("[name=day]").all():
        box.uncheck()
    device.press("Save: Days and hours")
    device.sees("Tick at least one day.")
    assert device.me["history"] == []


def test_show_more_repeats_no_row_after_likes(device):
    device.join()
    device.open("browse?view=for-you")
    for k in (3, 30):
        device.tap(device.page.locator(".row .like").nth(k))
        device.sees("Liked.", "#toast")
        device.press("Dismiss")
    titles = device.page.locator(".row h3 a")
    device.tap(device.page.get_by_role("button", name="Show more"))
    titles.nth(79).wait_for()
    addresses = titles.evaluate_all("(links) => links.map((link) => link.hash)")
    assert len(set(addresses)) == len(addresses)


def test_now_shows_lunch_and_does_not_wait_for_a_hanging_network(site, device):
    device.join(interests=["jazz"], wishes={"breaks": [LUNCH], "fill": True})
    lunch = datetime.fromisoformat(device.me["plan"]["breaks"][0]["start"])
    site.set_clock(lunch - timedelta(minutes=1))
    device.open("now")
    device.sees("Lunch", ".hero h2")
    site.set_clock(lunch + timedelta(minutes=1))
    device.come_back()
    device.sees("Lunch", ".current h2")

    hanging = []
    device.page.route("**/api/**", lambda route: hanging.append(route))
    device.page.reload()
    device.sees("Lunch", ".current h2")
    device.sees("Waiting for the server", "#banner")
    device.expect_refusal("net::ERR_")
    for route in hanging:
        route.abort()


def test_print_chooses_a_day_whose_heading_repeats_on_each_page(device):
    device.join(wishes={"fill": True})
    device.open("day/2027-07-24")
    device.follow("Print")
    heads = device.page.locator(".printed thead h2")
    expect(heads).to_have_text(["Saturday 24 July"])
    device.follow("All days")
    expect(heads).to_have_count(3)


def test_a_star_import_names_what_it_could_not_match(device):
    device.join()
    device.open("settings")
    event = "BEGIN:VEVENT\nUID:x\nDTSTART:20270723T{}Z\nSUMMARY:{}\nEND:VEVENT\n"
    entries = event.format("093000", device.site.title("black-holes")) + event.format("030000", "Dentist").replace(
        ":x", ":y"
    )
    stars = f"BEGIN:VCALENDAR\nVERSION:2.0\n{entries}END:VCALENDAR\n".encode()
    device.page.get_by_label("Import a file").set_input_files(
        {"name": "a.ics", "mimeType": "text/calendar", "buffer": stars}
    )
    device.sees("Dentist", "#toast")


@pytest.mark.parametrize(("locale", "question"), [("en", "What are you here for?"), ("fr", "vous amène")])
def test_the_first_page_is_light(new_device, locale, question):
    device = new_device(locale=locale)
    sizes = []  # as sent, with the headers
    network = device.context.new_cdp_session(device.page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))
    with device.page.expect_response("**/*.woff2"):
        device.open()
    device.sees(question)
    device.page.wait_for_load_state("networkidle")
    assert 50_000 < sum(sizes) < 150_000


@pytest.fixture
def table(tmp_path):
    def read(*lines):
        (tmp_path / "table.csv").write_text("\n".join(lines))
        return read_programme(tmp_path / "table.csv", timezone="Europe/Dublin")

    return read


class TestALargeGrid:
    @pytest.fixture
    def programme(self, table):
        def talk(number, room, minute, length):
            start = datetime(2027, 7, 23, 9) + timedelta(minutes=minute)
            return f"{number},Talk {number},{start},{start + timedelta(minutes=length)},Hall {room}"

        long = [talk(12 * room + hour, room, 60 * hour, 60) for room in range(45) for hour in range(12)]
        short = [talk(1000 + k, 99, 5 * k, 5) for k in range(6)]
        return table("id,title,start,end,room", *long, *short)

    def test_is_whole_and_readable_and_keeps_its_place(self, device):
        device.open("browse?view=grid")
        slots, grid = device.page.locator(".slot"), device.page.locator(".grid")
        expect(slots).to_have_count(546)
        assert min(slots.evaluate_all("(slots) => slots.map((slot) => slot.offsetWidth)")) > 100
        slot = device.page.get_by_title("Talk 367", exact=True)
        slot.evaluate("(slot) => slot.scrollIntoView({ block: 'center', inline: 'center' })")
        place = grid.evaluate("(grid) => [grid.scrollLeft, grid.scrollTop]")
        device.tap(slot)
        device.sees("Talk 367", "h1")
        device.page.go_back()
        expect(grid).to_have_js_property("scrollLeft", place[0])
        expect(grid).to_have_js_property("scrollTop", place[1])
        assert min(place) > 500


class TestAConvention:
    @pytest.fixture
    def programme(self, table):
        return table(
            "title,start,end,room,price,state,cohort,link",
            f"Dragon Hunt,{FRIDAY} 10:00,{FRIDAY} 11:00,Hall,12.50,needs booking,,https://example.org/dragon",
            f"Glass Blowing,{FRIDAY} 11:30,{FRIDAY} 12:00,Yard,30,sold out,,",
            f"Main Concert: Ash,{FRIDAY} 15:00,{FRIDAY} 16:00,Stage,,,Red Team,",
            f"Main Concert: Birch,{FRIDAY} 16:00,{FRIDAY} 17:00,Stage,,,Gold Team,",
            f"Main Concert: Cedar,{FRIDAY} 17:00,{FRIDAY} 18:00,Stage,,,Red Team,",
            f"The Herons,{FRIDAY} 20:00,{FRIDAY} 21:30,Stage,,,,",
            f"Night Owls,{FRIDAY} 20:15,{FRIDAY} 21:45,Tent,,,,",
        )

    def test_prices_cohorts_and_all_that_match(self, device):
        page = device.page
        device.join()
        device.open("settings")
        page.get_by_label("Your group").select_option("Red Team")
        page.get_by_label("Budget for the event").fill("20")
        device.press("Save: What to plan")
        device.sees("Saved.", "#toast")
        device.open("browse")
        expect(page.locator(".row", has_text="Glass Blowing")).to_contain_text("Sold out")
        device.press("Like: Dragon Hunt")
        page.get_by_role("searchbox").fill("main concert")
        device.press("Like all…")
        device.press("Like these")
        device.sees("Liked 2 activities.", "#toast")
        device.open("day")
        expect(device.visit("Main Concert: Cedar")).to_be_visible()
        expect(device.visit("Dragon Hunt")).to_contain_text(re.compile("Needs booking.*12.50"))
        device.sees("costs 12.50 of your budget of 20", ".bookings")
        expect(page.get_by_role("link", name="Book")).to_have_attribute("href", "https://example.org/dragon")
        device.check_page()

    def test_half_of_each_set_and_the_walk_to_an_appointment(self, site, device):
        call = {"title": "Call", "day": FRIDAY, "since": "22:30", "until": "23:00", "room": "Yard"}
        sets = [one.id for one in site.programme.activities if one.title in ("The Herons", "Night Owls")]
        device.join(*sets, wishes={"appointments": [call]})
        device.open("day")
        device.press("Half of each")
        expect(device.visit("The Herons")).to_contain_text("min early")
        expect(device.visit("Night Owls")).to_contain_text("min late")
        expect(device.page.locator(".gap").last).to_contain_text("5 min walk")
