"""No request plans for long, and reads do not wait for those that plan."""

import threading
from concurrent.futures import ThreadPoolExecutor

from attending import levels, planned, revise
from builders import showing
from fastapi.testclient import TestClient

from daywise.guide import Guide
from daywise.web.api import lanes

NEXT_TO_NOTHING = 1e-9


def test_reads_are_answered_while_more_requests_plan_than_there_are_threads(app, event, monkeypatch):
    waiting = threading.Semaphore(0)
    released = threading.Event()
    plan = Guide.plan

    def stalled_for_newcomers(guide, attendee, *arguments, **options):
        if attendee.interests:
            waiting.release()
            assert released.wait(20)
        return plan(guide, attendee, *arguments, **options)

    with TestClient(app) as client, ThreadPoolExecutor(20) as pool:
        token = client.post("/api/attendees", json={"bearer": True}).json()["token"]
        headers = {"Authorization": f"Bearer {token}"}
        monkeypatch.setattr(Guide, "plan", stalled_for_newcomers)
        newcomer = {"bearer": True, "interests": ["comets"]}
        sign_ups = [pool.submit(client.post, "/api/attendees", json=newcomer) for _ in range(20)]
        assert all(waiting.acquire(timeout=20) for _ in range(lanes.PLANNING_THREADS))
        assert client.get("/healthz").status_code == 200
        before = client.get("/api/me", headers=headers).json()
        assert before["plan"]["visits"]
        revise(event, piano=showing("09:00-09:50", "C"))
        assert client.get("/api/me", headers=headers).json()["revision"] == before["revision"] + 1
        assert not any(sign_up.done() for sign_up in sign_ups)
        released.set()
        assert {sign_up.result().status_code for sign_up in sign_ups} == {201}


def test_a_refusal_says_when_it_has_not_tried_every_way_out(join, monkeypatch):
    person = join()
    person.pick(piano="must")
    clashing = {"picks": [{"activity": "comets", "level": "must"}]}
    thorough = person.post("/api/me/picks", json=clashing).json()
    assert thorough["ways_out"] and "too long" not in thorough["detail"]
    monkeypatch.setattr(lanes, "PLANNING_SECONDS", NEXT_TO_NOTHING)
    hurried = person.post("/api/me/picks", json=clashing)
    assert hurried.status_code == 409 and not hurried.json()["ways_out"]
    assert hurried.json()["detail"].endswith("It would take too long to try every way out.")


def test_a_hurried_plan_after_a_revision_keeps_all_that_fits_and_loses_no_pick(event, join, monkeypatch):
    hours = {"piano": "09:00-09:50", "drums": "10:00-10:50", "choir": "11:00-11:50", "comets": "12:00-12:50"}
    revise(event, **{id: showing(time, "C") for id, time in hours.items()})
    person = join()
    before = person.pick(**dict.fromkeys(hours, "must"))
    revise(event, **{id: showing(time, "C") for id, time in (hours | {"drums": hours["piano"]}).items()})
    monkeypatch.setattr(lanes, "PLANNING_SECONDS", NEXT_TO_NOTHING)
    after = person.me
    assert levels(after) == levels(before)
    assert len(hours.keys() & planned(after)) == 3
    assert "too long to find which of them clash" in after["plan"]["notes"][0]
