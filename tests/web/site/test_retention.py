"""The organiser's date for deleting the attendees' data, and the background work of idle events."""

import time
from contextlib import closing
from dataclasses import replace
from datetime import date, timedelta

import pytest
from attending import PROGRAMME
from fastapi.testclient import TestClient
from hosting import invited

from daywise.service.hosting.rounds import Rounds
from daywise.service.organising.retention import earliest_deletion
from daywise.service.reminding.sending import ReminderSender
from daywise.service.worker import BackgroundWorker
from daywise.store.crowds import PACKED
from daywise.store.retention import RETENTION


def go_round(site):
    rounds = Rounds(site, BackgroundWorker)
    while turns := rounds.step():
        for turn in turns:
            turn.join()


def test_data_is_deleted_on_the_day_at_one_event_and_no_restore_brings_it_back(site, site_app, host, add_event):
    fair = add_event("fair")
    add_event("gala")
    client = TestClient(site_app)
    for slug in ("fair", "gala"):
        client.post(f"/{slug}/api/attendees", json={"picks": [{"activity": "moons"}]}).raise_for_status()
    earlier = {"file": ("monday", host.get("/host/events/fair/backup").content)}
    organiser = invited(host, "fair")
    day = earliest_deletion(PROGRAMME)
    for wrong in (day - timedelta(days=1), date.max, "soon"):
        assert organiser.post("/fair/organiser/privacy", data={"day": str(wrong)}).status_code == 422
    assert f"{day:%d %B %Y}" in organiser.post("/fair/organiser/privacy", data={"day": str(day)}).text
    host.post("/host/restore/fair", files=earlier).raise_for_status()
    go_round(site)
    assert client.get("/fair/api/me").status_code == 200
    assert [client.get(f"/{slug}/api/event").json()["deletion_day"] for slug in ("fair", "gala")] == [str(day), None]

    with closing(site.open(fair)) as store:
        assert RETENTION.get(store.documents).begins == PROGRAMME.clock.span(day)[0].timestamp()
        assert store.documents.get(PACKED)
        RETENTION.change(store.documents, lambda retention: replace(retention, begins=time.time()))
        go_round(site)
        assert store.accounts.activity()[0] == 0 and len(store.crowds.unpack(PROGRAMME)) == 0
    assert client.get("/fair/api/me").status_code == 401
    assert client.get("/gala/api/me").status_code == 200
    host.post("/host/restore/fair", files=earlier).raise_for_status()
    assert client.get("/fair/api/me").status_code == 401
    assert "were last deleted" in organiser.get("/fair/organiser/privacy").text


def test_the_organiser_can_call_the_deletion_off(site, host, add_event):
    fair = add_event("fair")
    day = str(earliest_deletion(PROGRAMME))
    host.post("/fair/organiser/privacy", data={"day": day}).raise_for_status()
    host.post("/fair/organiser/privacy", data={"day": day, "keep": "1"}).raise_for_status()
    with closing(site.open(fair)) as store:
        assert RETENTION.get(store.documents).day is None


@pytest.mark.parametrize("closed", [{"archived": True}, {"published": False}])
def test_an_event_that_attendees_cannot_use_sends_no_reminders(site, add_event, monkeypatch, closed):
    looks = []
    monkeypatch.setattr(ReminderSender, "send_due", lambda sender: looks.append(sender))
    fair = add_event("fair")
    go_round(site)
    assert len(looks) == 1

    site.change(fair, used=time.time())
    rounds = Rounds(site, BackgroundWorker)
    [turn] = rounds.step()
    site.change(fair, **closed)
    rounds.step()
    turn.join(10)
    assert not turn.is_alive()

    looks.clear()
    site.change(fair, used=0)
    go_round(site)
    assert looks == []
