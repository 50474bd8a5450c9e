"""A database either works, or is refused at the start with its cause."""

import os
import secrets
from contextlib import closing

import pytest
from sqlalchemy import create_engine, make_url

from daywise.programme import DaywiseError
from daywise.store import Account, Store


def test_an_old_sqlite_is_refused_untouched(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(DaywiseError, match=r"needs 3\.35"):
        Store(str(tmp_path / "event.db"))
    assert not list(tmp_path.iterdir())


def test_a_libpq_string_is_no_files_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(DaywiseError, match="postgresql://USER"):
        Store("dbname=daywise password=hush")
    assert not list(tmp_path.iterdir())


@pytest.fixture
def create_database():
    """Makes a PostgreSQL database in an encoding. Gives its URL, for the server's user or for one who owns nothing."""
    if not (server := os.environ.get("DAYWISE_TEST_POSTGRES")):
        pytest.skip("needs PostgreSQL: set DAYWISE_TEST_POSTGRES to its URL")
    url, name = make_url(server).set(drivername="postgresql+psycopg"), f"test_{secrets.token_hex(6)}"
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:

        def create(encoding, stranger=False):
            connection.exec_driver_sql(f"CREATE DATABASE {name} ENCODING '{encoding}' LOCALE 'C' TEMPLATE template0")
            connection.exec_driver_sql(f"CREATE ROLE {name} LOGIN PASSWORD '{name}'")
            user = {"username": name, "password": name} if stranger else {}
            return url.set(database=name, **user).render_as_string(hide_password=False)

        yield create
        connection.exec_driver_sql(f"DROP DATABASE {name}")
        connection.exec_driver_sql(f"DROP ROLE {name}")
    engine.dispose()


def test_sql_ascii_works(create_database):
    with closing(Store(create_database("SQL_ASCII"))) as store:
        account, _ = store.accounts.create(Account(name="Zoë ☕"))
        assert store.accounts.get(account.id).name == "Zoë ☕"


@pytest.mark.parametrize(("encoding", "stranger", "cause"), [("LATIN1", False, "LATIN1"), ("UTF8", True, "--owner")])
def test_another_encoding_or_another_users_database_is_refused(create_database, encoding, stranger, cause):
    with pytest.raises(DaywiseError, match=cause):
        Store(create_database(encoding, stranger))
