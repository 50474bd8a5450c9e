import pytest
from attending import Person
from organising import Organiser


@pytest.fixture
def organiser(app):
    return Organiser(app)


@pytest.fixture
def join(app):
    """Signs up an attendee who likes these activities."""
    return lambda *liked, **body: Person(app, picks=[{"activity": id} for id in liked], **body)
