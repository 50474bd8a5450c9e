import pytest

from daywise.formats import parse_programme


@pytest.fixture
def read():
    """Reads a programme from text, in Berlin unless told otherwise."""

    def parse(text, timezone="Europe/Berlin", **options):
        return parse_programme(text.encode() if isinstance(text, str) else text, "event", timezone=timezone, **options)

    return parse


@pytest.fixture
def spans():
    """Every showing as "start end", to the minute and with its offset."""

    def listed(programme):
        showings = [showing for activity in programme.activities for showing in activity.showings]
        return [f"{s.opens.isoformat(' ', 'minutes')} {s.closes.isoformat(' ', 'minutes')}" for s in showings]

    return listed
