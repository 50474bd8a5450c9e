"""The contract that every scorer keeps, whoever wrote it."""

from dataclasses import replace

import numpy as np
import pytest

from daywise.evaluation.simulate import simulate_crowd
from daywise.formats import example
from daywise.guide import Guide
from daywise.programme import Attendee, Level, Pick, Scores
from daywise.programme.messages import Message, Text
from daywise.scoring import Evidence, Scorer, as_scorer, fit_scorer, recommend
from daywise.scoring.papers import METHODS

FESTIVAL = example()
SIZE = len(FESTIVAL.activities)
CROWD = simulate_crowd(FESTIVAL, 30)
FIRST, SECOND, THIRD = list(CROWD)[:3]
PEOPLE = [
    FIRST,
    replace(SECOND, interests=("jazz", "baking"), picks=(*SECOND.picks, Pick("yoga", Level.SKIP))),
    replace(THIRD, picks=()),
]


class OnlyScore:
    """As the manual shows: no base class, and whole numbers."""

    def __init__(self, evidence):
        self.rooms = {a.id: a.showings[0].room for a in evidence.programme.activities}

    def score(self, attendees):
        visited = [[self.rooms[pick.activity] for pick in person.picks] for person in attendees]
        return np.array([[own.count(room) for room in self.rooms.values()] for own in visited])


class WithReasons(Scorer):
    def __init__(self, evidence):
        super().__init__(evidence.programme)

    def score(self, attendees):
        return np.tile([float(len(a.title)) for a in self.programme.activities], (len(attendees), 1))

    def reasons(self, attendee, positions):
        return [Text(f"{self.programme.ids[position]} for {attendee.id}") for position in positions]


def ready_made(evidence):
    who, activity = np.indices((len(CROWD), SIZE), np.int32).reshape(2, -1)
    return Scores(FESTIVAL, CROWD.attendees, who, activity, np.random.default_rng(0).random(len(who)))


@pytest.fixture(scope="module", params=["default", *METHODS, ready_made, OnlyScore, WithReasons])
def scorer(request):
    return fit_scorer(request.param, Evidence(CROWD, day=FESTIVAL.days[1]))


def test_scores_are_finite_and_do_not_depend_on_the_batch(scorer):
    scores = scorer.score(PEOPLE)
    assert scores.shape == (len(PEOPLE), SIZE)
    assert scores.dtype.kind == "f"
    assert np.isfinite(scores).all()
    assert scorer.score(PEOPLE[1:2])[0] == pytest.approx(scores[1], abs=1e-4)
    assert scorer.score([]).shape == (0, SIZE)


def test_there_is_a_message_for_each_position(scorer):
    for positions in ([], [5, 0, 5]):
        reasons = scorer.reasons(PEOPLE[1], positions)
        assert len(reasons) == len(positions)
        assert all(isinstance(reason, Message) for reason in reasons)


def test_interest_matches_are_strengths_or_absent(scorer):
    matches = scorer.interest_matches(PEOPLE[1])
    assert matches is None or (matches.shape == (2, SIZE) and 0 <= matches.min() <= matches.max() <= 1)


def test_lists_agree_with_scores_and_reasons(scorer):
    day = FESTIVAL.days[-1]
    offered = {activity.id for activity, _ in FESTIVAL.on(day) if not activity.filler}
    lists = recommend(scorer, FESTIVAL, PEOPLE, day=day, top=4)
    for attendee, scores, lines in zip(PEOPLE, scorer.score(PEOPLE), lists, strict=True):
        allowed = [FESTIVAL.index[id] for id in offered - set(attendee.levels)]
        positions = [FESTIVAL.index[line.activity.id] for line in lines]
        listed = [line.score for line in lines]
        assert len(set(positions) & set(allowed)) == 4
        assert listed == sorted(listed, reverse=True) == pytest.approx(scores[positions])
        assert listed[0] == pytest.approx(scores[allowed].max())
        assert [line.reason for line in lines] == scorer.reasons(attendee, positions)


def test_a_list_ends_when_nothing_is_left(scorer):
    [batch] = scorer.top_k([PEOPLE[2]], 10 * SIZE, excluded=np.arange(1, SIZE))
    assert (batch.lengths, batch.positions) == ([1], [0])


def test_offers_to_newcomers_keep_to_their_limits(scorer):
    assert len(scorer.topics(3)) <= 3
    assert len(similar := scorer.similar("sourdough", 3)) <= 3
    assert len(starters := scorer.starters(FIRST, 3)) <= 3
    assert "sourdough" not in [activity.id for activity in similar]
    assert not [activity for activity in starters if activity.id in FIRST.levels]


def test_a_scorer_is_adapted_only_once(scorer):
    assert as_scorer(scorer, FESTIVAL) is scorer


def test_a_scorer_with_only_scores_recommends_and_plans():
    me = Attendee(interests=("jazz", "baking"), picks=(Pick("sourdough"),))
    room = FESTIVAL.activity("sourdough").showings[0].room
    best = next(recommend(OnlyScore(Evidence(CROWD)), FESTIVAL, [me]))[0]
    assert (best.activity.showings[0].room, best.score, f"{best.reason}") == (room, 1, "")
    assert "sourdough" in [visit.activity.id for visit in Guide(FESTIVAL, method=OnlyScore).plan(me).visits]
