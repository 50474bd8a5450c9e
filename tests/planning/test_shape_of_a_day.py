"""What a person expects of a day beyond a high sum, and what they can ask for instead."""

import random
from dataclasses import replace
from datetime import time, timedelta
from itertools import pairwise

import numpy as np
import pytest
from builders import DAY, activity, at, programme, showing

from daywise.planning import Planner, WorthTheWalk, conflicts, faults
from daywise.planning.messages import OnAnotherDay
from daywise.programme import (
    Appointment,
    Attendee,
    Break,
    ConflictError,
    Fullness,
    Hours,
    Pick,
    Situation,
    State,
    Wishes,
)
from daywise.programme.attendees import all_matching
from daywise.solver import UndecidedError


def plan(event, scores=None, attendee=Attendee(), situation=Situation(), similarities=None, interests=None, **wishes):
    scores = [0.8] * len(event.activities) if scores is None else scores
    planner = Planner(event, Wishes(**wishes), objective=WorthTheWalk())
    found = planner.plan(scores, attendee, situation, similarities=similarities, interests=interests)
    assert faults(found, event, Wishes(**wishes), attendee) == []
    return found


def ids(found):
    return [visit.activity.id for visit in found.visits]


def round_the_clock():
    """An hour's talk at every hour from 05:00 to 23:00 the next day; the id is the hour since the first midnight."""
    return programme(*(activity(str(hour), showing(f"{hour}:00-{hour + 1}:00")) for hour in range(5, 47)))


def longest_gap(found):
    return max(second.start - first.end for first, second in pairwise(found.visits)) / timedelta(hours=1)


def test_suggestions_leave_a_night_and_time_to_eat_unless_asked_not_to():
    event = round_the_clock()
    found = plan(event)
    assert longest_gap(found) == 7
    for hours in [(11, 12, 13, 14), (17, 18, 19, 20)]:
        assert sum(str(hour) in ids(found) for hour in hours) == 3
    assert longest_gap(plan(event, night=9 * 60, start="A", end="A")) == 9
    assert len(plan(event, night=0, meals=False).visits) == len(plan(event, fill=True).visits) == 42


def test_the_night_goes_where_it_costs_least():
    event = round_the_clock()
    assert "26" not in ids(plan(event))
    assert "26" in ids(plan(event, [0.9 if one.id == "26" else 0.6 for one in event.activities]))


def test_picks_may_cut_into_the_night_and_meals_and_suggestions_cut_no_further():
    event = round_the_clock()
    liked = ["11", "12", "13", "14", "27", "32"]
    found = ids(plan(event, attendee=Attendee.of(event, like=liked)))
    assert set(liked) <= set(found)
    assert found[found.index("27") + 1] == "32"


def test_replanning_during_the_day_does_not_fill_the_time_to_eat():
    event = round_the_clock()
    first = plan(event)
    for visit in first.visits:
        assert ids(plan(event, situation=Situation(first.visits, visit.end))) == ids(first)


def test_an_hours_talk_beats_six_short_ones_of_the_same_appeal():
    short = [activity(f"short{k}", showing(f"10:{10 * k:02}-10:{10 * k + 5:02}", "B")) for k in range(6)]
    event = programme(activity("long", showing("10:00-11:00")), *short)
    assert ids(plan(event)) == ["long"]
    assert len(plan(event, fill=True).visits) == 6


def test_a_newcomer_gets_a_few_visits_a_day_and_the_plenary():
    event = round_the_clock()
    event = programme(*event.activities, activity("keynote", showing("09:00-09:20", "B"), plenary=True))
    event = programme(*event.activities, activity("coffee", showing("09:20-09:40", "B"), plenary=True, filler=True))
    scores = [0.02] * 42 + [0.001, 0]
    found = {fullness: plan(event, scores, fullness=fullness) for fullness in Fullness}
    assert [len(one.visits) for one in found.values()] == [7, 11, 17]
    assert all("keynote" in ids(one) for one in found.values())
    assert "keynote" not in ids(plan(event, scores, Attendee.of(event, like=["9"])))


def test_a_near_twin_is_worth_less_than_something_new():
    event = programme(
        activity("soldering", showing("09:00-10:00")),
        activity("soldering again", showing("10:00-11:00")),
        activity("knots", showing("10:00-11:00")),
    )
    alike = np.array([[1, 0.95, 0], [0.95, 1, 0], [0, 0, 1]])
    scores = [0.9, 0.8, 0.6]
    assert ids(plan(event, scores)) == ["soldering", "soldering again"]
    assert ids(plan(event, scores, similarities=lambda some: alike[np.ix_(some, some)])) == ["soldering", "knots"]


def cruise():
    def dinner(name, days, **fields):
        return activity(name, *(showing("18:00-19:00", day=day) for day in days), meal="dinner", **fields)

    shows = [
        activity(f"show {day} {team}", showing(span, day=day), cohort=team, one_of=f"show {day}")
        for day in range(2)
        for team, span in [("red", "20:00-21:00"), ("gold", "16:00-17:00")]
    ]
    return programme(dinner("red dinner", [0, 3], cohort="red"), dinner("buffet", range(4), filler=True), *shows)


def test_a_daily_dinner_has_another_in_its_place_except_on_a_dropped_day():
    event = cruise()
    daily = Pick("red dinner", daily=True)
    found = plan(event, [1, 0, 0.5, 0.9, 0.5, 0.9], Attendee(picks=(daily,)))
    assert ids(found) == ["red dinner", "show 0 red", "buffet", "show 1 red", "buffet", "red dinner"]
    assert str(found.visits[2].reason) == "in place of “red dinner”"

    dropped = replace(daily, except_days=(DAY, DAY + timedelta(1)))
    found = plan(event, [1, 0, 0, 0, 0, 0], Attendee(picks=(dropped,)))
    assert ids(found) == ["buffet", "red dinner"]
    assert found.missed == ()


def test_all_that_match_are_taken_for_one_cohort():
    event = cruise()
    found = plan(event, [0] * 6, Attendee(picks=all_matching(event, "SHOW", "gold")), cohort="Gold")
    assert ids(found) == ["show 0 gold", "show 1 gold"]
    assert plan(event, attendee=Attendee(picks=all_matching(event, "show"))).missed == ()
    assert "cohort-assumed" in [note.kind for note in plan(event).notes]


def test_a_like_of_one_half_of_a_workshop_brings_the_other_or_neither():
    halves = [
        activity(f"half {part}", showing(span), series="w", part=part, all_parts=True)
        for part, span in [(1, "09:00-10:00"), (2, "15:00-16:00")]
    ]
    event = programme(*halves, activity("other", showing("15:00-16:00")))
    assert ids(plan(event, [1, 0, 0.9], Attendee.of(event, like=["half 1"]))) == ["half 1", "half 2"]
    found = plan(event, attendee=Attendee.of(event, like=["half 1"], must=["other"]))
    assert ids(found) == ["other"]
    assert str(found.missed[0].reason) == "goes with “half 2”, which does not fit"


def test_a_plan_says_what_to_book_and_which_interest_a_limit_ruled_out():
    event = programme(
        activity("forge", showing("09:00-10:00"), price=30),
        activity("pots", showing("10:00-11:00"), price=7.5),
        activity("tour", replace(showing("15:00-16:00"), state=State.SOLD_OUT), price=1),
    )
    attendee = Attendee(interests=("iron",), picks=(Pick("tour"),))
    found = plan(event, attendee=attendee, interests=np.array([[1.0, 0, 0]]), max_total=10)
    assert found.total == 8.5
    assert [visit.activity.id for visit in found.to_book] == ["pots"]
    assert [note.kind for note in found.notes] == ["ticket-assumed", "interest-ruled-out"]
    with pytest.raises(ConflictError, match="spending at most 8 in all"):
        plan(event, attendee=Attendee.of(event, must=["pots", "tour"]), max_total=8)


def test_half_of_each_is_offered_for_two_likes_that_clash_and_can_be_accepted():
    event = programme(activity("one", showing("20:00-21:00")), activity("two", showing("20:15-21:15", "B")))
    attendee = Attendee.of(event, like=["one", "two"])
    [missed] = plan(event, attendee=attendee).missed
    offer = missed.offer
    assert (offer.leave, offer.arrive) == (at("20:35"), at("20:40"))
    found = plan(event, attendee=attendee, splits=[offer.split])
    assert [(visit.start, visit.end) for visit in found.visits] == [
        (at("20:00"), at("20:35")),
        (at("20:40"), at("21:15")),
    ]


def test_appointments_show_their_walk_and_breaks_their_name():
    event = programme(activity("a", showing("10:00-11:00")), activity("b", showing("10:00-11:00", "B")))
    tea = Appointment("Tea", at("11:30"), at("12:00"), "B")
    found = plan(event, [0.9, 0], appointments=[tea], breaks=[Break.parse("Nap=13-14")])
    assert found.appointment_walks == {tea: 5}
    assert [pause.name for pause in found.breaks] == ["Nap"]


def test_nothing_open_gives_an_empty_plan():
    event = programme(activity("a", showing("10:00-11:00")), activity("b", showing("11:00-12:00")))
    assert plan(event, interests=np.eye(2), hours=[Hours(time(6), time(7))]).visits == ()


def test_a_year_with_a_lunch_break():
    event = programme(*(activity(str(day), showing("11:00-12:30", day=day)) for day in range(365)))
    found = plan(event, breaks=[Break.parse("12-14/45")])
    assert len(found.visits) == len(found.breaks) == 365


def test_many_must_gos_with_many_repeats_are_all_planned():
    rng = random.Random(0)
    slots = [(day, hour) for day in range(3) for hour in range(9, 17)]
    games = []
    for number, own in enumerate(slots):
        repeats = [showing(f"{hour}:00-{hour}:50", day=day) for day, hour in sorted({own, *rng.sample(slots, 6)})]
        games.append(activity(f"game {number}", *repeats))
    event = programme(*games)
    assert len(plan(event, attendee=Attendee.of(event, must=event.ids)).visits) == 24


def test_running_out_of_work_is_no_proof_of_a_conflict(monkeypatch):
    def undecided(*_):
        raise UndecidedError

    monkeypatch.setattr(conflicts, "required_route", undecided)
    event = programme(*(activity(id, showing("10:00-11:00")) for id in "ab"), activity("c", showing("10:30-12:00")))
    found = Planner(event).plan([1, 2, 9], Attendee.of(event, must=["a", "b"], like=["c"]))
    assert ids(found) == ["b"]
    assert [note.kind for note in found.notes] == ["must-gos-undecided"]


def test_a_like_that_gives_way_to_a_crowd_is_marked():
    event = programme(*(activity(id, showing("10:00-11:00", id)) for id in "AB"))
    crowded = Situation(crowded=frozenset(event.activity("A").showings))
    found = plan(event, [1, 0.9], Attendee.of(event, like=["A", "B"]), crowded)
    assert [(visit.activity.id, visit.steered) for visit in found.visits] == [("B", True)]
    assert found.missed[0].reason.kind == "expected-full"


def test_fifteen_posters_as_must_gos_fit_around_breaks():
    event = programme(*(activity(f"poster {k}", showing("10:00-15:00", "ABC"[k % 3], minutes=12)) for k in range(15)))
    breaks = [Break.parse("12-14/45"), Break.parse("10:30-11:30/15")]
    assert len(plan(event, attendee=Attendee.of(event, must=event.ids), breaks=breaks).visits) == 15


@pytest.mark.parametrize("language", ["finnishOrEnglish", "Finnish or English", "fi; en-GB", "languageFree"])
def test_a_choice_of_languages_or_none_will_do(language):
    assert Wishes(languages=["en"]).understands(language)
    assert not Wishes(languages=["en"]).understands("Finnish")


def test_dozens_of_brief_drop_ins_are_for_a_packed_day():
    event = programme(*(activity(f"signing {k}", showing("09:00-11:30", minutes=10)) for k in range(12)))
    assert len(plan(event).visits) == 10
    assert len(plan(event, fullness="packed").visits) == 12


@pytest.mark.parametrize(
    ("later", "liked", "expected"),
    [
        (showing("11:00-12:00", "B"), [], ["before", "short", "after"]),
        (showing("11:00-12:00", "B"), ["nowhere", "after"], ["nowhere", "after"]),
        (showing("11:00-12:00", "B"), ["before", "nowhere", "after"], ["before", "nowhere", "after"]),
        (showing("11:00-12:00", "A"), [], ["before", "nowhere", "after"]),
        (showing("11:05-12:00", "B"), [], ["before", "nowhere", "after"]),
    ],
)
def test_suggestions_leave_time_for_a_walk_that_a_stop_without_a_room_would_hide(later, liked, expected):
    event = programme(
        activity("before", showing("9:00-10:00", "A")),
        activity("nowhere", showing("10:00-11:00", "")),
        activity("short", showing("10:00-10:45", "A")),
        activity("after", later),
    )
    found = plan(event, [0.9, 0.8, 0.6, 0.9], Attendee.of(event, like=liked))
    assert ids(found) == expected
    assert found.score <= found.bound


@pytest.mark.parametrize("formality", [{"state": State.NEEDS_BOOKING}, {"price": 30}])
def test_a_stand_in_for_a_daily_dinner_is_one_to_walk_into_if_there_is_any(formality):
    usual = activity("usual", showing("18:00-19:00"), meal="dinner")
    grill = activity("grill", replace(showing("42:00-43:00"), **formality), meal="dinner")
    buffet = activity("buffet", showing("42:00-43:00"), meal="dinner")
    diner = Attendee(picks=(Pick("usual", daily=True),))
    assert ids(plan(programme(usual, grill, buffet), [1, 0.9, 0.1], diner)) == ["usual", "buffet"]
    assert ids(plan(programme(usual, grill), [1, 0.9], diner)) == ["usual", "grill"]


def test_a_like_that_tells_little_brings_only_what_stands_out():
    event = round_the_clock()
    scores = [0.04 if activity.id == "11" else 0.02 for activity in event.activities]
    assert ids(plan(event, scores, Attendee.of(event, like=["9"]))) == ["9", "11"]


def test_a_must_go_on_a_day_that_is_not_planned_is_named():
    event = round_the_clock()
    [missed] = plan(event, attendee=Attendee.of(event, must=["34"], like=["36"]), days=[DAY]).missed
    assert (missed.activity.id, missed.reason) == ("34", OnAnotherDay())
