import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from attending import PROGRAMME, Person, levels, planned
from sqlalchemy import select
from sqlalchemy.exc import OperationalError

from daywise.programme import DaywiseError, Pick
from daywise.store import Account, Kind, Store, backup, restore
from daywise.store.organisers import CONTROLS, Controls
from daywise.store.schema import metadata
from daywise.web import Event, create_app


def contents(store):
    with store.database.read() as connection:
        return [sorted(connection.execute(select(table))) for table in metadata.sorted_tables]


@pytest.fixture
def source(tmp_path):
    with closing(Store(str(tmp_path / "source.db"))) as source:
        source.programmes.adopt(PROGRAMME)
        CONTROLS.put(source.documents, Controls(500))
        one, other, gone = (source.accounts.create(Account(picks={"piano": Pick("piano")}))[0] for _ in range(3))
        source.tokens.follow(one.id, other.id, source.tokens.issue(other.id, Kind.SHARE))
        source.accounts.delete(gone.id)
        yield source


def test_an_event_moves_to_either_database_and_back(source, store, daywise, tmp_path):
    assert "2 attendees" in daywise("backup", tmp_path / "one", "--database", source.url).err
    assert daywise("restore", tmp_path / "one", "--database", store.url).code == 0
    assert contents(store) == contents(source)
    backup(store.url, tmp_path / "two")
    restore(tmp_path / "two", str(tmp_path / "back.db"))
    with closing(Store(str(tmp_path / "back.db"))) as back:
        assert contents(back) == contents(source)
        assert store.accounts.create(Account())[0].id == back.accounts.create(Account())[0].id == 4
    assert (tmp_path / "one").stat().st_mode & 0o077 == 0


def test_a_backup_under_writes_is_of_one_instant(store, tmp_path):
    store.programmes.adopt(PROGRAMME)
    stopped = threading.Event()

    def sign_up():
        while not stopped.wait(0.001):
            store.accounts.create(Account(picks={"piano": Pick("piano")}))

    (writer := threading.Thread(target=sign_up)).start()
    try:
        counts = [backup(store.url, tmp_path / f"{k}") for k in range(3)]
    finally:
        stopped.set()
        writer.join()
    assert counts[-1] > 0
    for k, count in enumerate(counts):
        with closing(sqlite3.connect(tmp_path / f"{k}")) as copy:
            assert {copy.execute(f"SELECT count(*) FROM {name}").fetchone()[0] for name in ("picks", "tokens")} == {
                count
            }


def test_a_running_server_goes_over_to_a_restored_backup(store, daywise, tmp_path):
    store.programmes.adopt(PROGRAMME)
    event, secret = Event(store), store.organisers.reset_secret()
    person = Person(create_app(event), picks=[{"activity": "piano"}])
    assert "its one attendee to" in daywise("backup", tmp_path / "backup", "--database", store.url).err
    store.programmes.revise(replace(PROGRAMME, activities=PROGRAMME.activities[1:]))
    event.refresh()
    person.pick(drums="like")
    refused = daywise("restore", tmp_path / "backup", "--database", store.url)
    assert refused.code == 2 and "--replace" in refused.err
    restore(tmp_path / "backup", store.url, replace=True)
    event.refresh()
    assert levels(person.me) == {"piano": "like"} and "piano" in planned(person.me)
    assert store.organisers.sign_in(secret)


def test_a_bad_backup_is_refused_and_nothing_is_lost(source, daywise, tmp_path):
    backup(source.url, good := tmp_path / "good")
    whole, before = good.read_bytes(), contents(source)
    with closing(sqlite3.connect(good)) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    for content, cause in ((b"", "no event"), (b"text " * 99, "not a database"), (whole[:-9000], "malformed|damaged")):
        (tmp_path / "bad").write_bytes(content)
        with pytest.raises(DaywiseError, match=f"bad: .*({cause})"):
            restore(tmp_path / "bad", source.url, replace=True)
    assert "newer version" in daywise("restore", good, "--database", source.url, "--replace").err
    assert contents(source) == before
    assert "already" in daywise("backup", good, "--database", source.url).err
    missing = daywise("backup", tmp_path / "x", "--database", tmp_path / "typo.db")
    assert missing.code == 2 and "name it with --database" in missing.err
    assert "make one with daywise backup" in daywise("restore", tmp_path / "source.db", "--database", good).err
    assert not (tmp_path / "x").exists() and not (tmp_path / "typo.db").exists()


def test_a_newer_database_is_left_byte_for_byte(source, daywise, tmp_path):
    backup(source.url, file := tmp_path / "newer.db")
    with closing(sqlite3.connect(file)) as newer, newer:
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
    before = file.read_bytes()
    for words in (("serve", "example", "--port", 0), ("backup", tmp_path / "copy"), ("reset-secret",)):
        ran = daywise(*words, "--database", file)
        assert ran.code == 2 and "newer version" in ran.err
    assert file.read_bytes() == before


def test_a_full_disk_is_named_and_loses_nothing(source):
    source.database.close()  # The limit is set on the one connection that the pool then has.
    person = Person(create_app(Event(source)), picks=[{"activity": "piano"}])
    with source.database.read() as connection:
        connection.exec_driver_sql("PRAGMA max_page_count=1")
    with pytest.raises(OperationalError):
        for size in range(0, 10**6, 1000):
            source.documents.put({f"ballast {size}": bytes(1000)})
    refused = person.patch("/api/me", json={"interests": [f"{k:02}" * 50 for k in range(30)]})
    assert refused.status_code == 503 and "disk is full" in refused.json()["detail"]
    assert levels(person.me) == {"piano": "like"} and person.me["interests"] == []
