from dataclasses import replace

from builders import activity, at, programme, showing

from daywise import Attendee, Guide, Situation
from daywise.programme import Level, Pick
from daywise.programme.identity import anchored, find_showing, marked_showings, picked_showings
from daywise.programme.revisions import diff

STARS = activity("stars", showing("10:00-11:00"), showing("15:00-16:00"), showing("15:00-16:00", "B"))
POTS = activity("pots", showing("10:00-18:00", "C", minutes=30))
EVENT = programme(STARS, POTS)
MORNING, AFTERNOON, ELSEWHERE = STARS.showings


def test_ids_are_unique_even_for_copies_and_do_not_depend_on_order():
    twins = activity("twins", showing("10:00-11:00"), showing("10:00-11:00"))
    repeated = replace(STARS, showings=(*STARS.showings, replace(MORNING, room="B")))
    event = programme(repeated, twins, activity("copy", MORNING))
    assert len(event.showings) == 7
    assert event.showings[MORNING.id] == (event.activity("stars"), MORNING)
    turned = activity("stars", showing("15:00-16:00", "B"), showing("15:00-16:00"), showing("10:00-11:00"))
    assert turned.showings == STARS.showings[::-1]


def test_a_pick_names_showings_by_id_and_else_by_time():
    def named(**how):
        return picked_showings(STARS, Pick("stars", **how))

    assert named() == STARS.showings
    assert named(start=at("15:00")) == (AFTERNOON, ELSEWHERE)
    assert named(start=at("10:20")) == (MORNING,)
    assert named(start=at("10:00"), showing=ELSEWHERE.id) == (ELSEWHERE,)
    assert named(start=at("10:00"), showing="gone") == (MORNING,)
    assert named(start=at("11:00")) == named(showing="gone") == ()


def test_an_anchored_pick_follows_its_showing_and_not_the_one_that_takes_its_time():
    pick = anchored(EVENT, Pick("stars", start=at("10:00")))
    later = replace(showing("12:00-13:00"), id=MORNING.id)
    swapped = programme(activity("stars", later, replace(showing("10:00-11:00"), id=AFTERNOON.id)))
    assert anchored(swapped, pick) == Pick("stars", start=at("12:00"), showing=MORNING.id)
    assert anchored(programme(activity("stars", AFTERNOON)), pick) == Pick("stars")
    assert anchored(EVENT, Pick("stars", start=at("15:00"))) == Pick("stars", start=at("15:00"))
    assert anchored(EVENT, Pick("pots", start=at("13:00"))).start == at("13:00")


def test_a_visit_never_passes_to_another_showing():
    without = programme(activity("stars", AFTERNOON))
    assert find_showing(without, "stars", MORNING.id, room="A", start=at("10:00")) is None
    assert find_showing(without, "pots", POTS.showings[0].id, room="C", start=at("10:00")) is None
    assert find_showing(EVENT, "stars", "", room="B", start=at("15:05")) == ELSEWHERE


def test_the_planner_keeps_to_the_picked_showing_and_a_mark_closes_only_its_own():
    event = programme(STARS, activity("chess", showing("15:00-16:00")))
    full = marked_showings(event, [AFTERNOON.id, "gone"])
    attendee = Attendee(picks=(Pick("chess", Level.MUST),))
    assert "chess" in [
        visit.activity.id for visit in Guide(event).plan(attendee, situation=Situation(full=full)).visits
    ]
    attendee = Attendee(picks=(Pick("stars", Level.MUST, showing=ELSEWHERE.id),))
    assert ELSEWHERE in [visit.showing for visit in Guide(event).plan(attendee).visits]


def test_a_new_showing_never_gets_the_id_of_one_that_has_left_its_time():
    def revised(old, *showings):
        return diff(old, programme(activity("stars", *showings))).carry_ids({"stars": "stars"})

    first = programme(activity("stars", showing("10:00-11:00")))
    second = revised(first, showing("12:00-13:00"))
    third = revised(second, showing("10:00-11:00"), showing("12:00-13:00"))
    assert len(third.showings) == 2
    assert third.showings[MORNING.id].showing.opens == at("12:00")
