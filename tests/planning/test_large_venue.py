"""A venue with too many rooms for a matrix of all its walks."""

import random
from dataclasses import replace

import numpy as np
import pytest
from builders import activity, at, programme, showing

from daywise.planning import Planner, fairness, faults, planner
from daywise.planning.problem import travel
from daywise.programme import Attendee, Room, Situation, Walks, walking

ROOMS = 60


@pytest.fixture
def event():
    draw = random.Random(0)
    rooms = [Room(f"R{k}", 51 + draw.random() / 100, 4) if k % 3 else Room(f"R{k}") for k in range(ROOMS)]
    talks = [activity(f"t{k}", showing(f"{9 + k % 6}:00-{9 + k % 6}:50", f"R{k}")) for k in range(ROOMS)]
    return programme(*talks, rooms=tuple(rooms), travel={("R1", "R2"): 1.5, ("R2", "R1"): 4, ("R3", "R8"): 20})


def test_walks_that_are_worked_out_as_needed_are_those_of_the_matrix(event, monkeypatch):
    whole = Walks(event)
    monkeypatch.setattr(walking, "MAX_TABULATED", 10)
    lazy = Walks(event)
    places = np.arange(ROOMS + 1)
    assert not isinstance(lazy.seconds, np.ndarray)
    assert (lazy.seconds[places[:, None], places] == whole.seconds).all()
    assert (lazy.assumed[5] == whole.assumed[5]).all()
    assert [lazy.between(*rooms) for rooms in [("R1", "R2"), ("R2", "R1"), ("R8", "R3")]] == [90, 240, 1200]
    assert lazy.grain == whole.grain == 30


def test_a_plan_from_a_shortlist_keeps_the_picks_fills_the_day_and_has_a_true_bound(event, monkeypatch):
    scores = np.random.default_rng(0).random(ROOMS)
    worst = event.ids[scores.argmin()]
    attendee = Attendee.of(event, like=[worst])
    best = Planner(event).plan(scores, attendee)
    monkeypatch.setattr(walking, "MAX_TABULATED", 10)
    monkeypatch.setattr(travel, "MAX_SUGGESTED_PLACES", 18)
    planner = Planner(replace(event))
    found = planner.plan(scores, attendee)
    assert worst in {visit.activity.id for visit in found.visits}
    assert 0.95 * best.score <= found.score <= best.score <= found.bound
    assert faults(found, event, attendee=attendee) == []
    later = planner.plan(scores, attendee, Situation(found.visits, at("10:30")))
    assert [visit.showing for visit in later.visits] == [visit.showing for visit in found.visits]


def test_a_members_own_best_plan_is_sought_among_a_few_stops_an_hour(monkeypatch):
    talks = [activity(f"t{k}", showing(f"{10 + k % 2}:00-{10 + k % 2}:50", f"R{k // 2}")) for k in range(200)]
    liking = np.linspace(0.1, 1, len(talks))
    members = {"ada": liking, "bo": liking[::-1]}
    sizes = []
    solve = planner.solve

    def counted(problem, *arguments, **options):
        sizes.append(np.count_nonzero(problem.score))
        return solve(problem, *arguments, **options)

    monkeypatch.setattr(fairness, "MAX_CONTENDERS", 10)
    monkeypatch.setattr(planner, "solve", counted)
    plan = Planner(programme(*talks)).plan(np.full(len(talks), 0.55), members=members)
    assert sizes[1:3] == [10, 10]
    got = sum(liking[int(visit.activity.id[1:])] for visit in plan.visits)
    assert plan.shares["ada"] == pytest.approx(got / liking[-2:].sum())
