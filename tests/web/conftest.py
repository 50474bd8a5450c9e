from datetime import UTC, datetime

import pytest
from attending import PROGRAMME, Person
from builders import at
from databases import database, store  # noqa: F401
from fastapi.testclient import TestClient

from daywise.web import Event, create_app


@pytest.fixture
def event(store):  # noqa: F811
    """A small event, a week before it opens."""
    store.programmes.adopt(PROGRAMME)
    return Event(store, at("09:00", -7) - datetime.now(UTC))


@pytest.fixture
def app(event):
    return create_app(event)


@pytest.fixture
def visitor(app):
    return TestClient(app)


@pytest.fixture
def join(app):
    """Signs up a new attendee, in a browser of their own."""
    return lambda **body: Person(app, **body)
