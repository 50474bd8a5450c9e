"""The files in first_format were written by the first release. Never write them again: add a migration."""

import gzip
import sqlite3
from contextlib import closing
from pathlib import Path

from attending import PROGRAMME, levels, planned, set_clock
from builders import at
from fastapi.testclient import TestClient
from sqlalchemy import create_engine, make_url

from daywise.store import Store, restore
from daywise.store.organisers import CONTROLS
from daywise.web import Event, create_app

FIRST_FORMAT = Path(__file__).with_name("first_format")


def unpacked(name, folder):
    file = folder / name
    file.write_bytes(gzip.decompress((FIRST_FORMAT / f"{name}.gz").read_bytes()))
    return file


def check_first_format(url):
    with closing(Store(url)) as store:
        client = TestClient(create_app(Event(store)), headers={"Authorization": "Bearer first-session"})
        me = client.get("/api/me").json()
        assert (me["name"], me["interests"], me["wishes"]["buffer"]) == ("Zoë", ["jazz"], 5)
        assert levels(me) == {"comets": "like", "drums": "must", "piano": "like"} and "drums" in planned(me)
        assert levels(client.post("/api/me/undo", json={}).json()) == {"comets": "like", "piano": "like"}
        assert "Jazz piano" in client.get("/calendar/first-calendar.ics").text
        assert client.post("/api/attendees", json={}).status_code == 201
        edition = store.programmes.current()
        assert (edition.cancelled, edition.programme.rooms[0].capacity) == ({"comets": "Comets and stars"}, 40)
        assert store.programmes.overlay().edits.durations == {"bread": 20}
        assert CONTROLS.get(store.documents).expected == 500 and len(client.app.state.event.snapshot().full) == 1


def test_a_database_of_the_first_release_opens(database):
    if database.startswith("sqlite"):
        with closing(sqlite3.connect(make_url(database).database)) as connection:
            connection.executescript((FIRST_FORMAT / "sqlite.sql").read_text(encoding="utf-8"))
    else:
        with (engine := create_engine(database)).begin() as connection:
            connection.connection.cursor().execute((FIRST_FORMAT / "postgresql.sql").read_text(encoding="utf-8"))
        engine.dispose()
    check_first_format(database)
    with closing(Store(database)) as store:
        assert store.organisers.sign_in("first-secret")


def test_a_backup_of_the_first_release_restores(database, tmp_path):
    restore(unpacked("backup", tmp_path), database)
    check_first_format(database)


def test_picks_plans_marks_and_undo_of_an_event_under_way_keep_their_showings(database, tmp_path):
    """One attendee has not seen that a revision retimed and cancelled their picks. Another found a room full."""
    restore(unpacked("under_way.db", tmp_path), database)
    with closing(Store(database)) as store:
        store.programmes.adopt(PROGRAMME)
        assert store.programmes.revision() == 2  # a restart with the first file undoes nothing
        event = Event(store)
        set_clock(event, "09:50")
        programme = event.snapshot().programme
        first, retimed = programme.activity("moons").showings
        assert event.snapshot().full == set(programme.activity("drums").showings)

        stale = TestClient(create_app(event), headers={"Authorization": "Bearer stale-session"}).get("/api/me").json()
        changes = {change["activity"]: change["kind"] for change in stale["changes"]}
        assert (changes["moons"], changes["choir"]) == ("retimed", "cancelled")
        assert retimed.id in [visit["showing"] for visit in stale["plan"]["visits"]]
        assert store.accounts.get(1).picks["moons"].start == at("16:00", day=1)

        busy = TestClient(create_app(event), headers={"Authorization": "Bearer busy-session"})
        undone = busy.post("/api/me/undo", json={}).json()
        [visit] = [visit for visit in undone["plan"]["visits"] if visit["activity"] == "moons"]
        assert visit["showing"] == first.id and "like" in visit["reason"]
        account = store.accounts.get(2)
        assert account.picks["moons"].showing == first.id
        assert account.replanning.full_showings(programme) == set(programme.activity("piano").showings)
        assert (account.replanning.room, account.replanning.free_from.minute) == ("A", 50)


def test_a_pending_revision_of_the_first_release_can_be_applied(tmp_path):
    with closing(Store(str(unpacked("under_way.db", tmp_path)))) as store:
        [before] = store.programmes.current().programme.activity("brass").showings
        [waiting] = store.proposals.all()
        store.proposals.apply(waiting.id)
        [after] = store.programmes.current().programme.activity("brass").showings
        assert (before.room, after.room, after.id) == ("C", "A", before.id)
