from collections import Counter
from itertools import combinations, pairwise

import numpy as np
import pytest
from builders import activity, programme, showing

from daywise.evaluation.simulate import (
    PRESETS,
    simulate_attendance,
    simulate_crowd,
    simulate_editions,
    simulate_programme,
    simulate_traces,
)
from daywise.programme import DaywiseError, Walks
from daywise.programme.walking import metres_between


@pytest.fixture(scope="module")
def convention():
    return simulate_programme(activities=400, days=2)


@pytest.fixture(scope="module")
def crowd(convention):
    return simulate_crowd(convention, 2000, picks=15)


def test_a_seed_fixes_everything(convention, crowd):
    assert simulate_programme(activities=400, days=2) == convention
    assert simulate_programme(activities=400, days=2, seed=1) != convention
    assert list(simulate_crowd(convention, 2000, picks=15)) == list(crowd)
    assert list(simulate_crowd(convention, 2000, picks=15, seed=1)) != list(crowd)


def test_output_says_that_it_is_simulated(convention, crowd):
    assert convention.title.startswith("Simulated")
    assert all(name.startswith("simulated-") for name in crowd.attendees)


@pytest.mark.parametrize("preset", PRESETS.values())
def test_presets_have_their_size_with_repeats_and_drop_ins(preset):
    made = preset.programme()
    assert (len(made.activities), len(made.days), len(made.rooms)) == (preset.activities, preset.days, preset.rooms)
    assert 0.05 < np.mean([len(each.showings) > 1 for each in made.activities]) < 0.15
    assert np.mean([each.showings[0].drop_in for each in made.activities]) == pytest.approx(0.1, abs=0.005)


@pytest.mark.parametrize("rooms", [3, 30])
def test_no_room_holds_two_timetabled_showings_at_once(rooms):
    made = simulate_programme(activities=200, days=2, rooms=rooms)
    fixed = sorted((s.room, s.opens, s.closes) for each in made.activities for s in each.showings if not s.drop_in)
    assert len(made.days) == 2
    assert all(one[0] != other[0] or one[2] <= other[1] for one, other in pairwise(fixed))


@pytest.mark.parametrize("size", [{"activities": 0}, {"activities": 10**7}, {"rooms": 1}, {"repeats": 2}])
def test_impossible_sizes_are_refused(size):
    with pytest.raises(DaywiseError):
        simulate_programme(**size)


def test_crowds_have_the_mean_skew_and_tastes(convention, crowd):
    assert len(crowd.who) / len(crowd) == pytest.approx(15, rel=0.1)
    assert len(set(zip(crowd.who, crowd.activity, strict=True))) == len(crowd.who)
    assert np.sort(np.bincount(crowd.activity))[-40:].sum() > 0.25 * len(crowd.who)
    topics = [[convention.activity(name).categories for name in person.levels] for person in crowd]
    alike = np.mean([one == other for own in topics[:300] for one, other in combinations(own[:10], 2)])
    by_chance = sum((count / len(crowd.who)) ** 2 for count in Counter(t for own in topics for t in own).values())
    assert alike > 2 * by_chance


def test_friends_are_mutual_and_pick_alike(crowd):
    likes = {person.id: set(person.levels) for person in crowd}
    pairs = [(name, friend) for name, friends in crowd.friends.items() for friend in friends]
    assert {(friend, name) for name, friend in pairs} == set(pairs)
    strangers = np.mean([len(likes[one] & likes[other]) for one, other in pairwise(crowd.attendees)])
    assert np.mean([len(likes[one] & likes[other]) for one, other in pairs]) > 1.3 * strangers


def test_any_programme_gets_a_crowd_that_ignores_fillers():
    bare = programme(activity("talk", showing("10:00-11:00")), activity("lunch", showing("12:00-13:00"), filler=True))
    assert [list(person.levels) for person in simulate_crowd(bare, 3)] == [["talk"]] * 3


def test_those_who_return_keep_their_tastes():
    programmes = [simulate_programme(activities=400, year=year) for year in (2026, 2027)]
    editions = simulate_editions(programmes, 500, picks=30, returning=0.4)
    back = sorted(set(editions[0].attendees) & set(editions[1].attendees))

    def favourite(crowd, name):
        return Counter(crowd.programme.activity(k).categories for k in crowd.attendee(name).levels).most_common(1)[0][0]

    assert len(back) == 200
    assert np.mean([favourite(editions[0], name) == favourite(editions[1], name) for name in back]) > 0.3


def test_traces_follow_a_day_that_can_be_walked(convention):
    attended, walks = simulate_attendance(simulate_crowd(convention, 10, picks=20)), Walks(convention)
    fixes, rooms, errors = list(simulate_traces(attended, noise=5)), {room.name: room for room in convention.rooms}, []
    for person in attended:
        stays = [next(s for s in convention.activity(p.activity).showings if s.opens == p.start) for p in person.picks]
        for one, other in pairwise(stays):
            assert (other.opens - one.opens - one.duration).total_seconds() >= walks.between(one.room, other.room)
        first, room = stays[0], rooms[stays[0].room]
        during = [fix for fix in fixes if fix.attendee == person.id and fix.time < first.opens + first.duration]
        errors += [metres_between(fix.latitude, fix.longitude, room.latitude, room.longitude) for fix in during]
    assert np.mean(errors) == pytest.approx(5 * np.sqrt(np.pi / 2), rel=0.15)
