"""A small event, and people who use it through the API."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

from builders import activity, at, programme, showing
from fastapi.testclient import TestClient

from daywise.programme import Room

PROGRAMME = programme(
    activity("piano", showing("10:00-10:50", "A"), title="Jazz piano", categories=("Music > Jazz",)),
    activity("comets", showing("10:00-10:50", "B"), title="Comets and stars", categories=("Science",)),
    activity("drums", showing("11:00-11:50", "B"), title="Jazz drums", categories=("Music > Jazz",)),
    activity("bread", showing("11:00-11:50", "A"), title="Baking bread", description="Flour, water and a café."),
    activity("moons", showing("14:00-14:50", "A"), showing("14:00-14:50", "A", day=1), title="Moons and stars"),
    activity("choir", showing("14:00-14:50", "B"), title="Jazz choir", link="javascript:alert(1)"),
    activity("pots/2", showing("15:00-18:00", "C", 30), title="Pottery", link="https://example.org/pots"),
    activity("brass", showing("10:00-10:50", "C", day=1), title="Jazz brass", people=("The Horns",)),
    rooms=(Room("A", building="Hall"), Room("B", building="Hall"), Room("C", building="Barn")),
)


def revise(event, **showings):
    """Gives activities, by id, another showing; None cancels them."""
    current = event.snapshot().programme
    kept = [one for one in current.activities if showings.get(one.id, True)]
    revised = [replace(one, showings=(showings[one.id],)) if one.id in showings else one for one in kept]
    event.store.programmes.revise(replace(current, activities=tuple(revised)))
    event.refresh()


def set_clock(event, clock, day=0):
    event.shift = at(clock, day) + timedelta(seconds=1) - datetime.now(UTC)


def planned(me):
    return [visit["activity"] for visit in me["plan"]["visits"]]


def levels(me):
    return {pick["activity"]: pick["level"] for pick in me["picks"]}


def times(me, activity):
    """The day of the month and the start of each planned visit to it."""
    return [visit["start"][8:16].replace("T", " ") for visit in me["plan"]["visits"] if visit["activity"] == activity]


def _visits(stops):
    return {(stop["activity"], stop["room"], stop["start"], stop["end"]) for stop in stops}


def differences(before, after):
    """The visits that only the later state has, and those that only the earlier has."""
    old, new = (_visits(me["plan"]["visits"]) for me in (before, after))
    return new - old, old - new


def shown(told):
    """As `differences`, by what a report or an offer says."""
    moves = told["moved"]
    return _visits(told["came"] + [one["now"] for one in moves]), _visits(told["went"] + [one["was"] for one in moves])


class Person(TestClient):
    def __init__(self, app, **body):
        super().__init__(app)
        self.ok("POST", "/api/attendees", **body)

    def ok(self, method, path, **body):
        response = self.request(method, path, json=None if method == "GET" else body)
        assert response.is_success, response.text
        return response.json() if response.content else None

    @property
    def me(self):
        return self.ok("GET", "/api/me")

    def pick(self, **wanted):
        return self.ok("POST", "/api/me/picks", picks=[{"activity": id, "level": wanted[id]} for id in wanted])

    def take(self, offer):
        return self.ok("POST", "/api/me/offers", offer=offer["offer"])

    def link(self, kind):
        return self.ok("POST", f"/api/me/links/{kind}")["token"]
