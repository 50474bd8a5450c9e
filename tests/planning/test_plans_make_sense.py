"""What a person expects of a plan, beyond the highest sum."""

from datetime import time

import numpy as np
import pytest
from builders import DAY, activity, at, programme, showing

from daywise.planning import Effort, Planner, WorthTheWalk, faults
from daywise.programme import (
    Appointment,
    Attendee,
    Break,
    ConflictError,
    DaywiseError,
    Hours,
    Level,
    Pace,
    Pick,
    Room,
    Situation,
    Wishes,
)  # fmt: skip
from daywise.solver.exact.subgradient import LagrangianDual


def talks(**spans):
    """Activities from name="10:00-11:00 A"."""
    return programme(*(activity(name, showing(*text.split())) for name, text in spans.items()))


def who(**levels):
    return Attendee(picks=tuple(Pick(name, level) for name, level in levels.items()))


def plan(event, scores, attendee=Attendee(), situation=Situation(), objective=None, **wishes):
    return Planner(event, Wishes(**wishes), objective=objective).plan(scores, attendee, situation)


def ids(found):
    return [visit.activity.id for visit in found.visits]


def why(found):
    return {missed.activity.id: str(missed.reason) for missed in found.missed}


def test_a_like_is_not_displaced_by_several_short_talks():
    event = talks(long="10:00-11:00", a="10:00-10:20", b="10:20-10:40", c="10:40-11:00")
    assert ids(plan(event, [1, 0.9, 0.9, 0.9])) == ["a", "b", "c"]
    assert ids(plan(event, [1, 0.9, 0.9, 0.9], who(long="like"))) == ["long"]


def test_time_is_left_free_unless_it_is_to_be_filled():
    event = programme(
        activity("good", showing("10:00-11:00")),
        activity("far", showing("12:00-13:00", "B")),
        activity("dull", showing("14:00-15:00")),
        activity("desk", showing("15:00-16:00"), filler=True),
        activity("fine", showing("16:00-17:00")),
        travel={("A", "B"): 30},
    )
    scores = [0.8, 0.3, 0, 0, 0.3]
    assert ids(plan(event, scores, objective=WorthTheWalk())) == ["good", "fine"]
    assert ids(plan(event, scores, objective=WorthTheWalk(), fill=True)) == ["good", "far", "dull", "fine"]


def test_less_walking_breaks_ties_only():
    event = talks(a="10:00-11:00 A", far="12:00-13:00 B", near="12:00-13:00 A")
    assert ids(plan(event, [5, 1, 1])) == ["a", "near"]
    assert ids(plan(event, [5, 1.00001, 1])) == ["a", "far"]


def two_tracks():
    hours = [f"{hour}:00-{hour}:50" for hour in range(10, 18)]
    event = programme(*(activity(f"{room}{k}", showing(span, room)) for room in "AB" for k, span in enumerate(hours)))
    return event, np.repeat(np.eye(2), 8, axis=1)


def test_two_interests_share_the_day():
    event, tracks = two_tracks()
    scores = np.array([0.8, 0.6]) @ tracks
    planner = Planner(event, Wishes(meals=False), objective=WorthTheWalk())
    assert {visit.room for visit in planner.plan(scores).visits} == {"A"}
    rooms = [visit.room for visit in planner.plan(scores, interests=tracks).visits]
    assert (rooms.count("A"), rooms.count("B")) in [(5, 3), (4, 4)]


def test_a_group_plan_is_fair_to_the_one_who_is_outvoted():
    event, (first, second) = two_tracks()
    members = {"x": first, "y": first, "z": second}
    found = Planner(event).plan((2 * first + second) / 3, members=members)
    assert found.shares == {"x": 0.5, "y": 0.5, "z": 0.5}
    assert found.bound == pytest.approx(8 * 2 / 3)


@pytest.mark.parametrize(
    ("other", "wishes", "reason"),
    [
        ("10:15-11:15 B", {}, "clashes with “x”"),
        ("11:02-12:00 B", {}, "you would have to leave “x” 3 minutes early"),
        ("09:00-09:56 B", {}, "you would have to leave it 1 minute early for “x”"),
        ("18:00-19:00 A", {"hours": [Hours(time(9), time(17))]}, "is outside your hours"),
        ("12:00-13:30 A", {"breaks": [Break.parse("12-14/45")]}, "would leave no room for your break 12:00-14:00/45"),
        ("15:00-16:00 A", {"budget": 90}, "does not fit your time budget"),
        ("15:00-16:00 A", {"appointments": [Appointment("Call", at("15:00"), at("16:00"))]},
         "clashes with your appointment 'Call'"),
    ],
)  # fmt: skip
def test_a_like_that_did_not_fit_says_why(other, wishes, reason):
    assert why(plan(talks(x="10:00-11:00 A", y=other), [1, 1], who(x="must", y="like"), **wishes)) == {"y": reason}


def test_limits_on_age_price_and_language():
    facts = [
        {"price": 20},
        {"min_age": 18},
        {"language": "de"},
        {"language": "de, English.", "price": 5, "min_age": 12},
    ]
    event = programme(*(activity(f"a{k}", showing(f"1{k}:00-1{k}:30"), **fact) for k, fact in enumerate(facts)))
    found = plan(event, [1] * 4, who(a0="like", a1="like", a2="like"), max_price=5, age=12, languages=["EN"])
    assert ids(found) == ["a3"]
    assert list(why(found).values()) == [
        "costs 20, which is over your limit",
        "is for ages 18 and up",
        "is in another language (de)",
    ]
    with pytest.raises(ConflictError, match="'a1' is for ages 18"):
        plan(event, [1] * 4, who(a1="must"), age=12)


def test_a_conflict_names_only_the_must_gos_in_it():
    event = talks(a="09:00-09:30 A", b="10:00-11:00 A", c="11:02-12:00 B", d="15:00-16:00 A")
    with pytest.raises(ConflictError) as caught:
        plan(event, [1] * 4, who(a="must", b="must", c="must", d="must"), breaks=[Break.parse("12-14/45")])
    assert caught.value.activities == ("b", "c")
    assert "break" not in str(caught.value)
    with pytest.raises(ConflictError, match=r"(?s)'d'.*your break"):
        plan(event, [1] * 4, who(a="must", d="must"), breaks=[Break.parse("14:30-16:30/45")])


def test_a_repeat_is_placed_for_the_good_of_the_whole_event():
    event = programme(
        activity("repeat", showing("10:00-11:00"), showing("10:00-11:00", day=1)),
        activity("once", showing("10:00-11:00", "B")),
    )
    assert ids(plan(event, [10, 1])) == ["once", "repeat"]
    assert ids(plan(event, [10, 1], Attendee(picks=(Pick("repeat", start=at("10:00")),)))) == ["repeat"]
    assert ids(plan(event, [10, 1], Attendee(picks=(Pick("repeat", daily=True),)))) == ["repeat", "repeat"]
    assert ids(plan(event, [10, 1], who(repeat="attended"))) == ["once"]


def test_a_drop_in_that_stays_open_can_be_visited_on_a_later_day():
    event = programme(activity("show", showing("10:00-42:00", minutes=30)), activity("x", showing("9:00-10:00", day=1)))
    found = plan(event, [1, 1], days=[event.days[1]], hours=[Hours(time(9), time(12))])
    assert [(visit.activity.id, visit.start) for visit in found.visits] == [
        ("x", at("9:00", 1)),
        ("show", at("10:00", 1)),
    ]


def test_the_allowance_is_used_sparingly_and_marked():
    event = talks(a="10:00-11:00 A", b="11:02-12:00 B", c="13:00-14:00 A")
    found = plan(event, [1, 1, 1], leave_early=10)
    assert [(visit.end, visit.early) for visit in found.visits] == [
        (at("10:57"), 3),
        (at("12:00"), 0),
        (at("14:00"), 0),
    ]
    assert [visit.late for visit in plan(event, [1, 1, 1], arrive_late=10).visits] == [0, 3, 0]


def test_someone_who_needs_the_lift_gets_more_time():
    rooms = (Room("A", floor=0, building="H"), Room("B", floor=3, building="H"))
    event = programme(activity("a", showing("10:00-11:00")), activity("b", showing("11:05-12:00", "B")), rooms=rooms)
    assert ids(plan(event, [2, 1])) == ["a", "b"]
    assert ids(plan(event, [2, 1], pace=Pace(per_floor=2))) == ["a"]


def test_in_a_clash_the_recorded_talk_is_left_for_later():
    event = programme(
        activity("filmed", showing("10:00-11:00"), recorded=True), activity("live", showing("10:00-11:00", "B"))
    )
    for attendee in (Attendee(), who(filmed="like", live="like")):
        assert ids(plan(event, [1, 0.8], attendee)) == ["filmed"]
        found = plan(event, [1, 0.8], attendee, prefer_unrecorded=True)
        assert (ids(found), [a.id for a in found.watch_later]) == (["live"], ["filmed"])


AFTERNOON = talks(
    past="13:00-14:00 A", full="14:15-15:00 K", other="14:20-15:00 B", gone="14:12-15:00 C", later="16:00-17:00 A",
    better="16:00-17:00 B",
)  # fmt: skip


def test_the_fallback_is_the_best_that_can_be_reached_from_the_door():
    found = plan(AFTERNOON, [1, 5, 2, 3, 5, 1])
    assert [visit.fallback and visit.fallback.activity.id for visit in found.visits] == [None, "other", "better"]


@pytest.mark.parametrize("level", ["like", "must"])
def test_a_full_room_changes_only_its_own_slot(level):
    before = plan(AFTERNOON, [1, 5, 2, 3, 5, 1])
    situation = Situation(before.visits, at("14:10"), "K", frozenset(AFTERNOON.current("K", at("14:10"))))
    after = plan(AFTERNOON, [1, 5, 2, 3, 5, 9], who(full=level), situation)
    assert ids(after) == ["past", "other", "later"]
    assert why(after) == {"full": "is full"}


def test_a_lunch_under_way_is_not_started_again():
    event, lunch = talks(a="11:00-12:00", b="12:45-14:00"), [Break.parse("12-14/45")]
    before = plan(event, [1, 1], breaks=lunch)
    assert ids(plan(event, [1, 1], situation=Situation(before.visits, at("12:30")), breaks=lunch)) == ["a", "b"]


def test_steering_needs_a_near_equal_choice_and_spares_must_gos():
    event = talks(busy="10:00-11:00 A", quiet="10:00-11:00 B")
    crowded = Situation(crowded=frozenset(event.activity("busy").showings))
    assert [(v.activity.id, v.steered) for v in plan(event, [1, 0.95], situation=crowded).visits] == [("quiet", True)]
    assert [(v.activity.id, v.steered) for v in plan(event, [1, 0.5], situation=crowded).visits] == [("busy", False)]
    assert ids(plan(event, [1, 0.95], who(busy="must"), crowded)) == ["busy"]


def posters(count=60):
    rng = np.random.default_rng(0)
    stands = (activity(f"p{k}", showing("10:00-14:00", f"R{k}", int(rng.integers(5, 20)))) for k in range(count))
    rooms = tuple(Room(f"R{k}", *(50 + 0.01 * rng.random(2))) for k in range(count))
    return programme(*stands, rooms=rooms), rng.random(count)


def test_wide_windows_give_the_same_feasible_plan_each_time():
    (event, scores), wishes = posters(), Wishes(breaks=[Break.parse("12-13/20")])
    first, second = (Planner(event, wishes).plan(scores, effort=Effort(0.2, seed=3)) for _ in range(2))
    assert first == second
    assert faults(first, event, wishes) == []
    assert first.score > Planner(event, wishes).plan(scores, solver="ils").score * 0.99
    assert first.score <= first.bound < 1.5 * first.score


def test_ctrl_c_returns_the_best_plan_so_far(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    event, scores = posters()
    monkeypatch.setattr(LagrangianDual, "improve", interrupt)
    found = Planner(event).plan(scores)
    assert found.interrupted and found.visits and found.bound > found.score
    assert faults(found, event) == []


@pytest.mark.parametrize("scores", [[1], [1, np.nan], [[1, 1]]])
def test_unusable_scores_are_refused(scores):
    with pytest.raises(DaywiseError, match="one finite number"):
        plan(talks(a="10:00-11:00", b="11:00-12:00"), scores)


def test_nothing_to_do_is_an_empty_plan():
    found = plan(talks(a="10:00-11:00"), [1], days=[DAY], hours=[Hours(time(15), time(16))], start="A")
    assert (found.visits, found.score, found.optimal) == ((), 0, True)


def test_the_checker_finds_each_kind_of_fault():
    event = talks(a="10:00-11:00 A", b="11:00-12:00 B", c="12:00-14:00 B")
    wishes, attendee = Wishes(breaks=[Break.parse("12-14/45")], budget=100), who(a=Level.SKIP)
    visits = [plan(event, own).visits[0] for own in np.eye(3)]
    found = plan(event, [0, 0, 0])
    broken = type(found)("you", (*visits, visits[2]), 0, 0)
    assert faults(broken, event, wishes, attendee) == [
        "c is visited 2 times",
        "a was to be skipped",
        "a break is missing on 2027-07-23",
        "c overlaps c",
        "there is no time to walk from a to b",
        "there is no time to walk from c to c",
        "2027-07-23 is over the budget",
    ]


def test_a_drop_in_is_put_at_a_time_that_a_person_would_choose():
    event = programme(
        activity("always", showing("00:00-36:00", minutes=30, day=1)),
        activity("talk", showing("10:00-10:47", day=1)),
        activity("stall", showing("10:30-18:00", "B", minutes=20, day=1)),
    )
    found = plan(event, [1, 1, 1], days=[at("10:00", 1).date()])
    assert [visit.start for visit in found.visits] == [at("09:00", 1), at("10:00", 1), at("10:55", 1)]
