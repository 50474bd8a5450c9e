from datetime import UTC, datetime

import pytest
from attending import PROGRAMME, Person
from builders import at
from databases import database, store  # noqa: F401
from organising import Organiser

from daywise.web import Event, create_app


@pytest.fixture
def app(store):  # noqa: F811
    """A small event, a week before it opens."""
    store.programmes.adopt(PROGRAMME)
    return create_app(Event(store, at("09:00", -7) - datetime.now(UTC)))


@pytest.fixture
def organiser(app):
    return Organiser(app)


@pytest.fixture
def join(app):
    return lambda *liked, **body: Person(app, picks=[{"activity": id} for id in liked], **body)
