import time
from contextlib import closing
from dataclasses import replace
from datetime import time as wall

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from builders import activity, at, programme, showing
from sqlalchemy import func, select

from daywise.programme import Appointment, Break, DaywiseError, Level, Pace, Pick, Wishes
from daywise.store import Account, Kind, StaleError, Store
from daywise.store.attendees.tokens import TRANSFER_SECONDS
from daywise.store.schema import metadata, tokens

TITLES = ["Jazz piano", "Sourdough", "Comets", "Chess", "Pottery"]
TALKS = [activity(f"t{k}", showing(f"1{k}:00-1{k}:45"), title=title) for k, title in enumerate(TITLES)]


def test_migrations_make_the_declared_schema(store):
    with store.database.read() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_an_account_comes_back_as_it_was_saved(store):
    wishes = Wishes(
        breaks=(Break(wall(12), wall(14), 45),),
        appointments=(Appointment("Tea ☕", at("15:00"), at("16:00"), "A"),),
        pace=Pace(speed=3),
    )
    picks = {"a": Pick("a", Level.MUST, at("10:00")), "b": Pick("b", daily=True)}
    first, token = store.accounts.create(Account(name="Zoë", interests=("jazz",), picks=picks, wishes=wishes))
    assert store.accounts.find(token, Kind.SESSION) == first
    changed = replace(first, consent=True, plan=b"{}", picks={"a": Pick("a", Level.SKIP), "c": Pick("c")})
    assert store.accounts.save(first, changed) == store.accounts.get(first.id) == replace(changed, version=1)


def test_a_save_from_a_stale_read_changes_nothing(store):
    read, _ = store.accounts.create(Account())
    store.accounts.save(read, replace(read, picks={"a": Pick("a")}))
    with pytest.raises(StaleError):
        store.accounts.save(read, replace(read, picks={"b": Pick("b")}))
    assert list(store.accounts.get(read.id).picks) == ["a"]


def test_tokens_are_stored_only_as_digests_and_open_only_their_kind(store):
    account, session = store.accounts.create(Account())
    issued = {Kind.SESSION: session} | {kind: store.tokens.issue(account.id, kind) for kind in list(Kind)[1:]}
    with store.database.read() as connection:
        stored = repr(connection.execute(select(tokens)).all())
    for kind, token in issued.items():
        assert token not in stored
        assert [other for other in Kind if store.accounts.find(token, other)] == [kind]


def test_a_transfer_works_once_and_not_late(store, monkeypatch):
    account, _ = store.accounts.create(Account())
    transfer = store.tokens.issue(account.id, Kind.TRANSFER)
    assert store.accounts.find(store.tokens.redeem(transfer), Kind.SESSION) == account
    assert store.tokens.redeem(transfer) is None
    transfer, later = store.tokens.issue(account.id, Kind.TRANSFER), time.time() + TRANSFER_SECONDS + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert store.tokens.redeem(transfer) is None


def test_deleting_leaves_no_row_behind(store):
    (one, _), (other, _) = (store.accounts.create(Account(picks={"a": Pick("a")})) for _ in range(2))
    store.tokens.follow(one.id, other.id, store.tokens.issue(other.id, Kind.SHARE))
    store.accounts.delete(other.id)
    assert store.tokens.friends(one.id) == []
    store.accounts.delete(one.id)
    with store.database.read() as connection:
        counts = {
            table.name: connection.scalar(select(func.count()).select_from(table)) for table in metadata.sorted_tables
        }
    assert {name: count for name, count in counts.items() if count} == {"deleted": 2}
    assert store.accounts.create(Account())[0].id > other.id


def test_the_crowd_leaves_out_cancelled_activities(store):
    picks = {"t1": Pick("t1", Level.MUST), "gone": Pick("gone")}
    first, second = store.accounts.add([Account(picks=picks), Account(interests=("jazz",))])
    crowd = store.accounts.crowd(programme(*TALKS))
    assert crowd.attendee(str(first)).levels == {"t1": Level.MUST}
    assert crowd.attendee(str(second)).interests == ("jazz",)


def test_activities_keep_their_ids_when_a_file_renumbers_them(store):
    store.programmes.adopt(programme(*TALKS))
    renumbered = [replace(talk, id=f"x{talk.id}") for talk in TALKS[1:]]
    store.programmes.revise(programme(*renumbered))
    edition = store.programmes.current()
    assert (edition.revision, edition.programme.ids) == (2, ("t1", "t2", "t3", "t4"))
    assert edition.cancelled == {"t0": "Jazz piano"}

    newcomer = activity("t0", showing("20:00-21:00", "B"), title="Knitting")
    store.programmes.revise(programme(newcomer, *renumbered, replace(TALKS[0], id="back")))
    edition = store.programmes.current()
    assert edition.programme.activity("t0").title == "Jazz piano"
    assert edition.cancelled == {}


def test_a_restart_keeps_a_later_revision_but_takes_a_changed_file(store):
    store.programmes.adopt(programme(*TALKS))
    store.programmes.revise(programme(*TALKS[:4]))
    store.programmes.adopt(programme(*TALKS))
    assert len(store.programmes.current().programme.ids) == 4
    store.programmes.adopt(programme(*TALKS[:4], replace(TALKS[4], description="New.")))
    assert store.programmes.current().programme.activity("t4").description == "New."


def test_a_database_of_another_event_is_refused(store):
    store.programmes.adopt(programme(*TALKS))
    other = programme(*(activity(name, showing("09:00-10:00", "Z", day=90)) for name in ("Tax", "Law", "Audit")))
    with pytest.raises(DaywiseError, match="holds a different event"):
        store.programmes.adopt(other)
    assert store.programmes.current().programme == programme(*TALKS)


def test_a_database_from_a_newer_version_is_refused(database):
    with closing(Store(database)) as store, store.database.write() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(DaywiseError, match="newer version"):
        Store(database)


def test_sqlite_is_private_and_syncs_every_commit(tmp_path):
    with closing(Store(str(tmp_path / "event.db"))) as store, store.database.read() as connection:
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]
    assert (tmp_path / "event.db").stat().st_mode & 0o077 == 0


def test_what_is_no_database_is_refused_untouched(tmp_path):
    (notes := tmp_path / "notes.txt").write_text("not a database, " * 20)
    for url in (str(notes), "mysql://host/name", "sqlite://"):
        with pytest.raises(DaywiseError, match="database"):
            Store(url)
    assert notes.read_text() == "not a database, " * 20
