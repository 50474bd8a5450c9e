"""What else could go in a stretch of a plan."""

from datetime import time

import pytest
from builders import activity, at, programme, showing

from daywise.planning import Planner
from daywise.programme import Appointment, Attendee, Break, Hours, Pick, Situation, Wishes

EVENT = programme(
    activity("first", showing("11:00-12:00")),
    activity("planned", showing("12:00-12:30")),
    activity("long", showing("12:00-13:45")),
    activity("dear", showing("12:00-12:40"), price=30),
    activity("far", showing("12:00-12:30", "B")),
    activity("short", showing("12:10-12:30")),
    activity("last", showing("14:00-15:00")),
)
SCORES = [9, 8, 7, 6, 5, 4, 9]


def offered(span="12:00-12:30", attendee=Attendee(), now=None, full=(), **wishes):
    planner = Planner(EVENT, Wishes(**wishes))
    visits = planner.plan(SCORES, attendee).visits
    situation = Situation(visits, now, full=frozenset(EVENT.activity(id).showings[0] for id in full))
    found = planner.alternatives(SCORES, attendee, situation, *map(at, span.split("-")))
    return [visit.activity.id for visit in found]


def test_the_best_come_first_and_each_leaves_time_for_the_walk():
    assert offered() == ["long", "dear", "short"]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"breaks": [Break.parse("12-14/45")]}, ["dear", "short"]),
        ({"max_price": 10}, ["long", "short"]),
        ({"budget": 160}, ["dear", "short"]),
        ({"hours": [Hours(time(9), time(13))]}, ["dear", "short"]),
        ({"appointments": [Appointment("Call", at("12:35"), at("13:00"), "A")]}, ["short"]),
        ({"attendee": Attendee(picks=(Pick("long", "skip"),))}, ["dear", "short"]),
        ({"full": ["dear"]}, ["long", "short"]),
    ],
)
def test_offers_keep_the_wishes_and_the_situation(given, expected):
    assert offered(**given) == expected


def test_a_gap_is_filled_without_pushing_anything_out():
    assert offered("12:30-14:00") == []


def test_an_appointment_in_the_stretch_stays():
    call = Appointment("Call", at("12:35"), at("13:00"), "A")
    assert offered("12:00-14:00", appointments=[call]) == ["short"]
