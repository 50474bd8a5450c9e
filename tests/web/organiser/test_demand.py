import csv
import io
from dataclasses import replace

import pytest
from attending import planned, revise, set_clock
from builders import showing

from daywise.programme import Pick
from daywise.service.worker import BackgroundWorker
from daywise.store import Account
from daywise.web import Event


def rows(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


@pytest.fixture
def crowd(store, organiser):
    """Thirty want the piano, in a room for ten; ten of them want the comets too. Three want bread."""
    wants = [("piano", "drums")] * 20 + [("piano", "comets")] * 10 + [("bread",)] * 3
    store.accounts.add(Account(picks={id: Pick(id) for id in ids}) for ids in wants)
    assert organiser.submit("rooms", file=b"room,capacity\nA,10\nB,25\nC,100\n") is None


def test_every_page_opens_before_anyone_has_come(organiser):
    assert "Working out" in organiser.words("forecast") and organiser.get("/organiser/waiting").json()["figures"]
    organiser.wait()
    assert not any(organiser.get("/organiser/waiting").json().values())
    for page in ("forecast", "clashes", "swaps", "flow", "statistics", "doors", "programme", "rooms", "downloads"):
        assert "worked out" not in (words := organiser.words(page)) and "Working out" not in words


@pytest.mark.usefixtures("crowd")
def test_from_the_forecast_to_a_swap_that_seats_everyone(organiser):
    organiser.submit("forecast", expected="")
    organiser.wait()
    forecast = {row["activity"]: row for row in rows(organiser.get("/organiser/figures/forecast.csv"))}
    assert (forecast["piano"]["wanted"], forecast["piano"]["capacity"]) == ("30", "10")
    assert int(forecast["piano"]["over"]) >= 10 and forecast["bread"]["wanted"] == ""
    assert "33 people" in organiser.words("forecast") and "Comets and stars" in organiser.words("clashes")
    assert "Jazz drums" not in organiser.words("forecast?q=piano")
    assert organiser.get("/organiser/figures/seats.svg").text.startswith("<svg")

    organiser.submit("moves", showing=organiser.fields("swaps", "showing"), room=organiser.fields("swaps", "room"))
    organiser.wait()
    assert "→ 0 seats short" in organiser.words("preview")
    assert organiser.event.snapshot().programme.activity("piano").showings[0].room == "A"
    organiser.apply()
    assert organiser.event.snapshot().programme.activity("piano").showings[0].room == "C"
    assert "from before your last change" in organiser.words("forecast")


@pytest.mark.usefixtures("crowd")
def test_steering_reaches_every_worker_and_moves_no_plan_by_itself(store, organiser, join):
    person, other_worker = join("drums"), Event(store)
    before = person.pick(piano="must")["plan"]
    organiser.submit("forecast", expected="1,000", steering="on")
    organiser.wait()
    other_worker.refresh()
    assert other_worker.snapshot().programme.activity("piano").showings[0] in other_worker.snapshot().crowded
    assert "1,000 people expected" in organiser.words("forecast")
    assert person.me["plan"] == before
    assert "piano" in planned(person.ok("POST", "/api/me/plan"))
    organiser.submit("forecast", shown_steering="", expected="1000")
    assert not organiser.event.snapshot().crowded
    assert "whole number" in organiser.submit("forecast", expected="1.5")


def test_nobody_is_counted_in_two_rooms_after_a_revision_that_they_have_not_seen(organiser, join):
    for _ in range(5):
        assert {"piano", "drums"} <= set(planned(join("piano", "drums").me))
    revise(organiser.event, drums=showing("10:00-10:50", "C"))
    organiser.page("forecast")
    organiser.wait()
    people = {row["activity"]: row["people"] for row in rows(organiser.get("/organiser/figures/forecast.csv"))}
    assert int(people["piano"] or 0) + int(people["drums"] or 0) <= 5


def test_a_full_room_is_shown_and_then_avoided_until_it_reopens(organiser, join):
    person = join("piano")
    set_clock(organiser.event, "09:40")
    [door] = organiser.fields("doors?q=piano", "showing")
    organiser.submit("doors", showing=door, full="yes")
    assert person.me["full"] == ["piano"] and "Reopen" in organiser.words("doors")
    assert "piano" not in planned(person.pick(drums="like"))
    organiser.submit("doors", showing=door, full="no")
    assert "piano" in planned(person.ok("POST", "/api/me/plan"))


def test_the_export_holds_only_those_who_agreed_and_nothing_they_typed(store, organiser, join):
    join("comets")
    join("piano", interests=["my secret"]).ok("PATCH", "/api/me", consent=True, name="Zoë")
    changed_their_mind = join("bread")
    for consent in (True, False):
        changed_their_mind.ok("PATCH", "/api/me", consent=consent)
    export = organiser.get("/organiser/research.csv")
    assert [(row["attendee"], row["activity"]) for row in rows(export)] == [("p1", "piano")]
    assert "secret" not in export.text and "Zoë" not in export.text

    store.accounts.add(Account(consent=True, picks={id: Pick(id)}) for id in ["drums"] * 30 + ["moons"] * 30)
    assert organiser.get("/organiser/research.csv").text != organiser.get("/organiser/research.csv").text


def test_workers_refit_from_a_bounded_sample_that_survives_a_revision(app, store, monkeypatch):
    monkeypatch.setattr("daywise.store.crowds.MAX_FITTED", 100)
    store.accounts.add(Account(picks={id: Pick(id)}) for id in ("piano", "moons") * 500)
    event = app.state.event
    assert BackgroundWorker(store).step()
    programme = event.snapshot().programme
    event.refresh()
    assert 95 <= len(event.snapshot().guide.crowd) <= 105
    store.programmes.revise(replace(programme, activities=programme.activities[1:]))
    event.refresh()
    picked = [pick.activity for person in event.snapshot().guide.crowd for pick in person.picks]
    assert set(picked) == {"moons"} and 45 <= len(picked) <= 55


def test_one_host_leads_at_a_time(store):
    with store.database.leading(0) as first, store.database.leading(0) as second:
        assert first and second == store.database.sqlite
        with store.database.leading(1) as another_job:
            assert another_job
    with store.database.leading(0) as later:
        assert later


def test_a_mark_lasts_until_its_own_showing_is_moved(organiser):
    set_clock(organiser.event, "09:40")
    [piano] = organiser.fields("doors?q=piano", "showing")
    [bread] = organiser.fields("programme?q=bread", "showing")
    organiser.submit("doors", showing=piano, full="yes")
    for moved, marked in ((bread, [piano]), (piano, [])):
        organiser.submit("moves", showing=moved, room="B")
        organiser.apply()
        assert [one.id for one in organiser.event.snapshot().full] == marked
