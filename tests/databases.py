"""Empty databases for tests: SQLite always, and PostgreSQL where DAYWISE_TEST_POSTGRES gives a server's URL."""

import os
import secrets
from contextlib import closing

import pytest
from sqlalchemy import create_engine, make_url

from daywise.store import Store


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request, tmp_path):
    """The URL of an empty database. On PostgreSQL it is a schema of its own, which is dropped afterwards."""
    if request.param == "sqlite":
        yield f"sqlite:///{tmp_path}/event.db"
        return
    if not (server := os.environ.get("DAYWISE_TEST_POSTGRES")):
        pytest.skip("needs PostgreSQL: set DAYWISE_TEST_POSTGRES to its URL")
    url, schema = make_url(server).set(drivername="postgresql+psycopg"), f"test_{secrets.token_hex(6)}"
    engine = create_engine(url, isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    yield url.update_query_dict({"options": f"-csearch_path={schema}"}).render_as_string(hide_password=False)
    with engine.connect() as connection:
        connection.exec_driver_sql(f"DROP SCHEMA {schema} CASCADE")
    engine.dispose()


@pytest.fixture
def store(database):
    with closing(Store(database)) as opened:
        yield opened
