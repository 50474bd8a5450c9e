from dataclasses import replace

import pytest
from browsing import SIZES
from organising import as_csv

from daywise.evaluation.simulate import simulate_crowd
from daywise.service.worker import BackgroundWorker
from daywise.store import Account

pytestmark = pytest.mark.parametrize("size", SIZES)


def test_an_organiser_signs_in_adds_seats_and_acts_on_the_forecast(site, device):
    store, page = site.event.store, device.page
    crowd = simulate_crowd(site.programme, 40, seed=0)
    store.accounts.add(Account(picks={pick.activity: pick for pick in one.picks}) for one in crowd)
    device.expect_refusal("(401|422)")
    page.goto(f"{site.url}organiser/rooms")
    for secret in ("wrong", store.organisers.reset_secret()):
        device.check_page()
        page.get_by_label("Secret").fill(secret)
        device.press("Sign in")
        device.sees("not the secret" if secret == "wrong" else "Working out")

    device.follow("Rooms")
    for typed, answer in (("few", "whole number"), ("1", "Saved")):
        page.get_by_label("Seats of Great Hall").fill(typed)
        page.get_by_label("Seats of Tithe Barn").fill(typed)
        device.press("Save the rooms")
        device.sees(answer)
        device.check_page()
    device.follow("Swaps")
    assert BackgroundWorker(store).step()
    device.sees("Try it")
    for name in (
        "Forecast",
        "Clashes",
        "Flow",
        "Statistics",
        "Doors",
        "Drop-ins",
        "Details",
        "Downloads",
        "Programme",
        "Swaps",
    ):
        device.follow(name)
        page.wait_for_url(f"**/{name.lower()}")
        device.check_page()
    device.press("Try it")
    device.sees("Replanning a sample")
    assert BackgroundWorker(store).step()
    device.sees("seats short in all")
    device.check_page()
    device.press("Apply")
    device.sees("The new programme is live")

    shorter = as_csv(replace(site.programme, activities=site.programme.activities[1:]))
    page.get_by_label("File", exact=True).set_input_files({"name": "v2.csv", "mimeType": "text/csv", "buffer": shorter})
    device.press("Preview")
    device.sees("cancelled")
    device.press("Discard")
    device.sees("It is discarded")
    for name, words in (("Changes", "Take back"), ("History", "Go back to this")):
        device.follow(name)
        device.sees(words)
        device.check_page()

    held = []  # On slow Wi-Fi, people type before the script has come.
    page.route("**/organiser.js", lambda route: held.append(route), times=1)
    device.follow("Rooms")
    page.get_by_label("Seats of Great Hall").fill("250")
    while not held:
        page.wait_for_timeout(10)
    held[0].continue_()
    page.wait_for_load_state()
    page.locator("[type=file]").set_input_files(
        {"name": "rooms.csv", "mimeType": "text/csv", "buffer": b"room,seats\nHotel,5\n"}
    )
    device.press("Upload")
    device.sees("Nothing is saved yet")
    assert store.programmes.overlay().edits.rooms["Great Hall"] == {"capacity": 250}  # typed rows are not lost
    device.press("Add them as further places")
    device.sees("Saved")
    assert "Hotel" in store.programmes.overlay().edits.rooms
    device.press("Sign out")
    device.sees("I am an attendee")
